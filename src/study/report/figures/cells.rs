//! The figures of a run's cells: any metric, and how its games end.

use itertools::{Itertools, izip};
use serde::Serialize;

use super::figure::Figure;
use super::forests::{MOST_ROWS, forest, forest_figure};
use super::numeric_axes::{NumericAxis, numeric_axes};
use super::pairings::Grid;
use super::series::{Dot, LineChart, has_room_for};
use crate::base::input::Named;
use crate::engine::Effort;
use crate::experiment::definition::Expectation;
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::{ClaimRow, SummaryRow};
use crate::game::{Ending, Side};
use crate::render::charts::{Bars, ChartAxis, ForestRow, Reference};
use crate::render::table::{Bounds, Table, Unit, capitalised};
use crate::stats::Interval;
use crate::study::report::labels::cell_labels;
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

/// The value to mark beside a row: a `[[mark]]`, or a claim's published figure.
fn mark(view: &RunView, row: &SummaryRow) -> Option<f64> {
    let plan = view.plan;
    let has_cell = |cells: &[usize]| {
        row.metric == plan.main_metric()
            && cells.iter().any(|&it| plan.cells[it].cell == row.cell.cell)
    };
    let marked = plan.marks.iter().find(|mark| has_cell(&mark.cells)).map(|mark| mark.value);
    let published = plan.claims.iter().find_map(|claim| {
        let Expectation::Published(value) = claim.expectation else { return None };
        let measured = &claim.measurement;
        (measured.metric == row.metric && has_cell(&measured.cells)).then_some(value)
    });
    marked.or(published)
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

/// A metric over each number that varies, and whether the first is an effort of `a`.
pub fn by_axes(view: &RunView, metric: Metric, grids: &[Grid]) -> (Vec<Figure>, bool) {
    let rows = view.rows_of(metric);
    let cells = rows.iter().map(|row| &row.cell).collect_vec();
    let figure = |(place, axis): (usize, &NumericAxis)| {
        let dots = izip!(&rows, axis.lines(&cells), &axis.values).filter_map(|(row, traits, x)| {
            Some(Dot { traits, x: (*x)?, y: row.bounds, mark: mark(view, row) })
        });
        let (dots, key, y) = (dots.collect_vec(), &axis.key, metric_axis(view, metric));
        let mut chart = LineChart {
            name: format!("by-{key}"),
            title: format!("{}, by {key}", y.label),
            caption: "Points that share a place on the axis are set slightly apart, so that their bars can be told apart.",
            marked: name_of_marks(view),
            ..LineChart::new(key, y, view.interval())
        };
        let (least, most) = dots.iter().map(|dot| dot.x).minmax().into_option()?;
        chart.x.is_logarithmic =
            least > 0.0 && axis.effort().map_or(most >= 100.0 * least, Effort::grows_by_factors);
        // A further figure is not worth having in part.
        let mut figure = chart.figure(&dots).filter(|_| place == 0 || has_room_for(&dots))?;
        if dots.len() < rows.len() {
            figure.caption += &format!(" Cells with no number for {key} are left out.");
        }
        Some(figure.with_doubt(view.doubt([metric])))
    };
    let mut axes = numeric_axes(&cells);
    let is_effort = axes.first().is_some_and(|axis| {
        Effort::from_name(&axis.key).is_ok() && cells.iter().any(|it| it.a.meaning().is_some())
    });
    let keys = axes.iter().map(|axis| axis.key.clone()).collect_vec();
    axes.retain(|axis| !grids.iter().any(|grid| is_tangled(axis, &keys, grid)));
    (axes.iter().enumerate().filter_map(figure).collect(), is_effort)
}

/// Whether both sides of a league move along an axis. Its lines would cross, where the map is clear.
fn is_tangled(axis: &NumericAxis, keys: &[String], grid: &Grid) -> bool {
    let other_side = axis.key.strip_prefix("b_").map_or(format!("b_{}", axis.key), str::to_owned);
    let varies = !grid.cells.iter().filter_map(|&cell| axis.values.get(cell)).all_equal();
    varies && (grid.is_square() || keys.contains(&other_side))
}

pub fn by_cell(view: &RunView, metric: Metric) -> Option<Figure> {
    let (mut rows, mut axis) = (view.rows_of(metric), metric_axis(view, metric));
    let (mut labels, mut title, mut has_keys) = (cell_labels(&rows), axis.label.clone(), false);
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
            labels = rows.iter().map(|row| capitalised(&view.in_words(row.metric))).collect();
            has_keys = true;
            axis = ChartAxis::new("Score or share of games", Unit::Percent).guided([0.5], "a half");
        }
    }
    let caption = match rows.iter().all(|row| row.bounds.low.is_some()) {
        true => "Where no bar shows, the interval is narrower than the dot.",
        false => "A hollow dot has no interval, so it may lie far from the truth.",
    };
    let doubt = view.doubt(rows.iter().map(|row| row.metric));
    let rows = rows.iter().zip(labels).map(|(row, label)| ForestRow {
        label,
        key: has_keys.then(|| row.metric.name().into()),
        bounds: row.bounds,
        reference: mark(view, row).map(Reference::Value),
        band: predicted(view, row),
        ..ForestRow::default()
    });
    let mut forest = forest(axis, rows, &view.interval());
    forest.marked = name_of_marks(view);
    Some(forest_figure("estimates", &title, caption, forest)?.with_doubt(doubt))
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
    let axis = ChartAxis::new("Share of games", Unit::Percent);
    let caption =
        "The endings stand in the order of the legend. The figure's data has their intervals.";
    Some(Figure {
        name: "endings".into(),
        title: "How the games end".into(),
        caption: caption.into(),
        doubt: None,
        chart: Box::new(Bars { axis, parts, bars }),
        data: Table::of(data),
    })
}
