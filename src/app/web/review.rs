//! A finished game step by step, and where it was lost.

use serde::Serialize;

use super::board_view::BoardView;
use crate::base::error::Result;
use crate::engine::{Resources, v4};
use crate::game::{Game, Side, Turn};
use crate::solve::{Tablebase, ValuedTurn};
use crate::study::review::judging::EngineJudge;
use crate::study::review::judging::deciding::{Bearing, deciding};

#[derive(Serialize)]
pub struct GameReview {
    /// The start, and then a step for each turn.
    steps: Vec<ReviewStep>,
    /// `None` if nobody has lost.
    defeat: Option<Defeat>,
}

/// The board after a turn, and what solved tables say of that turn, or else v4.
#[derive(Serialize)]
struct ReviewStep {
    board: BoardView,
    truth: Option<TurnTruth>,
    opinion: Option<TurnOpinion>,
    /// What to play instead of a mistake, whoever judged it.
    better: Option<String>,
    trust: Trust,
    #[serde(skip)]
    bearing: Option<Bearing>,
}

/// Values are for the side that played.
#[derive(Serialize)]
struct TurnTruth {
    value: String,
    best_value: String,
    best: Vec<String>,
    /// It let a win or a draw go.
    is_mistake: bool,
}

#[derive(Serialize)]
struct TurnOpinion {
    /// Those of a win, a draw and a loss before the turn, for the side that played, in thousandths.
    chances: [u16; 3],
    best: String,
    is_mistake: bool,
}

/// How far a judgement can be trusted: that of v3, of v4, or of solved tables.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Trust {
    Guess,
    Likely,
    Certain,
}

#[derive(Serialize)]
struct Defeat {
    loser: usize,
    cause: Cause,
    /// The step of the turn that lost.
    step: Option<usize>,
    trust: Trust,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Cause {
    OneTurn,
    /// The loser stood lost at each of its turns.
    FromTheStart,
    /// It gave up a game that was not lost.
    NotLost,
    Gradual,
}

/// The first of the tables that serve the game value its turns, and an engine judges those that are left.
pub fn review(game: &Game, tables: &[Tablebase], resources: &Resources) -> Result<GameReview> {
    let tables = tables.iter().find(|tables| tables.serve(game.rules()));
    let mut stage = game.after(0);
    let trust = if v4::knows(game.variant()) { Trust::Likely } else { Trust::Guess };
    let step = |game: &Game| {
        let (truth, opinion, better, bearing) = Default::default();
        ReviewStep { board: BoardView::of(game), truth, opinion, better, trust, bearing }
    };
    let mut steps = vec![step(&stage)];
    for &turn in game.turns() {
        let values = tables.map_or(Ok(None), |tables| tables.turns(&stage))?;
        stage.play_legal(turn);
        let mut next = step(&stage);
        next.take_truth(&values.unwrap_or_default(), turn);
        steps.push(next);
    }
    let unvalued = steps.iter().rposition(|step| step.truth.is_none()).unwrap_or(0);
    let judge = EngineJudge { engine: None, threshold: None, resources: resources.clone() };
    let opinions = judge.opinions(&game.after(unvalued), 0)?;
    for (step, opinion) in steps[1..].iter_mut().zip(opinions).filter(|it| it.0.truth.is_none()) {
        let (best, is_mistake) = (opinion.best.to_string(), opinion.loss.is_some());
        step.bearing = Some(opinion.bearing);
        step.better = is_mistake.then(|| best.clone());
        step.opinion =
            opinion.analysis.chances.map(|chances| TurnOpinion { chances, best, is_mistake });
    }
    let defeat = game.outcome().and_then(|it| it.winner).map(|winner| Defeat::of(!winner, &steps));
    Ok(GameReview { steps, defeat })
}

impl ReviewStep {
    /// It stays as it is where the tables do not reach.
    fn take_truth(&mut self, turns: &[ValuedTurn], played: Turn) {
        let Some(value) = turns.iter().find(|it| it.turn == played).map(|it| it.value) else {
            return;
        };
        let (best_turn, best_value) = (turns[0].turn, turns[0].value);
        let best = turns.iter().take_while(|it| it.value == best_value);
        let is_mistake = value.result() < best_value.result();
        self.truth = Some(TurnTruth {
            value: value.to_string(),
            best_value: best_value.to_string(),
            best: best.map(|it| it.turn.to_string()).collect(),
            is_mistake,
        });
        self.bearing = Some(Bearing::between(best_value.result(), value.result()));
        (self.better, self.trust) = (is_mistake.then(|| best_turn.to_string()), Trust::Certain);
    }
}

impl Defeat {
    fn of(loser: Side, steps: &[ReviewStep]) -> Self {
        let turns = (1..steps.len()).filter_map(|number| {
            Some((number, steps[number - 1].board.mover == loser as usize, steps[number].bearing?))
        });
        let own: Vec<_> =
            turns.clone().filter(|&(_, is_own, _)| is_own).map(|(.., it)| it).collect();
        let was_just_reprieved =
            turns.clone().next_back().is_some_and(|(_, is_own, it)| it.reprieves(is_own));
        let step = deciding(turns);
        let cause = match own.last() {
            _ if step.is_some() => Cause::OneTurn,
            Some(last) if !last.is_behind || was_just_reprieved => Cause::NotLost,
            None => Cause::NotLost,
            _ if own.iter().all(|it| it.was_lost) => Cause::FromTheStart,
            _ => Cause::Gradual,
        };
        // The verdict rests on that turn and all that follow, or else on every turn.
        let trust = steps[step.unwrap_or(1).min(steps.len() - 1)..].iter().map(|it| it.trust).min();
        Self { loser: loser as usize, cause, step, trust: trust.unwrap_or(Trust::Guess) }
    }
}
