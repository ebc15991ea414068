//! A folder's tables without distances, and looking positions up in them.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::census::Censuses;
use super::wdl_file::{BLOCK_POSITIONS, Block, WdlFile, result_in};
use crate::base::cpu::{Cpu, dispatch};
use crate::base::error::Result;
use crate::game::{Position, Rules};
use crate::solve::index::layout::Index;
use crate::solve::index::sector::Sector;
use crate::solve::value::rules::ValueRules;

/// So many inflated blocks are kept, which is 32 MiB.
const CACHED_BLOCKS: usize = 4096;

struct CachedBlock {
    key: (Sector, usize),
    block: Box<Block>,
}

pub struct WdlTables {
    folder: PathBuf,
    rules: Rules,
    cpu: Cpu,
    index: Arc<Index>,
    /// The sectors that have a file, each opened when it is first needed.
    solved: FxHashMap<Sector, OnceLock<WdlFile>>,
    cache: Vec<Mutex<Option<CachedBlock>>>,
}

impl WdlTables {
    pub fn new(folder: &Path, rules: Rules, cpu: Cpu, index: Arc<Index>) -> Self {
        let cache = (0..CACHED_BLOCKS).map(|_| Mutex::new(None)).collect();
        Self { folder: folder.to_owned(), rules, cpu, index, solved: FxHashMap::default(), cache }
    }

    pub fn look_for_tables(&mut self) {
        let solved = Sector::all(&self.rules).into_iter().filter(|&it| self.path(it).exists());
        self.solved = solved.map(|sector| (sector, OnceLock::new())).collect();
    }

    /// The solved sectors, in order.
    pub fn sectors(&self) -> Vec<Sector> {
        self.solved.keys().copied().sorted().collect()
    }

    pub fn has(&self, sector: Sector) -> bool {
        self.solved.contains_key(&sector)
    }

    pub fn path(&self, sector: Sector) -> PathBuf {
        self.folder.join(format!("{sector}.wdl"))
    }

    /// The rules that one sector's values depend on.
    pub fn rules_of(&self, sector: Sector) -> ValueRules {
        ValueRules::of(&self.rules).with_at_most(sector.on_board() + sector.in_hand())
    }

    /// Opens a table for as long as the caller keeps it.
    pub fn read(&self, sector: Sector) -> Result<WdlFile> {
        WdlFile::open(&self.path(sector), self.rules_of(sector), self.index.layout(sector))
    }

    /// Reads and checks every table on the threads of the current pool, and gives what each holds.
    pub fn censuses(&self) -> Result<Censuses> {
        let census = |sector| {
            let table = self.read(sector)?;
            table.check_blocks().map(|()| (sector, table.census))
        };
        self.sectors().into_par_iter().map(census).collect::<Vec<_>>().into_iter().collect()
    }

    /// For the side to move, in a position that has not ended. `None` where they do not reach.
    pub fn result(&self, position: Position) -> Result<Option<Ordering>> {
        let Some(table) = self.table(Sector::of(position))? else { return Ok(None) };
        let (occupied, movers) = (position.occupied(), position.mover.pieces());
        let place = dispatch!(self.cpu, simd => table.layout.place(simd, occupied, movers));
        self.result_at(table, place).map(Some)
    }

    pub fn table(&self, sector: Sector) -> Result<Option<&WdlFile>> {
        let Some(slot) = self.solved.get(&sector) else { return Ok(None) };
        if slot.get().is_none() {
            let _another_thread_may_be_first = slot.set(self.read(sector)?);
        }
        Ok(slot.get())
    }

    pub fn result_at(&self, table: &WdlFile, place: usize) -> Result<Ordering> {
        let key = (table.layout.sector, place / BLOCK_POSITIONS);
        let slot = &self.cache[FxBuildHasher.hash_one(key) as usize % CACHED_BLOCKS];
        let mut slot = slot.lock().expect("no lookup panics");
        let cached = match slot.take() {
            Some(cached) if cached.key == key => cached,
            other => {
                let mut block = other.map_or_else(|| Box::new([[0; 2]; _]), |other| other.block);
                table.read(key.1, &mut block)?;
                CachedBlock { key, block }
            }
        };
        Ok(result_in(&slot.insert(cached).block, place))
    }
}
