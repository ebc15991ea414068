//! How the true value moves in the course of a whole game.

use itertools::Itertools;

use super::source::PlayedGame;
use crate::base::error::Result;
use crate::base::input::{named, serde_by_name};
use crate::game::{Game, Side};
use crate::solve::Tablebase;
use crate::stats::Quantity;

/// The table follows the games for so many turns.
const TURNS: usize = 60;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum CourseMetric {
    #[default]
    FirstHolds,
    Drawn,
    SecondHolds,
    NeverThrown,
    FirstThrowTurn,
    ValueChanges,
    WinChangesHands,
    NeverInDoubt,
    SettledTurn,
}
named!(CourseMetric, "metric":
    "true_first_win" => FirstHolds, "true_draw" => Drawn, "true_second_win" => SecondHolds,
    "never_thrown" => NeverThrown, "first_throw_turn" => FirstThrowTurn,
    "value_changes" => ValueChanges, "win_changes_hands" => WinChangesHands,
    "never_in_doubt" => NeverInDoubt, "settled_turn" => SettledTurn,
);
serde_by_name!(CourseMetric);

/// One thing that is measured: a metric, after a turn or over the whole game.
pub type Milestone = (CourseMetric, Option<usize>);

impl CourseMetric {
    pub const BY_TURN: [Self; 4] =
        [Self::FirstHolds, Self::Drawn, Self::SecondHolds, Self::NeverThrown];
    pub const BY_GAME: [Self; 5] = [
        Self::FirstThrowTurn,
        Self::ValueChanges,
        Self::WinChangesHands,
        Self::NeverInDoubt,
        Self::SettledTurn,
    ];

    pub fn milestones() -> impl Iterator<Item = Milestone> {
        let by_turn = Self::BY_TURN.into_iter().cartesian_product((0..=TURNS).map(Some));
        Self::BY_GAME.into_iter().map(|metric| (metric, None)).chain(by_turn)
    }

    pub fn quantity(self) -> Quantity {
        let is_share = Self::BY_TURN.contains(&self) || self == Self::NeverInDoubt;
        if is_share { Quantity::Rate } else { Quantity::Mean }
    }
}

/// One game, as the tables see it.
pub struct Course {
    /// Who wins with perfect play, at the start and after each turn.
    pub holders: Vec<Option<Side>>,
    /// The turns that were not the engines' own.
    pub opening: usize,
    pub winner: Option<Side>,
}

impl Course {
    pub fn of(played: &PlayedGame, tables: &Tablebase) -> Result<Self> {
        let holder =
            |game: &Game| tables.winner(game)?.ok_or_else(|| tables.out_of_reach(game.position()));
        let mut holders = played.game.before_each_turn(0, |game, _| holder(game))?;
        holders.push(holder(&played.game)?);
        let (opening, winner) = (played.origin.opening, played.result.flatten());
        Ok(Self { holders, opening, winner })
    }

    /// What the game adds to a milestone, or `None` if it does not count there.
    pub fn measure(&self, (metric, turn): Milestone) -> Option<u64> {
        let (first, turn) = (Some(Side::First), turn.unwrap_or(0));
        let played = self.holders.get(self.opening..)?;
        // A game that has ended keeps its result.
        let holder = self.holders.get(turn).copied().unwrap_or(self.winner);
        let throw = played.iter().chain([&self.winner]).position(|&holder| holder != first);
        let (began_won, first_wins) = (throw != Some(0), self.winner == first);
        let throw = throw.map(|index| (self.opening + index).min(self.holders.len() - 1));
        match metric {
            CourseMetric::FirstHolds => Some((holder == first).into()),
            CourseMetric::Drawn => Some(holder.is_none().into()),
            CourseMetric::SecondHolds => Some((holder == Some(Side::Second)).into()),
            CourseMetric::NeverThrown => (began_won && turn >= self.opening)
                .then(|| throw.is_none_or(|throw| throw > turn).into()),
            CourseMetric::FirstThrowTurn => throw.filter(|_| began_won).map(|turn| turn as u64),
            CourseMetric::ValueChanges => Some(changes(played.iter())),
            CourseMetric::WinChangesHands => Some(changes(played.iter().flatten())),
            CourseMetric::NeverInDoubt => first_wins.then(|| throw.is_none().into()),
            CourseMetric::SettledTurn => first_wins.then(|| {
                let last_doubt = played.iter().rposition(|&holder| holder != first);
                (self.opening + last_doubt.map_or(0, |index| index + 1)) as u64
            }),
        }
    }
}

fn changes(values: impl Iterator<Item = impl PartialEq>) -> u64 {
    values.dedup().skip(1).count() as u64
}

#[cfg(test)]
mod tests {
    use super::CourseMetric::*;
    use super::*;

    #[test]
    fn a_win_that_is_thrown_away_and_handed_back_was_in_doubt() {
        let (first, second) = (Some(Side::First), Some(Side::Second));
        let holders = vec![first, first, first, None, None, second, first, first];
        let game = Course { holders, opening: 0, winner: first };
        let by_game = |game: &Course| CourseMetric::BY_GAME.map(|it| game.measure((it, None)));
        assert_eq!(by_game(&game), [3, 3, 2, 0, 6].map(Some));
        let at = |metric| [2, 3, 5, 50].map(|turn| game.measure((metric, Some(turn))).unwrap());
        assert_eq!([at(FirstHolds), at(NeverThrown)], [[1, 0, 0, 1], [1, 0, 0, 0]]);
        assert_eq!([at(Drawn), at(SecondHolds)], [[0, 1, 0, 0], [0, 0, 1, 0]]);
        let after_an_opening = Course { opening: 6, ..game };
        assert_eq!(by_game(&after_an_opening), [None, Some(0), Some(0), Some(1), Some(6)]);
    }
}
