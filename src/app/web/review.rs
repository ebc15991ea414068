//! A finished game, step by step.

use super::view::{BoardView, ReviewStep, TurnOpinion, TurnTruth};
use crate::base::error::Result;
use crate::engine::{Resources, v4};
use crate::game::{Game, Position, Turn};
use crate::solve::Tablebase;
use crate::study::review::EngineJudge;

/// The start, and then a step for each turn. The first of the tables that serve the game value them,
/// and v4 judges those that are left, if it knows the game.
pub fn review(game: &Game, tables: &[Tablebase], resources: &Resources) -> Result<Vec<ReviewStep>> {
    let (tables, mut stage) =
        (tables.iter().find(|tables| tables.serve(game.rules())), game.after(0));
    let mut steps = vec![ReviewStep { board: BoardView::of(&stage), truth: None, opinion: None }];
    for &turn in game.turns() {
        let truth = tables.map_or(Ok(None), |tables| truth(tables, stage.position(), turn))?;
        stage.play_legal(turn);
        steps.push(ReviewStep { board: BoardView::of(&stage), truth, opinion: None });
    }
    let unvalued = steps.iter().rposition(|step| step.truth.is_none()).unwrap_or(0);
    if v4::knows(game.variant()) {
        let judge = EngineJudge { engine: None, threshold: None, resources: resources.clone() };
        let opinions = judge.opinions(&game.after(unvalued), 0)?;
        for (step, opinion) in steps[1..].iter_mut().zip(opinions).filter(|it| it.0.truth.is_none())
        {
            let (best, is_mistake) = (opinion.best.to_string(), opinion.loss.is_some());
            step.opinion =
                opinion.analysis.chances.map(|chances| TurnOpinion { chances, best, is_mistake });
        }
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
