//! Work that is no run, on the threads and in the journal of runs.

use std::mem::take;
use std::ops::Range;
use std::time::Instant;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::runner::Runner;
use super::schedule::{Agenda, Done, Next, Task};
use crate::base::error::{Error, Result};
use crate::engine::Resources;
use crate::run::store::{CellKey, Journal};

/// A numbered series, such as an engine's answers. The journal stores each result, so their type is part
/// of its format.
pub struct Steps<'a> {
    /// It tells this series from the others in the journal.
    pub name: &'a str,
    pub numbers: Range<u64>,
    /// Each round of so many steps waits until those before it are collected.
    pub round: Option<u64>,
    pub journal: Option<&'a Journal>,
}

/// The results of a task, up to any failure or halt.
struct Taken<T> {
    results: Vec<T>,
    failure: Option<Error>,
}

impl<T> Taken<T> {
    fn of(outcomes: impl Iterator<Item = Result<T>>, resources: &Resources) -> Self {
        let mut results = Vec::new();
        // What a halted search gives is meaningless.
        let mut meaningful = outcomes.take_while(|_| !resources.is_halted());
        let failure =
            meaningful.try_for_each(|outcome| outcome.map(|result| results.push(result))).err();
        Self { results, failure }
    }
}

impl Steps<'_> {
    /// How many of them the journal holds.
    pub fn stored(&self) -> u64 {
        self.journal.map_or(0, |journal| journal.pairs(CellKey::of_steps(self.name)))
    }

    /// Takes those that the journal lacks, each thread with a worker that it `hire`s, and `collect`s every
    /// result in order. A result is kept even if collecting it fails. It gives `false` if it was halted.
    pub fn take<W, T: Serialize + DeserializeOwned + Send>(
        &self,
        runner: &Runner,
        hire: impl Fn() -> W + Sync,
        step: impl Fn(&mut W, u64) -> Result<T> + Sync,
        mut collect: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<bool> {
        let Self { journal, round, .. } = *self;
        let (series, resources) = (CellKey::of_steps(self.name), &runner.resources);
        let perform = |worker: &mut W, task: &Task| {
            let began = Instant::now();
            let taken = match journal.filter(|_| task.is_replay) {
                Some(journal) => Taken {
                    results: journal.read_steps(series, task.steps.clone())?,
                    failure: None,
                },
                None => Taken::of(task.steps.clone().map(|number| step(worker, number)), resources),
            };
            let bytes = size_of_val(&taken.results[..]);
            Ok(Done { batch: taken, work: began.elapsed(), bytes })
        };
        let mut next = self.numbers.start;
        let mut encoded = Vec::new();
        let store = |task: &Task, Taken { results, failure }: Taken<T>| {
            let journal = journal.filter(|_| !task.is_replay);
            for result in results {
                if journal.is_some() {
                    encoded.clear();
                    encoded = postcard::to_extend(&result, take(&mut encoded))
                        .expect("a result is plain data");
                }
                let collected = collect(result);
                journal.map_or(Ok(()), |journal| journal.append_step(series, next, &encoded))?;
                next += 1;
                collected?;
            }
            let wanted = if next < task.steps.end { Next::Stop } else { Next::Cell(0) };
            failure.map_or(Ok(wanted), Err)
        };
        let steps = self.numbers.clone();
        let agenda = Agenda { cells: vec![series], steps, round, journal, resources };
        let taken = agenda.work_through(runner.threads.get(), hire, perform, store);
        taken.and(journal.map_or(Ok(()), Journal::flush))?;
        Ok(next == self.numbers.end)
    }
}
