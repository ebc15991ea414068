//! Handing tasks to threads in order, and collecting what they make in the same order.
//!
//! No thread only hands out or only collects: whoever finishes the task that is next in line collects
//! it, and any that wait behind it. So one thread uses exactly one core.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::error::{Error, Result};

/// Threads pause while this much waits for a slow task or a slow disk.
const WINDOW_BYTES: usize = 16 << 20;

/// What a task has made, and about how much memory that takes.
pub struct Made<B> {
    pub batch: B,
    pub bytes: usize,
}

pub struct Conveyor<B> {
    belt: Mutex<Belt<B>>,
    has_moved: Condvar,
    takes_turns: bool,
}

struct Belt<B> {
    issued: u64,
    collected: u64,
    waiting: BTreeMap<u64, Result<Made<B>>>,
    waiting_bytes: usize,
    is_collecting: bool,
    /// No more tasks are handed out.
    is_closed: bool,
    error: Option<Error>,
}

type Source<'a, T> = Mutex<dyn FnMut() -> Result<Option<T>> + Send + 'a>;
type Collector<'a, B> = Mutex<dyn FnMut(B) -> Result<ControlFlow<()>> + Send + 'a>;

impl<B: Send> Conveyor<B> {
    pub fn new() -> Self {
        let belt = Belt {
            issued: 0,
            collected: 0,
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
            is_collecting: false,
            is_closed: false,
            error: None,
        };
        Self { belt: Mutex::new(belt), has_moved: Condvar::new(), takes_turns: false }
    }

    /// Each thread waits to collect its own batch. That is quicker where tasks take equally long and
    /// make many small allocations, which are slow to free on another thread.
    pub fn taking_turns() -> Self {
        Self { takes_turns: true, ..Self::new() }
    }

    /// Each thread `hire`s a worker of its own, which need not be able to leave it. Of several errors,
    /// it gives the one that a single thread would have met.
    pub fn run<T, W: FnMut(T) -> Result<Made<B>>>(
        &self,
        threads: usize,
        next: impl FnMut() -> Result<Option<T>> + Send,
        hire: impl Fn() -> W + Sync,
        collect: impl FnMut(B) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        let (next, collect) = (Mutex::new(next), Mutex::new(collect));
        on_threads(threads, &|| {
            let _wake_the_others = CloseAtTheEnd(self);
            let mut perform = hire();
            while let Some((ticket, task)) = self.issue(&next) {
                self.hand_in(ticket, task.and_then(&mut perform), &collect);
            }
        });
        locked(&self.belt).error.take().map_or(Ok(()), Err)
    }

    /// Waits until all that was handed out is collected, and tells whether more is wanted.
    pub fn catch_up(&self) -> bool {
        self.stays_open(|belt| belt.collected < belt.issued)
    }

    fn stays_open(&self, must_wait: impl Fn(&Belt<B>) -> bool) -> bool {
        let waits = |belt: &mut Belt<B>| must_wait(belt) && !belt.is_closed;
        self.has_moved.wait_while(locked(&self.belt), waits).is_ok_and(|belt| !belt.is_closed)
    }

    fn issue<T>(&self, next: &Source<T>) -> Option<(u64, Result<T>)> {
        let mut next = locked(next);
        let has_room = self.stays_open(|belt| belt.waiting_bytes > WINDOW_BYTES);
        let task = if has_room { next().transpose() } else { None };
        let mut belt = locked(&self.belt);
        belt.is_closed |= !matches!(task, Some(Ok(_)));
        let issued = task.map(|task| (belt.issued, task));
        belt.issued += u64::from(issued.is_some());
        issued
    }

    fn hand_in(&self, ticket: u64, made: Result<Made<B>>, collect: &Collector<B>) {
        if self.takes_turns {
            self.stays_open(|belt| belt.collected < ticket);
        }
        let mut belt = locked(&self.belt);
        belt.is_closed |= made.is_err();
        belt.waiting_bytes += made.as_ref().map_or(0, |made| made.bytes);
        belt.waiting.insert(ticket, made);
        if std::mem::replace(&mut belt.is_collecting, true) {
            return;
        }
        while let Some(made) = belt.take_next_in_line() {
            drop(belt);
            let wanted = made.and_then(|made| locked(collect)(made.batch));
            belt = locked(&self.belt);
            belt.collected += 1;
            self.has_moved.notify_all();
            if !wanted.as_ref().is_ok_and(ControlFlow::is_continue) {
                // As `is_collecting` stays set, nobody collects what is still to come.
                (belt.is_closed, belt.error) = (true, wanted.err());
                return;
            }
        }
        belt.is_collecting = false;
    }
}

impl<B> Belt<B> {
    fn take_next_in_line(&mut self) -> Option<Result<Made<B>>> {
        let made = self.waiting.remove(&self.collected)?;
        Some(made.inspect(|made| self.waiting_bytes -= made.bytes))
    }
}

/// A user's engine may panic, and the other threads must not wait for its batch for ever.
struct CloseAtTheEnd<'a, B>(&'a Conveyor<B>);

impl<B> Drop for CloseAtTheEnd<'_, B> {
    fn drop(&mut self) {
        locked(&self.0.belt).is_closed = true;
        self.0.has_moved.notify_all();
    }
}

fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    std::thread::scope(|scope| {
        // Where the system has no room for more threads, fewer give the same results.
        let start = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        (1..threads).map_while(start).for_each(drop);
        work();
    });
}

/// Another thread's panic ends the job anyway, so it is no reason for a second.
pub fn locked<T: ?Sized>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::dice::Dice;

    /// Tasks take uneven times, and each of the three steps may fail at a task of its own.
    fn convey(threads: usize, [bad_source, bad_work, bad_end]: [u32; 3]) -> (Vec<u32>, String) {
        let fail_at = |bad: u32, number: u32, step: &str| match number == bad {
            true => Err(Error::Failed(step.into())),
            false => Ok(number),
        };
        let (mut numbers, mut collected) = (0..100, Vec::new());
        let next = || numbers.next().map(|it| fail_at(bad_source, it, "source")).transpose();
        let perform = |number: u32| {
            std::thread::sleep(std::time::Duration::from_micros((number % 7).into()));
            Ok(Made { batch: fail_at(bad_work, number, "work")?, bytes: WINDOW_BYTES / 3 })
        };
        let collect = |number| {
            collected.push(fail_at(bad_end, number, "end")?);
            Ok(ControlFlow::Continue(()))
        };
        let conveyor =
            if threads.is_multiple_of(3) { Conveyor::taking_turns() } else { Conveyor::new() };
        let error = conveyor.run(threads, next, || perform, collect).err();
        (collected, error.map(|it| it.to_string()).unwrap_or_default())
    }

    #[test]
    fn any_number_of_threads_collects_in_order_up_to_the_first_error() {
        let mut dice = Dice::new(1);
        for _ in 0..60 {
            let bad = [(); 3].map(|()| dice.below(200));
            let steps = bad.into_iter().zip(["source", "work", "end"]);
            let first = steps.filter(|it| it.0 < 100).min_by_key(|it| it.0);
            let (count, step) = first.unwrap_or((100, ""));
            let threads = 1 + dice.below(8) as usize;
            assert_eq!(convey(threads, bad), ((0..count).collect(), step.into()), "{bad:?}");
        }
    }
}
