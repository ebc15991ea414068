//! Why a game was lost, and which of the loser's turns there is most to learn from.

use serde::Serialize;

use super::pieces::Cost;
use super::step::{Reviewer, Step, Trust};
use crate::base::error::Result;
use crate::game::{Ending, Game, Outcome, Side, Turn};
use crate::study::review::judging::deciding::deciding;

const MOST_LESSONS: usize = 3;
/// A quarter of a piece. An engine's preference by less than this is not worth telling.
const LEAST_GROUND: i32 = 25;

#[derive(Serialize)]
pub struct Defeat {
    loser: usize,
    cause: Cause,
    /// Of the cause.
    trust: Trust,
    /// The steps to learn from, of which there is at least one. Each has a better turn, except
    /// where no fault was found at all. It is then the winner's first shot, or the end.
    lessons: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Cause {
    OneTurn,
    /// The loser stood lost at each of its turns.
    FromTheStart,
    /// It gave up a game that was not lost.
    NotLost,
    Gradual,
    /// It gave up before its first turn.
    Unplayed,
}

impl Defeat {
    /// It adds to the steps whatever its lessons need.
    pub fn of(game: &Game, steps: &mut Vec<Step>, reviewer: &mut Reviewer) -> Result<Option<Self>> {
        let Some(Outcome { winner: Some(winner), ending }) = game.outcome() else {
            return Ok(None);
        };
        let (loser, has_resigned) = (!winner, ending == Ending::Resign);
        let (cause, deciding) = cause_of_defeat(loser, steps);
        // The verdict rests on that turn and all that follow, or else on every turn.
        let grounds = &steps[deciding.unwrap_or(1).min(steps.len() - 1)..];
        let trust = grounds.iter().map(|step| step.trust).min().unwrap_or(Trust::Guess);

        let mut lessons = deciding.map_or_else(|| first_faults(loser, steps), |step| vec![step]);
        if lessons.is_empty() && cause != Cause::NotLost {
            lessons.extend(mark_the_weakest(game, loser, steps, reviewer)?);
        }
        if has_resigned && (lessons.is_empty() || cause == Cause::NotLost) {
            let unfinished = game.after(game.turns().len());
            let mut resignation = reviewer.unjudged(&unfinished);
            resignation.advise(reviewer.best_turn(&unfinished)?, Cost::Resigned);
            lessons.insert(0, steps.len());
            steps.push(resignation);
        }
        if lessons.is_empty() {
            let mut winners = steps_of(winner, game.turns().len());
            let first_shot = winners.find(|&step| game.turns()[step - 1].shot().is_some());
            lessons.push(first_shot.unwrap_or(game.turns().len()));
        }
        lessons.truncate(MOST_LESSONS);
        Ok(Some(Self { loser: loser as usize, cause, trust, lessons }))
    }
}

/// The numbers of a side's steps, in a game of so many turns.
fn steps_of(side: Side, turns: usize) -> impl Iterator<Item = usize> {
    (1..=turns).filter(move |step| Side::of_turn(step - 1) == side)
}

/// With the step that lost the game, if one did.
fn cause_of_defeat(loser: Side, steps: &[Step]) -> (Cause, Option<usize>) {
    let turns = (1..steps.len())
        .filter_map(|step| Some((step, Side::of_turn(step - 1) == loser, steps[step].bearing?)));
    let own: Vec<_> = turns.clone().filter(|&(_, is_own, _)| is_own).map(|(.., it)| it).collect();
    let was_just_reprieved =
        turns.clone().next_back().is_some_and(|(_, is_own, it)| it.reprieves(is_own));
    let step = deciding(turns);
    let cause = match own.last() {
        _ if step.is_some() => Cause::OneTurn,
        Some(last) if !last.is_behind || was_just_reprieved => Cause::NotLost,
        None => Cause::Unplayed,
        _ if own.iter().all(|it| it.was_lost) => Cause::FromTheStart,
        _ => Cause::Gradual,
    };
    (cause, step)
}

/// The loser's first turns that have a better one. A lost piece is the plainest fault, so it goes first.
fn first_faults(loser: Side, steps: &[Step]) -> Vec<usize> {
    let mut faults: Vec<_> =
        steps_of(loser, steps.len() - 1).filter(|&step| steps[step].better.is_some()).collect();
    faults.sort_by_key(|&step| match steps[step].cost {
        Some(Cost::LostPiece) => 0,
        Some(Cost::HastenedEnd) => 1,
        _ => 2,
    });
    faults.truncate(MOST_LESSONS);
    faults.sort_unstable();
    faults
}

/// Finds the loser's turn that an engine likes least, of those that tables do not show to be best.
fn mark_the_weakest(
    game: &Game,
    loser: Side,
    steps: &mut [Step],
    reviewer: &mut Reviewer,
) -> Result<Option<usize>> {
    let doubts = game.before_each_turn(0, |before, played| {
        let step = before.turns().len() + 1;
        let is_known_best = steps[step].truth.as_ref().is_some_and(|it| it.has_distance);
        if before.position().side_to_move() != loser || is_known_best || played == Turn::PASS {
            return Ok(None);
        }
        let (best, score) = reviewer.guide.best_of(before, before.legal_turns());
        let ground = score - reviewer.guide.score_of(before, played);
        Ok((best != played && ground >= LEAST_GROUND).then_some((ground, step, best)))
    })?;
    let weakest = doubts.into_iter().flatten().max_by_key(|&(ground, ..)| ground);
    Ok(weakest.map(|(_, step, best)| {
        steps[step].advise(best, Cost::LostGround);
        step
    }))
}
