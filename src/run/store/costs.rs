//! What each engine spent on its turns, from `turns.csv`.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::path::Path;

use super::details_writer::PlayedTurnRow;
use crate::base::error::Result;
use crate::engine::PlayerName;
use crate::render::table::{FileRow, each_row};

#[derive(Clone, Copy, Default)]
pub struct TurnCosts {
    pub turns: u64,
    pub ms: f64,
    pub nodes: f64,
}

impl Sum for TurnCosts {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self {
            turns: a.turns + b.turns,
            ms: a.ms + b.ms,
            nodes: a.nodes + b.nodes,
        })
    }
}

/// By cell and engine.
pub fn costs_in(folder: &Path) -> Result<Vec<(String, PlayerName, TurnCosts)>> {
    let (path, mut all) = (folder.join(PlayedTurnRow::FILE), BTreeMap::<_, TurnCosts>::new());
    if !path.exists() {
        return Ok(Vec::new());
    }
    each_row(&path, ["cell", "engine", "ms", "nodes"], |[cell, engine, ms, nodes]| {
        let Ok(ms) = ms.parse::<f64>() else { return };
        let own = all.entry([cell, engine].map(str::to_owned)).or_default();
        own.turns += 1;
        own.ms += ms;
        own.nodes += nodes.parse().unwrap_or(0.0);
    })?;
    let named = |([cell, engine], costs): ([String; 2], _)| (cell, PlayerName::new(engine), costs);
    Ok(all.into_iter().map(named).collect())
}
