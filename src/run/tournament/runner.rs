//! The threads that play a plan.

use std::num::NonZero;
use std::sync::Arc;

use itertools::Itertools;

use super::players::Players;
use super::schedule::{Agenda, Done, Task};
use super::scoreboard::{GameFiles, Scoreboard};
use crate::base::error::{Error, Result};
use crate::base::input::is_from_git;
use crate::base::progress::{Progress, Unwatched};
use crate::base::threads::{all_cores, thread_pool};
use crate::engine::Resources;
use crate::experiment::definition::{Cell, Experiment, Plan, Shard};
use crate::experiment::results::CellResult;
use crate::run::store::rows::RowFile;
use crate::run::store::{CellKey, Journal};

/// How and where games are played. Nothing here changes a game.
pub struct Runner {
    pub threads: NonZero<usize>,
    pub shard: Shard,
    pub resources: Resources,
    /// Counts games, or the steps of another job.
    pub progress: Arc<dyn Progress>,
}

impl Runner {
    pub fn new(threads: Option<NonZero<usize>>, resources: Resources) -> Self {
        let (threads, progress) = (threads.unwrap_or_else(all_cores), Arc::new(Unwatched));
        Self { threads, shard: Shard::WHOLE, resources, progress }
    }

    pub fn pool(&self) -> Result<rayon::ThreadPool> {
        thread_pool(Some(self.threads))
    }

    /// Finds out before any game whether the programs can play at all, with each of their settings.
    pub fn try_out(&self, experiment: &Experiment) -> Result<()> {
        let seats =
            experiment.cells.iter().flat_map(|cell| [(cell, 0, &cell.a), (cell, 1, &cell.b)]);
        let programs = seats.filter(|(.., spec)| spec.is_program() && !self.resources.is_halted());
        let mut seats = programs.unique_by(|(cell, _, spec)| (spec.to_string(), cell.variant));
        seats.try_for_each(|(cell, seat, spec)| {
            let is_of_a_history =
                experiment.plan.rating.is_some() && is_from_git(&spec.to_string());
            match Players::new(cell, experiment.plan.seed, &self.resources).try_out(seat) {
                Err(error) if is_of_a_history => Err(error.with_advice(
                    "To leave a commit out of a history, name the ranges before and after it",
                )),
                tried => tried,
            }
        })
    }

    /// Adds a plan's games to those that are expected.
    pub fn expect(&self, plan: &Plan) {
        let games = 2 * self.shard.share(plan.games / 2) * plan.cells.len() as u64;
        self.progress.expect(games);
    }

    /// Plays what `journal` does not hold yet, and gives each cell's result. When the resources
    /// are halted, it gives those of the cells that were begun.
    ///
    /// `cells` are those of `plan`; they may be left out if the journal holds every pair.
    pub fn play(
        &self,
        plan: &Plan,
        cells: &[Cell],
        journal: Option<&Journal>,
        files: GameFiles,
    ) -> Result<Vec<CellResult>> {
        match plan.rating_precision() {
            Some(half_width) => self.play_until_precise(plan, half_width, cells, journal, files),
            None => self.play_cells(plan, cells, journal, files),
        }
    }

    pub(super) fn play_cells(
        &self,
        plan: &Plan,
        cells: &[Cell],
        journal: Option<&Journal>,
        files: GameFiles,
    ) -> Result<Vec<CellResult>> {
        let keep_turns =
            files.games.is_some() || plan.needs_turns() || journal.is_some_and(Journal::has_turns);
        let agenda = Agenda {
            cells: plan.cells.iter().map(|cell| CellKey::new(plan, cell)).collect(),
            steps: 0..self.shard.share(plan.games / 2),
            round: None,
            journal,
            resources: &self.resources,
        };
        let games_file = files.games;
        let play = |seated: &mut Option<(usize, _)>, task: &Task| {
            games_file.map_or(Ok(()), RowFile::pack)?;
            let batch = match (journal.filter(|_| task.is_replay), cells.get(task.cell)) {
                (Some(journal), _) => journal.read(agenda.cells[task.cell], task.steps.clone())?,
                (None, Some(cell)) => {
                    seated.take_if(|(number, _)| *number != task.cell);
                    let seat = || (task.cell, Players::new(cell, plan.seed, &self.resources));
                    let pairs = task.steps.clone().map(|index| self.shard.pair(index));
                    seated.get_or_insert_with(seat).1.play(pairs, keep_turns)
                }
                (None, None) => {
                    let cell = &plan.cells[task.cell].cell;
                    return Err(Error::Failed(format!("the journal lacks games of cell {cell}")));
                }
            };
            Ok(Done { work: batch.work, bytes: batch.bytes(), batch })
        };
        let mut scoreboard = Scoreboard::new(plan, self.shard, journal, files, &*self.progress);
        let collect = |task: &Task, batch| scoreboard.add(task, &batch);
        let played = agenda.work_through(self.threads.get(), || None, play, collect);
        played.and(scoreboard.finish())
    }
}
