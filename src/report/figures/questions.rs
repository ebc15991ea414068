//! The figures of claims, contrasts and ratings.

use itertools::Itertools;

use super::Figure;
use super::charts::{Axis, Forest, ForestRow};
use crate::input::Named;
use crate::measure::Metric;
use crate::report::{Saved, SavedRow, Table, Value, row};

/// A taller figure is no longer one picture.
pub const MOST_ROWS: usize = 40;

impl ForestRow {
    pub(super) fn of(label: String, row: &SavedRow, column: &str) -> Self {
        Self {
            label,
            value: row.number(column),
            interval: row.interval("low", "high"),
            ..Self::default()
        }
    }
}

/// `None` if it has no rows.
pub fn forest_figure(name: &str, caption: &str, mut forest: Forest) -> Option<Figure> {
    let mut caption = caption.to_owned();
    if forest.rows.len() > MOST_ROWS {
        caption += &format!(" Only the first {MOST_ROWS} rows are drawn.");
        forest.rows.truncate(MOST_ROWS);
    }
    let has_marks = forest.legend.is_some();
    let values =
        |ForestRow { label, value, interval, diamond, band, note }: &ForestRow| -> Vec<Value> {
            let measured = row![label, *value, interval.map(|i| i.low), interval.map(|i| i.high)];
            let marks = row![*diamond, band.map(|band| band.low), band.map(|band| band.high), note];
            if has_marks { [measured, marks].concat() } else { measured }
        };
    let marks = if has_marks { ",published,predicted_low,predicted_high,verdict" } else { "" };
    let data = Table::new(
        &format!("label,estimate,low,high{marks}"),
        forest.rows.iter().map(values).collect_vec(),
    );
    (!forest.rows.is_empty()).then(|| Figure {
        name: name.into(),
        caption,
        svg: forest.svg(),
        data,
    })
}

fn is_share(row: &SavedRow) -> bool {
    Metric::from_name(row.text("metric")).is_ok_and(Metric::is_share)
}

pub fn claims(claims: &Saved) -> Option<Figure> {
    let row = |row: &SavedRow| {
        let bound = [("above", ">"), ("below", "<")]
            .into_iter()
            .find_map(|(key, sign)| Some((sign, row.number(key)?)));
        let name = row.text("claim");
        ForestRow {
            diamond: row.number("published").or(bound.map(|bound| bound.1)),
            band: row.interval("predicted_low", "predicted_high"),
            note: row.text("verdict").into(),
            ..ForestRow::of(
                bound.map_or(name.into(), |(sign, _)| format!("{name} ({sign})")),
                row,
                "estimate",
            )
        }
    };
    let forest = Forest {
        title: "Claims against measurements".into(),
        axis: Axis::new("Rate, score, or difference between two", true).guided(0.5),
        rows: claims.rows.iter().filter(|row| is_share(row)).map(row).collect(),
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

pub fn contrasts(contrasts: &Saved) -> Option<Figure> {
    let shares = is_share(contrasts.rows.first()?);
    let first_metric = contrasts.rows[0].text("metric");
    let shown = contrasts
        .rows
        .iter()
        .filter(|row| if shares { is_share(row) } else { row.text("metric") == first_metric });
    let metrics = shown.clone().map(|row| row.text("metric")).unique().join(" or ");
    let forest = Forest {
        title: "Contrasts between cells".into(),
        axis: Axis::new(format!("Difference in {metrics}"), shares).guided(0.0),
        rows: shown
            .map(|row| ForestRow::of(row.text("contrast").into(), row, "estimate"))
            .collect(),
        legend: None,
    };
    forest_figure(
        "contrasts",
        "Each difference has an interval of its own. A ring marks one with no randomness behind it.",
        forest,
    )
}

pub fn ratings(ratings: &Saved) -> Option<Figure> {
    let leagues = ratings.rows.iter().map(|row| row.text("league")).unique().count();
    let row = |row: &SavedRow| {
        let league = format!(" ({}, league {})", row.text("variant"), row.text("league"));
        ForestRow::of(
            row.text("engine").to_owned() + if leagues > 1 { &league } else { "" },
            row,
            "elo",
        )
    };
    let forest = Forest {
        title: "Ratings".into(),
        axis: Axis::new("Elo", false).guided(0.0),
        rows: ratings.rows.iter().map(row).collect(),
        legend: None,
    };
    forest_figure(
        "ratings",
        "From one joint fit with terms for draws and the first move, with bootstrap intervals.",
        forest,
    )
}
