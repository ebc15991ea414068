//! Taking pairs in the order of their numbers: to the journal, the tally and the games file.

use itertools::Itertools;

use super::schedule::{Next, Task};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::experiment::definition::{Plan, Shard};
use crate::experiment::metrics::Stopped;
use crate::experiment::results::{Batch, CellResult, CellScore};
use crate::render::table::printable;
use crate::run::store::rows::RowFile;
use crate::run::store::{CellKey, CellRows, DetailsWriter, Journal};

/// More warnings from engines than this are only counted, in the tally's endings.
const MOST_WARNINGS: usize = 20;

#[derive(Default)]
pub struct GameFiles<'a, 'b> {
    pub games: Option<&'a RowFile>,
    pub details: Option<&'a mut DetailsWriter<'b>>,
    /// Is called before new games go to the journal.
    pub before_storing: Option<&'a mut (dyn FnMut() -> Result<()> + Send + 'b)>,
    /// The games in the journal have counted as progress already.
    pub skips_replays: bool,
}

pub struct Scoreboard<'a, 'b> {
    plan: &'a Plan,
    /// Finding that out takes a look at every cell.
    has_set_ups: bool,
    shard: Shard,
    journal: Option<&'a Journal>,
    files: GameFiles<'a, 'b>,
    progress: &'a dyn Progress,
    warnings: usize,
    has_shown_errors: bool,
    results: Vec<CellResult>,
    /// The cell after those in `results`, once it has begun.
    current: Option<CellScore>,
    rows: Option<CellRows<'a>>,
}

impl<'a, 'b> Scoreboard<'a, 'b> {
    pub fn new(
        plan: &'a Plan,
        shard: Shard,
        journal: Option<&'a Journal>,
        files: GameFiles<'a, 'b>,
        progress: &'a dyn Progress,
    ) -> Self {
        Self {
            plan,
            has_set_ups: plan.has_set_ups(),
            shard,
            journal,
            files,
            progress,
            warnings: 0,
            has_shown_errors: false,
            results: Vec::new(),
            current: None,
            rows: None,
        }
    }

    pub fn add(&mut self, task: &Task, batch: &Batch) -> Result<Next> {
        if task.cell < self.results.len() {
            // It was begun before its cell was known to have stopped.
            return Ok(Next::Cell(self.results.len()));
        }
        let (plan, cell) = (self.plan, &self.plan.cells[task.cell]);
        for warning in batch.warnings.iter().take(MOST_WARNINGS - self.warnings) {
            // The last lines of a program's standard error are worth showing once, and not twenty times.
            let lines = warning.lines().take(if self.has_shown_errors { 1 } else { usize::MAX });
            self.has_shown_errors |= warning.contains('\n');
            self.progress.warn(&lines.map(printable).join("\n  "));
            self.warnings += 1;
        }
        if let Some(journal) = self.journal.filter(|_| !task.is_replay) {
            self.files.before_storing.as_mut().map_or(Ok(()), |call| call())?;
            journal.append(
                CellKey::new(plan, cell),
                task.steps.start,
                batch.pairs(),
                batch.work,
            )?;
        }

        if self.current.is_none() {
            self.rows = self.files.games.map(|_| CellRows::new(plan, cell, self.has_set_ups));
            self.files.details.iter_mut().for_each(|file| file.begin_cell(cell));
        }
        let score = self.current.get_or_insert_with(|| CellScore::new(plan, cell));
        let (mut reached, mut stopped) = (task.steps.start, false);
        for pair in batch.pairs() {
            let number = self.shard.pair(reached);
            if let Some((file, rows)) = self.files.games.zip(self.rows.as_ref()) {
                file.add(|block| rows.write(number, pair, block));
            }
            if let Some(details) = &mut self.files.details {
                details.write(cell, number, pair)?;
            }
            reached += 1;
            stopped = score.add(number, pair.records, &pair.turns);
            if stopped {
                break;
            }
        }
        let games = 2 * (reached - task.steps.start);
        match task.is_replay && self.files.skips_replays {
            true => self.progress.skip(games),
            false => self.progress.advance(games),
        }

        let left = self.shard.share(plan.games / 2) - reached;
        if stopped || left == 0 {
            self.progress.skip(2 * left);
            self.results.extend(self.current.take().map(|score| score.finish(plan)));
        } else if reached < task.steps.end {
            return batch
                .failure
                .as_ref()
                .map_or(Ok(Next::Stop), |(engine, why)| Err(why.as_error(engine)));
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
