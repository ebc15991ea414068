//! Judging games: what counts as a mistake, and which one decided a game.

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::course::Course;
use super::deciding::{Bearing, deciding};
use super::engine_judge::{EngineJudge, Opinion};
use super::metrics::{BlunderMetric, STAKES};
use super::source::{GameSource, PlayedGame, SourceGames};
use super::turn_values::{TurnValues, tables_for};
use crate::base::error::Result;
use crate::engine::PlayerName;
use crate::game::{GamePhase, Position, Side, Turn, Variant, Winner};
use crate::run::archive::GameSetup;
use crate::run::store::Journal;
use crate::run::tournament::{Runner, Steps};
use crate::solve::Tablebase;

/// What stands for the judge where tables are.
pub const TABLES: &str = "tables";
/// So many games are read at a time, and judged side by side.
const BATCH: usize = 1024;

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

pub struct JudgedTurn {
    /// Counted from 1.
    pub turn: usize,
    pub position: Position,
    pub phase: GamePhase,
    pub played: Turn,
    pub verdict: Verdict,
    pub is_deciding: bool,
}

/// What a judge makes of one turn. The journal stores it.
#[derive(Serialize, Deserialize)]
pub struct Verdict {
    packed_best: u16,
    /// In points of the game by tables, and in its own units by an engine. `None` for no mistake.
    pub loss: Option<f64>,
    /// The true result for its side before it and after it, from -1 to 1, if tables tell.
    pub results: Option<[i8; 2]>,
    /// Tables say that some turn would have thrown the result away.
    has_stake: bool,
    bearing: Bearing,
}

/// One for each turn after the opening, or `None` where the tables do not reach.
type Verdicts = Vec<Option<Verdict>>;

impl Judge<'_> {
    pub fn name(&self, variant: &Variant) -> PlayerName {
        match self {
            Self::Tables { .. } => PlayerName::new(TABLES),
            Self::Engine(judge) => PlayerName::new(judge.engine_for(variant)),
        }
    }

    /// What tells it from another judge. `None` for the engine that the game chooses.
    pub fn identity(&self) -> Option<String> {
        match self {
            Self::Tables { all, .. } => {
                Some(all.iter().map(Tablebase::name).sorted().join(" and "))
            }
            Self::Engine(judge) => judge.engine.as_ref().map(ToString::to_string),
        }
    }

    /// Visits the games in order, and gives notes on those that it leaves out, or `None` if it was halted.
    /// `variant` is that of a file's games, whatever they say.
    pub fn judge_all(
        &self,
        source: &GameSource,
        variant: Option<Variant>,
        runner: &Runner,
        journal: Option<&Journal>,
        mut visit: impl FnMut(JudgedGame),
    ) -> Result<Option<Vec<String>>> {
        runner.progress.expect(source.expected_games());
        let pool = runner.pool()?;
        let (mut games, mut count) = (self.games_of(source, variant)?, 0);
        loop {
            let batch = games.take(BATCH)?;
            if batch.is_empty() {
                return games.finish().map(Some);
            }
            runner.progress.expect(if source.run.is_none() { batch.len() as u64 } else { 0 });
            let verdicts = match self.verdicts_of_batch(&batch, count, runner, journal) {
                _ if runner.resources.is_halted() => return Ok(None),
                verdicts => verdicts?,
            };
            count += batch.len() as u64;
            let judged =
                batch.into_par_iter().zip(verdicts).map(|(game, its)| self.judged(game, its));
            let judged: Vec<_> = pool.install(|| judged.collect::<Result<_>>())?;
            judged.into_iter().for_each(&mut visit);
        }
    }

    /// Refuses a source whose first game it cannot read or judge, before a job takes a folder for it.
    pub fn try_out(&self, source: &GameSource, variant: Option<Variant>) -> Result<()> {
        if source.is_pipe() {
            return Ok(());
        }
        let mut games = self.games_of(source, variant)?;
        let Some(mut game) = games.take(1)?.pop() else { return games.finish().map(drop) };
        // As all of it is then opening, no turn is searched.
        game.origin.opening = game.turns.len();
        self.verdicts(&game).map(drop)
    }

    fn games_of<'s>(
        &self,
        source: &'s GameSource,
        variant: Option<Variant>,
    ) -> Result<SourceGames<'s>> {
        let usual_variant = match self {
            Self::Tables { all, .. } => all.first().map(|tables| tables.label.named),
            Self::Engine(_) => Some(Variant::default()),
        };
        let judges_placing = match self {
            Self::Tables { all, .. } => all.iter().any(Tablebase::has_placing),
            Self::Engine(_) => true,
        };
        source.games(GameSetup::new(variant, usual_variant), judges_placing)
    }

    /// `first` is the number of the batch's first game among all. A halt leaves some out.
    fn verdicts_of_batch(
        &self,
        batch: &[PlayedGame],
        first: u64,
        runner: &Runner,
        journal: Option<&Journal>,
    ) -> Result<Vec<Verdicts>> {
        let numbers = first..first + batch.len() as u64;
        // An engine's verdicts under the name for those of tables were made in another way.
        let name = if matches!(self, Self::Engine(_)) { "opinions" } else { "verdicts" };
        let steps = Steps { name, numbers, round: None, journal };
        let judge = |_: &mut (), number| self.verdicts(&batch[(number - first) as usize]);
        let mut all = Vec::new();
        let keep = |verdicts| {
            runner.progress.advance(1);
            all.push(verdicts);
            Ok(())
        };
        steps.take(runner, || (), judge, keep).map(|_| all)
    }

    fn verdicts(&self, played: &PlayedGame) -> Result<Verdicts> {
        let opening = played.origin.opening;
        match self {
            Self::Tables { all, .. } => {
                let tables = tables_for(all, played.game.variant())?;
                played.game.before_each_turn(opening, |game, turn| {
                    let values = TurnValues::in_game(tables, game)?;
                    Ok(values.map(|values| Verdict::by_tables(&values, turn)))
                })
            }
            Self::Engine(judge) => {
                let opinions = judge.opinions(&played.game, opening)?;
                Ok(opinions.into_iter().map(Verdict::by_engine).map(Some).collect())
            }
        }
    }

    fn judged(&self, played: PlayedGame, verdicts: Verdicts) -> Result<JudgedGame> {
        let own_turns = (1..).zip(&played.turns).skip(played.origin.opening);
        let turns = own_turns.zip(verdicts).filter_map(|((turn, &(position, chosen)), verdict)| {
            let phase = played.game.rules().phase(position);
            Some(JudgedTurn {
                turn,
                position,
                phase,
                played: chosen,
                verdict: verdict?,
                is_deciding: false,
            })
        });
        let mut game = JudgedGame { turns: turns.collect(), played, due: None, course: None };
        game.mark_deciding();
        if let Self::Tables { all, follows_course } = *self {
            let played = &game.played;
            let tables = tables_for(all, played.game.variant())?;
            if played.origin.opening < played.turns.len() {
                game.due = tables.winner(&played.game.after(played.origin.opening))?;
            }
            game.course = follows_course.then(|| Course::of(played, tables)).transpose()?;
        }
        Ok(game)
    }
}

