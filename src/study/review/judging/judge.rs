//! Judging games: what counts as a mistake, and which one decided a game.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::course::Course;
use super::deciding::{Bearing, deciding};
use super::engine_judge::{EngineJudge, Opinion, judges_in_points};
use super::metrics::BlunderMetric;
use super::played::PlayedGame;
use super::source::GameSource;
use super::turn_values::{TurnValues, tables_for};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::engine::PlayerName;
use crate::game::{GamePhase, Position, Side, Turn, Variant, Winner};
use crate::run::archive::GameSetup;
use crate::solve::Tablebase;

/// What stands for the judge where tables are.
pub const TABLES: &str = "tables";
/// So many games are judged side by side.
const BATCH: usize = 256;

pub enum Judge<'a> {
    Tables { all: &'a [Tablebase], follows_course: bool },
    Engine(EngineJudge),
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
    bearing: Bearing,
    pub is_deciding: bool,
}

impl Judge<'_> {
    pub fn name(&self, variant: &Variant) -> PlayerName {
        match self {
            Self::Tables { .. } => PlayerName::new(TABLES),
            Self::Engine(judge) => PlayerName::new(judge.engine_for(variant)),
        }
    }

    /// A released engine that is named as the judge gives the released rows and no more.
    pub fn counts_lost_openings(&self) -> bool {
        !matches!(self, Self::Engine(EngineJudge { engine: Some(it), .. }) if !judges_in_points(it))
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
            Self::Engine(_) => (Some(Variant::default()), true),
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
        let own =
            (1..).zip(&played.turns).skip(opening).map(|(turn, &(position, played))| JudgedTurn {
                turn,
                position,
                phase: variant.rules.phase(position),
                played,
                best: played,
                loss: None,
                results: None,
                stake: None,
                bearing: Bearing::default(),
                is_deciding: false,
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
            Self::Engine(judge) => {
                let judged = own.zip(judge.opinions(&played.game, opening)?);
                turns.extend(judged.map(|(turn, Opinion { best, loss, bearing, .. })| {
                    JudgedTurn { best, loss, bearing, ..turn }
                }));
            }
        }
        mark_deciding(&played, &mut turns);
        Ok(JudgedGame { played, turns, due, course })
    }
}

impl JudgedGame {
    /// Whether a side that has lost stood lost at its first own turn, and never got out of that.
    pub fn was_lost_from_opening(&self, loser: Side) -> bool {
        let is_own = |turn: &JudgedTurn| turn.position.side_to_move() == loser;
        let mut turns = self.turns.iter().skip_while(|turn| !is_own(turn)).peekable();
        let began_lost = turns
            .peek()
            .is_some_and(|it| it.bearing.was_lost && it.turn <= self.played.origin.opening + 2);
        let stayed_lost =
            turns.all(|turn| !turn.is_deciding && !turn.bearing.reprieves(is_own(turn)));
        began_lost && stayed_lost && !self.played.is_forfeited()
    }
}

impl JudgedTurn {
    fn by_tables(self, values: &TurnValues) -> Self {
        let ((best, before), after) = (values.best(), values.result_of(self.played));
        let loss = (after < before).then(|| f64::from(before as i8 - after as i8) / 2.0);
        Self {
            best,
            loss,
            results: Some([before, after]),
            stake: values.stake(),
            bearing: Bearing::between(before, after),
            ..self
        }
    }
}

/// A side that has forfeited has none.
fn mark_deciding(played: &PlayedGame, turns: &mut [JudgedTurn]) {
    let Some(Some(winner)) = played.result.filter(|_| !played.is_forfeited()) else { return };
    let turns = turns.iter_mut().map(|turn| {
        let (is_own, bearing) = (turn.position.side_to_move() != winner, turn.bearing);
        (turn, is_own, bearing)
    });
    deciding(turns).into_iter().for_each(|mistake| mistake.is_deciding = true);
}
