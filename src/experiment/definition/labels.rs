//! What engines are called where people read: a level keeps its name.

use super::plan::{CellInfo, Plan};
use crate::engine::{LEVELS, PlayerName, PlayerSpec};

pub struct Labels {
    levels: Vec<String>,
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
        Self { levels: plan.levels.clone().unwrap_or_else(guess) }
    }

    pub fn label(&self, engine: &PlayerName) -> PlayerName {
        engine.by_level(&self.levels).unwrap_or_else(|| engine.clone())
    }

    pub fn relabel<'a>(&self, engines: impl IntoIterator<Item = &'a mut PlayerName>) {
        engines.into_iter().for_each(|engine| *engine = self.label(engine));
    }

    pub fn describe(&self, cell: &CellInfo) -> String {
        cell.describe_as(&self.label(&cell.a), &self.label(&cell.b))
    }
}
