//! A finished game step by step, and what its loser can learn from it.
//!
//! Each [`step`] is judged by its result, and by the [`pieces`] that it costs, which tell a bad turn
//! from a good one even in a game that is lost. The [`defeat`] then picks the turns to learn from.

mod defeat;
mod pieces;
mod step;

use serde::Serialize;

use self::defeat::Defeat;
use self::step::{Reviewer, Step};
use crate::base::error::Result;
use crate::engine::Resources;
use crate::game::Game;
use crate::solve::Tablebase;

#[derive(Serialize)]
pub struct GameReview {
    /// The start, a step for each turn, and one for a resignation that there is something to learn from.
    steps: Vec<Step>,
    /// `None` if nobody has lost.
    defeat: Option<Defeat>,
}

/// The first of the tables that serve the game value its turns, and an engine judges those that are left.
pub fn review(game: &Game, tables: &[Tablebase], resources: &Resources) -> Result<GameReview> {
    let tables = tables.iter().find(|tables| tables.serve(game.rules()));
    let mut reviewer = Reviewer::new(game, tables, resources)?;
    let mut steps = vec![reviewer.unjudged(&game.after(0))];
    steps.extend(game.before_each_turn(0, |before, turn| reviewer.step(before, turn))?);
    let defeat = Defeat::of(game, &mut steps, &mut reviewer)?;
    Ok(GameReview { steps, defeat })
}
