//! The figures of a run's cells: its main metric, and how its games end.

use itertools::Itertools;
use serde::Serialize;

use super::figure::{Figure, capitalised};
use super::forests::{MOST_ROWS, forest, forest_figure};
use super::labels::{cell_labels, engines_last, traits};
use super::series::{Dot, LineChart};
use crate::base::input::Named;
use crate::engine::Effort;
use crate::experiment::definition::Expectation;
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::{ClaimRow, SummaryRow};
use crate::game::{Ending, Side};
use crate::render::charts::{Bars, ChartAxis, ForestRow, Reference};
use crate::render::table::{Bounds, Table, Unit};
use crate::stats::Interval;
use crate::study::report::view::RunView;

#[derive(Default, Serialize)]
struct EndingRow {
    label: String,
    ending: &'static str,
    bounds: Bounds,
}

fn metric_axis(view: &RunView, metric: Metric) -> ChartAxis {
    ChartAxis::new(capitalised(&view.in_words(metric)), metric.unit(false))
        .guided(metric.even(), "no advantage")
}

/// The value to mark beside a row of the main metric: a `[[mark]]`, or a claim's published figure.
fn mark(view: &RunView, row: &SummaryRow) -> Option<f64> {
    let plan = view.plan;
    let has_cell = |cells: &[usize]| {
        row.metric == plan.main_metric()
            && cells.iter().any(|&it| plan.cells[it].cell == row.cell.cell)
    };
    let claims = plan
        .claims
        .iter()
        .filter(|it| it.measurement.metric == row.metric && has_cell(&it.measurement.cells));
    let published = claims.filter_map(|it| {
        if let Expectation::Published(value) = it.expectation { Some(value) } else { None }
    });
    plan.marks
        .iter()
        .filter(|mark| has_cell(&mark.cells))
        .map(|mark| mark.value)
        .chain(published)
        .next()
}

/// A published figure is a small sample too, so it may lie far from our interval and yet agree.
fn predicted(view: &RunView, row: &SummaryRow) -> Option<Interval> {
    let is_of_row = |claim: &&ClaimRow| {
        claim.metric.meaning() == Some(&row.metric) && claim.cells.0 == [row.cell.cell.as_str()]
    };
    view.claims.iter().find(is_of_row)?.predicted()
}

fn name_of_marks(view: &RunView) -> String {
    let names = view.plan.marks.iter().map(|mark| &mark.name).unique().join(" or ");
    if names.is_empty() { "published value".into() } else { names }
}

/// The main metric against depth, or whichever effort varies.
pub fn by_effort(view: &RunView) -> Option<Figure> {
    let metric = view.plan.main_metric();
    let rows = view.rows_of(metric);
    let values = |effort| rows.iter().filter_map(|row| row.cell.a.effort(effort)).unique().count();
    let effort = Effort::all().find(|&effort| values(effort) > 2)?;
    let dot = |row: &&SummaryRow| {
        let (traits, x) =
            (engines_last(traits(&row.cell, Some(effort))), row.cell.a.effort(effort)? as f64);
        Some(Dot { traits, x, y: row.bounds, mark: mark(view, row) })
    };
    let y = metric_axis(view, metric);
    let chart = LineChart {
        name: format!("by-{}", effort.name()),
        title: format!("{}, by {}", y.label, effort.name()),
        caption: "Points that share a place on the axis are set slightly apart, so that their bars can be told apart.",
        marked: name_of_marks(view),
        ..LineChart::by_effort(effort, y, view.interval())
    };
    let dots = rows.iter().filter_map(dot).collect_vec();
    let mut figure = chart.figure(&dots)?;
    if dots.len() < rows.len() {
        figure.caption += &format!(" Engines with no limit on {} are left out.", effort.name());
    }
    Some(figure)
}

pub fn by_cell(view: &RunView) -> Option<Figure> {
    let metric = view.plan.main_metric();
    let (mut rows, mut axis) = (view.rows_of(metric), metric_axis(view, metric));
    let (mut labels, mut title) = (cell_labels(&rows), axis.label.clone());
    if let [only] = rows[..] {
        // A lone cell has room for the rates that go with its main one.
        let related: &[Metric] = match metric {
            Metric::AScore => &[
                Metric::AScoreAs(Side::First),
                Metric::AScoreAs(Side::Second),
                Metric::FirstWinDecided,
                Metric::Draw,
            ],
            Metric::FirstWinDecided => {
                &[Metric::Win(Side::First), Metric::Win(Side::Second), Metric::Draw]
            }
            _ => &[],
        };
        title = [&*labels[0], &only.cell.variant].iter().filter(|it| !it.is_empty()).join(" in ");
        if !related.is_empty() {
            rows.extend(related.iter().flat_map(|&metric| view.rows_of(metric)));
            labels = rows.iter().map(|row| row.metric.name().into()).collect();
            axis = ChartAxis::new("Score or share of games", Unit::Percent).guided([0.5], "a half");
        }
    }
    let rows = rows.iter().zip(labels).map(|(row, label)| ForestRow {
        label,
        bounds: row.bounds,
        reference: mark(view, row).map(Reference::Value),
        band: predicted(view, row),
        ..ForestRow::default()
    });
    let mut forest = forest(axis, rows, &view.interval());
    forest.marked = name_of_marks(view);
    forest_figure(
        "estimates",
        title,
        "Where no bar shows, the interval is narrower than the dot.",
        forest,
    )
}

pub fn endings(view: &RunView) -> Option<Figure> {
    let cells = view.rows_of(Metric::Ending(Ending::TwoPieces));
    if cells.is_empty() || cells.len() > MOST_ROWS {
        return None;
    }
    let (mut bars, mut data) = (Vec::new(), Vec::new());
    for (cell, label) in cells.iter().zip(cell_labels(&cells)) {
        let share = |ending: Ending| {
            let is_ending = |row: &&SummaryRow| {
                row.cell.cell == cell.cell.cell && row.metric == Metric::Ending(ending)
            };
            let bounds = view.summary.iter().find(is_ending)?.bounds;
            data.push(EndingRow { label: label.clone(), ending: ending.name(), bounds });
            bounds.estimate
        };
        let shares = Ending::all().map(share).map(Option::unwrap_or_default).collect();
        bars.push((label, shares));
    }
    let parts = Ending::all().map(|ending| ending.to_string()).collect();
    Some(Figure {
        name: "endings".into(),
        title: "How the games end".into(),
        caption:
            "The endings stand in the order of the legend. The figure's data has their intervals."
                .into(),
        chart: Box::new(Bars {
            axis: ChartAxis::new("Share of games", Unit::Percent),
            parts,
            bars,
        }),
        data: Table::of(data),
    })
}
