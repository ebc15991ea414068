//! The values of all positions a few turns ahead.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::tablebase::lookup::Tablebase;
use crate::base::error::Result;
use crate::game::{Position, Symmetry, Turn, Variant};

#[derive(Default, Serialize, Deserialize)]
pub struct OpeningValue {
    pub position: String,
    /// For the side to move.
    pub value: String,
    /// The turns that lead there.
    #[serde(default)]
    pub moves: String,
    #[serde(default)]
    pub variant: String,
}

/// Each position within so many turns of `start`, up to symmetry, the nearest first.
pub fn opening_values(
    tables: &Tablebase,
    variant: &Variant,
    start: Position,
    turns: u32,
) -> Result<Vec<OpeningValue>> {
    let rules = &variant.rules;
    let canonical = |position| Symmetry::canonical(&rules.board, position).0;
    let next = |lines: &[(Position, Vec<Turn>)]| {
        let (mut seen, mut longer) = (FxHashSet::default(), Vec::new());
        for (position, line) in lines.iter().filter(|line| rules.ending(line.0).is_none()) {
            for turn in rules.turns(*position).into_iter().sorted() {
                let after = rules.after(*position, turn);
                if seen.insert(canonical(after)) {
                    longer.push((after, [line, &[turn][..]].concat()));
                }
            }
        }
        longer
    };
    let mut levels = vec![vec![(start, Vec::new())]];
    (0..turns as usize).for_each(|played| levels.push(next(&levels[played])));
    let row = |(reached, line): (Position, Vec<Turn>)| {
        let position = canonical(reached);
        // From a start with fewer symmetries, the turns may lead only to a mirror image.
        let leads_there =
            |it: &Symmetry| [start, reached].map(|from| it.position(from)) == [start, position];
        let image = Symmetry::all(&rules.board).find(leads_there);
        Ok(OpeningValue {
            position: position.to_string(),
            value: tables.value_in_reach(position)?.word().into(),
            moves: line.iter().map(|&turn| image.map_or(turn, |it| it.turn(turn))).join(" "),
            variant: variant.to_string(),
        })
    };
    let in_order = |level: Vec<(Position, _)>| {
        level.into_iter().sorted_by_cached_key(|line| canonical(line.0).to_string())
    };
    levels.into_iter().flat_map(in_order).unique_by(|line| canonical(line.0)).map(row).collect()
}
