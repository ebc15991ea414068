//! A folder of solved tables, and looking positions up in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::block_cache::BlockCache;
use super::distance_file::DistanceFile;
use super::label::Label;
use super::packed_file::{WayFile, WdlFile};
use super::sector_files::SectorFiles;
use crate::base::cpu::{Cpu, dispatch};
use crate::base::dice::short_hash;
use crate::base::error::{Error, Result, bad_input};
use crate::game::{Position, Variant};
use crate::solve::index::layout::{Index, Layout};
use crate::solve::index::sector::Sector;
use crate::solve::value::rules::ValueRules;
use crate::solve::value::standing::Standing;
use crate::solve::value::true_value::TrueValue;

pub struct Tablebase {
    /// The game whose values they hold.
    pub variant: Variant,
    pub label: Label,
    pub folder: PathBuf,
    pub rules: ValueRules,
    pub cpu: Cpu,
    pub index: Arc<Index>,
    pub distances: SectorFiles<DistanceFile>,
    /// The tables without distances, which answer where the others do not reach.
    pub wdl: SectorFiles<WdlFile>,
    /// Beside those of them in which the sides slide, how far the next shot is.
    pub ways: SectorFiles<WayFile>,
    pub blocks: BlockCache,
}

impl Tablebase {
    /// The tables that a folder has so far, which need not exist yet.
    pub fn labelled(label: Label, folder: &Path, cpu: Cpu) -> Self {
        Self::find(label, folder.to_owned(), cpu, Arc::new(Index::new(label.named.rules.board)))
    }

    /// Takes note of the tables that the folder has now.
    pub fn look_for_tables(&mut self) {
        *self = Self::find(self.label, self.folder.clone(), self.cpu, self.index.clone());
    }

    fn find(label: Label, folder: PathBuf, cpu: Cpu, index: Arc<Index>) -> Self {
        let variant = label.solved();
        let distances = SectorFiles::find(&folder, variant.rules, index.clone());
        let wdl = SectorFiles::find(&folder, variant.rules, index.clone());
        let ways = SectorFiles::find(&folder, variant.rules, index.clone());
        let (rules, blocks) = (ValueRules::of(&variant.rules), BlockCache::new());
        Self { variant, label, folder, rules, cpu, index, distances, wdl, ways, blocks }
    }

    /// Refuses a folder from which tables are missing.
    pub fn open(folder: &Path) -> Result<Self> {
        let tables = Self::open_as_it_is(folder)?;
        tables.check_has_no_holes().map(|()| tables)
    }

    pub fn open_as_it_is(folder: &Path) -> Result<Self> {
        let label = Label::read(folder)?.ok_or_else(|| {
            bad_input!("{} holds no solved tables: make them with `solve`", folder.display())
        })?;
        Ok(Self::labelled(label, folder, Cpu::from_environment()?))
    }

    /// Opens a folder and checks every table, so that a lookup fails later only if a file is changed.
    pub fn open_whole(folder: &Path) -> Result<Self> {
        let tables = Self::open(folder)?;
        let fault = |sector| tables.distances.get(sector).err();
        tables.distances.sectors().into_par_iter().find_map_first(fault).map_or(Ok(()), Err)?;
        tables.wdl.censuses().and(tables.ways.censuses()).map(|_| tables)
    }

    /// A name for what they hold, wherever they lie.
    pub fn name(&self) -> String {
        let mut content = format!("{} {}", self.rules, self.distances.sectors().iter().format(" "));
        content.extend(self.wdl.sectors().iter().map(|sector| format!(" {sector}.wdl")));
        content.extend(self.ways.sectors().iter().map(|sector| format!(" {sector}.way")));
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

    /// With the count at 0. `None` where the tables do not reach.
    pub fn value(&self, position: Position) -> Result<Option<TrueValue>> {
        self.value_at(Standing::fresh(&self.variant.rules, position))
    }

    pub fn value_at(
        &self,
        Standing { position, turns_left }: Standing,
    ) -> Result<Option<TrueValue>> {
        if let Some(outcome) = self.variant.rules.ending(position) {
            return Ok(match outcome.winner {
                None => Some(TrueValue::DRAW),
                Some(side) => (side != position.side_to_move()).then_some(TrueValue::LOST),
            });
        }
        let sector = Sector::of(position);
        if let Some(table) = self.distances.get(sector)? {
            let last = self.blocks.last_step_at(table, self.place(&table.layout, position))?;
            return Ok(Some(table.steps().value(last, turns_left)));
        }
        let Some(table) = self.wdl.get(sector)? else { return Ok(None) };
        self.blocks.result_at(table, self.place(&table.layout, position)).map(Some)
    }

    pub fn place(&self, layout: &Layout, position: Position) -> usize {
        dispatch!(self.cpu, simd => layout.place(simd, position.occupied(), position.mover.pieces()))
    }
}
