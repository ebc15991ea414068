//! `blunders.csv`: each engine's rates.

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use crate::base::input::{Named, named, serde_by_name};
use crate::engine::{Effort, EffortSeries, Matchup, PlayerName};
use crate::experiment::definition::{Labels, Plan};
use crate::game::{Variant, VariantName};
use crate::render::table::{Bounds, Table, Unit, Value, file_row, row};
use crate::stats::{Confidence, Design, Inference, IntervalEstimate, Method, Sample};
use crate::study::review::judging::BlunderMetric;

/// Where the judged positions come from.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum BlunderSample {
    #[default]
    Games,
    Endgames,
    Placing,
    Sliding,
    Flying,
}
named!(BlunderSample, "sample":
    "games" => Games, "endgames" => Endgames, "placing" => Placing, "sliding" => Sliding,
    "flying" => Flying,
);
serde_by_name!(BlunderSample);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BlunderRow {
    pub variant: VariantName,
    pub engine: PlayerName,
    pub depth: Option<u32>,
    pub sample: BlunderSample,
    pub cell: String,
    pub opening_turns: Option<u32>,
    pub metric: BlunderMetric,
    pub count: Option<u64>,
    pub total: u64,
    pub bounds: Bounds,
    pub confidence: f64,
    pub method: Method,
    pub opponent: PlayerName,
    pub opening: String,
    pub engine_name: String,
}
file_row!(BlunderRow, "blunders.csv");

/// A row, with what is needed to compare it with others.
pub struct Rate {
    pub row: BlunderRow,
    pub estimate: IntervalEstimate,
    pub sample: Sample,
}

impl Rate {
    /// Fills in the numbers of a row that has its names.
    pub fn new(
        names: BlunderRow,
        estimate: IntervalEstimate,
        sample: Sample,
        confidence: Confidence,
    ) -> Self {
        let row = BlunderRow {
            depth: names.engine.meaning().and_then(|spec| spec.depth()),
            engine_name: names.engine.bare(),
            count: estimate.count.map(|count| count as u64),
            total: estimate.total,
            bounds: estimate.into(),
            confidence: confidence.level(),
            method: estimate.method,
            ..names
        };
        Self { row, estimate, sample }
    }

    pub fn in_endgames(
        variant: Variant,
        engine: &PlayerName,
        metric: BlunderMetric,
        sample: Sample,
        inference: Inference,
    ) -> Self {
        let names = BlunderRow {
            variant: VariantName::new(variant),
            engine: engine.clone(),
            sample: BlunderSample::Endgames,
            metric,
            ..BlunderRow::default()
        };
        // Taken by itself, it is a fixed number of independent trials.
        let trials = Sample { design: Design::Independent, ..sample.clone() };
        let estimate = trials.estimate(Inference { sequential: false, ..inference });
        Self::new(names, estimate, sample, inference.confidence)
    }
}

/// With each level under its name.
pub fn labelled(mut rows: Vec<BlunderRow>, plan: &Plan) -> Vec<BlunderRow> {
    let labels = Labels::of(plan);
    for row in &mut rows {
        labels.relabel([&mut row.engine, &mut row.opponent]);
        row.opening = labels.opening(&row.opening);
    }
    rows
}

/// A line for each engine and sample.
pub fn overview(rows: &[BlunderRow]) -> Table<'static> {
    let is_same = |a: &BlunderRow, b: &BlunderRow| {
        (&a.cell, &a.variant, &a.engine, a.sample) == (&b.cell, &b.variant, &b.engine, b.sample)
    };
    let lines = rows.chunk_by(is_same).map(|rows| {
        let shown = BlunderMetric::OF_ENGINES.map(|metric| {
            let row = rows.iter().find(|row| row.metric == metric);
            Value::from(row.map(|row| Unit::Percent.round(row.bounds)))
        });
        let BlunderRow { variant, engine, sample, opponent, .. } = &rows[0];
        let against = Some(opponent).filter(|opponent| *opponent != engine);
        chain(row![variant, engine, sample.name(), against], shown).collect()
    });
    let metrics = BlunderMetric::OF_ENGINES.map(Named::name);
    let columns = chain(["variant", "engine", "sample", "against"], metrics);
    Table::with_columns(columns, lines.collect_vec())
}

/// Rates that differ in nothing but an engine's effort.
pub fn by_effort(rows: &[BlunderRow], effort: Effort) -> Vec<EffortSeries> {
    effort.series(rows.iter().map(|row| Matchup {
        engine: (&row.engine, row.engine.effort(effort)),
        opponent: (&row.opponent, row.opponent.effort(effort)),
        setting: (&*row.variant, row.sample, row.opening_turns, &row.opening, row.metric),
    }))
}
