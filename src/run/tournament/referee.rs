//! Watching over one game: the clocks, adjudication, and the notes on each turn.

use std::time::Duration;

use crate::base::dice::Dice;
use crate::base::stopwatch::Stopwatch;
use crate::engine::{Clock, Engine, Forfeit, TimeLeft, take_turn};
use crate::experiment::definition::Conditions;
use crate::experiment::results::TurnNote;
use crate::game::{Ending, Game, Outcome, Side};

pub struct Referee<'a> {
    conditions: &'a Conditions,
    /// Of first and of second, where they have one. Its base is the time that is left.
    clocks: [Option<Clock>; 2],
    pub notes: Vec<TurnNote>,
}

impl<'a> Referee<'a> {
    pub fn new(conditions: &'a Conditions, clocks: [Option<Clock>; 2]) -> Self {
        Self { conditions, clocks, notes: Vec::new() }
    }

    /// An opponent with no clock is said to have the same.
    pub fn time_left(&self, side: Side) -> Option<TimeLeft> {
        let own = self.clocks[side as usize]?;
        let opponent = self.clocks[!side as usize].unwrap_or(own);
        Some(TimeLeft {
            own: own.base,
            increment: own.increment,
            opponent: opponent.base,
            opponent_increment: opponent.increment,
            margin: self.conditions.margin,
            turns_to_go: None,
        })
    }

    /// Has an engine play its turn, unless the tables end the game first.
    pub fn take_turn(
        &mut self,
        engine: &mut dyn Engine,
        game: &mut Game,
        dice: &mut Dice,
    ) -> Option<Forfeit> {
        if self.conditions.are_plain() {
            return take_turn(engine, game, dice);
        }
        let (adjudicator, side) =
            (self.conditions.adjudicator.as_ref(), game.position().side_to_move());
        match adjudicator.map_or(Ok(None), |tables| tables.winner(game)) {
            Ok(None) => {}
            Ok(Some(winner)) => {
                game.end_early(Outcome { winner, ending: Ending::Adjudicated });
                return None;
            }
            Err(fault) => return Some(Forfeit::damaged(fault)),
        }
        if game.sits_out() {
            self.notes.extend(self.conditions.notes_turns.then_some(TurnNote(None, 0, None)));
            return take_turn(engine, game, dice);
        }
        self.time_left(side).inspect(|&time| engine.watch_clock(time));
        let (watch, nodes) = (Stopwatch::start(), engine.nodes());
        let chosen = engine.choose(game, dice);
        let (remarks, nodes) = (engine.remarks(), engine.nodes().wrapping_sub(nodes));
        let spent =
            (!remarks.is_untimed).then(|| watch.elapsed().saturating_sub(remarks.uncharged));
        let played = chosen.and_then(|turn| {
            self.charge(side, spent.unwrap_or_default())?;
            game.play(turn).map_err(Forfeit::illegal)
        });
        if self.conditions.notes_turns && played.is_ok() {
            self.notes.push(TurnNote(remarks.score, nodes, spent.map(|it| it.as_micros() as u64)));
        }
        played.err().inspect(|forfeit| game.forfeit(forfeit.ending))
    }

    fn charge(&mut self, side: Side, spent: Duration) -> Result<(), Forfeit> {
        let Some(Clock { base: left, increment }) = &mut self.clocks[side as usize] else {
            return Ok(());
        };
        if spent > *left + self.conditions.margin {
            let reason = format!("took {} ms with {} ms left", spent.as_millis(), left.as_millis());
            return Err(Forfeit::because(Ending::Timeout, reason));
        }
        *left = left.saturating_sub(spent) + *increment;
        Ok(())
    }
}