impl JudgedGame {
    /// Whether a side that has lost stood lost at its first own turn, and never got out of that.
    pub fn was_lost_from_opening(&self, loser: Side) -> bool {
        let is_own = |turn: &JudgedTurn| turn.position.side_to_move() == loser;
        let mut turns = self.turns.iter().skip_while(|turn| !is_own(turn)).peekable();
        let began_lost = turns.peek().is_some_and(|first| {
            first.verdict.bearing.was_lost && first.turn <= self.played.origin.opening + 2
        });
        let stayed_lost =
            turns.all(|turn| !turn.is_deciding && !turn.verdict.bearing.reprieves(is_own(turn)));
        began_lost && stayed_lost && !self.played.is_forfeited()
    }

    /// A side that has forfeited has none.
    fn mark_deciding(&mut self) {
        let winner = self.played.result.flatten().filter(|_| !self.played.is_forfeited());
        let Some(winner) = winner else { return };
        let turns = self.turns.iter_mut().map(|turn| {
            let is_the_losers = turn.position.side_to_move() != winner;
            let bearing = turn.verdict.bearing;
            (turn, is_the_losers, bearing)
        });
        if let Some(mistake) = deciding(turns) {
            mistake.is_deciding = true;
        }
    }
}

impl Verdict {
    fn by_tables(values: &TurnValues, played: Turn) -> Self {
        let (best, before) = values.best();
        let after = values.result_of(played);
        Self {
            packed_best: best.pack(),
            loss: (after < before).then(|| f64::from(before as i8 - after as i8) / 2.0),
            results: Some([before as i8, after as i8]),
            has_stake: values.stake().is_some(),
            bearing: Bearing::between(before, after),
        }
    }

    fn by_engine(Opinion { best, loss, bearing, .. }: Opinion) -> Self {
        Self { packed_best: best.pack(), loss, results: None, has_stake: false, bearing }
    }

    pub fn best(&self) -> Turn {
        Turn::unpack(self.packed_best)
    }

    /// What some turn would have thrown away.
    pub fn stake(&self) -> Option<BlunderMetric> {
        let [before, _] = self.results.filter(|_| self.has_stake)?;
        Some(STAKES[usize::from(before == 0)])
    }
}
