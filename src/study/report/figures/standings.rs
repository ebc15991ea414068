//! The figures of a rating: its engines over the rungs, and the steps between them.

use itertools::{Itertools, chain};

use super::figure::Figure;
use super::forests::{forest, forest_figure, plain_row};
use crate::base::input::Named;
use crate::experiment::results::tables::StandingRow;
use crate::render::charts::{ChartAxis, ForestRow, OverRungs, RatedRow};
use crate::render::table::{Bounds, OneSided, Table, Unit, row};
use crate::study::report::view::RunView;

pub fn over_rungs(view: &RunView) -> Option<Figure> {
    let scale = &view.plan.rating.as_ref()?.scale;
    view.standings.iter().find(|row| row.rating().estimate.is_some())?;
    let drawn = |row: &StandingRow| RatedRow {
        label: row.engine.to_string(),
        bounds: row.rating(),
        note: shortly(row.rating()),
    };
    let rungs = scale.rungs.iter().map(|rung| (rung.engine.clone(), rung.rating.into()));
    let of_engines = view.standings.iter().map(|row| {
        let Bounds { estimate, low, high } = row.rating();
        row!["engine", &row.engine, estimate, low, high]
    });
    let of_rungs = scale.rungs.iter().map(|rung| row!["rung", &rung.engine, rung.rating, "", ""]);
    let columns = ["kind", "label", "estimate", "low", "high"];
    Some(Figure {
        name: "rating".into(),
        title: format!("Ratings on {}", scale.name),
        caption: "The engines are in the order given. Only the rungs near them are drawn.".into(),
        doubt: None,
        chart: Box::new(OverRungs {
            axis: ChartAxis::new("Rating, with medium at 1500", Unit::Plain),
            rows: view.standings.iter().map(drawn).collect(),
            rungs: rungs.collect(),
            measured: format!("measured, with its {}", view.interval()),
        }),
        data: Table::with_columns(columns, chain(of_engines, of_rungs).collect_vec()),
    })
}

pub fn steps(view: &RunView) -> Option<Figure> {
    let drawn = |row: &StandingRow| {
        row.change().estimate.filter(|change| change.is_finite())?;
        let note = row.step?.name().into();
        Some(ForestRow { note, ..plain_row(row.engine.to_string(), row.change()) })
    };
    let axis = ChartAxis::new("Change in rating", Unit::Plain).guided([0.0], "no change");
    let chart = forest(axis, view.standings.iter().filter_map(drawn), &view.interval());
    let caption = "Where two engines mostly play alike, the same openings and luck make their difference more certain than either rating.";
    forest_figure("steps", "Each engine less the one before it", caption, chart)
}

fn shortly(rating: Bounds) -> String {
    let text = match (rating.one_sided(), rating.estimate) {
        (Some(OneSided::AtLeast(low)), _) => format!("≥ {low}"),
        (Some(OneSided::AtMost(high)), _) => format!("≤ {high}"),
        (None, Some(elo)) => (elo.round_ties_even() + 0.0).to_string(),
        (None, None) => "none".into(),
    };
    text.replace('-', "−")
}
