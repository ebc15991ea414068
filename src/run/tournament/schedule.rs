//! Cutting the steps of a job into tasks of a size that suits their pace.

use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::time::Duration;

use crate::base::conveyor::{Conveyor, Made, locked};
use crate::base::error::Result;
use crate::engine::Resources;
use crate::run::store::{CellKey, Journal};

/// Long enough to hide the cost of locking, short enough to keep all threads busy to the end.
const TASK_TIME: Duration = Duration::from_millis(4);
const MOST_STEPS_IN_A_TASK: u64 = 256;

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

/// Where the next task starts.
struct Cursor {
    cell: usize,
    step: u64,
    pace: Pace,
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
        mut collect: impl FnMut(&Task, B) -> Result<Next> + Send,
    ) -> Result<()> {
        let (conveyor, cursor) = (Conveyor::new(), &Mutex::new(self.start_of(0)));
        let next = || {
            let begins_a_round =
                self.round.is_some_and(|it| locked(cursor).step.is_multiple_of(it));
            let goes_on = !begins_a_round || conveyor.catch_up();
            Ok(if goes_on { self.next_task(&mut locked(cursor)) } else { None })
        };
        let hire = || {
            let (mut worker, perform) = (hire(), &perform);
            move |task: Task| {
                let Done { batch, work, bytes } = perform(&mut worker, &task)?;
                locked(cursor).learn(&task, work);
                Ok(Made { batch: (task, batch), bytes })
            }
        };
        let collect = |(task, batch)| {
            let Next::Cell(cell) = collect(&task, batch)? else {
                return Ok(ControlFlow::Break(()));
            };
            let mut cursor = locked(cursor);
            if cell > cursor.cell {
                *cursor = self.start_of(cell);
            }
            Ok(ControlFlow::Continue(()))
        };
        let steps = (self.steps.end - self.steps.start).saturating_mul(self.cells.len() as u64);
        conveyor.run(steps.min(threads as u64) as usize, next, hire, collect)
    }

    fn start_of(&self, cell: usize) -> Cursor {
        Cursor { cell, step: self.steps.start, pace: Pace::default() }
    }

    fn next_task(&self, cursor: &mut Cursor) -> Option<Task> {
        let Self { cells, steps, round, journal, resources } = self;
        if cursor.step == steps.end {
            *cursor = self.start_of(cursor.cell + 1);
        }
        if resources.is_halted() || steps.is_empty() {
            return None;
        }
        let (key, start) = (*cells.get(cursor.cell)?, cursor.step);
        let stored = journal.and_then(|journal| journal.block_end(key, start));
        let end = match round {
            // A round is short, and all threads must have a share of it.
            Some(round) => stored.unwrap_or(start + 1).min((start + 1).next_multiple_of(*round)),
            None => stored.unwrap_or_else(|| start + cursor.pace.task_size()),
        };
        cursor.step = end.min(steps.end);
        Some(Task { cell: cursor.cell, steps: start..cursor.step, is_replay: stored.is_some() })
    }
}

impl Cursor {
    fn learn(&mut self, task: &Task, work: Duration) {
        if task.cell == self.cell && !task.is_replay {
            self.pace.steps += task.steps.end - task.steps.start;
            self.pace.time += work;
        }
    }
}

impl Pace {
    /// Grows from one step, as the pace becomes known.
    fn task_size(&self) -> u64 {
        let in_time = TASK_TIME.as_nanos() * u128::from(self.steps) / self.time.as_nanos().max(1);
        (in_time as u64).min(self.steps).clamp(1, MOST_STEPS_IN_A_TASK)
    }
}
