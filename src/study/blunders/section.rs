//! Blunders in a report.

use std::path::Path;

use itertools::{Itertools, iproduct};

use super::parity::{self, ParityRow};
use super::rates::BlunderSample::{Endgames, Flying, Games, Placing, Sliding};
use super::rates::{BlunderRow, BlunderSample, by_effort, labelled, overview};
use crate::base::error::Result;
use crate::base::input::{Named, Settings};
use crate::engine::Effort;
use crate::experiment::definition::Plan;
use crate::render::charts::ChartAxis;
use crate::render::table::{Unit, percent, read_rows};
use crate::run::store::Manifest;
use crate::study::report::figures::{Dot, Figure, LineChart};
use crate::study::report::{Presented, Rounding, Section, opening_turns};
use crate::study::review::judging::BlunderMetric;
use crate::study::review::judging::BlunderMetric::{DrawThrown, WinThrown, WrongResult};

const NO_CHANCES: &str = "No turn that the tables reach could have been a blunder.";

impl Presented for BlunderRow {
    const ROUNDING: Rounding =
        Rounding::Digest(|job| Ok(overview(&labelled(job.stored.rows()?, job.plan))));

    fn sections(folder: &Path, manifest: &Manifest) -> Result<Vec<Section>> {
        let section = section_of(read_rows(folder)?, &read_rows(folder)?, &manifest.job.plan());
        Ok(Vec::from_iter(section))
    }
}

/// `None` where a run has not been judged.
pub fn section_of(rows: Vec<BlunderRow>, parity: &[ParityRow], plan: &Plan) -> Option<Section> {
    let rows = labelled(rows, plan);
    let mut section = Section {
        name: "blunders".into(),
        question: "How often do the engines throw away a win or a draw?".into(),
        answer: answer(&rows),
        figures: figures(&rows),
        ..Section::default()
    };
    section.fold("Blunders", &rows, overview);
    section.fold("Blunders at even depths less those at odd ones", parity, parity::digest);
    (!rows.is_empty()).then_some(section)
}

fn answer(rows: &[BlunderRow]) -> String {
    let sentence = |(sample, place): (BlunderSample, &str)| {
        let parts = [(WinThrown, "a win"), (DrawThrown, "a draw")];
        let parts = parts.into_iter().filter_map(|(metric, what)| {
            let rates = rows.iter().filter(|row| (row.sample, row.metric) == (sample, metric));
            let bounds = rates.map(|row| row.bounds).filter(|it| it.estimate.is_some());
            let (least, greatest) = bounds.minmax_by_key(|it| it.estimate).into_option()?;
            let range =
                [least, greatest].map(|it| Unit::Percent.round(it)).iter().dedup().join(" up to ");
            Some(format!("{what} in {range} of their chances"))
        });
        let parts = parts.collect_vec();
        (!parts.is_empty()).then(|| format!("In {place} they throw away {}.", parts.join(", and ")))
    };
    let places = [(Games, "their games"), (Endgames, "random endgames")];
    let text = places.into_iter().filter_map(sentence).join(" ");
    if text.is_empty() { NO_CHANCES.into() } else { text }
}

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

/// Rates against depth, or another effort.
fn figures(rows: &[BlunderRow]) -> Vec<Figure> {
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
            let engines = [series.engine, series.opponent];
            let engines = engines.iter().filter(|name| !name.is_empty()).dedup().join(" v ");
            let traits = [row.variant.without(&unsaid), opening, panel.to_string(), engines];
            for (x, index) in series.points {
                dots.push(Dot::new(traits.clone(), x as f64, rows[index].bounds));
            }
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
