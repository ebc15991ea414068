//! The rows of `probe`: a game's value and those of its turns, or its best line.

use serde::Serialize;

use super::valued::RankedTurn;
use crate::base::error::{Error, Result};
use crate::game::{Game, Turn};
use crate::solve::tablebase::lookup::Tablebase;
use crate::solve::value::standing::Standing;
use crate::solve::value::true_value::TrueValue;

#[derive(Default, Serialize)]
pub struct ValueRow {
    pub turn: Option<String>,
    value: Option<&'static str>,
    distance: Option<u16>,
    to_shot: Option<u16>,
}

impl From<&RankedTurn> for ValueRow {
    fn from(&RankedTurn { turn, value, to_shot, .. }: &RankedTurn) -> Self {
        Self { turn: Some(turn.to_string()), ..Self::own(value, to_shot) }
    }
}

impl ValueRow {
    fn own(value: TrueValue, to_shot: Option<u16>) -> Self {
        Self { turn: None, value: Some(value.word()), distance: value.distance(), to_shot }
    }
}

/// Picks one of a game's turns.
pub type Guide<'a> = &'a mut dyn FnMut(&Game, Vec<Turn>) -> Turn;

pub struct Probe {
    pub verdict: TrueValue,
    pub own: ValueRow,
    /// The best is first.
    pub turns: Vec<ValueRow>,
    /// Why some of them have no value.
    pub doubt: Option<Error>,
}

impl Probe {
    /// Outdated tables give only the values that no limit could overturn: draws, and ends that come in time.
    pub fn of(tables: &Tablebase, game: &Game, guide: Guide) -> Result<Self> {
        let found = tables.value_and_turns(game)?;
        let (verdict, turns) = found.ok_or_else(|| tables.out_of_reach(game.position()))?;
        let mut turns = tables.ranked(game, &turns)?;
        break_tie(game, &mut turns, guide);
        let in_time = Standing::of(game).turns_left.min(game.rules().three_piece_limit as usize);
        let is_sure = |value: TrueValue| {
            !tables.are_outdated_for(game.variant())
                || value == TrueValue::DRAW
                || value.distance().is_some_and(|turns| usize::from(turns) <= in_time)
        };
        if !is_sure(verdict) {
            return Err(tables.outdated(game.variant()));
        }
        let row = |it: &RankedTurn| match is_sure(it.value) {
            true => it.into(),
            false => ValueRow { turn: Some(it.turn.to_string()), ..ValueRow::default() },
        };
        Ok(Self {
            verdict,
            own: ValueRow::own(verdict, own_to_shot(verdict, &turns)),
            doubt: (!turns.iter().all(|it| is_sure(it.value)))
                .then(|| tables.outdated(game.variant())),
            turns: turns.iter().map(row).collect(),
        })
    }
}

/// Among the best turns of a win or a loss whose distance is not known, the guide picks the first.
fn break_tie(game: &Game, turns: &mut [RankedTurn], guide: Guide) {
    let is_untimed =
        |it: &&RankedTurn| it.value != TrueValue::DRAW && it.value.distance().is_none();
    let Some(&RankedTurn { rank, .. }) = turns.first().filter(is_untimed) else { return };
    let picked = guide(game, turns.iter().filter(|it| it.rank == rank).map(|it| it.turn).collect());
    turns.sort_by_key(|it| it.turn != picked);
}

/// It comes from the turns, as they allow for repetitions.
fn own_to_shot(value: TrueValue, turns: &[RankedTurn]) -> Option<u16> {
    if value == TrueValue::LOST {
        return Some(0);
    }
    let keeping = turns.iter().filter(|it| it.value.result() == value.result());
    let ways: Vec<u16> = keeping.map(|it| it.to_shot).collect::<Option<_>>()?;
    if value.result().is_gt() { ways.into_iter().min() } else { ways.into_iter().max() }
}

/// Plays the best turn for both sides until the game is over.
pub fn best_line(tables: &Tablebase, game: &mut Game, guide: Guide) -> Result<Vec<ValueRow>> {
    let mut rows = Vec::new();
    while game.outcome().is_none() {
        let mut best =
            tables.best_turns(game)?.ok_or_else(|| tables.out_of_reach(game.position()))?;
        break_tie(game, &mut best, guide);
        rows.push((&best[0]).into());
        game.play_legal(best[0].turn);
    }
    Ok(rows)
}
