//! A folder of solved tables, and looking positions up in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::block_cache::BlockCache;
use super::distance_file::{DistanceFile, FORMAT_VERSION};
use super::sector_files::SectorFiles;
use super::wdl_file::WdlFile;
use crate::base::cpu::{Cpu, dispatch};
use crate::base::dice::short_hash;
use crate::base::error::{Error, Result, bad_input};
use crate::base::input::file;
use crate::game::{Position, Rules, Turn, Variant, Winner};
use crate::solve::index::layout::{Index, Layout};
use crate::solve::index::sector::Sector;
use crate::solve::value::rules::ValueRules;
use crate::solve::value::true_value::TrueValue;

/// The file that says which game a folder's tables are for.
pub const LABEL: &str = "tables.json";

#[derive(Serialize, Deserialize)]
struct Label {
    format_version: u32,
    variant: String,
}

pub struct Tablebase {
    pub variant: Variant,
    pub folder: PathBuf,
    pub rules: ValueRules,
    pub cpu: Cpu,
    pub index: Arc<Index>,
    pub distances: SectorFiles<DistanceFile>,
    /// The tables without distances, which answer where the others do not reach.
    pub wdl: SectorFiles<WdlFile>,
    pub blocks: BlockCache,
}

impl Tablebase {
    /// The tables that a folder has so far, which need not exist yet.
    pub fn of_variant(variant: Variant, folder: &Path, cpu: Cpu) -> Self {
        Self::find(variant, folder.to_owned(), cpu, Arc::new(Index::new(variant.rules.board)))
    }

    /// Takes note of the tables that the folder has now.
    pub fn look_for_tables(&mut self) {
        *self = Self::find(self.variant, self.folder.clone(), self.cpu, self.index.clone());
    }

    fn find(variant: Variant, folder: PathBuf, cpu: Cpu, index: Arc<Index>) -> Self {
        let distances = SectorFiles::find(&folder, variant.rules, index.clone());
        let wdl = SectorFiles::find(&folder, variant.rules, index.clone());
        let (rules, blocks) = (ValueRules::of(&variant.rules), BlockCache::new());
        Self { variant, folder, rules, cpu, index, distances, wdl, blocks }
    }

    /// Refuses a folder from which tables are missing.
    pub fn open(folder: &Path) -> Result<Self> {
        let tables = Self::open_as_it_is(folder)?;
        tables.check_has_no_holes().map(|()| tables)
    }

    pub fn open_as_it_is(folder: &Path) -> Result<Self> {
        let variant = Self::variant_in(folder)?.ok_or_else(|| {
            bad_input!("{} holds no solved tables: make them with `solve`", folder.display())
        })?;
        Ok(Self::of_variant(variant, folder, Cpu::from_environment()?))
    }

    /// Opens a folder and checks every table, so that a lookup fails later only if a file is changed.
    pub fn open_whole(folder: &Path) -> Result<Self> {
        let tables = Self::open(folder)?;
        let fault = |sector| tables.distances.get(sector).err();
        tables.distances.sectors().into_par_iter().find_map_first(fault).map_or(Ok(()), Err)?;
        tables.wdl.censuses().map(|_| tables)
    }

    /// What a folder's label says, if it has one.
    pub fn variant_in(folder: &Path) -> Result<Option<Variant>> {
        let path = folder.join(LABEL);
        if !path.exists() {
            return Ok(None);
        }
        let name = path.display();
        let damaged = |cause: &dyn std::fmt::Display| bad_input!("{name} is damaged: {cause}");
        match serde_json::from_str(&file::read(&path, 1)?).map_err(|cause| damaged(&cause))? {
            Label { format_version: FORMAT_VERSION, variant } => {
                variant.parse().map(Some).map_err(|cause| damaged(&cause))
            }
            Label { format_version, .. } => {
                Err(bad_input!("{name} has format {format_version}, which needs a newer millstat"))
            }
        }
    }

    pub fn label(&self) -> String {
        let label = Label { format_version: FORMAT_VERSION, variant: self.variant.to_string() };
        serde_json::to_string_pretty(&label).expect("a label is plain data") + "\n"
    }

