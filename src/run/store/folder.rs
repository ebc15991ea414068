//! An output folder that never loses anything.
//!
//! A run works in the hidden folder `.millstat` inside it, which holds the lock, the journal and
//! the files being written. Only a finished run moves its files out, each by one rename.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use super::games_format::is_games_file;
use super::manifest::{MANIFEST, Manifest, RunKind};
use crate::base::disk::{lock, remove, write_atomically};
use crate::base::error::{OnPath, Result, bad_input};
use crate::experiment::definition::BUNDLE_FOLDER;
use crate::experiment::results::Findings;
use crate::experiment::results::tables::{files_of, is_run_table};
use crate::render::table::{FileRow, Format, Table};

pub const JOURNAL: &str = "journal.bin";
pub const FORFEITS: &str = "forfeits.csv";
pub const TURNS: &str = "turns.csv";
pub const LOGS: &str = "logs";
pub const WORK_FOLDER: &str = ".millstat";
/// Lists the files that are ours while no manifest does, during the moving.
const OWNED: &str = "owned.txt";

/// Which files of the run that was in a folder still hold after a commit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Nothing,
    /// The games, the journal and the experiment, which all else is made from.
    Sources,
    /// Also what was found out from them since, such as a review, and the report.
    AllButTables,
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
            Self::AllButTables => !is_run_table(name),
            Self::AllButFigures => !name.starts_with("figures/"),
            Self::Everything => true,
        }
    }
}

