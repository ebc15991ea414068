//! A figure of labelled estimates, with its table.

use itertools::Itertools;
use serde::Serialize;

use super::figure::Figure;
use crate::render::charts::{ChartAxis, Forest, ForestRow, Reference};
use crate::render::table::{Bounds, Table};

/// A taller figure is no longer one picture.
pub const MOST_ROWS: usize = 40;

#[derive(Default, Serialize)]
struct LabelledRow {
    label: String,
    bounds: Bounds,
}

/// A threshold has a column of its own, so that it does not pass for a published value.
#[derive(Default, Serialize)]
struct ReferencedRow {
    measured: LabelledRow,
    published: Option<f64>,
    predicted_low: Option<f64>,
    predicted_high: Option<f64>,
    verdict: String,
    above: Option<f64>,
    below: Option<f64>,
}

/// One that is held against nothing.
pub fn plain_row(label: String, bounds: Bounds) -> ForestRow {
    ForestRow { label, bounds, ..ForestRow::default() }
}

pub fn forest(
    axis: ChartAxis,
    rows: impl IntoIterator<Item = ForestRow>,
    interval: &str,
) -> Forest {
    Forest {
        axis,
        rows: rows.into_iter().collect(),
        measured: format!("measured, with its {interval}"),
        marked: "published value".into(),
        predicted: "where we predict a study of the published size to land",
    }
}

/// `None` if it has no rows.
pub fn forest_figure(name: &str, title: &str, caption: &str, mut forest: Forest) -> Option<Figure> {
    let mut caption = caption.to_owned();
    if forest.rows.len() > MOST_ROWS {
        caption += &format!(" Only the first {MOST_ROWS} of {} rows are drawn.", forest.rows.len());
        forest.rows.truncate(MOST_ROWS);
    }
    let measured = |row: &ForestRow| LabelledRow {
        label: row.key.as_ref().unwrap_or(&row.label).clone(),
        bounds: row.bounds,
    };
    let referenced = |row: &ForestRow| {
        let mut line = ReferencedRow {
            measured: measured(row),
            predicted_low: row.band.map(|band| band.low),
            predicted_high: row.band.map(|band| band.high),
            verdict: row.note.clone(),
            ..ReferencedRow::default()
        };
        match row.reference {
            Some(Reference::Value(value)) => line.published = Some(value),
            Some(Reference::Above(bound)) => line.above = Some(bound),
            Some(Reference::Below(bound)) => line.below = Some(bound),
            None => {}
        }
        line
    };
    let data = match forest.rows.iter().any(|row| row.reference.is_some()) {
        true => Table::of(forest.rows.iter().map(referenced).collect_vec()),
        false => Table::of(forest.rows.iter().map(measured).collect_vec()),
    };
    (!forest.rows.is_empty()).then(|| Figure {
        name: name.into(),
        title: title.into(),
        caption,
        doubt: None,
        chart: Box::new(forest),
        data,
    })
}
