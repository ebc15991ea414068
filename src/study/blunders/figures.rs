//! Rates of blunders against depth, or another effort.

use itertools::{Itertools, iproduct};

use super::rates::BlunderSample::{self, Endgames, Flying, Games, Placing, Sliding};
use super::rates::{BlunderRow, by_effort};
use crate::base::input::{Named, Settings};
use crate::engine::Effort;
use crate::render::charts::ChartAxis;
use crate::render::table::{Unit, percent};
use crate::study::report::figures::{Dot, Figure, LineChart, opening_turns};
use crate::study::review::judging::BlunderMetric::{self, DrawThrown, WinThrown, WrongResult};

struct BlunderFigure {
    name: &'static str,
    /// Each sample and metric, and what its panels are called.
    panels: &'static [(BlunderSample, BlunderMetric, &'static str)],
    axis: &'static str,
    title: &'static str,
    caption: &'static str,
}

const IN_GAMES: BlunderFigure = BlunderFigure {
    name: "blunders-in-games",
    panels: &[(Games, WinThrown, "wins"), (Games, DrawThrown, "draws")],
    axis: "Share of chances thrown away",
    title: "Blunders in the games",
    caption: "The rates are among the turns at which a blunder was possible, wherever the tables reach.",
};

const FIGURES: [BlunderFigure; 5] = [
    IN_GAMES,
    BlunderFigure {
        name: "wins-thrown-in-phases",
        panels: &[
            (Placing, WinThrown, "placing"),
            (Sliding, WinThrown, "sliding"),
            (Flying, WinThrown, "flying"),
        ],
        title: "Wins thrown away in each phase",
        ..IN_GAMES
    },
    BlunderFigure {
        name: "draws-thrown-in-phases",
        panels: &[
            (Placing, DrawThrown, "placing"),
            (Sliding, DrawThrown, "sliding"),
            (Flying, DrawThrown, "flying"),
        ],
        title: "Draws thrown away in each phase",
        ..IN_GAMES
    },
    BlunderFigure {
        name: "blunders-in-endgames",
        panels: &[(Endgames, WinThrown, "wins"), (Endgames, DrawThrown, "draws")],
        title: "Blunders in random endgames",
        caption: "Every engine is set the same positions, in each of which a blunder is possible.",
        ..IN_GAMES
    },
    BlunderFigure {
        name: "wrong-results",
        panels: &[(Games, WrongResult, "")],
        axis: "Games with another result",
        title: "Results that perfect play would not give",
        caption: "The share of games that end otherwise than the true value after their opening.",
    },
];

pub fn figures(rows: &[BlunderRow]) -> Vec<Figure> {
    iproduct!(&FIGURES, Effort::all().collect_vec())
        .filter_map(|(figure, effort)| figure.draw(rows, effort))
        .collect()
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
            let panel = self.panels.iter().find(|it| (it.0, it.1) == (row.sample, row.metric));
            let Some((.., panel)) = panel else { continue };
            let turns = opening_turns(row.opening_turns);
            let opening = [&turns, &row.opening].iter().filter(|text| !text.is_empty()).join(", ");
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
                mark: None,
            };
            dots.extend(series.points.iter().map(dot));
        }
        let interval = format!("{} interval", percent(rows.first()?.confidence));
        let chart = LineChart {
            name: format!("{}-by-{}", self.name, effort.name()),
            title: format!("{}, by {}", self.title, effort.name()),
            caption: self.caption,
            ..LineChart::by_effort(effort, ChartAxis::new(self.axis, Unit::Percent), interval)
        };
        chart.figure(&dots)
    }
}
