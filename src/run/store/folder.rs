//! An output folder that never loses anything.
//!
//! A job works in the hidden folder `.millstat` inside it, which holds the lock, the journal and
//! the files being written. Only a finished job moves its files out, each by one rename.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use super::games_format::is_games_file;
use super::identity::Job;
use super::journal::JOURNAL;
use super::manifest::{MANIFEST, Manifest};
use super::reading::read_manifest;
use super::workplace::{WORK_FOLDER, Workplace};
use crate::base::disk::{lock, remove, write_atomically};
use crate::base::error::{OnPath, Result, bad_input};
use crate::experiment::definition::BUNDLE_FOLDER;
use crate::experiment::results::Findings;
use crate::experiment::results::tables::{files_of, is_run_table};
use crate::render::table::{FileRow, Format, Table};

pub const FORFEITS: &str = "forfeits.csv";
pub const TURNS: &str = "turns.csv";
pub const LOGS: &str = "logs";
/// Lists the files that are ours while no manifest does, during the moving.
const OWNED: &str = "owned.txt";

/// Which files of the job that was in a folder still hold after a commit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Nothing,
    /// The games, the journal and the experiment, which all else is made from.
    Sources,
    /// Also what was found out from them since, such as a review, and the report.
    AllButRunTables,
    AllButFigures,
    Everything,
}

impl Keep {
    fn keeps(self, name: &str) -> bool {
        match self {
            Self::Nothing => false,
            Self::Sources => {
                is_games_file(name)
                    || [JOURNAL, FORFEITS, TURNS, LOGS]
                        .iter()
                        .any(|own| Path::new(name).starts_with(own))
                    || name.starts_with(BUNDLE_FOLDER)
            }
            Self::AllButRunTables => !is_run_table(name),
            Self::AllButFigures => !name.starts_with("figures/"),
            Self::Everything => true,
        }
    }
}

pub struct Folder {
    path: PathBuf,
    work_folder: PathBuf,
    was_created: bool,
    _lock: File,
    /// The finished job that is here.
    pub finished: Option<Manifest>,
    owned: BTreeSet<String>,
    staged: BTreeSet<String>,
    /// How many rows each of the staged tables has.
    rows: BTreeMap<String, u64>,
    /// Files that go at the commit, whatever else is kept.
    pub superseded: Vec<String>,
}

impl Folder {
    /// Creates the folder if need be, and locks it.
    pub fn open(path: &Path) -> Result<Self> {
        let unusable = |cause: &dyn std::fmt::Display| {
            bad_input!("cannot use {} as the output folder: {cause}", path.display())
        };
        if path.exists() && !path.is_dir() {
            return Err(unusable(&"it is a file"));
        }
        let work_folder = path.join(WORK_FOLDER);
        let was_created = !path.exists();
        let lock = fs::create_dir_all(&work_folder).and_then(|()| lock(&work_folder.join("lock")));
        let mut folder = Self {
            path: path.to_owned(),
            work_folder,
            was_created,
            _lock: lock.map_err(|cause| unusable(&cause))?,
            finished: None,
            owned: BTreeSet::new(),
            staged: BTreeSet::new(),
            rows: BTreeMap::new(),
            superseded: Vec::new(),
        };
        folder.finished = read_manifest(path)?;
        folder.owned = folder.owned_files()?;
        remove(fs::remove_dir_all, &folder.stage())?;
        Ok(folder)
    }

    /// The manifest of the finished job in a folder, or why there is none.
    pub fn finished_job(path: &Path) -> Result<Manifest> {
        let name = path.display();
        if let Some(manifest) = read_manifest(path)? {
            return Ok(manifest);
        }
        Err(match Workplace::of(path).unfinished()? {
            Some(Manifest { job, .. }) => {
                bad_input!("the {} in {name} is unfinished: go on with --resume first", job.noun())
            }
            None if path.is_dir() => bad_input!("{name} holds no run: it has no {MANIFEST}"),
            None => bad_input!("{name} is not a folder"),
        })
    }

    /// What was last begun in a folder. This takes no lock, so it is for a first look, and what cannot be
    /// read is left for `open` to refuse.
    pub fn last_job(path: &Path) -> Option<Manifest> {
        Workplace::of(path).unfinished().ok()?.or_else(|| read_manifest(path).ok()?)
    }

