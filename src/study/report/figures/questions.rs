//! The figures of claims, contrasts, the parity effect and ratings.

use itertools::Itertools;

use super::figure::Figure;
use super::forests::{forest, forest_figure, plain_row};
use crate::base::input::Named;
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::{ClaimRow, ContrastRow, ParityRow};
use crate::render::charts::{ChartAxis, ForestRow, Reference};
use crate::render::table::{Bounds, Unit};
use crate::study::report::digest;
use crate::study::report::parity::ParityEffects;
use crate::study::report::view::RunView;

/// Only shares and their differences fit on one axis.
pub fn claims(
    name: &str,
    title: &str,
    claims: &[ClaimRow],
    interval: &str,
    label: fn(&ClaimRow) -> String,
) -> Option<Figure> {
    let claims = claims.iter().filter(|row| row.unit() != Unit::Plain).collect_vec();
    let axis = match claims.iter().map(|row| row.unit()).all_equal_value() {
        Ok(Unit::Percent) => ChartAxis::new("Rate or score", Unit::Percent),
        Ok(_) => ChartAxis::new("Difference", Unit::Points),
        Err(_) => ChartAxis::new("Rate or score in percent, or difference", Unit::Points),
    };
    let mut caption = Vec::new();
    if claims.iter().any(|row| row.published.is_some()) {
        caption.push("A published value is consistent with ours if it lies in the band.");
    }
    if claims.iter().any(|row| row.published.is_none()) {
        caption.push("A threshold is met if our whole interval lies on the side of its arrow.");
    }
    let kind = |row: &ClaimRow| if row.unit() == Unit::Points { " (difference)" } else { "" };
    let rows = claims.into_iter().map(|row| ForestRow {
        label: label(row) + kind(row),
        key: Some(row.claim.clone() + kind(row)),
        bounds: row.bounds,
        reference: (row.published.map(Reference::Value))
            .or(row.above.map(Reference::Above))
            .or(row.below.map(Reference::Below)),
        band: row.predicted(),
        note: row.verdict.name().into(),
    });
    forest_figure(name, title, &caption.join(" "), forest(axis, rows, interval))
}

/// Those that share an axis with the first.
pub fn contrasts(view: &RunView) -> Option<Figure> {
    let first = view.contrasts.first()?;
    let unit = first.unit();
    let shares_axis = |row: &&ContrastRow| {
        row.unit() == unit && (unit != Unit::Plain || row.metric == first.metric)
    };
    let shown = view.contrasts.iter().filter(shares_axis);
    let metrics = shown.clone().map(|row| row.metric).unique_by(|it| it.name()).collect_vec();
    let axis = match unit {
        Unit::Percent => ChartAxis::new("Mean over the cells", unit),
        _ => {
            let words = metrics.iter().map(|&metric| view.in_words(metric)).join(" or the ");
            ChartAxis::new(format!("Difference in the {words}"), unit)
                .guided([0.0], "no difference")
        }
    };
    let doubt = digest::doubt_of_contrasts(shown.clone());
    let rows = shown.map(|row| plain_row(row.contrast.clone(), row.bounds));
    let caption = "Each difference has an interval of its own, which allows for openings that its cells share.";
    let chart = forest(axis, rows, &view.interval());
    Some(forest_figure("contrasts", "Contrasts between cells", caption, chart)?.with_doubt(doubt))
}

pub fn parity(view: &RunView, metric: Metric) -> Option<Figure> {
    let effects = ParityEffects::of(view, metric);
    let words = view.in_words(metric);
    let axis =
        ChartAxis::new("Even depths less odd ones", metric.unit(true)).guided([0.0], "no effect");
    let row = |(label, row): &(String, &ParityRow)| ForestRow {
        note: Unit::Plain
            .round(Bounds::bare(row.bounds.estimate.map(|it| it * axis.unit.scale())))
            .for_print(false),
        ..plain_row(label.clone(), row.bounds)
    };
    let rows = effects.all.iter().map(row).collect_vec();
    let title = format!("The parity effect in the {words}");
    let caption = "Each inner depth is set against the mean of its two neighbours, which takes a steady trend out. \
                   The depth changes for an engine that is named without one.";
    let figure = forest_figure("parity", &title, caption, forest(axis, rows, &view.interval()))?;
    Some(figure.with_doubt(effects.doubt()))
}

pub fn ratings(view: &RunView) -> Option<Figure> {
    let is_one_league = view.ratings.iter().map(|row| row.league).all_equal();
    let rows = view.ratings.chunk_by(|a, b| a.league == b.league).flat_map(|league| {
        let place = match is_one_league {
            true => String::new(),
            false => format!(" ({}, league {})", view.setting_of(&league[0]), league[0].league),
        };
        league.iter().map(move |row| plain_row(format!("{}{place}", row.engine), row.rating()))
    });
    let is_anchored = view.plan.ratings.as_ref()?.anchor.is_some();
    let axis = ChartAxis::new("Elo", Unit::Plain)
        .guided([0.0], if is_anchored { "the anchor" } else { "the average" });
    let caption = "The ratings come from one joint fit, with terms for draws and for the first move. They compare \
                   decided games, and so lie further apart than the Elo of a score with many draws.";
    let within = if is_one_league { "" } else { " Ratings compare only within a league." };
    let caption = &format!("{caption}{within}");
    let chart = forest(axis, rows, &view.interval());
    Some(
        forest_figure("ratings", "Ratings", caption, chart)?
            .with_doubt(digest::doubt_of_ratings(&view.ratings)),
    )
}
