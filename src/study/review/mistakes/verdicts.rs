//! What counts as a mistake, and which one decided a game.

use crate::base::error::{Locate, Result};
use crate::engine::{Appraisal, LoadedSpec, PlayerName, Resources};
use crate::game::{GamePhase, Position, Turn};
use crate::solve::Tablebase;
use crate::study::review::played::PlayedGame;
use crate::study::review::trial::{TurnValues, tables_for};

/// A forced win counts as ten pieces however far off it is, so that a slower one is no mistake.
const GREATEST_SCORE: i32 = 1000;
/// An engine takes a side for lost when it is a piece and a half behind.
const LOST: i32 = -150;

pub enum Judge {
    Tablebase(Vec<Tablebase>),
    Engine {
        spec: LoadedSpec,
        resources: Resources,
        /// The least loss that is a mistake.
        threshold: i32,
    },
}

/// One turn that the arbiter could judge.
#[derive(Clone, Copy)]
pub struct JudgedTurn {
    /// Counted from 1.
    pub turn: usize,
    pub position: Position,
    pub phase: GamePhase,
    pub played: Turn,
    pub best: Turn,
    /// In points of the game by tables, and in its own units by an engine. `None` for no mistake.
    pub loss: Option<f64>,
    was_lost: bool,
    is_behind: bool,
    pub is_deciding: bool,
}

impl Judge {
    pub fn name(&self) -> PlayerName {
        match self {
            Self::Tablebase(_) => PlayerName::new("tables"),
            Self::Engine { spec, .. } => PlayerName::new(spec),
        }
    }

    pub fn judges_placing(&self) -> bool {
        match self {
            Self::Tablebase(all) => all.iter().any(Tablebase::has_placing),
            Self::Engine { .. } => true,
        }
    }

    pub fn judge(&self, played: &PlayedGame) -> Result<Vec<JudgedTurn>> {
        let (variant, mut verdicts) = (played.game.variant(), Vec::new());
        let own = played.turns.iter().enumerate().skip(played.opening);
        let mut add = |index: usize, best, loss, was_lost, is_behind| {
            let (position, played) = played.turns[index];
            let (turn, phase, is_deciding) = (index + 1, variant.rules.phase(position), false);
            verdicts.push(JudgedTurn {
                turn,
                position,
                phase,
                played,
                best,
                loss,
                was_lost,
                is_behind,
                is_deciding,
            });
        };
        match self {
            Self::Tablebase(all) => {
                let tables = tables_for(all, variant)?;
                for (index, &(position, turn)) in own {
                    let Some(trial) = TurnValues::at(tables, position)? else { continue };
                    let ((best, before), after) = (trial.best(), trial.result_of(turn));
                    let loss = f64::from(before as i8 - after as i8) / 2.0;
                    add(
                        index,
                        best,
                        trial.is_blunder(turn).then_some(loss),
                        before.is_lt(),
                        after.is_lt(),
                    );
                }
            }
            Self::Engine { spec, resources, threshold } => {
                // One for each game, so that no verdict depends on the game before.
                let mut appraiser = spec.appraiser(variant, resources).at("--judge")?;
                let mut game = played.game.after(played.opening.min(played.turns.len()));
                for (index, &(_, turn)) in own {
                    let Appraisal { best, best_score, played_score } =
                        appraiser.appraise(&game, turn);
                    let [before, after] = [best_score, played_score]
                        .map(|it| it.clamp(-GREATEST_SCORE, GREATEST_SCORE));
                    let loss = Some(before - after).filter(|loss| loss >= threshold);
                    add(index, best, loss.map(f64::from), before <= LOST, after < 0);
                    game.play_legal(turn);
                }
            }
        }
        mark_deciding(played, &mut verdicts);
        Ok(verdicts)
    }
}

/// The loser's last mistake that left it behind in a game not yet lost. There is none if it was no
/// longer behind at the end, as when it ran out of time.
fn mark_deciding(played: &PlayedGame, verdicts: &mut [JudgedTurn]) {
    let Some(Some(winner)) = played.result else { return };
    let own = verdicts.iter_mut().rev().filter(|it| it.position.side_to_move() != winner);
    let mut own = own.peekable();
    if own.peek().is_some_and(|last| last.is_behind) {
        let mistakes = own.filter(|it| it.loss.is_some() && !it.was_lost && it.is_behind);
        mistakes.take(1).for_each(|mistake| mistake.is_deciding = true);
    }
}
