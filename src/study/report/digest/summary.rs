//! A row for each cell, with its main metrics side by side.

use itertools::{Itertools, chain};

use crate::base::input::Named;
use crate::experiment::definition::Plan;
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::SummaryRow;
use crate::experiment::results::{so_uncertain, why_rough};
use crate::game::Ending;
use crate::render::table::{Table, Unit, Value, row, thousands};
use crate::run::archive::EVERYONE;

pub struct SummaryDigest {
    /// What all cells have in common, which is said once.
    pub shared: String,
    pub table: Table<'static>,
}

/// The plan may be empty, for a table with no manifest beside it.
pub fn usual_metrics(plan: &Plan, rows: &[SummaryRow]) -> Vec<Metric> {
    let mut metrics = match rows.iter().all(|row| row.cell.a == row.cell.b) {
        true => vec![Metric::FirstWinDecided, Metric::Draw, Metric::Turns],
        false => vec![Metric::AScore, Metric::Elo, Metric::FirstWinDecided, Metric::Draw],
    };
    if !metrics.contains(&plan.main_metric()) {
        metrics.insert(0, plan.main_metric());
    }
    metrics
}

pub fn summary(rows: &[SummaryRow], metrics: &[Metric]) -> SummaryDigest {
    let cells = rows.chunk_by(|a, b| a.cell.cell == b.cell.cell).collect_vec();
    let is_self_play = rows.iter().all(|row| row.cell.a == row.cell.b);
    let settings = |rows: &[SummaryRow]| {
        let cell = &rows[0].cell;
        let opponent = Some(&cell.b).filter(|_| !is_self_play);
        row![&cell.variant, &cell.a, opponent, cell.opening_turns, cell.opening()]
    };
    // The other axes show in the names.
    let keys =
        ["variant", if is_self_play { "engine" } else { "a" }, "b", "opening_turns", "opening"];
    let (shared, varying): (Vec<_>, Vec<_>) = (0..keys.len())
        .partition(|&key| cells.iter().map(|rows| settings(rows).swap_remove(key)).all_equal());
    let in_words = |key: usize| {
        let value = settings(cells.first()?).swap_remove(key);
        (value != Value::Empty).then(|| format!("{} = {}", keys[key], value.text()))
    };

    let line = |rows: &&[SummaryRow]| {
        let estimates = metrics.iter().map(|&metric| {
            let row = rows.iter().find(|row| row.metric == metric);
            Value::from(row.map(|row| metric.unit(false).round(row.bounds)))
        });
        let settings = settings(rows);
        let sizes = row![thousands(rows[0].games), distinct_games(&rows[0])];
        chain!(varying.iter().map(|&key| settings[key].clone()), sizes, estimates).collect()
    };
    let headings = varying.iter().map(|&key| keys[key]);
    let columns =
        chain!(headings, ["games", "distinct"], metrics.iter().map(|metric| metric.name()));
    SummaryDigest {
        shared: shared.into_iter().filter_map(in_words).join(", "),
        table: Table::with_columns(columns, cells.iter().map(line).collect_vec()),
    }
}

/// A sentence on the first move for each pool of games.
pub fn overall(rows: &[SummaryRow]) -> Vec<String> {
    let sentence = |rows: &[SummaryRow]| {
        let share = |metric| {
            let row = rows.iter().find(|row| row.metric == metric)?;
            row.bounds.estimate.map(|_| Unit::Percent.round(row.bounds).to_string())
        };
        let SummaryRow { cell, games, .. } = &rows[0];
        let games = match *games {
            1 => "the one game".into(),
            many => format!("all {} games", thousands(many)),
        };
        let variant =
            if cell.variant.is_empty() { String::new() } else { format!(" of {}", cell.variant) };
        let start = if cell.opening().is_empty() { "" } else { " from set-up positions" };
        let players = match [&*cell.a, &*cell.b] {
            [EVERYONE, _] => String::new(),
            [a, b] if a == b => format!(" between {a}"),
            [a, b] => format!(" between {a} and {b}"),
        };
        let first = share(Metric::FirstWinDecided)
            .map_or(String::new(), |share| format!("first wins {share} of the decided ones, and "));
        let count = |is_it: fn(Ending) -> bool| {
            let rows =
                rows.iter().filter(|row| matches!(row.metric, Metric::Ending(it) if is_it(it)));
            rows.filter_map(|row| row.count).sum::<f64>() as u64
        };
        let unplayed = [
            ("forfeited", count(Ending::is_forfeit)),
            ("adjudicated", count(|it| it == Ending::Adjudicated)),
        ];
        let unplayed = unplayed
            .iter()
            .filter(|it| it.1 > 0)
            .map(|(how, games)| format!("{} {how}", thousands(*games)))
            .join(" and ");
        let but =
            if unplayed.is_empty() { unplayed } else { format!(", but that counts {unplayed}") };
        let drawn = share(Metric::Draw).unwrap_or_default();
        let doubt = [Metric::FirstWinDecided, Metric::Draw].into_iter().find_map(|metric| {
            let row = rows.iter().find(|row| row.metric == metric && row.rough == Some(true))?;
            let cause = why_rough(metric, &row.estimate());
            Some(format!(" But {}.", so_uncertain(&cause, &[metric.in_words("")])))
        });
        let doubt = doubt.unwrap_or_default();
        format!("In {games}{variant}{players}{start}, {first}{drawn} are drawn{but}.{doubt}")
    };
    rows.chunk_by(|a, b| a.cell.cell == b.cell.cell).map(sentence).collect()
}

pub fn distinct_games(row: &SummaryRow) -> String {
    let about = if row.distinct_exact == Some(false) { "about " } else { "" };
    row.distinct_games.map_or("-".into(), |count| format!("{about}{}", thousands(count)))
}
