//! Watching over one game: the clocks, adjudication, and the notes on each turn.

use std::time::{Duration, Instant};

use crate::base::dice::Dice;
use crate::engine::{Engine, Forfeit, TimeLeft, take_turn};
use crate::experiment::definition::Conditions;
use crate::experiment::results::TurnNote;
use crate::game::{Ending, Game, Outcome};

pub struct Referee<'a> {
    conditions: &'a Conditions,
    /// Of first and of second, where they play under a clock.
    left: [Option<Duration>; 2],
    pub notes: Vec<TurnNote>,
}

impl<'a> Referee<'a> {
    pub fn new(conditions: &'a Conditions, can_use_a_clock: [bool; 2]) -> Self {
        let left = can_use_a_clock.map(|can| Some(conditions.clock.filter(|_| can)?.base));
        Self { conditions, left, notes: Vec::new() }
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
        if let Some(outcome) = self.adjudicate(game) {
            game.end_early(outcome);
            return None;
        }
        let side = game.position().side_to_move() as usize;
        let increment = self.conditions.clock.map_or(Duration::ZERO, |clock| clock.increment);
        if let Some(own) = self.left[side] {
            engine.watch_clock(TimeLeft {
                own,
                opponent: self.left[1 - side].unwrap_or(own),
                increment,
            });
        }
        let (began, nodes) = (Instant::now(), engine.nodes());
        let chosen = engine.choose(game, dice);
        let (remarks, nodes) = (engine.remarks(), engine.nodes().wrapping_sub(nodes));
        let spent = began.elapsed().saturating_sub(remarks.start_up);
        let played = chosen.and_then(|turn| {
            if let Some(left) = &mut self.left[side] {
                let late = || {
                    Forfeit::because(
                        Ending::Timeout,
                        format!("took {} ms with {} ms left", spent.as_millis(), left.as_millis()),
                    )
                };
                *left = left.checked_sub(spent).ok_or_else(late)? + increment;
            }
            game.play(turn).map_err(Forfeit::illegal)
        });
        let is_noted = self.conditions.notes_turns && played.is_ok();
        self.notes.extend(is_noted.then_some(TurnNote(
            remarks.score,
            nodes,
            spent.as_micros() as u64,
        )));
        played.err().inspect(|forfeit| game.forfeit(forfeit.ending))
    }

    fn adjudicate(&self, game: &Game) -> Option<Outcome> {
        let tables = self.conditions.adjudicator.as_ref()?;
        let winner = tables.winner(game.position()).expect("they were checked on opening")?;
        Some(Outcome { winner, ending: Ending::Adjudicated })
    }
}
