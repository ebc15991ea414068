//! What an experiment file asks about its cells: a metric, ratings, claims and contrasts.

use itertools::Itertools;

use super::cell::Cell;
use super::claims::{Claim, Contrast, DEFAULT_PUBLISHED_N, Expectation, Landmark, Measurement};
use super::fields::Fields;
use super::grid::Grid;
use super::keys;
use super::plan::{Plan, Ratings};
use crate::base::error::{Result, bad_input};
use crate::base::input::{Named, boolean, number, quoted, unknown, whole};
use crate::experiment::metrics::Metric;

const MEASUREMENT_KEYS: [&str; 5] = ["name", "metric", "cells", "minus", "distance_from"];
const CLAIM_KEYS: [&str; 7] =
    ["text", "published", "published_n", "above", "below", "each", "engine_dependent"];

/// Writes them into a plan that has its cells.
pub fn read(fields: &Fields, grid: &Grid, plan: &mut Plan) -> Result<()> {
    plan.name = fields.read(keys::NAME)?.unwrap_or_else(|| "experiment".into());
    plan.description = fields.read(keys::DESCRIPTION)?.unwrap_or_default();
    plan.question = fields.read(keys::QUESTION)?.unwrap_or_default();
    plan.metric = fields.read(keys::METRIC)?;
    plan.branching = fields.read(keys::BRANCHING)?.unwrap_or(false);
    if plan.rating.is_none() {
        plan.ratings = ratings(fields, grid, grid.is_league || !plan.leagues().is_empty())?;
        plan.has_parity = !plan.depth_series().is_empty();
    }
    plan.claims = claims(fields, grid)?;
    plan.contrasts = contrasts(fields, grid)?;
    plan.marks = marks(fields, grid, plan.main_metric())?;
    plan.answer = fields.one(keys::ANSWER, |text| answer(text, plan))?.unwrap_or_default();
    Ok(())
}

fn ratings(fields: &Fields, grid: &Grid, is_league: bool) -> Result<Option<Ratings>> {
    let anchor = fields.one(keys::ANCHOR, |text| {
        let anchor = grid.reader.declarations.engine(text)?.spec;
        let name_in = |cell: &Cell| {
            let seat = [&cell.a, &cell.b].iter().position(|engine| **engine == anchor)?;
            cell.names().into_iter().nth(seat)
        };
        let name = grid.cells.iter().find_map(name_in).filter(|_| is_league);
        name.ok_or_else(|| bad_input!("`{anchor}` is not among the engines that this file rates"))
    })?;
    Ok(is_league.then_some(Ratings { anchor }))
}

impl Measurement {
    fn read(table: &Fields, grid: &Grid) -> Result<Self> {
        let minus = select(table, "minus", grid)?;
        let mut cells = select(table, "cells", grid)?;
        if cells.is_empty() {
            cells.extend((0..grid.cells.len()).filter(|cell| !minus.contains(cell)));
        }
        if cells.is_empty() || cells.iter().any(|cell| minus.contains(cell)) {
            let place = &table.place;
            return Err(bad_input!("{place}: `cells` and `minus` must pick different cells"));
        }
        let metric = table.required("metric", Metric::from_name)?;
        Ok(Self { metric, cells, minus, distance_from: table.one("distance_from", any_number)? })
    }
}

/// The cells that any of the tables under a key picks.
fn select(table: &Fields, key: &str, grid: &Grid) -> Result<Vec<usize>> {
    let cells: Vec<_> = table.tables(key)?.iter().map(|it| grid.select(it)).try_collect()?;
    Ok(cells.into_iter().flatten().unique().collect())
}

fn any_number(text: &str) -> Result<f64> {
    number(text, -1e9..=1e9)
}

