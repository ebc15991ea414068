//! How often the engines of a run throw away a win or a draw, going by solved tables.

mod endgames;
mod games;
mod parity;

use std::path::Path;

use indicatif::ProgressBar;
use itertools::Itertools;

use self::endgames::Exam;
use crate::engine::{EngineSpec, Resources};
use crate::error::{Result, bad_input};
use crate::experiment::{CellInfo, Plan};
use crate::game::{Position, Turn, Variant};
use crate::input::Named;
use crate::report::tables::bounded;
use crate::report::{Format, Table, row};
use crate::solve::Tables;
use crate::stats::{Estimate, Sample};
use crate::store::{Folder, Keep};

/// Observations are dealt into this many groups, so that engines can be compared on the same ones.
const GROUPS: u64 = 256;
/// By what was there to throw away.
const METRICS: [&str; 2] = ["win_thrown", "draw_thrown"];

/// One rate of one engine.
pub struct Rate {
    /// Its games' cell, or `None` for the sample of endgames.
    pub cell: Option<CellInfo>,
    pub variant: String,
    pub engine: String,
    pub metric: &'static str,
    pub estimate: Estimate,
    sample: Sample,
}

pub struct Blunders {
    pub rates: Vec<Rate>,
    pub notes: Vec<String>,
    plan: Plan,
}

/// A position in which some turn keeps a win or a draw, and some other turn does not.
struct Trial {
    /// Which of the `METRICS` it counts for.
    stake: usize,
    blunders: Vec<Turn>,
}

impl Trial {
    fn at(tables: &Tables, position: Position) -> Result<Option<Self>> {
        let turns = tables.turns(position)?.unwrap_or_default();
        let Some(best) = turns.first().map(|(_, value)| value.result()) else { return Ok(None) };
        let worse = turns.iter().filter(|(_, value)| value.result() < best);
        let blunders = worse.map(|&(turn, _)| turn).collect_vec();
        Ok((!blunders.is_empty()).then_some(Self { stake: usize::from(best.is_eq()), blunders }))
    }
}

/// What the engines are judged by.
pub struct Judge<'a> {
    pub tables: &'a [Tables],
    /// How many won endgames each engine is set, and as many drawn ones.
    pub positions: u64,
    pub resources: Resources,
    pub progress: ProgressBar,
}

impl Judge<'_> {
    /// Judges the run in a folder on the threads of the current pool, and adds the tables to it.
    pub fn judge(&self, path: &Path) -> Result<Blunders> {
        let manifest = Folder::finished_run(path)?;
        let mut folder = Folder::open(path)?;
        folder.reserve(Blunders::FILES)?;
        let plan = manifest.experiment.clone();
        let games = plan.cells.iter().map(|cell| self.game_of(cell)).collect::<Result<Vec<_>>>()?;
        let mut found = Blunders { rates: Vec::new(), notes: Vec::new(), plan };
        games::judge(path, &games, &mut found)?;
        for &(variant, tables) in games.iter().unique_by(|game| game.0) {
            self.examine(variant, tables, &mut found)?;
        }
        for (name, table) in Blunders::FILES.into_iter().zip([found.table(), found.parity()]) {
            folder.write(name, |to| table.write(Format::Csv, to))?;
        }
        folder.commit(manifest, Keep::Everything).map(|()| found)
    }

    fn game_of(&self, cell: &CellInfo) -> Result<(Variant, &Tables)> {
        let variant: Variant = cell.variant.parse()?;
        let tables = self.tables.iter().find(|tables| tables.serve(&variant.rules));
        Ok((variant, tables.ok_or_else(|| bad_input!("--tables: none is for {variant}"))?))
    }

    /// Sets every engine of a variant the same endgames.
    fn examine(&self, variant: Variant, tables: &Tables, found: &mut Blunders) -> Result<()> {
        let (plan, name) = (&found.plan, variant.to_string());
        let exam = Exam::draw(variant, tables, self.positions, plan.seed)?;
        let cells = plan.cells.iter().filter(|cell| cell.variant == name);
        let engines = cells.flat_map(|cell| [&cell.a, &cell.b]).unique().collect_vec();
        self.progress.inc_length((engines.len() * exam.len()) as u64);
        for engine in engines.into_iter().filter(|_| exam.len() > 0) {
            let Ok(spec) = engine.parse::<EngineSpec>() else {
                found.notes.push(format!(
                    "`{engine}` cannot be made from its name, so it is set no endgames"
                ));
                continue;
            };
            self.progress.set_message(engine.clone());
            let samples = exam.sit(&spec, &self.resources, &self.progress);
            found.rates.extend(METRICS.into_iter().zip(samples).map(|(metric, sample)| Rate {
                cell: None,
                variant: name.clone(),
                engine: engine.clone(),
                metric,
                estimate: Exam::estimate(&sample, plan.inference),
                sample,
            }));
        }
        Ok(())
    }
}

impl Rate {
    pub fn source(&self) -> &'static str {
        if self.cell.is_some() { "games" } else { "endgames" }
    }
}

impl Blunders {
    const FILES: [&'static str; 2] = ["blunders.csv", "blunder_parity.csv"];

    pub fn table(&self) -> Table<'_> {
        let rows = self.rates.iter().map(|rate| {
            let Rate { cell, variant, engine, metric, estimate, .. } = rate;
            let (id, opening_turns) = cell.as_ref().map(|c| (&c.cell, c.opening_turns)).unzip();
            let depth = engine.parse::<EngineSpec>().ok().and_then(|spec| spec.depth());
            let count = estimate.count.map(|count| count as u64);
            let name = row![variant, engine, depth, rate.source(), id, opening_turns.flatten()];
            [name, row![metric, count, estimate.total], self.bounds(estimate)].concat()
        });
        let columns = "variant,engine,depth,sample,cell,opening_turns,metric,count,total,\
                       estimate,low,high,confidence,method";
        Table::new(columns, rows)
    }

    /// The columns `estimate,low,high,confidence,method`.
    fn bounds(&self, estimate: &Estimate) -> Vec<crate::report::Value> {
        let how = row![self.plan.inference.confidence.level(), estimate.method.name()];
        [bounded(estimate), how].concat()
    }
}
