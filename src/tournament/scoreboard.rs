//! Taking pairs in the order of their numbers: to the journal, the tally and the games file.

use std::io::Write;

use indicatif::ProgressBar;

use super::batch::{Batch, Pair};
use super::branching::Branching;
use super::journal::{CellKey, Journal};
use super::schedule::{Job, Next};
use super::shard::Shard;
use crate::error::Result;
use crate::experiment::{CellInfo, Plan};
use crate::game::Turn;
use crate::measure::{Counter, ExampleFinder, Examples, Record, Stopped, Tally, Watch};
use crate::stats::Estimate;

/// More warnings from engines than this are only counted, in the tally's endings.
const MOST_WARNINGS: usize = 20;

/// Takes every game, in the order of cell and game.
pub trait GameSink: Send {
    fn write(&mut self, cell: &CellInfo, number: u64, pair: Pair) -> Result<()>;
}

/// All that is known of a cell once it has ended.
pub struct CellResult {
    pub tally: Tally,
    pub stopped: Stopped,
    pub examples: Examples,
    /// Pairs played and the SPRT's log-likelihood ratio then.
    pub sprt_path: Vec<(u64, f64)>,
    /// The mean number of legal turns before each turn, if the plan asks for it.
    pub branching: Vec<Estimate>,
}

/// One cell while its pairs come in.
pub struct CellScore {
    counter: Counter,
    examples: ExampleFinder,
    watch: Option<Watch>,
    branching: Option<Branching>,
    stopped: Option<Stopped>,
}

impl CellScore {
    pub fn new(plan: &Plan, cell: &CellInfo) -> Self {
        Self {
            counter: Counter::new(cell.design, plan.groups(cell)),
            watch: plan.stop.map(|rule| Watch::new(rule, plan.inference, cell.exhausted_after)),
            branching: plan.branching.then(|| Branching::new(cell)).flatten(),
            examples: ExampleFinder::default(),
            stopped: None,
        }
    }

    /// Adds a pair, or a game that has no partner, and tells whether the cell's rule stops it.
    pub fn add(&mut self, number: u64, records: &[Record], turns: &[&[Turn]]) -> bool {
        self.counter.add(number, records);
        self.examples.add(number, records);
        if let Some(branching) = &mut self.branching {
            branching.add(number, turns);
        }
        if let (Some(watch), 2) = (&mut self.watch, records.len()) {
            self.stopped = watch.check(records, &self.counter.tally);
        }
        self.stopped.is_some()
    }

    pub fn finish(self, plan: &Plan) -> CellResult {
        let ran_out = if plan.stop.is_some() { Stopped::Cap } else { Stopped::Games };
        CellResult {
            tally: self.counter.finish(),
            examples: self.examples.finish(),
            stopped: self.stopped.unwrap_or(ran_out),
            sprt_path: self.watch.map(Watch::into_path).unwrap_or_default(),
            branching: self.branching.map(|b| b.estimates(plan.inference)).unwrap_or_default(),
        }
    }
}

pub struct Scoreboard<'a, 'sink> {
    plan: &'a Plan,
    shard: Shard,
    journal: Option<&'a Journal>,
    sink: Option<&'a mut (dyn GameSink + 'sink)>,
    progress: &'a ProgressBar,
    warnings: usize,
    results: Vec<CellResult>,
    /// The cell after those in `results`, once it has begun.
    current: Option<CellScore>,
}

impl<'a, 'sink> Scoreboard<'a, 'sink> {
    pub fn new(
        plan: &'a Plan,
        shard: Shard,
        journal: Option<&'a Journal>,
        sink: Option<&'a mut (dyn GameSink + 'sink)>,
        progress: &'a ProgressBar,
    ) -> Self {
        Self {
            plan,
            shard,
            journal,
            sink,
            progress,
            warnings: 0,
            results: Vec::new(),
            current: None,
        }
    }

    pub fn add(&mut self, job: &Job, batch: &Batch) -> Result<Next> {
        if job.cell < self.results.len() {
            // It was begun before its cell was known to have stopped.
            return Ok(Next::Cell(self.results.len()));
        }
        let (plan, cell) = (self.plan, &self.plan.cells[job.cell]);
        for warning in batch.warnings.iter().take(MOST_WARNINGS - self.warnings) {
            self.warnings += 1;
            let _ = self.progress.suspend(|| writeln!(std::io::stderr(), "warning: {warning}"));
        }
        if let Some(journal) = self.journal.filter(|_| !job.is_replay) {
            journal.append(CellKey::new(plan, cell), job.pairs.start, batch.pairs(), batch.work)?;
        }

        let score = self.current.get_or_insert_with(|| CellScore::new(plan, cell));
        let (mut reached, mut stopped) = (job.pairs.start, false);
        for pair in batch.pairs() {
            let number = self.shard.pair(reached);
            if let Some(sink) = &mut self.sink {
                sink.write(cell, number, pair)?;
            }
            reached += 1;
            stopped = score.add(number, pair.records, &pair.turns);
            if stopped {
                break;
            }
        }
        self.progress.inc(2 * (reached - job.pairs.start));

        let left = self.shard.share(plan.games / 2) - reached;
        if stopped || left == 0 {
            self.progress.dec_length(2 * left);
            self.results.extend(self.current.take().map(|score| score.finish(plan)));
        } else if reached < job.pairs.end {
            return Ok(Next::Stop);
        }
        Ok(Next::Cell(self.results.len()))
    }

    pub fn finish(mut self) -> Result<Vec<CellResult>> {
        self.journal.map_or(Ok(()), Journal::flush)?;
        if self.shard.share(self.plan.games / 2) == 0 {
            let empty = |cell| CellScore::new(self.plan, cell).finish(self.plan);
            return Ok(self.plan.cells.iter().map(empty).collect());
        }
        let partial = self.current.take().map(|score| score.finish(self.plan));
        self.results.extend(partial.map(|r| CellResult { stopped: Stopped::Interrupted, ..r }));
        Ok(self.results)
    }
}
