//! Where a job keeps its manifest and its journal until it is finished.

use std::fs;
use std::path::{Path, PathBuf};

use super::identity::Job;
use super::journal::JOURNAL;
use super::manifest::{MANIFEST, Manifest};
use super::programs::ProgramTraces;
use super::reading::read_manifest;
use crate::base::disk::{remove, write_atomically};
use crate::base::error::{OnPath, Result};

pub const WORK_FOLDER: &str = ".millstat";

pub struct Workplace {
    pub path: PathBuf,
}

impl Workplace {
    /// That of the job whose folder it is.
    pub fn of(folder: &Path) -> Self {
        Self { path: folder.join(WORK_FOLDER) }
    }

    /// A job that adds to a run has one of its own, so that the run stays finished.
    pub fn of_job(folder: &Path, job: &Job) -> Self {
        let mut workplace = Self::of(folder);
        workplace.path.extend(job.is_addition().then(|| job.noun().replace(' ', "-")));
        workplace
    }

    /// Whether a job of either sort has begun in a folder and not finished.
    pub fn any_in_use(folder: &Path) -> bool {
        let own = Self::of(folder);
        own.folders().chain([own.path]).any(|path| path.join(MANIFEST).exists())
    }

    fn folders(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| path.is_dir())
    }

    pub fn journal(&self) -> PathBuf {
        self.path.join(JOURNAL)
    }

    /// For a result folder that the job makes on its way, and that goes when it ends.
    pub fn inner_folder(&self) -> PathBuf {
        self.path.join("inner")
    }

    pub fn unfinished(&self) -> Result<Option<Manifest>> {
        // One with no journal was killed at the very end of its commit.
        if self.journal().exists() { read_manifest(&self.path) } else { Ok(None) }
    }

    /// Notes which job the journal belongs to.
    pub fn store(&self, manifest: &Manifest) -> Result<()> {
        write_atomically(&self.path.join(MANIFEST), manifest.to_json())
    }

    /// Forgets the unfinished job, and makes room for another.
    pub fn clear(&self) -> Result<()> {
        remove(fs::remove_dir_all, &self.inner_folder())?;
        remove(fs::remove_file, &self.path.join(MANIFEST))?;
        remove(fs::remove_file, &self.journal())?;
        fs::create_dir_all(&self.path).on(&self.path)
    }

    /// For when the run that they were adding to is gone.
    pub fn clear_with_additions(&self) -> Result<()> {
        self.folders().try_for_each(|path| remove(fs::remove_dir_all, &path))?;
        self.clear()
    }

    /// Stores the files that programs have loaded, if any is new. A program may load one only in the
    /// course of its work, and the job may be killed right after.
    pub fn note_loaded(&self, manifest: &mut Manifest, loaded: ProgramTraces) -> Result<()> {
        if manifest.programs.add(loaded) { self.store(manifest) } else { Ok(()) }
    }
}
