//! A position in which a blunder is possible.

use itertools::Itertools;

use super::rates::BlunderMetric;
use crate::error::Result;
use crate::game::{Position, Turn};
use crate::solve::Tables;

/// What there can be to throw away.
pub const STAKES: [BlunderMetric; 2] = [BlunderMetric::WinThrown, BlunderMetric::DrawThrown];

/// Some turn keeps a win or a draw, and some other turn does not.
pub struct Trial {
    /// An index into [`STAKES`].
    pub stake: usize,
    pub blunders: Vec<Turn>,
}

impl Trial {
    pub fn at(tables: &Tables, position: Position) -> Result<Option<Self>> {
        let turns = tables.turns(position)?.unwrap_or_default();
        let Some(best) = turns.first().map(|(_, value)| value.result()) else { return Ok(None) };
        let worse = turns.iter().filter(|(_, value)| value.result() < best);
        let blunders = worse.map(|&(turn, _)| turn).collect_vec();
        Ok((!blunders.is_empty()).then_some(Self { stake: usize::from(best.is_eq()), blunders }))
    }
}
