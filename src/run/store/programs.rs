//! What a folder knows of its programs.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use crate::engine::{FileHashes, GONE, PlayerName};
use crate::experiment::definition::Plan;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProgramTraces {
    /// A hash of the files that each is declared with, for a job that has no plan to hold that.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub contents: BTreeMap<String, String>,
    /// For each program, the further files that it was seen to load.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub loaded: BTreeMap<String, FileHashes>,
    /// For some programs that repeat their turns.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sample_turns: BTreeMap<String, SampleTurns>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SampleTurns {
    /// The variant, the settings and the clock.
    pub asked: String,
    /// The program's first answers in each, with spaces between.
    pub games: Vec<String>,
}

impl ProgramTraces {
    /// Tells whether there was a new file among them.
    pub fn add(&mut self, more: Self) -> bool {
        let mut is_news = false;
        for (program, files) in more.loaded {
            let known = self.loaded.entry(program).or_default();
            is_news |= files.keys().any(|file| !known.contains_key(file));
            known.extend(files);
        }
        self.sample_turns.extend(more.sample_turns);
        is_news
    }

    /// How one of the `others` is not the same as one of these programs.
    pub fn change(&self, program: &str, others: &Self, other: &str) -> Option<String> {
        let files = self.loaded.get(program).zip(others.loaded.get(other));
        let samples = self.sample_turns.get(program).zip(others.sample_turns.get(other));
        files.and_then(|(old, new)| changed_file(old, new)).or_else(|| {
            let differ = samples.is_some_and(|(old, new)| old.differs_from(new));
            differ.then(|| "it plays other games from the same seed".into())
        })
    }
}

impl SampleTurns {
    /// As far as both go.
    fn differs_from(&self, other: &Self) -> bool {
        let games = self.games.iter().zip(&other.games);
        let mut answers = games.flat_map(|(one, other)| one.split(' ').zip(other.split(' ')));
        self.asked == other.asked && answers.any(|(one, other)| one != other)
    }
}

fn changed_file(old: &FileHashes, new: &FileHashes) -> Option<String> {
    // The way to a file outside its folder is another once the program has moved.
    let moved = |file: &str| {
        let is_it = |other: &String| {
            !old.contains_key(other) && Path::new(other).file_name() == Path::new(file).file_name()
        };
        new.iter().find(|(other, _)| file.starts_with("..") && is_it(other)).map(|(_, hash)| hash)
    };
    old.iter().find_map(|(file, then)| {
        let here = new.get(file);
        match here.filter(|&now| now != GONE).or_else(|| moved(file)).or(here)? {
            now if now == then => None,
            now if now == GONE => Some(format!("its {file} is gone")),
            _ => Some(format!("it loads another {file}")),
        }
    })
}

/// The names of the programs of one plan, each with that of a program which takes its place in another.
/// A cell knows a program by its content, so that may have moved, or be a copy with other files.
pub fn successors<'a>(old: &'a Plan, new: &'a Plan) -> Vec<[&'a str; 2]> {
    if old.contents.is_empty() {
        return Vec::new();
    }
    let same_names = old.contents.keys().filter(|name| new.contents.contains_key(*name));
    let new_cells: BTreeMap<_, _> = new.cells.iter().map(|cell| (&cell.cell, cell)).collect();
    let seats = old.cells.iter().filter_map(|old| {
        let new = new_cells.get(&old.cell)?;
        Some([(&old.a, &new.a), (&old.b, &new.b)])
    });
    let same_seats =
        seats.flatten().filter_map(|(was, is)| Some([program_of(old, was)?, program_of(new, is)?]));
    chain(same_names.map(|name| [&**name; 2]), same_seats).unique().collect()
}

/// A player's name may have settings and a clock after that of its program.
fn program_of<'a>(plan: &'a Plan, player: &PlayerName) -> Option<&'a str> {
    let is_its = |name: &&String| {
        player
            .strip_prefix(&***name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '@']))
    };
    plan.contents.keys().rfind(is_its).map(String::as_str)
}
