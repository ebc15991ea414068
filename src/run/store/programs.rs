//! What a folder knows of its programs besides the files that they are declared with.

use std::collections::BTreeMap;

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use crate::engine::{FileHashes, PlayerName};
use crate::experiment::definition::Plan;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProgramTraces {
    /// For each program, the further files that it was seen to load.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub loaded: BTreeMap<String, FileHashes>,
    /// For some cells whose programs repeat their games, a hash of each of the first few.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sample_games: BTreeMap<String, Vec<String>>,
}

impl ProgramTraces {
    pub fn add(&mut self, more: Self) {
        for (program, files) in more.loaded {
            self.loaded.entry(program).or_default().extend(files);
        }
        self.sample_games.extend(more.sample_games);
    }

    /// A file that one of these programs has loaded otherwise than one of the `others`.
    pub fn changed_file(&self, program: &str, others: &Self, other: &str) -> Option<&str> {
        let (old, new) = (self.loaded.get(program)?, others.loaded.get(other)?);
        let changed =
            old.iter().find(|(file, hash)| new.get(*file).is_some_and(|new| new != *hash));
        changed.map(|(file, _)| &**file)
    }

    /// A cell whose first games are not those of the `others`.
    pub fn changed_cell(&self, others: &Self) -> Option<&str> {
        let differs = |(cell, old): &(&String, &Vec<String>)| {
            others
                .sample_games
                .get(*cell)
                .is_some_and(|new| old.iter().zip(new).any(|(old, new)| old != new))
        };
        self.sample_games.iter().find(differs).map(|(cell, _)| &**cell)
    }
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
