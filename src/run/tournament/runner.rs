//! The threads that play a plan.

use std::num::NonZero;
use std::sync::{Arc, Mutex};

use itertools::Itertools;

use super::players::Players;
use super::schedule::{Job, Schedule};
use super::scoreboard::{GameFiles, Scoreboard};
use crate::base::error::{Error, Result};
use crate::base::progress::{Progress, Unwatched};
use crate::engine::Resources;
use crate::experiment::definition::{Cell, Experiment, Plan, Shard};
use crate::experiment::results::{Batch, CellResult};
use crate::run::store::{CellKey, GamesWriter, Journal};

/// How and where games are played. Nothing here changes a game.
pub struct Runner {
    pub threads: NonZero<usize>,
    pub shard: Shard,
    pub resources: Resources,
    /// Counts games.
    pub progress: Arc<dyn Progress>,
}

impl Runner {
    pub fn new(threads: Option<NonZero<usize>>, resources: Resources) -> Self {
        let (threads, progress) = (threads.unwrap_or_else(all_cores), Arc::new(Unwatched));
        Self { threads, shard: Shard::WHOLE, resources, progress }
    }

    /// For work that keeps every core busy, where more threads would only get in each other's way.
    pub fn pool(&self) -> Result<rayon::ThreadPool> {
        let threads = self.threads.get().min(4 * all_cores().get());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_err(|cause| Error::Failed(format!("cannot start threads: {cause}")))
    }

    /// Finds out before any game whether the programs can play at all, with each of their settings.
    pub fn try_out(&self, experiment: &Experiment) -> Result<()> {
        let seats =
            experiment.cells.iter().flat_map(|cell| [(cell, 0, &cell.a), (cell, 1, &cell.b)]);
        let programs = seats.filter(|(.., spec)| spec.is_program() && !self.resources.is_halted());
        programs.unique_by(|(cell, _, spec)| (spec.to_string(), cell.variant)).try_for_each(
            |(cell, seat, _)| {
                Players::new(cell, experiment.plan.seed, &self.resources).try_out(seat)
            },
        )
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
        games: Option<&mut GamesWriter>,
    ) -> Result<Vec<CellResult>> {
        self.play_into(plan, cells, journal, GameFiles { games, ..GameFiles::default() })
    }

    /// The same, with every file that grows game by game.
    pub fn play_into(
        &self,
        plan: &Plan,
        cells: &[Cell],
        journal: Option<&Journal>,
        files: GameFiles,
    ) -> Result<Vec<CellResult>> {
        let keep_turns =
            files.games.is_some() || plan.needs_turns() || journal.is_some_and(Journal::has_turns);
        let schedule = Schedule::new(plan, self.shard, journal, &self.resources);
        let scoreboard =
            Mutex::new(Scoreboard::new(plan, self.shard, journal, files, &*self.progress));
        let collect = |job: &Job, batch: &Batch| {
            scoreboard.lock().expect("one thread collects at a time").add(job, batch)
        };
        let work = || {
            let mut seated: Option<(usize, Players)> = None;
            schedule.work(collect, |job| {
                let info = &plan.cells[job.cell];
                if let Some(journal) = journal.filter(|_| job.is_replay) {
                    return journal.read(CellKey::new(plan, info), job.pairs.clone());
                }
                let Some(cell) = cells.get(job.cell) else {
                    return Err(Error::Failed(format!(
                        "the journal lacks games of cell {}",
                        info.cell
                    )));
                };
                seated.take_if(|(number, _)| *number != job.cell);
                let seat = || (job.cell, Players::new(cell, plan.seed, &self.resources));
                let pairs = job.pairs.clone().map(|index| self.shard.pair(index));
                Ok(seated.get_or_insert_with(seat).1.play(pairs, keep_turns))
            });
        };
        let pairs = self.shard.share(plan.games / 2).saturating_mul(plan.cells.len() as u64);
        std::thread::scope(|scope| {
            // Where the system has no room for more threads, fewer give the same results.
            let start = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
            (1..pairs.min(self.threads.get() as u64)).map_while(start).for_each(drop);
            work();
        });

        let results = scoreboard.into_inner().expect("no thread has panicked").finish();
        schedule.finish().and(results)
    }
}

fn all_cores() -> NonZero<usize> {
    std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}
