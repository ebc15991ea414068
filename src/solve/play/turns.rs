//! The values of a game and of its turns, with its count and its repetitions.

use std::cmp::Reverse;

use super::repetition::Repetitions;
use super::valued::{Rank, RankedTurn, ValuedTurn};
use crate::base::error::Result;
use crate::game::{Game, Winner};
use crate::solve::index::sector::Sector;
use crate::solve::tablebase::lookup::Tablebase;
use crate::solve::value::standing::Standing;
use crate::solve::value::true_value::TrueValue;

fn best_value(turns: &[ValuedTurn]) -> Option<TrueValue> {
    turns.first().map(|best| best.value)
}

impl Tablebase {
    /// `None` where they do not reach. A game that its history has drawn is a draw.
    pub fn value_of_game(&self, game: &Game) -> Result<Option<TrueValue>> {
        self.value_given(game, || Ok(self.turns(game)?.as_deref().and_then(best_value)))
    }

    /// Both, from one search for repetitions.
    pub fn value_and_turns(&self, game: &Game) -> Result<Option<(TrueValue, Vec<ValuedTurn>)>> {
        let Some(turns) = self.turns(game)? else { return Ok(None) };
        Ok(self.value_given(game, || Ok(best_value(&turns)))?.map(|value| (value, turns)))
    }

    /// It asks for the value of the best turn only if a repetition may matter.
    fn value_given(
        &self,
        game: &Game,
        best_turn: impl FnOnce() -> Result<Option<TrueValue>>,
    ) -> Result<Option<TrueValue>> {
        let value = self.value_at(Standing::of(game))?;
        if value.is_none_or(|value| value == TrueValue::DRAW) || game.is_drawn_by_history() {
            return Ok(value.map(|_| TrueValue::DRAW));
        }
        if game.outcome().is_some() || !Repetitions::are_near(game) {
            return Ok(value);
        }
        let is_timed = value.is_some_and(|value| value.distance().is_some());
        Ok(best_turn()?.map(|best| if is_timed { best } else { TrueValue::untimed(best.result()) }))
    }

    /// Who wins with perfect play. `None` where they do not reach.
    pub fn winner(&self, game: &Game) -> Result<Option<Winner>> {
        Ok(self.value_of_game(game)?.map(|value| value.winner(game.position().side_to_move())))
    }

    /// Each legal turn, the best value first and then in alphabetical order. `None` unless they
    /// reach them all.
    pub fn turns(&self, game: &Game) -> Result<Option<Vec<ValuedTurn>>> {
        let (rules, standing, mut valued) = (game.rules(), Standing::of(game), Vec::new());
        if self.value_at(standing)?.is_none() {
            return Ok(None);
        }
        for turn in game.legal_turns() {
            let Some(value) = self.value_at(standing.after(rules, turn))? else { return Ok(None) };
            valued.push(ValuedTurn { turn, value: value.a_turn_earlier(), detour: 0 });
        }
        Repetitions::of(self, game)?.correct(standing, &mut valued)?;
        valued.sort_by_key(|it| Reverse(it.value));
        Ok(Some(valued))
    }

    /// Puts some of the [turns](Self::turns) in order, so that playing the first always wins a won game.
    ///
    /// Distances decide where there are any. Otherwise the winner takes a turn that leads to a
    /// distance, or else hurries to the next shot. The loser takes the turn after which the game
    /// is sure to last longest, so it does not shun a shot of its own.
    pub fn ranked(&self, game: &Game, turns: &[ValuedTurn]) -> Result<Vec<RankedTurn>> {
        let (position, mut ranked) = (game.position(), Vec::new());
        let knows_to_shot = self.know_to_shot(Sector::of(position))?;
        for &ValuedTurn { turn, value, detour } in turns {
            let after = game.rules().after(position, turn);
            let then = self.to_shot(after, value.a_turn_later())?.map(|turns| turns + detour);
            let to_shot = match turn.is_quiet() {
                // Around a repetition, only the measure that the search went by is known.
                true if detour > 0 && value.distance().is_some() => None,
                true => then.map(|turns| turns + 1),
                false => (knows_to_shot && value != TrueValue::DRAW).then_some(1),
            };
            ranked.push(RankedTurn { turn, value, to_shot, rank: Rank::of(turn, value, then) });
        }
        ranked.sort_by_key(|it| Reverse(it.rank));
        Ok(ranked)
    }

    /// The turns that keep the true result and are as good as the best. `None` where they do not reach.
    pub fn best_turns(&self, game: &Game) -> Result<Option<Vec<RankedTurn>>> {
        let Some(turns) = self.turns(game)?.filter(|turns| !turns.is_empty()) else {
            return Ok(None);
        };
        let keeping = turns.iter().take_while(|it| it.value.result() == turns[0].value.result());
        let mut best = self.ranked(game, &turns[..keeping.count()])?;
        best.truncate(best.iter().take_while(|it| it.rank == best[0].rank).count());
        Ok(Some(best))
    }
}
