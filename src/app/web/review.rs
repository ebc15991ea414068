//! A finished game, step by step.

use super::view::{BoardView, ReviewStep, TurnTruth};
use crate::base::error::Result;
use crate::game::{Game, Position, Turn};
use crate::solve::Tablebase;

/// The start, and then a step for each turn. The first of the tables that serve the game values them.
pub fn review(game: &Game, tables: &[Tablebase]) -> Result<Vec<ReviewStep>> {
    let (tables, mut stage) =
        (tables.iter().find(|tables| tables.serve(game.rules())), game.after(0));
    let mut steps = vec![ReviewStep { board: BoardView::of(&stage), truth: None }];
    for &turn in game.turns() {
        let truth = tables.map_or(Ok(None), |tables| truth(tables, stage.position(), turn))?;
        stage.play_legal(turn);
        steps.push(ReviewStep { board: BoardView::of(&stage), truth });
    }
    Ok(steps)
}

/// `None` where the tables do not reach.
fn truth(tables: &Tablebase, position: Position, played: Turn) -> Result<Option<TurnTruth>> {
    let turns = tables.turns(position)?.unwrap_or_default();
    Ok(turns.iter().find(|(turn, _)| *turn == played).map(|&(_, value)| {
        let best_value = turns[0].1;
        let best = turns.iter().take_while(|(_, value)| *value == best_value);
        TurnTruth {
            value: value.to_string(),
            best_value: best_value.to_string(),
            best: best.map(|(turn, _)| turn.to_string()).collect(),
            is_mistake: value.result() < best_value.result(),
        }
    }))
}