    fn owned_files(&self) -> Result<BTreeSet<String>> {
        let listed = fs::read_to_string(self.work_folder.join(OWNED)).unwrap_or_default();
        let mut owned: BTreeSet<String> = listed.lines().map(str::to_owned).collect();
        for name in self.finished.iter().flat_map(|manifest| &manifest.files) {
            owned.extend([name.clone(), MANIFEST.into()]);
        }
        let parts: Vec<String> =
            owned.iter().filter_map(|name| Some(name.strip_suffix(MANIFEST)?.to_owned())).collect();
        for part in parts.iter().filter(|part| !part.is_empty()) {
            match read_manifest(&self.path.join(part))? {
                Some(Manifest { job: Job::ReproducePart(_), files, .. }) => {
                    owned.extend(files.iter().map(|name| format!("{part}{name}")));
                }
                // Someone has put a run of their own there since.
                Some(_) => owned.retain(|name| !name.starts_with(part)),
                None => {}
            }
        }
        let stays_inside = |name: &String| {
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
        };
        Ok(owned.into_iter().filter(stays_inside).collect())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where finished files wait for the commit.
    pub fn stage(&self) -> PathBuf {
        self.work_folder.join("files")
    }

    /// Whether committing would remove or replace this file.
    pub fn owns(&self, file: &Path) -> bool {
        let file = file.canonicalize().ok();
        self.owned
            .iter()
            .any(|name| file.is_some() && self.path.join(name).canonicalize().ok() == file)
    }

    /// Refuses to go on if a file of one of these names is someone else's.
    pub fn reserve(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let names = names.into_iter().map(|name| name.as_ref().to_owned()).chain([MANIFEST.into()]);
        let is_in_the_way =
            |path: &PathBuf| path.symlink_metadata().is_ok() || path.ancestors().any(Path::is_file);
        let foreign =
            names.filter(|name| !self.owned.contains(name)).map(|name| self.path.join(name));
        match foreign.into_iter().find(is_in_the_way) {
            Some(path) => Err(bad_input!(
                "{} is in the way, and no manifest here lists it, so it is left alone: move it, \
                 or choose another --out",
                path.display()
            )),
            None => Ok(()),
        }
    }

    /// Opens a file that appears in the folder at the commit, and gives its path until then.
    pub fn create(&mut self, name: &str) -> Result<(File, PathBuf)> {
        let path = self.stage().join(name);
        fs::create_dir_all(path.parent().unwrap_or(&path)).on(&path)?;
        self.staged.insert(name.to_owned());
        Ok((File::create(&path).on(&path)?, path))
    }

    pub fn write(
        &mut self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let (file, path) = self.create(name)?;
        let mut writer = BufWriter::new(file);
        fill(&mut writer).and_then(|()| writer.flush()).on(&path)
    }

    pub fn write_table(&mut self, name: &str, table: Table) -> Result<()> {
        let mut count = 0;
        let counted = Table::with_columns(table.columns, table.rows.inspect(|_| count += 1));
        self.write(name, |to| counted.write(Format::Csv, to))?;
        self.rows.insert(name.to_owned(), count);
        Ok(())
    }

    /// For a table that is written row by row.
    pub fn count_row(&mut self, name: &str) {
        match self.rows.get_mut(name) {
            Some(rows) => *rows += 1,
            None => _ = self.rows.insert(name.to_owned(), 1),
        }
    }

    pub fn write_rows<R: FileRow + Serialize + Default>(
        &mut self,
        rows: impl IntoIterator<Item = R>,
    ) -> Result<()> {
        self.write_table(R::FILE, Table::of(rows))
    }

    /// Writes every table of a run, under a prefix.
    pub fn write_findings(&mut self, prefix: &str, findings: &Findings) -> Result<()> {
        files_of(&findings.plan).try_for_each(|(name, table)| {
            self.write_table(&format!("{prefix}{name}"), table(findings))
        })
    }

    /// The files created so far under a prefix, without it.
    pub fn staged_in(&self, prefix: &str) -> Vec<String> {
        self.staged.iter().filter_map(|name| Some(name.strip_prefix(prefix)?.to_owned())).collect()
    }

    /// Adds to a manifest what has been created under a prefix.
    pub fn list_in(&self, prefix: &str, manifest: &mut Manifest) {
        let rows = self
            .rows
            .iter()
            .filter_map(|(name, rows)| Some((name.strip_prefix(prefix)?.to_owned(), *rows)));
        manifest.rows.extend(rows);
        manifest.files = manifest.files.drain(..).merge(self.staged_in(prefix)).dedup().collect();
    }

    /// Whether a new file is the same as the one that it replaces.
    pub fn is_unchanged(&self, name: &str) -> bool {
        let [new, old] = [&self.stage(), &self.path]
            .map(|folder| File::open(folder.join(name)).map(BufReader::new));
        let (Ok(new), Ok(old)) = (new, old) else { return false };
        new.bytes().map(Result::ok).eq(old.bytes().map(Result::ok))
    }

    /// Whether a new table lacks a row of the one that it replaces. It may have more rows and columns.
    pub fn loses_a_row(&self) -> bool {
        self.staged.iter().any(|name| {
            let read = |folder: &Path| fs::read_to_string(folder.join(name)).unwrap_or_default();
            let (old, new) = (read(&self.path), read(&self.stage()));
            let new_rows: BTreeSet<_> = new.lines().map(|row| format!("{row},")).collect();
            old.lines().map(|row| format!("{row},")).any(|row| {
                !new_rows.range(row.clone()..).next().is_some_and(|next| next.starts_with(&row))
            })
        })
    }

    /// Those of the files that are ours which outlast a commit, unless new ones replace them.
    fn kept_files(&self, keep: Keep) -> BTreeSet<String> {
        let is_kept = |name: &String| keep.keeps(name) && !self.superseded.contains(name);
        let is_lost = |name: &String| match self.staged.contains(name) {
            true => !self.is_unchanged(name),
            false => !is_kept(name),
        };
        let feeds_a_figure =
            |name: &&String| name.ends_with(".csv") && !name.contains('/') && !is_games_file(name);
        // A page is drawn again, but only its user knows the size that a PDF was wanted in.
        let is_pdf = |name: &String| name.starts_with("pdf/");
        let are_pdfs_stale =
            self.owned.iter().any(is_pdf) && self.owned.iter().filter(feeds_a_figure).any(is_lost);
        let stays = |name: &&String| {
            let is_stale = are_pdfs_stale && is_pdf(name);
            *name != MANIFEST && is_kept(name) && !is_stale && self.path.join(name).exists()
        };
        self.owned.iter().filter(stays).cloned().collect()
    }

    /// Moves the new files into place, with any `journal`, and removes those that they outdate. It
    /// gives a note that names what was removed.
    pub fn commit(
        &mut self,
        mut manifest: Manifest,
        keep: Keep,
        journal: Option<&Path>,
    ) -> Result<Option<String>> {
        let mut new_files = self.staged.clone();
        new_files.extend(journal.map(|_| JOURNAL.to_owned()));
        self.reserve(&new_files)?;
        let files = &new_files | &self.kept_files(keep);
        let is_there = |name: &&String| *name != MANIFEST && self.path.join(name).exists();
        let outdated = self.owned.difference(&files).filter(is_there).cloned().collect_vec();

        let earlier_rows = self.finished.iter().flat_map(|old| old.rows.clone());
        manifest.rows = earlier_rows.filter(|(name, _)| files.contains(name)).collect();
        manifest.rows.extend(self.rows.clone());
        manifest.additions.retain(|added| added.files.iter().any(|name| files.contains(name)));
        manifest.files = files.into_iter().collect();

        // Everything that needs room on the disk comes before anything is removed.
        let incoming = self.staged.iter().cloned().chain([MANIFEST.into()]).collect_vec();
        self.write(MANIFEST, |to| to.write_all(manifest.to_json().as_bytes()))?;
        let old_and_new: String =
            new_files.union(&self.owned).map(|name| format!("{name}\n")).collect();
        write_atomically(&self.work_folder.join(OWNED), format!("{old_and_new}{MANIFEST}\n"))?;
        for path in incoming.iter().map(|name| self.stage().join(name)) {
            File::options().write(true).open(&path).and_then(|file| file.sync_data()).on(&path)?;
        }
        // With no manifest meanwhile, a folder that is half moved never passes for finished.
        if keep == Keep::Nothing {
            remove(fs::remove_file, &self.path.join(MANIFEST))?;
        }
        outdated.iter().try_for_each(|name| self.remove_file(name))?;
        for name in &incoming {
            let path = self.path.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&path)).on(&path)?;
            fs::rename(self.stage().join(name), &path).on(&path)?;
        }
        if let Some(journal) = journal {
            fs::rename(journal, self.path.join(JOURNAL)).on(&self.path)?;
        }
        remove(fs::remove_file, &self.work_folder.join(OWNED))?;
        Ok(self.removal_note(&outdated))
    }

    /// With the folders that it leaves empty.
    fn remove_file(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        remove(fs::remove_file, &path)?;
        let inside = path.ancestors().skip(1).take_while(|folder| *folder != self.path);
        let _only_if_empty = inside.map(fs::remove_dir).find(Result::is_err);
        Ok(())
    }

    fn removal_note(&self, removed: &[String]) -> Option<String> {
        let shown = |name: &String| match name.split_once('/') {
            Some((folder, _)) if !self.path.join(folder).exists() => format!("{folder}/"),
            _ => name.clone(),
        };
        let names = removed.iter().map(shown).dedup().join(", ");
        let place = self.path.display();
        (!names.is_empty())
            .then(|| format!("removed from {place}, as they belong to the results before: {names}"))
    }
}

/// Leaves nothing behind but what a later job needs to go on.
impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.stage());
        if !Workplace::any_in_use(&self.path) && !self.work_folder.join(OWNED).exists() {
            let _ = fs::remove_dir_all(&self.work_folder);
            let _only_if_empty = self.was_created.then(|| fs::remove_dir(&self.path));
        }
    }
}
