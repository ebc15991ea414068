//! The figures of play measured against solved tables.

use itertools::Itertools;

use super::Figure;
use super::charts::Axis;
use super::labels::{setting, without_setting};
use super::series::{Dot, EFFORTS, lines};
use crate::report::{Saved, SavedRow};

struct Kind {
    name: &'static str,
    sample: &'static str,
    /// Each metric, and what its panels are called.
    metrics: &'static [(&'static str, &'static str)],
    axis: &'static str,
    title: &'static str,
    caption: &'static str,
}

const IN_GAMES: Kind = Kind {
    name: "blunders-in-games",
    sample: "games",
    metrics: &[("win_thrown", "wins"), ("draw_thrown", "draws")],
    axis: "Thrown away",
    title: "Blunders in the games",
    caption: "Among the turns at which a blunder was possible, wherever the tables reach.",
};

const KINDS: [Kind; 3] = [
    IN_GAMES,
    Kind {
        name: "blunders-in-endgames",
        sample: "endgames",
        title: "Blunders in random endgames",
        caption: "Every engine is set the same positions, in each of which a blunder is possible.",
        ..IN_GAMES
    },
    Kind {
        name: "wrong-results",
        sample: "games",
        metrics: &[("wrong_result", "")],
        axis: "Games with another result",
        title: "Results that perfect play would not give",
        caption: "The share of games that end otherwise than the true value after their opening.",
    },
];

pub fn by_effort(table: &Saved) -> impl Iterator<Item = Figure> {
    KINDS.iter().cartesian_product(EFFORTS).filter_map(|(kind, (key, is_logarithmic))| {
        let dot = |row: &SavedRow| {
            let (_, panel) = kind.metrics.iter().find(|metric| metric.0 == row.text("metric"))?;
            let (variant, engine) = (row.text("variant"), without_setting(row.text("engine"), key));
            let opening = match row.text("opening_turns") {
                "" => String::new(),
                turns => format!("{turns} opening turns"),
            };
            let traits = [without_limits(variant), opening, panel.to_string(), engine];
            Dot::of(row, traits, setting(row, "engine", key), "estimate")
        };
        let dots = table.having("sample", kind.sample).filter_map(dot).collect_vec();
        let axes = [Axis { is_logarithmic, ..Axis::new(key, false) }, Axis::new(kind.axis, true)];
        let (name, title) =
            (format!("{}-by-{key}", kind.name), format!("{}, by {key}", kind.title));
        let caption = format!("{} Bands are the intervals.", kind.caption);
        let varies = !dots.iter().map(|dot| dot.x).all_equal();
        lines(&name, title, &caption, axes, &dots).filter(|_| varies)
    })
}

/// These runs all turn the counting draws off, and saying so would fill a panel's title.
fn without_limits(variant: &str) -> String {
    without_setting(&without_setting(variant, "three_piece_limit"), "turn_limit")
}
