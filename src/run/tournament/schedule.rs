//! Handing tasks to threads in order, and collecting what they make in the same order.
//!
//! There is no collecting thread: whoever finishes the task that is next in line collects it,
//! and any that wait behind it. So `--threads 1` uses exactly one core.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::engine::Resources;
use crate::run::store::{CellKey, Journal};

/// Long enough to hide the cost of locking, short enough to keep all threads busy to the end.
const TASK_TIME: Duration = Duration::from_millis(4);
const MOST_STEPS_IN_A_TASK: u64 = 256;
/// Threads pause while this much waits for a slow task or a slow disk.
const WINDOW_BYTES: usize = 16 << 20;

/// The same steps for each of some cells. A step of a run is a pair of games.
pub struct Agenda<'a> {
    pub cells: Vec<CellKey>,
    pub steps: Range<u64>,
    /// Each round of so many steps waits until those before it are collected.
    pub round: Option<u64>,
    pub journal: Option<&'a Journal>,
    pub resources: &'a Resources,
}

pub struct Task {
    pub cell: usize,
    pub steps: Range<u64>,
    /// The journal holds these steps.
    pub is_replay: bool,
}

/// What a task has made, and what that costs.
pub struct Done<B> {
    pub batch: B,
    pub work: Duration,
    pub bytes: usize,
}

/// What is wanted after a batch.
pub enum Next {
    /// The cell with this number, which may be the same one.
    Cell(usize),
    /// Nothing more, because the batch was cut short.
    Stop,
}

struct Schedule<'a, B> {
    agenda: &'a Agenda<'a>,
    state: Mutex<State<B>>,
    room: Condvar,
}

struct State<B> {
    /// Where the next task starts.
    cell: usize,
    step: u64,
    pace: Pace,
    issued: u64,
    collected: u64,
    waiting: BTreeMap<u64, (Task, Done<B>)>,
    waiting_bytes: usize,
    is_collecting: bool,
    is_stopped: bool,
    error: Option<Error>,
}

/// The steps of a cell that have been taken, and the time that they took.
#[derive(Default)]
struct Pace {
    steps: u64,
    time: Duration,
}

impl Agenda<'_> {
    /// Each thread `hire`s a worker of its own, which need not be able to leave it. This returns when all
    /// is collected, or the resources are halted.
    pub fn work_through<W, B: Send>(
        &self,
        threads: usize,
        hire: impl Fn() -> W + Sync,
        perform: impl Fn(&mut W, &Task) -> Result<Done<B>> + Sync,
        collect: impl FnMut(&Task, B) -> Result<Next> + Send,
    ) -> Result<()> {
        let schedule = Schedule::new(self);
        let collect = Mutex::new(collect);
        let collect = |task: &Task, batch| collect.lock().expect("one at a time")(task, batch);
        let work = || {
            let _wake_the_others = OnPanic(&schedule);
            let mut worker = hire();
            while let Some((ticket, task)) = schedule.next_task() {
                let done = perform(&mut worker, &task);
                if let Err(error) = done.and_then(|it| schedule.hand_in(ticket, task, it, collect))
                {
                    schedule.lock().error.get_or_insert(error);
                    schedule.stop();
                }
            }
        };
        let steps = (self.steps.end - self.steps.start).saturating_mul(self.cells.len() as u64);
        std::thread::scope(|scope| {
            // Where the system has no room for more threads, fewer give the same results.
            let start = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
            (1..steps.min(threads as u64)).map_while(start).for_each(drop);
            work();
        });
        schedule.lock().error.take().map_or(Ok(()), Err)
    }
}

impl<'a, B> Schedule<'a, B> {
    fn new(agenda: &'a Agenda<'a>) -> Self {
        let state = State {
            cell: 0,
            step: agenda.steps.start,
            pace: Pace::default(),
            issued: 0,
            collected: 0,
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
            is_collecting: false,
            is_stopped: false,
            error: None,
        };
        Self { agenda, state: Mutex::new(state), room: Condvar::new() }
    }

    fn next_task(&self) -> Option<(u64, Task)> {
        let Agenda { cells, steps, round, journal, resources } = self.agenda;
        let must_wait = |state: &mut State<B>| {
            let begins_a_round = round.is_some_and(|round| state.step.is_multiple_of(round));
            let is_early = begins_a_round && state.collected < state.issued;
            (is_early || state.waiting_bytes > WINDOW_BYTES) && !state.is_stopped
        };
        let mut state = self.room.wait_while(self.lock(), must_wait).ok()?;
        if state.step == steps.end {
            let next = state.cell + 1;
            self.move_to(&mut state, next);
        }
        if state.is_stopped || resources.is_halted() || steps.is_empty() {
            return None;
        }
        let (key, start) = (*cells.get(state.cell)?, state.step);
        let stored = journal.and_then(|journal| journal.block_end(key, start));
        let end = match round {
            // A round is short, and all threads must have a share of it.
            Some(round) => stored.unwrap_or(start + 1).min((start + 1).next_multiple_of(*round)),
            None => stored.unwrap_or_else(|| start + state.pace.task_size()),
        };
        state.step = end.min(steps.end);
        state.issued += 1;
        let task = Task { cell: state.cell, steps: start..state.step, is_replay: stored.is_some() };
        Some((state.issued - 1, task))
    }

    fn hand_in(
        &self,
        ticket: u64,
        task: Task,
        done: Done<B>,
        collect: impl Fn(&Task, B) -> Result<Next>,
    ) -> Result<()> {
        let mut state = self.lock();
        if task.cell == state.cell && !task.is_replay {
            state.pace.steps += task.steps.end - task.steps.start;
            state.pace.time += done.work;
        }
        state.waiting_bytes += done.bytes;
        state.waiting.insert(ticket, (task, done));
        if std::mem::replace(&mut state.is_collecting, true) {
            return Ok(());
        }
        while let Some((task, done)) = state.take_next_in_line() {
            drop(state);
            let next = collect(&task, done.batch)?;
            state = self.lock();
            state.collected += 1;
            match next {
                Next::Cell(cell) if cell > state.cell => self.move_to(&mut state, cell),
                Next::Cell(_) => {}
                Next::Stop => state.is_stopped = true,
            }
            self.room.notify_all();
        }
        state.is_collecting = false;
        Ok(())
    }

    fn move_to(&self, state: &mut State<B>, cell: usize) {
        state.cell = cell;
        state.step = self.agenda.steps.start;
        state.pace = Pace::default();
    }

    fn stop(&self) {
        self.lock().is_stopped = true;
        self.room.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, State<B>> {
        self.state.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

impl<B> State<B> {
    fn take_next_in_line(&mut self) -> Option<(Task, Done<B>)> {
        let (task, done) = self.waiting.remove(&self.collected).filter(|_| !self.is_stopped)?;
        self.waiting_bytes -= done.bytes;
        Some((task, done))
    }
}

impl Pace {
    /// Grows from one step, as the pace becomes known.
    fn task_size(&self) -> u64 {
        let in_time = TASK_TIME.as_nanos() * u128::from(self.steps) / self.time.as_nanos().max(1);
        (in_time as u64).min(self.steps).clamp(1, MOST_STEPS_IN_A_TASK)
    }
}

/// A user's engine may panic, and the other threads must not wait for its batch for ever.
struct OnPanic<'a, B>(&'a Schedule<'a, B>);

impl<B> Drop for OnPanic<'_, B> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop();
        }
    }
}