#[derive(Default)]
pub struct Folder {
    path: PathBuf,
    work_folder: PathBuf,
    was_created: bool,
    lock: Option<File>,
    /// The finished run that is here.
    pub finished: Option<Manifest>,
    /// A run that began here and did not finish.
    pub unfinished: Option<Manifest>,
    owned: BTreeSet<String>,
    staged: BTreeSet<String>,
    /// How many rows each of the staged tables has.
    rows: BTreeMap<String, u64>,
    /// The working journal is among the new files.
    pub moves_journal: bool,
    removed: BTreeSet<String>,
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
        let (work_folder, was_created) = (path.join(WORK_FOLDER), !path.exists());
        let lock = fs::create_dir_all(&work_folder).and_then(|()| lock(&work_folder.join("lock")));
        let lock = lock.map_err(|cause| unusable(&cause))?;
        let mut folder = Self::default();
        (folder.path, folder.work_folder) = (path.to_owned(), work_folder);
        (folder.was_created, folder.lock) = (was_created, Some(lock));
        folder.finished = Manifest::read(&folder.path)?;
        // One with no journal was killed at the very end of its commit.
        folder.unfinished =
            Manifest::read(&folder.work_folder)?.filter(|_| folder.working_journal().exists());
        folder.owned = folder.owned_files()?;
        remove(fs::remove_dir_all, &folder.stage())?;
        Ok(folder)
    }

    /// The manifest of the finished run in a folder, or why there is none.
    pub fn finished_run(path: &Path) -> Result<Manifest> {
        let name = path.display();
        Manifest::read(path)?.ok_or_else(|| match path.is_dir() {
            true if Self::is_unfinished(path) => {
                bad_input!("the run in {name} is unfinished: go on with --resume first")
            }
            true => bad_input!("{name} holds no run: it has no {MANIFEST}"),
            false => bad_input!("{name} is not a folder"),
        })
    }

    /// What was last begun in a folder, and where its journal would lie. This takes no lock, so it is
    /// for a first look, and what cannot be read is left for `open` to refuse.
    pub fn last_run(path: &Path) -> Option<(Manifest, PathBuf)> {
        let unfinished = Some(path.join(WORK_FOLDER)).filter(|it| it.join(JOURNAL).exists());
        let read = |folder: PathBuf| Some((Manifest::read(&folder).ok()??, folder.join(JOURNAL)));
        unfinished.and_then(read).or_else(|| read(path.to_owned()))
    }

    /// Whether a run began in a folder and did not finish.
    pub fn is_unfinished(path: &Path) -> bool {
        path.join(WORK_FOLDER).join(MANIFEST).exists()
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
            match Manifest::read(&self.path.join(part))? {
                Some(inner) if inner.kind == RunKind::ReproducePart => {
                    owned.extend(inner.files.iter().map(|name| format!("{part}{name}")));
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

    pub fn working_journal(&self) -> PathBuf {
        self.work_folder.join(JOURNAL)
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

    /// Notes which run the working journal belongs to.
    pub fn begin(&self, manifest: &Manifest) -> Result<()> {
        write_atomically(&self.working_manifest(), manifest.to_json())
    }

    pub fn working_manifest(&self) -> PathBuf {
        self.work_folder.join(MANIFEST)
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

    /// Says in a manifest what has been created under a prefix.
    pub fn list_in(&self, prefix: &str, manifest: &mut Manifest) {
        let rows = self
            .rows
            .iter()
            .filter_map(|(name, rows)| Some((name.strip_prefix(prefix)?.to_owned(), *rows)));
        (manifest.files, manifest.rows) = (self.staged_in(prefix), rows.collect());
    }

    /// Whether a new file is the same as the one that it replaces.
    pub fn is_unchanged(&self, name: &str) -> bool {
        let [new, old] = [&self.stage(), &self.path]
            .map(|folder| File::open(folder.join(name)).map(BufReader::new));
        let (Ok(new), Ok(old)) = (new, old) else { return false };
        new.bytes().map(Result::ok).eq(old.bytes().map(Result::ok))
    }

    /// Whether the commit changes or removes a table that a figure may be drawn from.
    fn outdates_figures(&self, keep: Keep) -> bool {
        let is_drawn =
            |name: &&String| name.ends_with(".csv") && !name.contains('/') && !is_games_file(name);
        let is_lost = |name: &String| {
            if self.staged.contains(name) { !self.is_unchanged(name) } else { !keep.keeps(name) }
        };
        self.owned.iter().filter(is_drawn).any(is_lost)
    }

    /// Moves the new files into place, and removes those that they outdate.
    pub fn commit(&mut self, mut manifest: Manifest, keep: Keep) -> Result<()> {
        // A page is drawn again, but only its user knows the size that a PDF was wanted in.
        let is_pdf = |name: &String| name.starts_with("pdf/");
        let are_pdfs_stale = self.owned.iter().any(is_pdf) && self.outdates_figures(keep);
        let stays = |name: &String| keep.keeps(name) && !(are_pdfs_stale && is_pdf(name));
        let (moves_journal, staged) = (self.moves_journal, std::mem::take(&mut self.staged));
        let mut files = staged.clone();
        files.extend(moves_journal.then(|| JOURNAL.to_owned()));
        self.reserve(&files)?;
        let ours: String = files.union(&self.owned).map(|name| format!("{name}\n")).collect();
        let mut outdated = std::mem::take(&mut self.owned);
        outdated.remove(MANIFEST);
        files.extend(outdated.extract_if(.., |name| stays(name) && self.path.join(name).exists()));
        let earlier_rows = self.finished.iter().flat_map(|old| old.rows.clone());
        manifest.rows = earlier_rows
            .filter(|(name, _)| files.contains(name))
            .chain(self.rows.clone())
            .collect();
        outdated.retain(|name| !files.contains(name) && self.path.join(name).exists());
        manifest.files = files.into_iter().collect();

        // Everything that needs room on the disk comes before anything is removed.
        self.write(MANIFEST, |to| to.write_all(manifest.to_json().as_bytes()))?;
        write_atomically(&self.work_folder.join(OWNED), format!("{ours}{MANIFEST}\n"))?;
        let incoming = || staged.iter().map(String::as_str).chain([MANIFEST]);
        for path in incoming().map(|name| self.stage().join(name)) {
            File::options().write(true).open(&path).and_then(|file| file.sync_data()).on(&path)?;
        }
        // With no manifest meanwhile, a folder that is half moved never passes for finished.
        if keep == Keep::Nothing {
            remove(fs::remove_file, &self.path.join(MANIFEST))?;
        }
        for path in outdated.iter().map(|name| self.path.join(name)) {
            remove(fs::remove_file, &path)?;
            let inside = path.ancestors().skip(1).take_while(|folder| *folder != self.path);
            let _only_if_empty = inside.map(fs::remove_dir).find(Result::is_err);
        }
        for name in incoming() {
            let path = self.path.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&path)).on(&path)?;
            fs::rename(self.stage().join(name), &path).on(&path)?;
        }
        if moves_journal {
            fs::rename(self.working_journal(), self.path.join(JOURNAL)).on(&self.path)?;
        }
        self.removed = outdated;
        remove(fs::remove_file, &self.work_folder.join(OWNED))
    }

    /// Names what the commit has removed, if anything.
    pub fn removal_note(&self) -> Option<String> {
        let shown = |name: &String| match name.split_once('/') {
            Some((folder, _)) if !self.path.join(folder).exists() => format!("{folder}/"),
            _ => name.clone(),
        };
        let names = self.removed.iter().map(shown).dedup().join(", ");
        let place = self.path.display();
        (!names.is_empty())
            .then(|| format!("removed from {place}, as they belong to the results before: {names}"))
    }

    /// Forgets the unfinished run.
    pub fn abandon(&mut self) -> Result<()> {
        self.unfinished = None;
        remove(fs::remove_file, &self.work_folder.join(MANIFEST))?;
        remove(fs::remove_file, &self.working_journal())
    }
}

/// Leaves nothing behind but what a later run needs to go on.
impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.stage());
        if ![MANIFEST, OWNED].iter().any(|name| self.work_folder.join(name).exists()) {
            let _ = fs::remove_dir_all(&self.work_folder);
            let _only_if_empty = self.was_created.then(|| fs::remove_dir(&self.path));
        }
    }
}
