//! The values of all positions a few turns ahead.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::tablebase::lookup::Tablebase;
use crate::base::error::Result;
use crate::game::{Position, Rules, Symmetry};

#[derive(Default, Serialize, Deserialize)]
pub struct OpeningValue {
    pub position: String,
    /// For the side to move.
    pub value: String,
}

/// Each position within so many turns of `start`, up to symmetry, the nearest first.
pub fn opening_values(
    tables: &Tablebase,
    rules: &Rules,
    start: Position,
    turns: u32,
) -> Result<Vec<OpeningValue>> {
    let canonical = |position| Symmetry::canonical(&rules.board, position).0;
    let next = |positions: &Vec<Position>| {
        let open = positions.iter().filter(|&&position| rules.ending(position).is_none());
        let after =
            |&it: &Position| rules.turns(it).into_iter().map(move |turn| rules.after(it, turn));
        open.flat_map(after)
            .map(canonical)
            .unique()
            .sorted_by_cached_key(Position::to_string)
            .collect()
    };
    let mut levels = vec![vec![canonical(start)]];
    (0..turns as usize).for_each(|played| levels.push(next(&levels[played])));
    let row = |position: Position| {
        let value = tables.value_in_reach(position)?;
        let position = rules.position_in_table(position);
        Ok(OpeningValue { position, value: value.word().into() })
    };
    levels.into_iter().flatten().unique().map(row).collect()
}
