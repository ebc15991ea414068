//! A position as the tables judge it.

use std::cmp::Ordering;

use itertools::Itertools;

use super::metrics::{BlunderMetric, STAKES};
use crate::base::error::{Result, bad_input};
use crate::game::{Position, Turn, Variant};
use crate::solve::{Tablebase, TrueValue};

/// The value of each legal turn, the best first.
pub struct TurnValues(Vec<(Turn, TrueValue)>);

impl TurnValues {
    /// `None` where the tables do not reach.
    pub fn at(tables: &Tablebase, position: Position) -> Result<Option<Self>> {
        Ok(tables.turns(position)?.filter(|turns| !turns.is_empty()).map(Self))
    }

    pub fn best(&self) -> (Turn, Ordering) {
        (self.0[0].0, self.0[0].1.result())
    }

    /// The turns that keep the true result, in alphabetical order.
    pub fn keeping(&self) -> Vec<Turn> {
        let keeping = self.0.iter().filter(|(_, value)| value.result() == self.best().1);
        keeping.map(|&(turn, _)| turn).sorted().collect()
    }

    /// The position's true result as `win`, `draw` or `loss`.
    pub fn word(&self) -> &'static str {
        self.0[0].1.word()
    }

    pub fn result_of(&self, turn: Turn) -> Ordering {
        let legal = self.0.iter().find(|(legal, _)| *legal == turn);
        legal.map_or(Ordering::Less, |(_, value)| value.result())
    }

    pub fn is_blunder(&self, turn: Turn) -> bool {
        self.result_of(turn) < self.best().1
    }

    /// What some turn would throw away.
    pub fn stake(&self) -> Option<BlunderMetric> {
        let (worst, _) = self.0[self.0.len() - 1];
        self.is_blunder(worst).then_some(STAKES[usize::from(self.best().1.is_eq())])
    }
}

pub fn tables_for<'a>(all: &'a [Tablebase], variant: &Variant) -> Result<&'a Tablebase> {
    let tables = all.iter().find(|tables| tables.serve(&variant.rules));
    tables.ok_or_else(|| bad_input!("--tables: none is for {variant}"))
}

/// What to tell of judging games of these variants by tables.
pub fn counting_draws_note(mut variants: impl Iterator<Item = Variant>) -> Option<String> {
    variants.any(|it| it.rules.three_piece_limit > 0 || it.rules.quiet_limit > 0).then(|| {
        "the tables ignore the counting draws, which can cut a won game short: \
         three_piece_limit = 0 and quiet_limit = 0 turn them off"
            .into()
    })
}
