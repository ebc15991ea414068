//! Blunders in a report.

use std::path::Path;

use itertools::Itertools;

use super::parity::{self, ParityRow};
use super::rates::{BlunderMetric, BlunderRow, Source, overview};
use super::series::by_effort;
use crate::engine::Effort;
use crate::error::Result;
use crate::input::{Named, Settings};
use crate::report::Section;
use crate::report::charts::ChartAxis;
use crate::report::figures::{Dot, Figure, lines};
use crate::table::read_rows;

struct BlunderFigure {
    name: &'static str,
    sample: Source,
    /// Each metric, and what its panels are called.
    metrics: &'static [(BlunderMetric, &'static str)],
    axis: &'static str,
    title: &'static str,
    caption: &'static str,
}

const IN_GAMES: BlunderFigure = BlunderFigure {
    name: "blunders-in-games",
    sample: Source::Games,
    metrics: &[(BlunderMetric::WinThrown, "wins"), (BlunderMetric::DrawThrown, "draws")],
    axis: "Thrown away",
    title: "Blunders in the games",
    caption: "Among the turns at which a blunder was possible, wherever the tables reach.",
};

const FIGURES: [BlunderFigure; 3] = [
    IN_GAMES,
    BlunderFigure {
        name: "blunders-in-endgames",
        sample: Source::Endgames,
        title: "Blunders in random endgames",
        caption: "Every engine is set the same positions, in each of which a blunder is possible.",
        ..IN_GAMES
    },
    BlunderFigure {
        name: "wrong-results",
        sample: Source::Games,
        metrics: &[(BlunderMetric::WrongResult, "")],
        axis: "Games with another result",
        title: "Results that perfect play would not give",
        caption: "The share of games that end otherwise than the true value after their opening.",
    },
];

/// Adds nothing where the folder's run has not been judged.
pub fn add_to_section(section: &mut Section, folder: &Path) -> Result<()> {
    let rows: Vec<BlunderRow> = read_rows(folder)?;
    for figure in &FIGURES {
        section.figures.extend(Effort::all().filter_map(|effort| figure.draw(&rows, effort)));
    }
    section.fold("Blunders", &rows, overview);
    section.fold::<ParityRow>(
        "Blunders at even depths less those at odd ones",
        &read_rows(folder)?,
        parity::digest,
    );
    Ok(())
}

impl BlunderFigure {
    fn draw(&self, rows: &[BlunderRow], effort: Effort) -> Option<Figure> {
        // The counting draws are mostly off throughout, and saying so would fill a panel's title.
        let is_shared =
            |key: &&str| rows.iter().map(|row| row.variant.meaning()?.rules.get(key)).all_equal();
        let unsaid =
            ["three_piece_limit", "turn_limit"].into_iter().filter(is_shared).collect_vec();
        let mut dots = Vec::new();
        for series in by_effort(rows, effort) {
            let row = &rows[series.points[0].1];
            let panel = self
                .metrics
                .iter()
                .find(|(metric, _)| (*metric, self.sample) == (row.metric, row.sample));
            let Some((_, panel)) = panel else { continue };
            let turns = row.opening_turns.map(|turns| format!("{turns} opening turns"));
            let opening =
                turns.iter().chain([&row.opening]).filter(|text| !text.is_empty()).join(", ");
            let engines = [series.engine, series.opponent]
                .into_iter()
                .filter(|name| !name.is_empty())
                .dedup()
                .join(" v ");
            let traits = [row.variant.without(&unsaid), opening, panel.to_string(), engines];
            let dot = |&(x, index): &(u64, usize)| Dot {
                traits: traits.clone(),
                x: x as f64,
                y: rows[index].bounds,
            };
            dots.extend(series.points.iter().map(dot));
        }
        let (key, is_logarithmic) = (effort.name(), effort.grows_by_factors());
        let axes = [
            ChartAxis { is_logarithmic, ..ChartAxis::new(key, false) },
            ChartAxis::new(self.axis, true),
        ];
        let (name, title) =
            (format!("{}-by-{key}", self.name), format!("{}, by {key}", self.title));
        lines(&name, title, &format!("{} Bands are the intervals.", self.caption), axes, &dots)
    }
}
