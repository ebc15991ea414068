//! The tables with rows for each cell.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::input::Named;
use crate::engine::PlayerName;
use crate::experiment::definition::{CellInfo, Labels, Plan, has_own_column, opening_from};
use crate::experiment::metrics::{Metric, StopRule, Stopped};
use crate::experiment::results::cell::CellResult;
use crate::experiment::results::findings::Findings;
use crate::game::{Side, VariantName};
use crate::render::table::{Bounds, NamedColumns, Table, Value, file_row};
use crate::stats::{IntervalEstimate, Method, Pentanomial};

/// The columns that name a row's cell.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CellColumns {
    pub cell: String,
    pub variant: VariantName,
    pub a: PlayerName,
    pub b: PlayerName,
    pub a_depth: Option<u32>,
    pub b_depth: Option<u32>,
    pub opening_turns: Option<u32>,
    #[serde(deserialize_with = "further_axes")]
    pub axes: NamedColumns,
}

pub(super) fn further_axes<'de, D: Deserializer<'de>>(from: D) -> Result<NamedColumns, D::Error> {
    // A program's settings have names of their own, so they are known by where they stand.
    let (columns, mut is_among_axes) = (serde_json::Map::deserialize(from)?, false);
    let is_axis = |(key, _): &(String, _)| {
        let is_between = is_among_axes && !["metric", "turn", "games"].contains(&&**key);
        is_among_axes = is_between || key == "opening_turns";
        is_between || has_own_column(key)
    };
    let axes: BTreeMap<_, serde_json::Value> = columns.into_iter().filter(is_axis).collect();
    let infer = |text: serde_json::Value| Value::infer(text.as_str().unwrap_or_default());
    Ok(NamedColumns(axes.into_iter().map(|(key, text)| (key, infer(text))).collect()))
}

/// The engines' names without their settings, to group by in a plot.
#[derive(Clone, Default, Serialize, Deserialize)]
struct BareNames {
    a_name: String,
    b_name: String,
}

impl BareNames {
    fn of(cell: &CellColumns) -> Self {
        Self { a_name: cell.a.bare(), b_name: cell.b.bare() }
    }
}

impl CellColumns {
    pub fn new(plan: &Plan, info: &CellInfo) -> Self {
        let CellInfo { cell, variant, a, b, a_depth, b_depth, opening_turns, axes, .. } =
            info.clone();
        let values = axes.iter().map(|value| Value::infer(value));
        let axes = NamedColumns(plan.axes.iter().cloned().zip(values).collect());
        Self { cell, variant, a, b, a_depth, b_depth, opening_turns, axes }
    }

    pub fn opening(&self) -> String {
        opening_among(&self.axes)
    }

    /// As people read it.
    pub fn relabel(&mut self, labels: &Labels) {
        labels.relabel([&mut self.a, &mut self.b]);
        labels.relabel_openings(&mut self.axes);
    }

    /// With the plan's axes, for the header.
    pub fn blank(plan: &Plan) -> Self {
        let axes = plan.axes.iter().map(|axis| (axis.clone(), Value::Empty));
        Self { axes: NamedColumns(axes.collect()), ..Self::default() }
    }
}

/// With the position that it is played from, if that is set up.
pub(super) fn opening_among(axes: &NamedColumns) -> String {
    let text = |wanted| match axes.0.iter().find(|(key, _)| key == wanted) {
        Some((_, Value::Text(text))) => text.as_str(),
        _ => "",
    };
    match opening_from(text("position"), text("opening")) {
        blank if blank.is_empty() && !text("position").is_empty() => "from the start".into(),
        opening => opening,
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SummaryRow {
    pub cell: CellColumns,
    pub metric: Metric,
    #[serde(serialize_with = "with_every_digit_if_whole")]
    pub count: Option<f64>,
    pub total: u64,
    pub bounds: Bounds,
    pub confidence: f64,
    pub method: Method,
    pub games: u64,
    pub distinct_games: Option<u64>,
    pub distinct_exact: Option<bool>,
    effective_n: f64,
    names: BareNames,
    pub rough: Option<bool>,
}
file_row!(SummaryRow, "summary.csv");

impl SummaryRow {
    pub fn all(findings: &Findings) -> impl Iterator<Item = Self> {
        Self::of_cells(&findings.plan, findings.cells())
    }

    /// The pools of games, by the metrics that are about no one player.
    pub fn overall(findings: &Findings) -> impl Iterator<Item = Self> {
        let pools = findings.pools.iter().map(|(info, result)| (info, result));
        Self::of_cells(&findings.plan, pools).filter(|row| !row.metric.is_about_a())
    }

    fn of_cells<'a>(
        plan: &Plan,
        cells: impl Iterator<Item = (&'a CellInfo, &'a CellResult)>,
    ) -> impl Iterator<Item = Self> {
        let inference = plan.inference;
        cells.flat_map(move |(info, result)| {
            let (cell, tally) = (CellColumns::new(plan, info), &result.tally);
            Metric::all().filter(|&metric| tally.shows(metric)).map(move |metric| {
                let estimate = tally.estimate(metric, inference);
                Self {
                    cell: cell.clone(),
                    metric,
                    count: estimate.count,
                    total: estimate.total,
                    bounds: estimate.into(),
                    confidence: inference.confidence.level(),
                    method: estimate.method,
                    games: tally.games,
                    distinct_games: tally.distinct.map(|distinct| distinct.count),
                    distinct_exact: tally.distinct.map(|distinct| distinct.exact),
                    effective_n: estimate.rounded_effective(),
                    rough: Some(estimate.is_rough),
                    names: BareNames::of(&cell),
                }
            })
        })
    }

    /// As it was before it became a row.
    pub fn estimate(&self) -> IntervalEstimate {
        IntervalEstimate {
            value: self.bounds.estimate,
            interval: self.bounds.interval(),
            count: self.count,
            total: self.total,
            effective: self.effective_n,
            method: self.method,
            is_rough: self.rough == Some(true),
        }
    }

    pub fn table(findings: &Findings) -> Table<'_> {
        Table::shaped_like(&Self::pattern(&findings.plan), Self::all(findings))
    }

    fn pattern(plan: &Plan) -> Self {
        Self { cell: CellColumns::blank(plan), ..Self::default() }
    }
}