/// The tables under `key` with their names, which must differ.
fn named<'a>(
    fields: &'a Fields,
    key: &str,
    more_keys: &[&str],
) -> Result<Vec<(String, &'a Fields)>> {
    let mut tables: Vec<(String, &Fields)> = Vec::new();
    for table in fields.tables(key)? {
        table.allow_only(MEASUREMENT_KEYS.iter().chain(more_keys).copied())?;
        let name =
            table.required("name", |name| match tables.iter().any(|(old, _)| old == name) {
                true => Err(bad_input!("another {key} is named {} too", quoted(name))),
                false => Ok(name.to_owned()),
            })?;
        tables.push((name, table));
    }
    Ok(tables)
}

fn contrasts(fields: &Fields, grid: &Grid) -> Result<Vec<Contrast>> {
    let read = |(name, table)| Ok(Contrast { name, measurement: Measurement::read(table, grid)? });
    named(fields, keys::CONTRAST, &[])?.into_iter().map(read).collect()
}

fn marks(fields: &Fields, grid: &Grid, metric: Metric) -> Result<Vec<Landmark>> {
    let read = |table: &Fields| {
        table.allow_only(["name", "value", "cells"])?;
        let cells = Some(select(table, "cells", grid)?).filter(|cells| !cells.is_empty());
        Ok(Landmark {
            name: table.one("name", keys::text)?.unwrap_or("published value".into()),
            value: table.required("value", if metric.is_share() { share } else { any_number })?,
            cells: cells.unwrap_or_else(|| (0..grid.cells.len()).collect()),
        })
    };
    fields.tables(keys::MARK)?.iter().map(read).collect()
}

fn share(text: &str) -> Result<f64> {
    number(text, 0.0..=1.0).map_err(|cause| bad_input!("{cause}: 86% is written 0.86"))
}

/// Checks that each `{NAME}` is that of a claim or a contrast.
pub fn answer(text: &str, plan: &Plan) -> Result<String> {
    let names =
        || plan.claims.iter().map(|it| &*it.name).chain(plan.contrasts.iter().map(|it| &*it.name));
    for (name, _) in text.split('{').skip(1).filter_map(|rest| rest.split_once('}')) {
        if !names().contains(name) {
            return Err(unknown("claim or contrast", name, names()));
        }
    }
    Ok(text.to_owned())
}

fn claims(fields: &Fields, grid: &Grid) -> Result<Vec<Claim>> {
    let tables = named(fields, keys::CLAIM, &CLAIM_KEYS)?;
    tables.into_iter().map(|(name, table)| claim(name, table, grid)).collect()
}

fn claim(name: String, table: &Fields, grid: &Grid) -> Result<Claim> {
    let measurement = Measurement::read(table, grid)?;
    let each = table.one("each", boolean)?.unwrap_or(false);
    table.exclude("minus", "each")?;
    table.exclude("published", "distance_from")?;
    let published = table.one("published", |text| match measurement.metric {
        metric if !metric.is_share() => {
            Err(bad_input!("`{}` is not a rate or a score: use `above` or `below`", metric.name()))
        }
        _ if measurement.combines_cells() && !each => Err(bad_input!(
            "a published figure is about one cell, not {}: pick it as in cells = {{ depth = 4 }}",
            measurement.cells.len() + measurement.minus.len()
        )),
        _ => share(text),
    })?;
    let expectations = [
        published.map(Expectation::Published),
        table.one("above", any_number)?.map(Expectation::Above),
        table.one("below", any_number)?.map(Expectation::Below),
    ];
    let expectation = expectations.into_iter().flatten().exactly_one().map_err(|_| {
        bad_input!("{}: a claim takes exactly one of `published`, `above` and `below`", table.place)
    })?;
    let published_n = table.one("published_n", |text| whole(text, 1..=10_000_000))?;
    Ok(Claim {
        name,
        text: table.one("text", keys::text)?.unwrap_or_default(),
        measurement,
        expectation,
        published_n: published_n.unwrap_or(DEFAULT_PUBLISHED_N),
        published_n_assumed: Some(published_n.is_none()),
        each,
        engine_dependent: table.one("engine_dependent", boolean)?.unwrap_or(true),
    })
}
