//! A summary with the values of one axis as its columns.

use itertools::{Itertools, chain};

use crate::base::error::{Result, bad_input};
use crate::base::input::{Named, unknown};
use crate::engine::PlayerName;
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::{CellColumns, SummaryRow};
use crate::render::table::{Table, Value};

/// A cell's value of each axis. A setting that is an axis is taken out of the names.
fn coordinates(
    cell: &CellColumns,
    depth_axes: &[&str],
    is_self_play: bool,
) -> Vec<(String, String)> {
    let axes = cell.axes.0.iter().map(|(key, value)| (key.clone(), value.text().into_owned()));
    let depths = depth_axes.iter().map(|&key| {
        let depth = if key == "b_depth" { cell.b_depth } else { cell.a_depth };
        (key.to_owned(), depth.map(|it| it.to_string()).unwrap_or_default())
    });
    let axes = chain(depths, axes).collect_vec();
    let without_axes = |engine: &PlayerName, side: &str| {
        let applied =
            axes.iter().filter(|(key, value)| !value.is_empty() || !key.ends_with("depth"));
        engine.without(&applied.map(|(key, _)| key.strip_prefix(side).unwrap_or(key)).collect_vec())
    };
    let names = [
        ("variant", cell.variant.without(&axes.iter().map(|axis| &*axis.0).collect_vec())),
        ("a", without_axes(&cell.a, "a_")),
        ("b", if is_self_play { String::new() } else { without_axes(&cell.b, "b_") }),
        ("opening_turns", cell.opening_turns.map(|it| it.to_string()).unwrap_or_default()),
    ];
    chain(names.map(|(key, value)| (key.to_owned(), value)), axes).collect()
}

/// The depths count as axes if one engine plays at several, or if they are asked for.
fn depth_axes(rows: &[SummaryRow], asked: &str) -> Vec<&'static str> {
    let varies = |side: fn(&CellColumns) -> (&PlayerName, Option<u32>)| {
        let engines = rows.iter().map(|row| side(&row.cell)).filter(|(_, depth)| depth.is_some());
        let is_by_level = engines.clone().all(|(name, _)| !name.contains("depth="));
        let depths = engines.map(|(name, depth)| (name.without(&["depth"]), depth)).unique();
        let has_several = !depths.map(|(engine, _)| engine).all_unique();
        has_several && (!is_by_level || asked.ends_with("depth"))
    };
    match (varies(|cell| (&cell.a, cell.a_depth)), varies(|cell| (&cell.b, cell.b_depth))) {
        (true, true) if rows.iter().all(|row| row.cell.a_depth == row.cell.b_depth) => {
            vec!["depth"]
        }
        (a, b) => chain(a.then_some("a_depth"), b.then_some("b_depth")).collect(),
    }
}

/// A row for each combination of the other axes, and for each metric.
pub fn pivot(rows: &[SummaryRow], metrics: &[Metric], axis: &str) -> Result<Table<'static>> {
    let depth_axes = depth_axes(rows, axis);
    let is_self_play = rows.iter().all(|row| row.cell.a == row.cell.b);
    let rows = rows.iter().filter(|row| metrics.contains(&row.metric));
    let rows =
        rows.map(|row| (coordinates(&row.cell, &depth_axes, is_self_play), row)).collect_vec();
    let (first, _) = rows.first().ok_or_else(|| {
        bad_input!("no row has the metric {}", metrics.iter().map(|it| it.name()).join(" or "))
    })?;
    let varying = (0..first.len())
        .filter(|&key| !rows.iter().map(|(own, _)| &own[key].1).all_equal())
        .collect_vec();
    let is_asked = |key: &str| match axis {
        "engine" => key == "a",
        _ if axis.ends_with("depth") && depth_axes.len() == 1 => key == depth_axes[0],
        _ => key == axis,
    };
    let across = varying.iter().copied().find(|&key| is_asked(&first[key].0));
    let across = across.ok_or_else(|| match varying.is_empty() {
        true => bad_input!("nothing varies between the cells"),
        false => unknown("axis", axis, varying.iter().map(|&key| &*first[key].0)),
    })?;
    let down = varying.into_iter().filter(|&key| key != across).collect_vec();

    let values = rows.iter().map(|(own, _)| &own[across].1).unique().collect_vec();
    let names_metric = metrics.len() > 1 || down.is_empty();
    let mut lines: Vec<(Vec<Value>, Vec<Value>)> = Vec::new();
    for (own, row) in &rows {
        let mut label = down.iter().map(|&key| Value::from(&own[key].1)).collect_vec();
        label.extend(names_metric.then(|| row.metric.name().into()));
        let line = lines.iter().position(|(known, _)| *known == label).unwrap_or_else(|| {
            lines.push((label, vec![Value::Empty; values.len()]));
            lines.len() - 1
        });
        let column = values.iter().position(|value| **value == own[across].1);
        let place = &mut lines[line].1[column.expect("the values are those of the rows")];
        if *place != Value::Empty {
            return Err(bad_input!(
                "two cells fall on one place of the table: pick some with --where"
            ));
        }
        *place = row.metric.unit(false).round(row.bounds).into();
    }
    let heading = |value: &&String| match &*first[across].0 {
        "variant" | "a" | "b" | "opening" => value.to_string(),
        key => format!("{key} {value}"),
    };
    let keys = down
        .iter()
        .map(|&key| first[key].0.clone())
        .map(|key| if key == "a" && is_self_play { "engine".into() } else { key });
    let columns = chain!(keys, names_metric.then(|| "metric".into()), values.iter().map(heading));
    let lines = lines.into_iter().map(|(label, estimates)| [label, estimates].concat());
    Ok(Table::with_columns(columns, lines))
}
