//! The figures of claims, contrasts and ratings.

use itertools::Itertools;
use serde::Serialize;

use super::figure::Figure;
use crate::input::Named;
use crate::report::charts::{ChartAxis, Forest, ForestRow};
use crate::results::tables::{ClaimRow, ContrastRow, RatingRow};
use crate::table::{Bounds, Table};

/// A taller figure is no longer one picture.
pub const MOST_ROWS: usize = 40;

#[derive(Default, Serialize)]
struct LabelledRow {
    label: String,
    bounds: Bounds,
}

#[derive(Default, Serialize)]
struct ClaimedRow {
    measured: LabelledRow,
    published: Option<f64>,
    predicted_low: Option<f64>,
    predicted_high: Option<f64>,
    verdict: String,
}

impl ForestRow {
    pub(super) fn of(label: String, bounds: Bounds) -> Self {
        Self { label, value: bounds.estimate, interval: bounds.interval(), ..Self::default() }
    }
}

/// `None` if it has no rows.
pub fn forest_figure(name: &str, caption: &str, mut forest: Forest) -> Option<Figure> {
    let mut caption = caption.to_owned();
    if forest.rows.len() > MOST_ROWS {
        caption += &format!(" Only the first {MOST_ROWS} rows are drawn.");
        forest.rows.truncate(MOST_ROWS);
    }
    let measured = |row: &ForestRow| LabelledRow {
        label: row.label.clone(),
        bounds: Bounds::new(row.value, row.interval),
    };
    let claimed = |row: &ForestRow| ClaimedRow {
        measured: measured(row),
        published: row.diamond,
        predicted_low: row.band.map(|band| band.low),
        predicted_high: row.band.map(|band| band.high),
        verdict: row.note.clone(),
    };
    let data = match forest.legend {
        Some(_) => Table::of(forest.rows.iter().map(claimed).collect_vec()),
        None => Table::of(forest.rows.iter().map(measured).collect_vec()),
    };
    (!forest.rows.is_empty()).then(|| Figure {
        name: name.into(),
        caption,
        svg: forest.svg(),
        data,
    })
}

pub fn claims(claims: &[ClaimRow]) -> Option<Figure> {
    let row = |row: &ClaimRow| {
        let sign = row.above.map(|_| " (>)").or(row.below.map(|_| " (<)")).unwrap_or_default();
        ForestRow {
            diamond: row.published.or(row.above).or(row.below),
            band: row.predicted(),
            note: row.verdict.name().into(),
            ..ForestRow::of(format!("{}{sign}", row.claim), row.bounds)
        }
    };
    let forest = Forest {
        title: "Claims against measurements".into(),
        axis: ChartAxis::new("Rate, score, or difference between two", true).guided(0.5),
        rows: claims.iter().filter(|row| row.is_share()).map(row).collect(),
        legend: Some([
            "measured, with interval",
            "claimed",
            "predicted for a study of the claimed size",
        ]),
    };
    let caption = "A claimed figure is consistent with ours if it lies in the band. For a claim marked (>) \
                   or (<), the diamond is the value that the whole interval must lie beyond.";
    forest_figure("claims", caption, forest)
}

pub fn contrasts(contrasts: &[ContrastRow]) -> Option<Figure> {
    let first = contrasts.first()?.metric;
    let shares = first.is_share();
    let shown = contrasts
        .iter()
        .filter(|row| if shares { row.metric.is_share() } else { row.metric == first });
    let metrics = shown.clone().map(|row| row.metric.name()).unique().join(" or ");
    let forest = Forest {
        title: "Contrasts between cells".into(),
        axis: ChartAxis::new(format!("Difference in {metrics}"), shares).guided(0.0),
        rows: shown.map(|row| ForestRow::of(row.contrast.clone(), row.bounds)).collect(),
        legend: None,
    };
    forest_figure(
        "contrasts",
        "Each difference has an interval of its own. A ring marks one with no randomness behind it.",
        forest,
    )
}

pub fn ratings(ratings: &[RatingRow]) -> Option<Figure> {
    let is_one_league = ratings.iter().map(|row| row.league).all_equal();
    let row = |row: &RatingRow| {
        let league = format!(" ({}, league {})", row.variant, row.league);
        ForestRow::of(
            row.engine.to_string() + if is_one_league { "" } else { &league },
            row.rating(),
        )
    };
    let forest = Forest {
        title: "Ratings".into(),
        axis: ChartAxis::new("Elo", false).guided(0.0),
        rows: ratings.iter().map(row).collect(),
        legend: None,
    };
    forest_figure(
        "ratings",
        "From one joint fit with terms for draws and the first move, with bootstrap intervals.",
        forest,
    )
}
