//! The figures of play measured against solved tables.

use itertools::Itertools;

use super::Figure;
use super::charts::Axis;
use super::labels::{setting, without_setting};
use super::series::{Dot, EFFORTS, lines};
use crate::report::{Saved, SavedRow};

/// Each figure's name, the metrics that it shows, their axis, its title and its caption.
const KINDS: [(&str, &[&str], &str, &str, &str); 2] = [
    (
        "blunders",
        &["win_thrown", "draw_thrown"],
        "Thrown away",
        "Wins and draws thrown away",
        "Among the turns at which that was possible: in the run's own games, and in random endgames that are the same for every engine.",
    ),
    (
        "wrong-results",
        &["wrong_result"],
        "Games with another result",
        "Results that perfect play would not give",
        "The share of games that end otherwise than the true value after their opening.",
    ),
];

pub fn by_effort(table: &Saved) -> impl Iterator<Item = Figure> {
    KINDS.iter().cartesian_product(EFFORTS).filter_map(|(kind, (key, is_logarithmic))| {
        let (name, metrics, axis, title, caption) = kind;
        let dot = |row: &SavedRow| {
            let game = row.text("variant").split(':').next().unwrap_or_default();
            let what =
                format!("{} in {}", row.text("metric").replace("_thrown", "s"), row.text("sample"));
            let what = if metrics.len() > 1 { what } else { String::new() };
            let engine = without_setting(row.text("engine"), key);
            let traits = [game.to_owned(), what, String::new(), engine];
            Dot::of(row, traits, setting(row, "engine", key), "estimate")
        };
        let rows = table.rows.iter().filter(|row| metrics.contains(&row.text("metric")));
        let dots = rows.filter_map(dot).sorted_by_key(|dot| dot.traits.clone()).collect_vec();
        let varies = !dots.iter().map(|dot| dot.x).all_equal();
        let axes = [Axis { is_logarithmic, ..Axis::new(key, false) }, Axis::new(*axis, true)];
        let caption = format!("{caption} Bands are the intervals.");
        lines(&format!("{name}-by-{key}"), format!("{title}, by {key}"), &caption, axes, &dots)
            .filter(|_| varies)
    })
}
