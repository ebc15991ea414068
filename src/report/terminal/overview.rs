//! A run at a glance: a row for each cell, then its ratings, contrasts and claims.

use std::io::{self, Write};

use itertools::{Itertools, chain};

use crate::experiment::CellInfo;
use crate::input::Named;
use crate::measure::{Metric, StopRule, Tally};
use crate::report::digest;
use crate::report::numbers::{percent, thousands, with_interval};
use crate::results::tables::{ClaimRow, ContrastRow};
use crate::results::{Findings, RatedLeague};
use crate::stats::Inference;
use crate::stats::ratings::Rating;
use crate::table::{Bounds, Format, Table, Value, printable, row};

/// A terminal is no place for more.
const MOST_ROWS: usize = 200;
const WIDEST_CROSS_TABLE: usize = 16;

pub fn write_overview(findings: &Findings, format: Format, to: &mut dyn Write) -> io::Result<()> {
    let plan = &findings.plan;
    let keys = chain(["variant", "a", "b", "opening_turns"], plan.axes.iter().map(String::as_str));
    let values = |cell: &CellInfo| {
        let turns = cell.opening_turns.map(|turns| turns.to_string()).unwrap_or_default();
        chain(
            [cell.variant.to_string(), cell.a.to_string(), cell.b.to_string(), turns],
            cell.axes.clone(),
        )
    };
    // What all cells share is said once, and what the names already show is left out.
    let is_self_play = plan.cells.iter().all(|cell| cell.a == cell.b);
    let settings = plan.cells.iter().take(MOST_ROWS).map(|c| values(c).collect_vec()).collect_vec();
    let (shared, varying): (Vec<_>, Vec<_>) = (keys.enumerate())
        .filter(|&(index, key)| (index < 4 || key == "opening") && !(is_self_play && key == "b"))
        .partition(|&(index, _)| settings.iter().map(|values| &values[index]).all_equal());
    let shared = (shared.iter().filter_map(|&(index, key)| Some((key, &settings.first()?[index]))))
        .filter(|(_, value)| !value.is_empty())
        .map(|(key, value)| format!(", {key} = {value}"))
        .join("");
    let level = percent(plan.inference.confidence.level());
    let title = format!("{}{shared}{}", plan.name, if is_self_play { ", self-play" } else { "" });
    writeln!(to, "{}; {level} intervals\n", printable(&title))?;

    let mut metrics = match is_self_play {
        true => vec![Metric::FirstWinDecided, Metric::Draw, Metric::Turns],
        false => vec![Metric::AScore, Metric::Elo, Metric::FirstWinDecided, Metric::Draw],
    };
    if let Some(StopRule::Precision { metric, .. }) = plan.stop
        && !metrics.contains(&metric)
    {
        metrics.insert(0, metric);
    }
    let columns = chain!(
        varying.iter().map(|&(_, key)| key),
        ["games", "distinct"],
        metrics.iter().map(|metric| metric.name()),
        plan.stop.map(|_| "stopped"),
    );
    let rows = settings.iter().zip(&findings.results).map(|(values, result)| {
        let tally = &result.tally;
        let row = chain!(
            varying.iter().map(|&(index, _)| values[index].clone()),
            [thousands(tally.games), distinct(tally)],
            metrics.iter().map(|&metric| show(tally, metric, plan.inference)),
            plan.stop.map(|_| result.stopped.name().into()),
        );
        row.map(Value::from).collect()
    });
    Table::with_columns(columns, rows).write(format, to)?;
    if findings.results.len() > MOST_ROWS {
        writeln!(to, "… and {} more cells in summary.csv", findings.results.len() - MOST_ROWS)?;
    }

    for league in findings.leagues.iter().take(MOST_ROWS) {
        write_league(findings, league, format, to)?;
    }
    write_questions(findings, format, to)
}

pub(super) fn write_questions(
    findings: &Findings,
    format: Format,
    to: &mut dyn Write,
) -> io::Result<()> {
    if !findings.plan.contrasts.is_empty() {
        writeln!(to)?;
        digest::contrasts(&ContrastRow::all(findings).collect_vec()).write(format, to)?;
    }
    if !findings.judgements.is_empty() {
        writeln!(to)?;
        digest::claims(&ClaimRow::all(findings).collect_vec()).write(format, to)?;
    }
    Ok(())
}

pub(super) fn show(tally: &Tally, metric: Metric, inference: Inference) -> String {
    with_interval(tally.estimate(metric, inference), metric.is_share())
}

pub(super) fn distinct(tally: &Tally) -> String {
    match tally.distinct {
        Some(distinct) if distinct.exact => thousands(distinct.count),
        Some(distinct) => format!("about {}", thousands(distinct.count)),
        None => "-".into(),
    }
}

/// The ratings beside the cross table: each engine's score against the numbered others.
fn write_league(
    findings: &Findings,
    league: &RatedLeague,
    format: Format,
    to: &mut dyn Write,
) -> io::Result<()> {
    let cells =
        league.cells.iter().map(|&cell| (&findings.plan.cells[cell], &findings.results[cell]));
    let score = |engine: &str, opponent: &str| {
        cells.clone().find_map(|(cell, result)| {
            let score = || result.tally.estimate(Metric::AScore, findings.plan.inference);
            let as_a = (*cell.a == *engine && *cell.b == *opponent).then(score);
            as_a.or_else(|| {
                (*cell.b == *engine && *cell.a == *opponent).then(|| score().complement())
            })
        })
    };
    let elo = |rating: &Rating| {
        with_interval(
            Bounds::new(
                Some(rating.elo),
                Some(rating.interval).filter(|_| !league.is_deterministic),
            ),
            false,
        )
    };
    let opponents =
        if league.engines.len() > WIDEST_CROSS_TABLE { &[] } else { &league.engines[..] };
    let rows = (1_u32..).zip(&league.engines).map(|(rank, (engine, rating, games))| {
        let scores = opponents.iter().map(|(opponent, ..)| {
            Value::from(with_interval(
                Bounds::new(score(engine, opponent).and_then(|s| s.value), None),
                true,
            ))
        });
        chain(row![rank, engine, elo(rating), thousands(*games)], scores).collect()
    });
    let columns = chain(
        ["#", "engine", "elo", "games"].map(String::from),
        (1..=opponents.len()).map(|n| format!("v {n}")),
    );
    let variant = &findings.plan.cells[league.cells[0]].variant;
    let place =
        if variant.is_empty() { String::new() } else { format!(" in {}", printable(variant)) };
    writeln!(to, "\nRatings{place}. Moving first is worth {} Elo.\n", elo(&league.first_move))?;
    Table::with_columns(columns, rows).write(format, to)
}
