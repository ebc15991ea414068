//! The tables with rows for each cell.

use itertools::{Itertools, chain};

use super::{bounded, effective};
use crate::claims::Findings;
use crate::experiment::CellInfo;
use crate::game::Side;
use crate::input::Named;
use crate::measure::{Metric, StopRule};
use crate::report::{Table, Value, row};
use crate::tournament::CellResult;

/// A table whose rows start with the columns that name their cell.
fn by_cell<'a>(
    findings: &'a Findings,
    columns: &str,
    rows: impl Fn(&CellResult) -> Vec<Vec<Value>> + 'a,
) -> Table<'a> {
    let fixed = ["cell,variant,a,b,a_depth,b_depth,opening_turns"];
    let axes = findings.plan.axes.iter().map(String::as_str);
    let name = |cell: &CellInfo| {
        let CellInfo { cell, variant, a, b, a_depth, b_depth, opening_turns, axes, .. } = cell;
        let fixed = row![cell, variant, a, b, *a_depth, *b_depth, *opening_turns];
        chain(fixed, axes.iter().map(|value| Value::infer(value))).collect_vec()
    };
    let rows = findings.cells().flat_map(move |(cell, result)| {
        let name = name(cell);
        rows(result).into_iter().map(move |row| chain(name.clone(), row).collect())
    });
    Table::new(&chain!(fixed, axes, [columns]).join(","), rows)
}

pub fn summary(findings: &Findings) -> Table<'_> {
    let inference = findings.plan.inference;
    let columns = "metric,count,total,estimate,low,high,confidence,method,games,distinct_games,\
                   distinct_exact,effective_n";
    by_cell(findings, columns, move |CellResult { tally, .. }| {
        let row = |metric: Metric| {
            let estimate = tally.estimate(metric, inference);
            let count = estimate.count.map(|count| match count.fract() == 0.0 {
                true => Value::from(count as u64),
                false => Value::from(count),
            });
            let (distinct, exact) = tally.distinct.map(|d| (d.count, d.exact)).unzip();
            let (level, method) = (inference.confidence.level(), estimate.method.name());
            let rest = row![level, method, tally.games, distinct, exact, effective(&estimate)];
            [row![metric.name(), count, estimate.total], bounded(&estimate), rest].concat()
        };
        Metric::all().filter(|&metric| tally.shows(metric)).map(row).collect()
    })
}

/// Engine `a`'s results by side, and the five counts of pair scores.
pub fn pairs(findings: &Findings) -> Table<'_> {
    let columns = "wins_as_first,draws_as_first,losses_as_first,\
                   wins_as_second,draws_as_second,losses_as_second,p0,p1,p2,p3,p4,stopped";
    by_cell(findings, columns, |CellResult { tally, stopped, .. }| {
        let counts =
            chain(Side::all().flat_map(|side| tally.a_results(side)), tally.pentanomial().0);
        vec![chain(counts.map(Value::from), row![stopped.name()]).collect()]
    })
}

pub fn branching(findings: &Findings) -> Table<'_> {
    by_cell(findings, "turn,total,estimate,low,high,method", |result| {
        let row = |(turn, estimate): (u32, &crate::stats::Estimate)| {
            [row![turn, estimate.total], bounded(estimate), row![estimate.method.name()]].concat()
        };
        (1..).zip(&result.branching).map(row).collect()
    })
}

pub fn sprt_path(findings: &Findings) -> Table<'_> {
    let [lower, upper] = match findings.plan.stop {
        Some(StopRule::Sprt(sprt)) => sprt.thresholds(),
        _ => [f64::NAN; 2],
    };
    by_cell(findings, "games,llr,lower,upper", move |result| {
        result.sprt_path.iter().map(|&(pairs, llr)| row![2 * pairs, llr, lower, upper]).collect()
    })
}
