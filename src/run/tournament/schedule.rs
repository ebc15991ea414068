//! Handing jobs to threads in order, and collecting what they play in the same order.
//!
//! There is no collecting thread: whoever finishes the batch that is next in line collects it,
//! and any that wait behind it. So `--threads 1` uses exactly one core.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::engine::Resources;
use crate::experiment::definition::{Plan, Shard};
use crate::experiment::results::Batch;
use crate::run::store::{CellKey, Journal};

/// Long enough to hide the cost of locking, short enough to keep all threads busy to the end.
const JOB_TIME: Duration = Duration::from_millis(4);
const MOST_PAIRS_IN_A_JOB: u64 = 256;
/// Threads pause while this much waits for a slow batch or a slow disk.
const WINDOW_BYTES: usize = 16 << 20;

pub struct Job {
    pub cell: usize,
    /// Counted within the shard.
    pub pairs: Range<u64>,
    /// The journal holds these pairs.
    pub is_replay: bool,
}

/// What the scoreboard wants after a batch.
pub enum Next {
    /// The cell with this number, which may be the same one.
    Cell(usize),
    /// Nothing more, because the batch was cut short.
    Stop,
}

pub struct Schedule<'a> {
    plan: &'a Plan,
    pairs_per_cell: u64,
    journal: Option<&'a Journal>,
    resources: &'a Resources,
    state: Mutex<ScheduleState>,
    room: Condvar,
}

#[derive(Default)]
struct ScheduleState {
    /// Where the next job starts.
    cell: usize,
    pair: u64,
    /// The pairs of that cell that have been played, and the time that they took.
    timed: (u64, Duration),
    issued: u64,
    collected: u64,
    waiting: BTreeMap<u64, (Job, Batch)>,
    waiting_bytes: usize,
    is_collecting: bool,
    is_stopped: bool,
    error: Option<Error>,
}

impl<'a> Schedule<'a> {
    pub fn new(
        plan: &'a Plan,
        shard: Shard,
        journal: Option<&'a Journal>,
        resources: &'a Resources,
    ) -> Self {
        let (pairs_per_cell, (state, room)) = (shard.share(plan.games / 2), Default::default());
        Self { plan, pairs_per_cell, journal, resources, state, room }
    }

    /// One thread's loop: `play` a job, then `collect` whatever is next in line.
    pub fn work(
        &self,
        collect: impl Fn(&Job, &Batch) -> Result<Next>,
        mut play: impl FnMut(&Job) -> Result<Batch>,
    ) {
        let _wake_the_others = OnPanic(self);
        while let Some((ticket, job)) = self.next_job() {
            let outcome = play(&job).and_then(|batch| self.hand_in(ticket, job, batch, &collect));
            if let Err(error) = outcome {
                self.lock().error.get_or_insert(error);
                self.stop();
            }
        }
    }

    pub fn finish(&self) -> Result<()> {
        self.lock().error.take().map_or(Ok(()), Err)
    }

    fn next_job(&self) -> Option<(u64, Job)> {
        let is_full =
            |state: &mut ScheduleState| state.waiting_bytes > WINDOW_BYTES && !state.is_stopped;
        let mut state = self.room.wait_while(self.lock(), is_full).ok()?;
        if state.pair == self.pairs_per_cell {
            let next = state.cell + 1;
            state.move_to(next);
        }
        if state.is_stopped || self.resources.is_halted() || self.pairs_per_cell == 0 {
            return None;
        }
        let (cell, start) = (state.cell, state.pair);
        let key = CellKey::new(self.plan, self.plan.cells.get(cell)?);
        let stored = self.journal.and_then(|journal| journal.block_end(key, start));
        let end = stored.unwrap_or_else(|| start + state.job_size()).min(self.pairs_per_cell);
        state.pair = end;
        state.issued += 1;
        Some((state.issued - 1, Job { cell, pairs: start..end, is_replay: stored.is_some() }))
    }

    fn hand_in(
        &self,
        ticket: u64,
        job: Job,
        batch: Batch,
        collect: impl Fn(&Job, &Batch) -> Result<Next>,
    ) -> Result<()> {
        let mut state = self.lock();
        if job.cell == state.cell && !job.is_replay {
            state.timed = (state.timed.0 + batch.pairs().len() as u64, state.timed.1 + batch.work);
        }
        state.waiting_bytes += batch.bytes();
        state.waiting.insert(ticket, (job, batch));
        if std::mem::replace(&mut state.is_collecting, true) {
            return Ok(());
        }
        while let Some((job, batch)) = state.take_next_in_line() {
            drop(state);
            let next = collect(&job, &batch)?;
            state = self.lock();
            match next {
                Next::Cell(cell) if cell > state.cell => state.move_to(cell),
                Next::Cell(_) => {}
                Next::Stop => state.is_stopped = true,
            }
            self.room.notify_all();
        }
        state.is_collecting = false;
        Ok(())
    }

    fn stop(&self) {
        self.lock().is_stopped = true;
        self.room.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, ScheduleState> {
        self.state.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

impl ScheduleState {
    fn move_to(&mut self, cell: usize) {
        (self.cell, self.pair, self.timed) = (cell, 0, Default::default());
    }

    /// Grows from one pair, as the cell's pace becomes known.
    fn job_size(&self) -> u64 {
        let (pairs, time) = self.timed;
        let in_job_time = JOB_TIME.as_nanos() * u128::from(pairs) / time.as_nanos().max(1);
        (in_job_time as u64).min(pairs).clamp(1, MOST_PAIRS_IN_A_JOB)
    }

    fn take_next_in_line(&mut self) -> Option<(Job, Batch)> {
        let (job, batch) = self.waiting.remove(&self.collected).filter(|_| !self.is_stopped)?;
        self.collected += 1;
        self.waiting_bytes -= batch.bytes();
        Some((job, batch))
    }
}

/// A user's engine may panic, and the other threads must not wait for its batch for ever.
struct OnPanic<'a>(&'a Schedule<'a>);

impl Drop for OnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop();
        }
    }
}
