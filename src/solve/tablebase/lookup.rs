//! A folder of solved tables, and looking positions up in it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::census::Censuses;
use super::distance_file::{DistanceFile, FORMAT_VERSION};
use super::wdl_cache::WdlTables;
use crate::base::cpu::{Cpu, dispatch};
use crate::base::dice::short_hash;
use crate::base::error::{Error, Result, bad_input};
use crate::base::input::file;
use crate::game::{Position, Rules, Turn, Variant};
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
    /// The tables without distances, which answer where the others do not reach.
    pub wdl: WdlTables,
    /// The sectors that have distances, each opened and checked when it is first needed.
    solved: FxHashMap<Sector, OnceLock<DistanceFile>>,
}

impl Tablebase {
    /// The tables that a folder has so far, which need not exist yet.
    pub fn of_variant(variant: Variant, folder: &Path, cpu: Cpu) -> Self {
        let (folder, index) = (folder.to_owned(), Arc::new(Index::new(variant.rules.board)));
        let wdl = WdlTables::new(&folder, variant.rules, cpu, index.clone());
        let (rules, solved) = (ValueRules::of(&variant.rules), FxHashMap::default());
        let mut tables = Self { variant, folder, rules, cpu, index, wdl, solved };
        tables.look_for_tables();
        tables
    }

    /// Takes note of the tables that the folder has now.
    pub fn look_for_tables(&mut self) {
        let sectors = Sector::all(&self.variant.rules).into_iter();
        let solved = sectors.filter(|&sector| self.path(sector).exists());
        self.solved = solved.map(|sector| (sector, OnceLock::new())).collect();
        self.wdl.look_for_tables();
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let variant = Self::variant_in(folder)?.ok_or_else(|| {
            bad_input!("{} holds no solved tables: make them with `solve`", folder.display())
        })?;
        Ok(Self::of_variant(variant, folder, Cpu::from_environment()?))
    }

    /// Opens a folder and checks every table, so that no lookup can fail later.
    pub fn open_whole(folder: &Path) -> Result<Self> {
        let tables = Self::open(folder)?;
        let faults: Vec<_> =
            tables.sectors().par_iter().filter_map(|&sector| tables.table(sector).err()).collect();
        faults.into_iter().next().map_or(Ok(()), Err)?;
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
        let mut content = format!("{} {}", self.rules, self.sectors().iter().format(" "));
        content.extend(self.wdl.sectors().iter().map(|sector| format!(" {sector}.wdl")));
        format!("solved-{}", short_hash(&content))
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
        self.has(sector) || self.wdl.has(sector)
    }

    /// Whether they reach any position with pieces in hand.
    pub fn has_placing(&self) -> bool {
        self.solved.keys().chain(&self.wdl.sectors()).any(|sector| sector.in_hand() > 0)
    }

    /// The sectors that have distances, in order.
    pub fn sectors(&self) -> Vec<Sector> {
        self.solved.keys().copied().sorted().collect()
    }

    pub fn has(&self, sector: Sector) -> bool {
        self.solved.contains_key(&sector)
    }

    pub fn path(&self, sector: Sector) -> PathBuf {
        self.folder.join(format!("{sector}.table"))
    }

    pub fn layout(&self, sector: Sector) -> Layout {
        self.index.layout(sector)
    }

    /// Opens a table for as long as the caller keeps it.
    pub fn read(&self, sector: Sector) -> Result<DistanceFile> {
        DistanceFile::open(&self.path(sector), self.rules, self.layout(sector))
    }

    /// Reads and checks every table, and gives what each holds.
    pub fn censuses(&self) -> Result<Censuses> {
        self.sectors().into_iter().map(|sector| Ok((sector, self.read(sector)?.census))).collect()
    }

    pub fn table(&self, sector: Sector) -> Result<Option<&DistanceFile>> {
        let Some(slot) = self.solved.get(&sector) else { return Ok(None) };
        if slot.get().is_none() {
            let _another_thread_may_be_first = slot.set(self.read(sector)?);
        }
        Ok(slot.get())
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
        let look_up =
            |table: &DistanceFile| dispatch!(self.cpu, s => table.value(s, occupied, movers));
        match self.table(Sector::of(position))? {
            Some(table) => Ok(Some(look_up(table))),
            None => Ok(self.wdl.result(position)?.map(TrueValue::untimed)),
        }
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
