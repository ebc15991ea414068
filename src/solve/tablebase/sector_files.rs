//! A folder's files of one kind, with one for each solved sector.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::census::{Census, Censuses};
use crate::base::error::Result;
use crate::game::Rules;
use crate::solve::index::layout::{Index, Layout};
use crate::solve::index::sector::Sector;

/// The tables that are opened for good stay in memory until they have so many positions.
const MOST_HELD: usize = 2 << 30;

/// Where the values of an open table lie. Compressed ones always stay on the disk.
#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Memory,
    Disk,
}

pub trait SectorFile: Sized + Send + Sync {
    const EXTENSION: &str;

    /// Refuses a file that is not this sector's under these rules.
    fn open(path: &Path, rules: &Rules, layout: Layout, home: Home) -> Result<Self>;

    /// Checks whatever opening it has not, and tells what it holds.
    fn checked_census(&self) -> Result<Census>;
}

pub struct SectorFiles<F> {
    folder: PathBuf,
    rules: Rules,
    index: Arc<Index>,
    /// Each is opened when it is first needed.
    files: FxHashMap<Sector, Slot<F>>,
    /// For how many more positions there is memory.
    room: AtomicUsize,
}

/// The lock keeps several threads from reading one file at once.
type Slot<F> = (OnceLock<F>, Mutex<()>);

impl<F: SectorFile> SectorFiles<F> {
    pub fn find(folder: &Path, rules: Rules, index: Arc<Index>) -> Self {
        let (files, room) = (FxHashMap::default(), MOST_HELD.into());
        let mut this = Self { folder: folder.into(), rules, index, files, room };
        let solved = Sector::all(&rules).into_iter().filter(|&it| this.path(it).exists());
        this.assume(solved.collect_vec());
        this
    }

    /// For a plan, as if these were all its files.
    pub fn assume(&mut self, sectors: impl IntoIterator<Item = Sector>) {
        self.files = sectors.into_iter().map(|sector| (sector, Slot::default())).collect();
    }

    /// For a plan, as if it had those of these sectors that it lacks and the other has, which keeps
    /// only them. It checks them, and gives the census of each.
    pub fn take_from(&mut self, other: &mut Self, sectors: &[Sector]) -> Result<Censuses> {
        let taken =
            sectors.iter().copied().filter(|&it| other.has(it) && !self.has(it)).collect_vec();
        self.assume([self.sectors(), taken.clone()].concat());
        other.assume(taken);
        other.censuses()
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.sectors().into_iter().map(|sector| self.path(sector))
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
    pub fn read(&self, sector: Sector, home: Home) -> Result<F> {
        F::open(&self.path(sector), &self.rules, self.index.layout(sector), home)
    }

    /// Opens a file for good.
    #[inline(always)]
    pub fn get(&self, sector: Sector) -> Result<Option<&F>> {
        let Some(slot) = self.files.get(&sector) else { return Ok(None) };
        slot.0.get().map_or_else(|| self.fill(slot, sector), Ok).map(Some)
    }

    #[inline(never)]
    fn fill<'a>(&self, (file, opening): &'a Slot<F>, sector: Sector) -> Result<&'a F> {
        let _alone = opening.lock().expect("no thread panics with the lock");
        if let Some(file) = file.get() {
            return Ok(file);
        }
        let layout = self.index.layout(sector);
        let room = self.room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(layout.size()));
        let home = if room.is_ok() { Home::Memory } else { Home::Disk };
        let opened = F::open(&self.path(sector), &self.rules, layout, home)?;
        Ok(file.get_or_init(|| opened))
    }

    /// Reads and checks every file on the threads of the current pool, and gives what each holds.
    pub fn censuses(&self) -> Result<Censuses> {
        let census = |sector| Ok((sector, self.read(sector, Home::Disk)?.checked_census()?));
        self.sectors().into_par_iter().map(census).collect::<Vec<_>>().into_iter().collect()
    }
}
