//! A position as the tables judge it.

use std::cmp::Ordering;

use itertools::Itertools;

use super::metrics::{BlunderMetric, STAKES};
use crate::base::error::{Locate, Result, bad_input};
use crate::game::{Game, Position, Turn, Variant};
use crate::solve::{Tablebase, ValuedTurn};

/// The value of each legal turn, the best first.
pub struct TurnValues(Vec<ValuedTurn>);

impl TurnValues {
    /// `None` where the tables do not reach.
    pub fn in_game(tables: &Tablebase, game: &Game) -> Result<Option<Self>> {
        Ok(tables.turns(game)?.filter(|turns| !turns.is_empty()).map(Self))
    }

    /// Of a position with no history.
    pub fn at(tables: &Tablebase, position: Position) -> Result<Option<Self>> {
        Self::in_game(tables, &Game::from_position(tables.variant, position))
    }

    pub fn best(&self) -> (Turn, Ordering) {
        (self.0[0].turn, self.0[0].value.result())
    }

    /// The turns that keep the true result, in alphabetical order.
    pub fn keeping(&self) -> Vec<Turn> {
        let keeping = self.0.iter().filter(|it| it.value.result() == self.best().1);
        keeping.map(|it| it.turn).sorted().collect()
    }

    /// The position's true result as `win`, `draw` or `loss`.
    pub fn word(&self) -> &'static str {
        self.0[0].value.word()
    }

    pub fn result_of(&self, turn: Turn) -> Ordering {
        let legal = self.0.iter().find(|legal| legal.turn == turn);
        legal.map_or(Ordering::Less, |legal| legal.value.result())
    }

    pub fn is_blunder(&self, turn: Turn) -> bool {
        self.result_of(turn) < self.best().1
    }

    /// What some turn would throw away.
    pub fn stake(&self) -> Option<BlunderMetric> {
        let worst = self.0[self.0.len() - 1].turn;
        self.is_blunder(worst).then_some(STAKES[usize::from(self.best().1.is_eq())])
    }
}

pub fn tables_for<'a>(all: &'a [Tablebase], variant: &Variant) -> Result<&'a Tablebase> {
    if let Some(tables) = all.iter().find(|tables| tables.serve(&variant.rules)) {
        return Ok(tables);
    }
    let nearest = all.iter().find(|tables| tables.nearly_serve(variant));
    nearest.map_or(Ok(()), |tables| tables.check_serve(variant)).at("--tables")?;
    Err(bad_input!("--tables: none is for {variant}"))
}
