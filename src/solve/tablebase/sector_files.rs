//! A folder's files of one kind, with one for each solved sector.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::census::{Census, Censuses};
use crate::base::error::Result;
use crate::game::Rules;
use crate::solve::index::layout::{Index, Layout};
use crate::solve::index::sector::Sector;

pub trait SectorFile: Sized + Send + Sync {
    const EXTENSION: &str;

    /// Refuses a file that is not this sector's under these rules.
    fn open(path: &Path, rules: &Rules, layout: Layout) -> Result<Self>;

    /// Checks whatever opening it has not, and tells what it holds.
    fn checked_census(&self) -> Result<Census>;
}

pub struct SectorFiles<F> {
    folder: PathBuf,
    rules: Rules,
    index: Arc<Index>,
    /// Each is opened when it is first needed.
    files: FxHashMap<Sector, OnceLock<F>>,
}

impl<F: SectorFile> SectorFiles<F> {
    pub fn find(folder: &Path, rules: Rules, index: Arc<Index>) -> Self {
        let mut this = Self { folder: folder.into(), rules, index, files: FxHashMap::default() };
        let solved = Sector::all(&rules).into_iter().filter(|&it| this.path(it).exists());
        this.files = solved.map(|sector| (sector, OnceLock::new())).collect();
        this
    }

    /// For a plan, as if these were all its files.
    pub fn assume(&mut self, sectors: impl IntoIterator<Item = Sector>) {
        self.files = sectors.into_iter().map(|sector| (sector, OnceLock::new())).collect();
    }

    /// In order.
    pub fn sectors(&self) -> Vec<Sector> {
        self.files.keys().copied().sorted().collect()
    }

    pub fn has(&self, sector: Sector) -> bool {
        self.files.contains_key(&sector)
    }

    pub fn path(&self, sector: Sector) -> PathBuf {
        self.folder.join(format!("{sector}.{}", F::EXTENSION))
    }

    /// Opens a file for as long as the caller keeps it.
    #[inline(never)]
    pub fn read(&self, sector: Sector) -> Result<F> {
        F::open(&self.path(sector), &self.rules, self.index.layout(sector))
    }

    /// Opens a file for good.
    #[inline(always)]
    pub fn get(&self, sector: Sector) -> Result<Option<&F>> {
        let Some(slot) = self.files.get(&sector) else { return Ok(None) };
        if slot.get().is_none() {
            let _another_thread_may_be_first = slot.set(self.read(sector)?);
        }
        Ok(slot.get())
    }

    /// Reads and checks every file on the threads of the current pool, and gives what each holds.
    pub fn censuses(&self) -> Result<Censuses> {
        let census = |sector| Ok((sector, self.read(sector)?.checked_census()?));
        self.sectors().into_par_iter().map(census).collect::<Vec<_>>().into_iter().collect()
    }
}
