//! What judged games add to each measure.

use std::collections::BTreeMap;

use super::course::CourseMetric;
use super::judge::JudgedGame;
use super::metrics::Measure::{self, Blunder, Review};
use super::metrics::{BlunderMetric, ReviewMetric, Span};
use crate::game::{Ending, Side};
use crate::stats::Moments;

/// Those of one player, or of one cell.
#[derive(Default)]
pub struct Sums(BTreeMap<(Span, Measure), Ratio>);

/// A pair is one unit of the sample, as the turns of its games are not independent.
#[derive(Default)]
struct Ratio {
    groups: BTreeMap<Option<u64>, Moments>,
    /// The group and number of the last pair, and its top and bottom so far.
    open_pair: ((Option<u64>, u64), [u64; 2]),
}

impl Sums {
    pub fn add_side(&mut self, game: &JudgedGame, side: Side) {
        let played = &game.played;
        for turn in game.turns.iter().filter(|turn| turn.position.side_to_move() == side) {
            let is_mistake = turn.verdict.loss.is_some().into();
            for span in [Span::WHOLE, Span(Some(turn.phase))] {
                let mut add = |measure, x| self.add(game, (span, measure), x);
                add(Review(ReviewMetric::Mistakes), is_mistake);
                turn.verdict.stake().inspect(|&stake| add(Blunder(stake), is_mistake));
                if turn.is_deciding {
                    add(Review(ReviewMetric::DecidingTurn), turn.turn as u64);
                }
            }
        }
        let Some(has_lost) = played.result.map(|winner| winner == Some(!side)) else { return };
        self.add(game, (Span::WHOLE, Review(ReviewMetric::Lost)), has_lost.into());
        if !has_lost {
            return;
        }
        let key = (Span::WHOLE, Review(ReviewMetric::LostFromOpening));
        self.add(game, key, game.was_lost_from_opening(side).into());
        let ending = played.game.outcome().map_or(Ending::Resign, |outcome| outcome.ending);
        let last = played.turns.last().map_or(played.game.position(), |turn| turn.0);
        let spans = [Span::WHOLE, Span(Some(played.game.rules().phase(last)))];
        // A forfeit is no failing of the phase in which it came.
        for span in spans.into_iter().take(if played.is_forfeited() { 1 } else { 2 }) {
            self.add(game, (span, Review(ReviewMetric::LostBy(ending))), 1);
        }
    }

    /// What is measured on a game as a whole.
    pub fn add_game(&mut self, game: &JudgedGame) {
        let mut add = |measure, x| self.add(game, (Span::WHOLE, measure), x);
        if let Some(due) = game.due {
            add(Blunder(BlunderMetric::TrueFirstWin), (due == Some(Side::First)).into());
            add(Blunder(BlunderMetric::TrueDraw), due.is_none().into());
            add(Blunder(BlunderMetric::TrueSecondWin), (due == Some(Side::Second)).into());
            add(Blunder(BlunderMetric::WrongResult), (due != game.played.result.flatten()).into());
        }
        let Some(course) = &game.course else { return };
        for milestone in CourseMetric::milestones() {
            course.measure(milestone).inspect(|&x| add(Measure::Course(milestone), x));
        }
    }

    fn add(&mut self, game: &JudgedGame, key: (Span, Measure), x: u64) {
        let (ratio, origin) = (self.0.entry(key).or_default(), &game.played.origin);
        if ratio.open_pair.0 != (origin.group, origin.number / 2) {
            ratio.close_pair();
        }
        let [top, bottom] = ratio.open_pair.1;
        ratio.open_pair = ((origin.group, origin.number / 2), [top + x, bottom + 1]);
    }

    /// The sums by group, which are none if nothing has counted.
    pub fn groups(&mut self, span: Span, measure: Measure) -> BTreeMap<Option<u64>, Moments> {
        let Some(ratio) = self.0.get_mut(&(span, measure)) else { return BTreeMap::new() };
        ratio.close_pair();
        ratio.groups.clone()
    }
}

impl Ratio {
    fn close_pair(&mut self) {
        if let ((group, _), [x, m @ (1..)]) = std::mem::take(&mut self.open_pair) {
            self.groups.entry(group).or_default().add(x, m, 1);
        }
    }
}
