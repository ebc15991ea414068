//! What things are called where people read: a level keeps its name, and a list of openings that
//! of its file.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::plan::{CellInfo, Plan};
use crate::engine::{LEVELS, PlayerName, PlayerSpec};

pub struct Labels {
    levels: Vec<String>,
    opening_files: BTreeMap<String, String>,
}

impl Labels {
    pub fn of(plan: &Plan) -> Self {
        Self::among(plan, plan.cells.iter().flat_map(|cell| [&cell.a, &cell.b]))
    }

    /// Where the plan does not tell, levels go by name unless other versions or depths stand
    /// among these engines, beside which the depth says more.
    pub fn among<'a>(plan: &Plan, mut engines: impl Iterator<Item = &'a PlayerName>) -> Self {
        let guess = || {
            let is_other = |engine: &PlayerName| {
                matches!(engine.meaning(), Some(PlayerSpec::Minimax(_)))
                    && engine.familiar().contains(':')
            };
            if engines.any(is_other) {
                Vec::new()
            } else {
                LEVELS.map(|level| level.0.to_owned()).into()
            }
        };
        Self {
            levels: plan.levels.clone().unwrap_or_else(guess),
            opening_files: plan.opening_files.clone(),
        }
    }

    pub fn label(&self, engine: &PlayerName) -> PlayerName {
        engine.by_level(&self.levels).unwrap_or_else(|| engine.clone())
    }

    pub fn relabel<'a>(&self, engines: impl IntoIterator<Item = &'a mut PlayerName>) {
        engines.into_iter().for_each(|engine| *engine = self.label(engine));
    }

    /// Files of one name are told apart by what the tables call them.
    pub fn opening(&self, opening: &str) -> String {
        match self.opening_files.get(opening) {
            Some(file)
                if self.opening_files.values().filter(|it| *it == file).exactly_one().is_ok() =>
            {
                file.clone()
            }
            Some(file) => format!("{file} ({opening})"),
            None => opening.into(),
        }
    }

    pub fn describe(&self, cell: &CellInfo) -> String {
        self.describe_as(cell, [&self.label(&cell.a), &self.label(&cell.b)])
    }

    pub fn describe_as(&self, cell: &CellInfo, players: [&str; 2]) -> String {
        cell.describe_as(players, &self.opening(&cell.opening))
    }
}
