//! The folder of a tuning.
//!
//! Its journal has a line for each step, with a digit for each pair and then a hash. All else follows
//! from those and the seed, so going on is learning from them again.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::dice::short_hash;
use crate::base::disk::write_atomically;
use crate::base::error::{OnPath, Result, bad_input};
use crate::render::table::{FileRow, file_row};
use crate::run::lifecycle::IfOccupied;
use crate::run::store::{CellOutcome, Folder, Keep, MANIFEST, Manifest, ProgramTraces, RunKind};

pub const TUNED: &str = "best.txt";
/// The folder of the match that a tuning ends with.
pub const MATCH: &str = "match";
const JOURNAL: &str = "tuning.journal";
const SIGNATURE: &str = "millstat tuning 1\n";

/// Where a setting stood after so many games.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PathRow {
    pub games: u64,
    pub parameter: String,
    pub value: f64,
    pub least: f64,
    pub most: f64,
    /// The value as the engine would be given it.
    pub setting: f64,
}
file_row!(PathRow, "tuning.csv");

/// Whether the tuned engine has lost its match with this score, so that the given one stays the best.
pub fn is_a_loss(score: Option<f64>) -> bool {
    score.is_some_and(|score| score < 0.5)
}

pub struct TuningFolder {
    folder: Folder,
    manifest: Manifest,
    journal: File,
    /// The points of the steps that were played before.
    pub steps: Vec<Vec<u8>>,
    pub notes: Vec<String>,
}

impl TuningFolder {
    /// Goes on from the same tuning, and replaces another only if it is told to.
    pub fn open(path: &Path, manifest: Manifest, if_occupied: IfOccupied) -> Result<Self> {
        let (mut folder, mut notes) = (Folder::open(path)?, Vec::new());
        if is_new(&folder, &manifest, if_occupied)? {
            folder.write(JOURNAL, |to| to.write_all(SIGNATURE.as_bytes()))?;
            folder.commit(manifest.clone(), Keep::Nothing)?;
            notes.extend(folder.removal_note());
            drop(folder);
            folder = Folder::open(path)?;
        }
        let path = path.join(JOURNAL);
        let bytes = std::fs::read(&path).on(&path)?;
        let Some(lines) = bytes.strip_prefix(SIGNATURE.as_bytes()) else {
            let path = path.display();
            return Err(bad_input!(
                "{path} is damaged or of a later release: start again with --force"
            ));
        };
        let (mut steps, mut length) = (Vec::new(), SIGNATURE.len());
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            let digits = line.iter().take_while(|it| matches!(it, b'0'..=b'4'));
            let points: Vec<_> = digits.map(|digit| digit - b'0').collect();
            if line != journal_line(steps.len(), &points).as_bytes() {
                let path = path.display();
                notes.push(format!(
                    "{path} is cut short or damaged, so the games from there on are played again"
                ));
                break;
            }
            length += line.len();
            steps.push(points);
        }
        File::options()
            .write(true)
            .open(&path)
            .and_then(|it| it.set_len(length as u64))
            .on(&path)?;
        let journal = File::options().append(true).open(&path).on(&path)?;
        Ok(Self { folder, manifest, journal, steps, notes })
    }

    pub fn match_folder(&self) -> PathBuf {
        self.folder.path().join(MATCH)
    }

    /// With the files that the program has loaded, as it may be killed before it is closed.
    pub fn add_step(&mut self, points: Vec<u8>, loaded: ProgramTraces) -> Result<()> {
        if let Some(stored) = &mut self.folder.finished
            && stored.programs.add(loaded)
        {
            let text = stored.to_json();
            write_atomically(&self.folder.path().join(MANIFEST), text)?;
        }
        let line = journal_line(self.steps.len(), &points);
        self.steps.push(points);
        self.journal.write_all(line.as_bytes()).on(&self.folder.path().join(JOURNAL))
    }

    /// Stores how far it has come. Once its match is `played`, there is a `best` engine.
    pub fn close(
        mut self,
        path: Vec<PathRow>,
        best: Option<&str>,
        played: Vec<CellOutcome>,
        traces: ProgramTraces,
    ) -> Result<()> {
        self.folder.write_rows(path)?;
        if let Some(best) = best {
            self.folder.write(TUNED, |to| writeln!(to, "{best}"))?;
        }
        self.manifest.programs.add(traces);
        self.folder.commit(Manifest { cells: played, ..self.manifest }, Keep::Everything)
    }
}

fn journal_line(step: usize, points: &[u8]) -> String {
    let digits = itertools::join(points, "");
    format!("{digits} {}\n", short_hash(&format!("{step} {digits}")))
}

/// Whether the tuning starts from nothing. A refusal changes nothing.
fn is_new(folder: &Folder, new: &Manifest, if_occupied: IfOccupied) -> Result<bool> {
    let place = folder.path().display();
    let Some(old) = folder.unfinished.as_ref().or(folder.finished.as_ref()) else {
        return folder.reserve([JOURNAL, PathRow::FILE, TUNED, MATCH]).map(|()| true);
    };
    if old.kind != RunKind::Tuning {
        return Err(bad_input!("{place} holds {}: choose another --out", old.kind.description()));
    }
    folder.reserve([JOURNAL, PathRow::FILE, TUNED])?;
    let why = match old.changed_program(new) {
        _ if if_occupied == IfOccupied::Replace => return Ok(true),
        Some(change) => change,
        None if old.experiment == new.experiment => return Ok(false),
        None if old.experiment.refereeing != new.experiment.refereeing => {
            "it is refereed otherwise".into()
        }
        None => format!("it is of {}", old.experiment.description),
    };
    Err(bad_input!(
        "{place} holds another tuning, as {why}. Choose another --out, or replace it with --force"
    ))
}
