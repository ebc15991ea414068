//! Playing an experiment: seeded pairs on many threads, journalled and tallied in order.

mod batch;
mod branching;
mod journal;
mod players;
mod schedule;
mod scoreboard;
mod shard;

pub use batch::{Batch, Pair};
pub use journal::{CellKey, Journal};
pub use players::Players;
pub use scoreboard::{CellResult, CellScore, GameSink};
pub use shard::Shard;

use std::num::NonZero;
use std::sync::Mutex;

use indicatif::ProgressBar;

use self::schedule::{Job, Schedule};
use self::scoreboard::Scoreboard;
use crate::engine::Resources;
use crate::error::{Error, Result};
use crate::experiment::{Cell, Plan};

/// How and where games are played. Nothing here changes a game.
pub struct Tournament {
    pub threads: NonZero<usize>,
    pub shard: Shard,
    pub resources: Resources,
    /// Counts games.
    pub progress: ProgressBar,
}

impl Tournament {
    pub fn new(threads: Option<NonZero<usize>>, resources: Resources) -> Self {
        let all_cores = || std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        let (threads, progress) = (threads.unwrap_or_else(all_cores), ProgressBar::hidden());
        Self { threads, shard: Shard::WHOLE, resources, progress }
    }

    pub fn pool(&self) -> Result<rayon::ThreadPool> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.get()).build();
        pool.map_err(|cause| Error::Failed(format!("cannot start threads: {cause}")))
    }

    /// Adds a plan's games to those that the progress bar waits for.
    pub fn expect(&self, plan: &Plan) {
        let games = 2 * self.shard.share(plan.games / 2) * plan.cells.len() as u64;
        self.progress.set_length(self.progress.length().unwrap_or(0) + games);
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
        sink: Option<&mut dyn GameSink>,
    ) -> Result<Vec<CellResult>> {
        let keep_turns =
            sink.is_some() || plan.branching || journal.is_some_and(Journal::has_turns);
        let schedule = Schedule::new(plan, self.shard, journal, &self.resources);
        let scoreboard =
            Mutex::new(Scoreboard::new(plan, self.shard, journal, sink, &self.progress));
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
        let pool = self.pool()?;
        pool.broadcast(|_| work());

        let results = scoreboard.into_inner().expect("no thread has panicked").finish();
        schedule.finish().and(results)
    }
}
