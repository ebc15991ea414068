//! The heat map of each engine against each other one.

use itertools::{Itertools, iproduct};
use serde::Serialize;

use super::figure::{Figure, MOST_PANELS};
use super::pairings::{Grid, Pairings};
use crate::engine::PlayerName;
use crate::experiment::metrics::Metric;
use crate::render::charts::{HeatMap, HeatPanel, HeatTile};
use crate::render::table::{Bounds, Table, capitalised};
use crate::study::report::labels::{EngineLabels, label, varying};
use crate::study::report::view::RunView;

const CAPTION: &str = "A pairing that was played both ways round is pooled, and its interval allows for the \
    openings that both share. The figure's data has the intervals.";

#[derive(Default, Serialize)]
struct TileRow {
    panel: String,
    engine: String,
    opponent: String,
    bounds: Bounds,
    includes_even: Option<bool>,
}

pub fn figure(view: &RunView, grids: &[Grid], metric: Metric) -> Option<Figure> {
    let (panels, mut data) = panels(view, grids, metric);
    let values = data.iter().filter_map(|row| row.bounds.estimate).filter(|it| it.is_finite());
    let (least, most) = values.minmax().into_option()?;
    let is_score = metric.is_about_a() && metric.is_share();
    let range = if is_score { [0.0, 1.0] } else { [least, most] };
    let unit = metric.unit(false);
    let mark = |even| (even, format!("the {} includes {}", view.interval(), unit.exactly(even)));
    let chart = HeatMap { unit, range, even: metric.even().map(mark), panels };
    data.iter_mut().for_each(|row| row.includes_even = chart.is_marked(row.bounds));

    let caption = match view.plan.leagues().len() - chart.panels.len() {
        0 => CAPTION.into(),
        more => format!("{CAPTION} There is no room for {more} more of the leagues."),
    };
    let against = if metric.is_about_a() { " against the column" } else { " in each pairing" };
    Some(Figure {
        name: "head-to-head".into(),
        title: capitalised(&metric.in_words("the row")) + against,
        caption,
        doubt: view.doubt([metric]),
        chart: Box::new(chart),
        data: Table::of(data),
    })
}

fn panels(view: &RunView, grids: &[Grid], metric: Metric) -> (Vec<HeatPanel>, Vec<TileRow>) {
    let with_pairings = |grid| Some((grid, Pairings::new(view, grid, metric)?));
    let leagues = grids.iter().take(MOST_PANELS).filter_map(with_pairings).collect_vec();
    let shown = varying(&leagues.iter().map(|(_, pairings)| pairings.setting()).collect_vec());
    let named =
        |engines: &[&PlayerName]| engines.iter().map(|it| view.labels.label(it)).collect_vec();
    let (mut panels, mut data) = (Vec::new(), Vec::new());
    for (grid, pairings) in &leagues {
        let (engines, opponents) = (named(&grid.rows), named(&grid.columns));
        let mut panel = empty_panel(&engines, &opponents, label(&pairings.setting(), &shown));
        for (row, column) in iproduct!(0..engines.len(), 0..opponents.len()) {
            let Some(bounds) = pairings.of(&engines[row], &opponents[column]) else { continue };
            panel.tiles.push(HeatTile { row, column, bounds });
            data.push(TileRow {
                panel: panel.title.clone(),
                engine: engines[row].to_string(),
                opponent: opponents[column].to_string(),
                bounds,
                includes_even: None,
            });
        }
        panels.push(panel);
    }
    (panels, data)
}

/// What the engines of a side have in common stands in the title, and not in every label.
fn empty_panel(engines: &[PlayerName], opponents: &[PlayerName], setting: String) -> HeatPanel {
    let [rows, columns] = [engines, opponents].map(EngineLabels::of);
    let shared = match (&*rows.shared, &*columns.shared) {
        (one, other) if one == other => one.to_owned(),
        (one, "") => format!("{one} in the rows"),
        ("", other) => format!("{other} in the columns"),
        (one, other) => format!("{one} against {other}"),
    };
    let with_key = |value: &String| format!("{} {value}", rows.key).trim_start().to_owned();
    HeatPanel {
        title: [shared, setting].iter().filter(|part| !part.is_empty()).join(", "),
        rows: rows.values.iter().map(with_key).collect(),
        heading: format!("against {}", columns.key).trim_end().into(),
        columns: columns.values,
        tiles: Vec::new(),
    }
}
