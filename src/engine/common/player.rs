//! What every engine does, and how its turn is refereed.

use std::fmt::Display;
use std::ops::Neg;
use std::time::Duration;

use super::clock::TimeLeft;
use crate::base::dice::Dice;
use crate::base::error::Error;
use crate::game::{Ending, Game, Turn};

/// The score of a position that is already won.
pub const WIN: i32 = 100_000;
/// The greatest `depth`, and the greatest `quiescence`.
pub const DEEPEST: u32 = 64;

/// A player.
pub trait Engine {
    /// Called before each game. Forget here whatever could change the next game's play.
    fn new_game(&mut self) {}

    /// A legal turn for a game that is not over. Take all randomness from `dice`. In a
    /// tournament, an illegal turn forfeits the game as an error does.
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit>;

    /// How many positions it has searched since it was made, if it counts them.
    fn nodes(&self) -> u64 {
        0
    }

    /// Called before each turn of a game under a clock.
    #[doc(hidden)]
    fn watch_clock(&mut self, _time: TimeLeft) {}

    /// What it has to say of its last turn.
    #[doc(hidden)]
    fn remarks(&self) -> Remarks {
        Remarks::default()
    }

    /// Called after each game of a tournament. A program that `restarts` is ended. It tells whether
    /// it has ever been found to write lines that answer no request.
    #[doc(hidden)]
    fn end_game(&mut self, _restarts: bool) -> bool {
        false
    }

    /// Changes settings that it has, between games. `false` if that takes a new engine.
    #[doc(hidden)]
    fn take_settings(&mut self, _settings: &[(String, String)]) -> bool {
        false
    }

    /// What a program said and was told since this was last called.
    #[doc(hidden)]
    fn take_log(&mut self) -> String {
        String::new()
    }
}

/// An engine that can say what positions and turns are worth to the side that moves.
pub trait Scorer {
    /// For a game that is not over.
    fn analyse(&mut self, game: &Game) -> Analysis;

    /// A legal turn of the game that was analysed last, by as deep a search.
    fn score_of(&mut self, game: &Game, turn: Turn) -> i32;

    /// Those of a win, a draw and a loss in thousandths, if it has any, where this turn is best and has this score.
    fn chances(&self, _game: &Game, _best: Turn, _score: i32) -> Option<[u16; 3]> {
        None
    }

    /// The true score of a game's position, if it knows that by heart.
    fn known_score(&self, _game: &Game) -> Option<i32> {
        None
    }

    /// Narrows the searches that follow, if it can.
    fn focus(&mut self, _focus: Focus) {}

    /// The best of some legal turns, and its score.
    fn best_of(&mut self, game: &Game, turns: Vec<Turn>) -> (Turn, i32) {
        self.analyse(game);
        let scored = turns.into_iter().rev().map(|turn| (turn, self.score_of(game, turn)));
        scored.max_by_key(|turn| turn.1).expect("there is a turn")
    }
}

/// What a search is to spend, and on which scores.
#[derive(Clone, Copy)]
pub struct Focus {
    /// What its limit on nodes is multiplied by.
    pub effort: f64,
    /// A score beyond this is only a bound.
    pub window: Window,
}

impl Focus {
    pub const USUAL: Self = Self { effort: 1.0, window: Window { alpha: -WIN, beta: WIN } };
}

#[derive(Clone, Copy, Default)]
pub struct Remarks {
    /// For the side that moved.
    pub score: Option<f64>,
    /// The part of its time that no clock is charged with, such as starting a program.
    pub uncharged: Duration,
    /// Its thinking cannot be told from its starting up, so the turn has no time.
    pub is_untimed: bool,
}

/// Why an engine loses a game without playing it out.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}")]
pub struct Forfeit {
    pub(crate) ending: Ending,
    pub(crate) reason: String,
    pub(crate) failing: Failing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failing {
    /// It has answered, but with no legal turn.
    WrongAnswer,
    /// At its first request, this shows that it cannot play at all.
    NoAnswer,
    /// It is no longer the engine that it was, so neither this game nor any later one counts.
    Changed,
    /// Its tables cannot be trusted, and again no more games count.
    Damaged,
}

impl Forfeit {
    /// The engine cannot go on. The game's `ending` is `crash`.
    pub fn new(reason: impl Into<String>) -> Self {
        Self::because(Ending::Crash, reason.into())
    }

    pub(crate) fn because(ending: Ending, reason: String) -> Self {
        Self { ending, reason, failing: Failing::NoAnswer }
    }

    pub(crate) fn damaged(fault: Error) -> Self {
        Self { failing: Failing::Damaged, ..Self::new(format!("cannot go on: {fault}")) }
    }

    /// Whether it is no loss of one game, but an end to all of them.
    pub(crate) fn ends_the_job(&self) -> bool {
        matches!(self.failing, Failing::Changed | Failing::Damaged)
    }

    pub(crate) fn as_error(&self, engine: impl Display) -> Error {
        let message = format!("`{engine}` {self}");
        match self.failing {
            Failing::Damaged => Error::Input(message),
            _ => Error::Failed(message),
        }
    }

    pub(crate) fn illegal(objection: Error) -> Self {
        Self::wrong(Ending::IllegalMove, objection.to_string())
    }

    pub(crate) fn wrong(ending: Ending, reason: String) -> Self {
        Self { ending, reason, failing: Failing::WrongAnswer }
    }
}

/// The scores that matter to a node: a result of `alpha` or less is only an upper bound, and one
/// of `beta` or more is only a lower bound.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    #[inline(always)]
    pub fn above(self, score: i32) -> Self {
        Self { alpha: self.alpha.max(score), ..self }
    }
}

impl Neg for Window {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// What a search found out about a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The value for the side to move. A loss in `n` turns scores `n - 100000`.
    pub score: i32,
    /// Every turn with that score in alphabetical order, or for v3 and v4 one; none if the game is over.
    pub best: Vec<Turn>,
    /// From v4, the chances that the side to move has a win, a draw and a loss, in thousandths.
    pub chances: Option<[u16; 3]>,
}

impl Analysis {
    pub(crate) fn new(score: i32, best: Vec<Turn>) -> Self {
        Self { score, best, chances: None }
    }
}

/// Has an engine play its turn. If it forfeits instead, the game ends and this tells why. It is not
/// asked for a turn that it sits out.
pub fn take_turn(engine: &mut dyn Engine, game: &mut Game, dice: &mut Dice) -> Option<Forfeit> {
    if game.sits_out() {
        game.play_legal(Turn::PASS);
        return None;
    }
    let played =
        engine.choose(game, dice).and_then(|turn| game.play(turn).map_err(Forfeit::illegal));
    played.err().inspect(|forfeit| match forfeit.failing {
        Failing::Damaged => game.break_off(),
        _ => game.forfeit(forfeit.ending),
    })
}
