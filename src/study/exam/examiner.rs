//! Setting an engine positions, for `exam` and for `blunders`.

use serde::{Deserialize, Serialize};

use super::questions::Question;
use crate::base::dice::Dice;
use crate::base::error::{Result, bad_input};
use crate::engine::{Engine, LoadedSpec, take_turn};
use crate::game::{Ending, Game, Turn, Variant};
use crate::run::tournament::{Runner, Steps};

pub struct Examiner<'a> {
    pub variant: Variant,
    pub questions: &'a [Question],
    /// The luck of the question with a number.
    pub dice: &'a (dyn Fn(u64) -> Dice + Sync),
    /// An answer that is no legal turn is an error, and not a wrong answer.
    pub is_strict: bool,
}

/// The journal stores it.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    packed_turn: Option<u16>,
    /// Why it gave no legal turn.
    pub failure: Option<String>,
    pub has_hung: bool,
}

impl Answer {
    pub fn turn(&self) -> Option<Turn> {
        self.packed_turn.map(Turn::unpack)
    }

    pub fn is_right(&self, question: &Question) -> bool {
        self.turn().is_some_and(|turn| question.best.contains(&turn))
    }
}

impl Examiner<'_> {
    /// `hear`s each answer in order, with the number of its question. It gives `false` if it was halted.
    pub fn ask(
        &self,
        spec: &LoadedSpec,
        steps: &Steps,
        runner: &Runner,
        mut hear: impl FnMut(usize, Answer) -> Result<()> + Send,
    ) -> Result<bool> {
        let hire = || spec.build(&self.variant, &runner.resources);
        let answer =
            |engine: &mut Box<dyn Engine>, number| self.answer(spec, &mut **engine, number);
        let mut heard = 0;
        steps.take(runner, hire, answer, |answer| {
            runner.progress.advance(1);
            heard += 1;
            hear(heard - 1, answer)
        })
    }

    fn answer(&self, spec: &LoadedSpec, engine: &mut dyn Engine, number: u64) -> Result<Answer> {
        let position = self.questions[number as usize].position;
        let mut game = Game::from_position(self.variant, position);
        engine.new_game();
        let forfeit = take_turn(engine, &mut game, &mut (self.dice)(number));
        engine.end_game(false);
        match forfeit {
            Some(why) if why.ends_the_job() => Err(why.as_error(spec)),
            Some(why) if self.is_strict => Err(bad_input!(
                "`{spec}`: it gives no turn for {position}, which would pass for a blunder: {why}"
            )),
            _ => Ok(Answer {
                packed_turn: game.turns().first().map(|turn| turn.pack()),
                has_hung: forfeit.as_ref().is_some_and(|why| why.ending == Ending::Timeout),
                failure: forfeit.map(|why| why.to_string()),
            }),
        }
    }
}
