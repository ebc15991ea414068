//! One head-to-head in full, with a sentence that says who is ahead.

use std::io::{self, Write};

use itertools::Itertools;

use crate::base::input::Named;
use crate::experiment::definition::Labels;
use crate::experiment::metrics::Metric;
use crate::experiment::results::Findings;
use crate::render::table::{Format, Table, counted, printable, row};
use crate::study::report::conclusions::{lead_in_match, tests};
use crate::study::report::digest::distinct_games;
use crate::study::report::view::RunView;

pub fn write_head_to_head(
    findings: &Findings,
    view: &RunView,
    to: &mut dyn Write,
) -> io::Result<()> {
    let Some((cell, result)) = findings.cells().next() else { return Ok(()) };
    let (plan, tally) = (&findings.plan, &result.tally);
    let (name, games) = (Labels::of(plan).describe(cell), counted(tally.games, "game"));
    let distinct = view.summary.first().map(distinct_games).unwrap_or_default();
    writeln!(to, "{}: {games}, {distinct} distinct\n", printable(&name))?;
    view.sides_table().map_or(Ok(()), |table| table.write(Format::Table, to))?;

    let counts = tally.pentanomial();
    let pairs = (counts.pairs() > 0)
        .then(|| row!["pairs scoring 0, ½, 1, 1½, 2", counts.0.iter().join(", ")]);
    let is_shown = |metric: &Metric| match metric {
        _ if *metric == plan.main_metric() && *metric != Metric::AScore => true,
        Metric::Elo | Metric::NormalizedElo | Metric::FirstWinDecided | Metric::Draw => true,
        Metric::Turns | Metric::Ending(_) => tally.count(*metric) > 0,
        _ => false,
    };
    let (elos, others): (Vec<_>, Vec<_>) = (Metric::all().filter(is_shown))
        .partition(|metric| matches!(metric, Metric::Elo | Metric::NormalizedElo));
    let show = |metric: Metric| metric.unit(false).round(tally.estimate(metric, plan.inference));
    let rows = elos.into_iter().chain(others).map(|metric| row![metric.name(), show(metric)]);
    writeln!(to)?;
    Table::with_columns(["metric", "estimate"], pairs.into_iter().chain(rows))
        .write(Format::Table, to)?;

    writeln!(to, "\n{}", printable(&lead_in_match(view)))?;
    tests(view).map_or(Ok(()), |test| writeln!(to, "{}", printable(&test)))
}