/// All games of a file together, whoever played them.
#[derive(Deserialize)]
pub struct OverallRow {
    pub row: SummaryRow,
}
file_row!(OverallRow, "overall.csv");

impl OverallRow {
    pub fn table(findings: &Findings) -> Table<'_> {
        Table::shaped_like(&SummaryRow::pattern(&findings.plan), SummaryRow::overall(findings))
    }
}

/// A score's count may end in a half.
fn with_every_digit_if_whole<S: Serializer>(count: &Option<f64>, to: S) -> Result<S::Ok, S::Error> {
    match count {
        Some(count) if count.fract() == 0.0 => to.serialize_u64(*count as u64),
        _ => count.serialize(to),
    }
}

/// Engine `a`'s results by side, and the five counts of pair scores.
#[derive(Default, Serialize, Deserialize)]
pub struct PairsRow {
    cell: CellColumns,
    wins_as_first: u64,
    draws_as_first: u64,
    losses_as_first: u64,
    wins_as_second: u64,
    draws_as_second: u64,
    losses_as_second: u64,
    counts: PairCounts,
    stopped: Stopped,
    names: BareNames,
}

/// How many pairs scored 0, ½, 1, 1½ and 2.
#[derive(Default, Serialize, Deserialize)]
pub struct PairCounts {
    p0: u64,
    p1: u64,
    p2: u64,
    p3: u64,
    p4: u64,
}

impl From<Pentanomial> for PairCounts {
    fn from(Pentanomial([p0, p1, p2, p3, p4]): Pentanomial) -> Self {
        Self { p0, p1, p2, p3, p4 }
    }
}
file_row!(PairsRow, "pairs.csv");

impl PairsRow {
    /// The wins, draws and losses of `a` as first, as second and in all.
    pub fn results(&self) -> [[u64; 3]; 3] {
        let first = [self.wins_as_first, self.draws_as_first, self.losses_as_first];
        let second = [self.wins_as_second, self.draws_as_second, self.losses_as_second];
        [first, second, [0, 1, 2].map(|result| first[result] + second[result])]
    }

    pub fn table(findings: &Findings) -> Table<'_> {
        let pattern = Self { cell: CellColumns::blank(&findings.plan), ..Self::default() };
        Table::shaped_like(&pattern, Self::all(findings))
    }

    pub fn all(findings: &Findings) -> impl Iterator<Item = Self> {
        findings.cells().map(|(info, result)| {
            let tally = &result.tally;
            let [wins_as_first, draws_as_first, losses_as_first] = tally.a_results(Side::First);
            let [wins_as_second, draws_as_second, losses_as_second] = tally.a_results(Side::Second);
            let cell = CellColumns::new(&findings.plan, info);
            Self {
                names: BareNames::of(&cell),
                cell,
                wins_as_first,
                draws_as_first,
                losses_as_first,
                wins_as_second,
                draws_as_second,
                losses_as_second,
                counts: tally.pentanomial().into(),
                stopped: result.stopped,
            }
        })
    }
}

/// The mean number of legal turns before a turn.
#[derive(Default, Serialize, Deserialize)]
pub struct BranchingRow {
    pub cell: CellColumns,
    pub turn: u32,
    pub total: u64,
    pub bounds: Bounds,
    method: Method,
    names: BareNames,
}
file_row!(BranchingRow, "branching.csv");

impl BranchingRow {
    pub fn table(findings: &Findings) -> Table<'_> {
        let rows = findings.cells().flat_map(|(info, result)| {
            let cell = CellColumns::new(&findings.plan, info);
            (1..).zip(&result.branching).map(move |(turn, &estimate)| Self {
                cell: cell.clone(),
                turn,
                total: estimate.total,
                bounds: estimate.into(),
                method: estimate.method,
                names: BareNames::of(&cell),
            })
        });
        let pattern = Self { cell: CellColumns::blank(&findings.plan), ..Self::default() };
        Table::shaped_like(&pattern, rows)
    }
}

/// One point on the path of a sequential test, with the two thresholds.
#[derive(Default, Serialize, Deserialize)]
pub struct SprtRow {
    pub cell: CellColumns,
    pub games: u64,
    pub llr: f64,
    pub lower: f64,
    pub upper: f64,
    names: BareNames,
}
file_row!(SprtRow, "sprt.csv");

impl SprtRow {
    pub fn table(findings: &Findings) -> Table<'_> {
        let [lower, upper] = match findings.plan.stop {
            Some(StopRule::Sprt(sprt)) => sprt.thresholds(),
            _ => [f64::NAN; 2],
        };
        let rows = findings.cells().flat_map(move |(info, result)| {
            let cell = CellColumns::new(&findings.plan, info);
            let row = move |&(pairs, llr)| Self {
                cell: cell.clone(),
                games: 2 * pairs,
                llr,
                lower,
                upper,
                names: BareNames::of(&cell),
            };
            result.sprt_path.iter().map(row)
        });
        let pattern = Self { cell: CellColumns::blank(&findings.plan), ..Self::default() };
        Table::shaped_like(&pattern, rows)
    }
}
