//! What things are called where people read: a level keeps its name, and a list of openings that
//! of its file.

use std::collections::BTreeMap;

use super::plan::{CellInfo, Plan};
use crate::engine::{LEVELS, PlayerName, PlayerSpec};
use crate::render::table::{NamedColumns, Value};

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
        let is_other = |engine: &PlayerName| {
            matches!(engine.meaning(), Some(PlayerSpec::Minimax(_)))
                && engine.familiar().contains(':')
        };
        let levels = match &plan.levels {
            Some(levels) => levels.clone(),
            None if engines.any(is_other) => Vec::new(),
            None => LEVELS.map(|(name, _)| name.to_owned()).into(),
        };
        Self { levels, opening_files: plan.opening_files.clone() }
    }

    pub fn label(&self, engine: &PlayerName) -> PlayerName {
        engine.by_level(&self.levels).unwrap_or_else(|| engine.clone())
    }

    pub fn relabel<'a>(&self, engines: impl IntoIterator<Item = &'a mut PlayerName>) {
        engines.into_iter().for_each(|engine| *engine = self.label(engine));
    }

    /// Files of one name are told apart by what the tables call them.
    pub fn opening(&self, opening: &str) -> String {
        let Some(file) = self.opening_files.get(opening) else { return opening.into() };
        let is_unique = self.opening_files.values().filter(|other| *other == file).count() == 1;
        if is_unique { file.clone() } else { format!("{file} ({opening})") }
    }

    pub fn relabel_openings(&self, axes: &mut NamedColumns) {
        for (key, value) in &mut axes.0 {
            if let ("opening" | "position", Value::Text(text)) = (key.as_str(), value) {
                *text = self.opening(text);
            }
        }
    }

    pub fn describe(&self, cell: &CellInfo) -> String {
        self.describe_as(cell, [&self.label(&cell.a), &self.label(&cell.b)])
    }

    pub fn describe_as(&self, cell: &CellInfo, players: [&str; 2]) -> String {
        cell.describe_as(players, &self.opening(&cell.opening))
    }
}
