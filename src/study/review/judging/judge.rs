//! Judging games: what counts as a mistake, and which one decided a game.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::course::Course;
use super::metrics::BlunderMetric;
use super::played::PlayedGame;
use super::source::GameSource;
use super::turn_values::{TurnValues, tables_for};
use crate::base::error::{Locate, Result, bad_input};
use crate::base::progress::Progress;
use crate::engine::{Analysis, LoadedSpec, PlayerName, Resources};
use crate::game::{GamePhase, Position, Turn, Variant, Winner};
use crate::run::archive::GameSetup;
use crate::solve::Tablebase;

/// So many games are judged side by side.
const BATCH: usize = 256;
/// A forced win counts as ten pieces however far off it is, so that a slower one is no mistake.
const GREATEST_SCORE: i32 = 1000;
/// An engine takes a side for lost when it is a piece and a half behind.
const LOST: i32 = -150;

pub enum Judge<'a> {
    Tables {
        all: &'a [Tablebase],
        follows_course: bool,
    },
    /// `threshold` is the least loss that is a mistake.
    Engine {
        spec: LoadedSpec,
        resources: Resources,
        threshold: i32,
    },
}

pub struct JudgedGame {
    pub played: PlayedGame,
    /// Those of the players' own that could be judged.
    pub turns: Vec<JudgedTurn>,
    /// Who wins with perfect play after the opening, if tables tell.
    pub due: Option<Winner>,
    pub course: Option<Course>,
}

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
    /// The true result for its side before it and after it, if tables tell.
    pub results: Option<[Ordering; 2]>,
    /// What tables say that some turn would have thrown away.
    pub stake: Option<BlunderMetric>,
    was_lost: bool,
    is_behind: bool,
    pub is_deciding: bool,
}

impl Judge<'_> {
    pub fn name(&self) -> PlayerName {
        match self {
            Self::Tables { .. } => PlayerName::new("tables"),
            Self::Engine { spec, .. } => PlayerName::new(spec),
        }
    }

    /// Judges on the threads of the current pool, and visits the games in order. `variant` is that of
    /// a file's games, whatever they say. It gives notes on the games that it leaves out.
    pub fn judge_all(
        &self,
        source: &GameSource,
        variant: Option<Variant>,
        progress: &dyn Progress,
        mut visit: impl FnMut(JudgedGame),
    ) -> Result<Vec<String>> {
        let (usual, judges_placing) = match self {
            Self::Tables { all, .. } => {
                (all.first().map(|it| it.variant), all.iter().any(Tablebase::has_placing))
            }
            Self::Engine { .. } => (Some(Variant::default()), true),
        };
        progress.expect(source.run.iter().flat_map(|run| &run.0.cells).map(|it| it.games).sum());
        let mut judge_batch = |batch: &mut Vec<PlayedGame>| {
            progress.expect(if source.run.is_none() { batch.len() as u64 } else { 0 });
            let judged =
                batch.par_drain(..).map(|it| self.judge(it).inspect(|_| progress.advance(1)));
            judged.collect::<Result<Vec<_>>>().map(|games| games.into_iter().for_each(&mut visit))
        };
        let (mut batch, mut notes) = (Vec::new(), Vec::new());
        source.each_game(GameSetup::new(variant, usual), judges_placing, &mut notes, |game| {
            batch.push(game);
            if batch.len() == BATCH { judge_batch(&mut batch) } else { Ok(()) }
        })?;
        judge_batch(&mut batch).map(|()| notes)
    }

    fn judge(&self, played: PlayedGame) -> Result<JudgedGame> {
        let (variant, opening) = (*played.game.variant(), played.origin.opening);
        let own = (1..).zip(&played.turns).skip(opening).map(|(turn, &(position, played))| {
            let (phase, (loss, stake, was_lost, is_behind, is_deciding)) =
                (variant.rules.phase(position), Default::default());
            let best = played;
            JudgedTurn {
                turn,
                position,
                phase,
                played,
                best,
                loss,
                results: None,
                stake,
                was_lost,
                is_behind,
                is_deciding,
            }
        });
        let (mut turns, mut due, mut course) = (Vec::new(), None, None);
        match self {
            Self::Tables { all, follows_course } => {
                let tables = tables_for(all, &variant)?;
                for turn in own {
                    turns.extend(
                        TurnValues::at(tables, turn.position)?.map(|it| turn.by_tables(&it)),
                    );
                }
                due = played.turns.get(opening).map_or(Ok(None), |turn| tables.winner(turn.0))?;
                course = follows_course.then(|| Course::of(&played, tables)).transpose()?;
            }
            Self::Engine { spec, resources, threshold } => {
                // One for each game, so that no verdict depends on the game before.
                let mut scorer = spec.scorer(&variant, resources).at("--judge")?;
                if spec.has_tables() {
                    return Err(bad_input!(
                        "--judge: to judge by solved tables, name them with --tables"
                    ));
                }
                let mut game = played.game.after(opening.min(played.turns.len()));
                for turn in own {
                    let Analysis { score, best } = scorer.analyse(&game);
                    let (best, own_score) = match best.contains(&turn.played) {
                        true => (turn.played, score),
                        false => (best[0], scorer.score_of(&game, turn.played)),
                    };
                    turns.push(JudgedTurn {
                        best,
                        ..turn.by_scores([score, own_score], *threshold)
                    });
                    game.play_legal(turn.played);
                }
            }
        }
        mark_deciding(&played, &mut turns);
        Ok(JudgedGame { played, turns, due, course })
    }
}

impl JudgedTurn {
    fn by_tables(self, values: &TurnValues) -> Self {
        let ((best, before), after) = (values.best(), values.result_of(self.played));
        let loss = (after < before).then(|| f64::from(before as i8 - after as i8) / 2.0);
        let (was_lost, is_behind) = (before.is_lt(), after.is_lt());
        Self {
            best,
            loss,
            results: Some([before, after]),
            stake: values.stake(),
            was_lost,
            is_behind,
            ..self
        }
    }

    fn by_scores(self, best_and_own: [i32; 2], threshold: i32) -> Self {
        let [before, after] = best_and_own.map(|it| it.clamp(-GREATEST_SCORE, GREATEST_SCORE));
        let loss = (before - after >= threshold).then(|| f64::from(before - after));
        Self { loss, was_lost: before <= LOST, is_behind: after < 0, ..self }
    }
}

/// The loser's last mistake that left it behind in a game not yet lost. There is none if it was no
/// longer behind at the end, or if it forfeited.
fn mark_deciding(played: &PlayedGame, turns: &mut [JudgedTurn]) {
    let Some(Some(winner)) = played.result.filter(|_| !played.is_forfeited()) else { return };
    let mut own =
        turns.iter_mut().rev().filter(|it| it.position.side_to_move() != winner).peekable();
    if own.peek().is_some_and(|last| last.is_behind) {
        let mistakes = own.filter(|it| it.loss.is_some() && !it.was_lost && it.is_behind);
        mistakes.take(1).for_each(|mistake| mistake.is_deciding = true);
    }
}