    /// A name for what they hold, wherever they lie.
    pub fn name(&self) -> String {
        let mut content = format!("{} {}", self.rules, self.distances.sectors().iter().format(" "));
        content.extend(self.wdl.sectors().iter().map(|sector| format!(" {sector}.wdl")));
        format!("solved-{}", short_hash(&content))
    }

    /// The value of a position that they must reach.
    pub fn value_in_reach(&self, position: Position) -> Result<TrueValue> {
        self.value(position)?.ok_or_else(|| self.out_of_reach(position))
    }

    pub fn out_of_reach(&self, position: Position) -> Error {
        let (folder, reach) = (self.folder.display(), self.reach());
        bad_input!("the tables in {folder} do not reach {position}: {reach}")
    }

    /// How far they reach, in words.
    fn reach(&self) -> String {
        let unsolved = Sector::all(&self.variant.rules).into_iter().find(|&s| !self.reaches(s));
        match unsolved {
            None => format!("they hold the piece counts and hands that {} can have", self.variant),
            Some(next) if next.in_hand() > 0 => "they hold all with empty hands".into(),
            Some(next) => format!("they hold empty hands and up to {} pieces", next.on_board() - 1),
        }
    }

    /// Whether their values hold under these rules.
    pub fn serve(&self, rules: &Rules) -> bool {
        ValueRules::of(rules) == self.rules
    }

    pub fn check_serve(&self, variant: &Variant) -> Result<()> {
        let (folder, own) = (self.folder.display(), self.variant);
        match self.serve(&variant.rules) {
            true => Ok(()),
            false => Err(bad_input!("the tables in {folder} are for {own}, not for {variant}")),
        }
    }

    /// Whether it has a table of either kind.
    pub fn reaches(&self, sector: Sector) -> bool {
        self.distances.has(sector) || self.wdl.has(sector)
    }

    /// Whether they reach any position with pieces in hand.
    pub fn has_placing(&self) -> bool {
        [self.distances.sectors(), self.wdl.sectors()].concat().iter().any(|it| it.in_hand() > 0)
    }

    pub fn layout(&self, sector: Sector) -> Layout {
        self.index.layout(sector)
    }

    /// `None` where the tables do not reach.
    pub fn value(&self, position: Position) -> Result<Option<TrueValue>> {
        if let Some(outcome) = self.variant.rules.ending(position) {
            return Ok(match outcome.winner {
                None => Some(TrueValue::DRAW),
                Some(side) => (side != position.side_to_move()).then_some(TrueValue::LOST),
            });
        }
        let (occupied, movers) = (position.occupied(), position.mover.pieces());
        let place = |layout: &Layout| dispatch!(self.cpu, s => layout.place(s, occupied, movers));
        let sector = Sector::of(position);
        if let Some(table) = self.distances.get(sector)? {
            return self.blocks.distance_at(table, place(&table.layout)).map(Some);
        }
        let Some(table) = self.wdl.get(sector)? else { return Ok(None) };
        self.blocks.result_at(table, place(&table.layout)).map(Some)
    }

    /// Who wins with perfect play. `None` where the tables do not reach.
    pub fn winner(&self, position: Position) -> Result<Option<Winner>> {
        let (mover, result) =
            (position.side_to_move(), self.value(position)?.map(TrueValue::result));
        Ok(result.map(|it| it.is_ne().then_some(if it.is_gt() { mover } else { !mover })))
    }

    /// The value of each legal turn, best first and then in alphabetical order. `None` unless the
    /// tables reach them all.
    pub fn turns(&self, position: Position) -> Result<Option<Vec<(Turn, TrueValue)>>> {
        let (rules, mut valued) = (&self.variant.rules, Vec::new());
        if self.value(position)?.is_none() {
            return Ok(None);
        }
        if rules.ending(position).is_some() {
            return Ok(Some(valued));
        }
        for turn in rules.turns(position) {
            let Some(value) = self.value(rules.after(position, turn))? else { return Ok(None) };
            valued.push((turn, value.a_turn_earlier()));
        }
        valued.sort_unstable_by_key(|&(turn, value)| (std::cmp::Reverse(value), turn));
        Ok(Some(valued))
    }
}
