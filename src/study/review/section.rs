//! A review in a report.

use std::path::Path;

use itertools::Itertools;

use super::judging::ReviewMetric::{self, Decided, LostFromOpening, Mistakes};
use super::judging::{Span, TABLES, judges_in_points};
use super::mistakes::MistakeRow;
use super::summary::{ReviewRow, digest};
use super::trust::trust;
use crate::base::error::Result;
use crate::base::input::Named;
use crate::engine::PlayerName;
use crate::experiment::definition::{Labels, Plan};
use crate::game::Game;
use crate::render::board::Scene;
use crate::render::charts::{ChartAxis, ForestRow};
use crate::render::table::{Unit, counted, percent, read_rows, thousands};
use crate::run::store::Manifest;
use crate::study::report::figures::{Figure, forest, forest_figure};
use crate::study::report::{BoardFigure, Presented, Rounding, Section};

const MOST_PLAYERS: usize = 12;
const MOST_TOLD: usize = 3;
const BOARDS_EACH: usize = 3;

impl Presented for ReviewRow {
    const ROUNDING: Rounding = Rounding::ByMetric;

    fn sections(folder: &Path, manifest: &Manifest) -> Result<Vec<Section>> {
        section(folder, &manifest.job.plan()).map(Vec::from_iter)
    }
}

/// `None` where the folder has no review.
fn section(folder: &Path, plan: &Plan) -> Result<Option<Section>> {
    let (mut rows, mut mistakes): (Vec<ReviewRow>, Vec<MistakeRow>) =
        (read_rows(folder)?, read_rows(folder)?);
    let labels = Labels::of(plan);
    labels.relabel(rows.iter_mut().map(|row| &mut row.engine));
    labels.relabel(mistakes.iter_mut().map(|row| &mut row.engine));
    let Some(first) = rows.first() else { return Ok(None) };
    let method = match *first.judge == *TABLES {
        true => {
            "Solved tables judge every turn that they reach. A mistake throws away a win or a draw."
        }
        false => {
            "These are the judge's opinions. A mistake is a turn that it scores well below its own choice."
        }
    };
    let figures = [
        figure(&rows, Mistakes, "Mistakes by phase", "Share of turns that are mistakes"),
        figure(
            &rows,
            Decided,
            &format!("Where lost games were {}decided", probably(&first.judge)),
            "Share of lost games",
        ),
    ];
    let rough = rows.iter().any(|row| row.rough);
    let mut section = Section {
        name: "review".into(),
        question: "Why do they lose?".into(),
        answer: answer(&rows),
        figures: figures.into_iter().flatten().collect(),
        caveats: trust(&rows),
        paragraphs: vec![method.into()],
        boards: boards(&mistakes, &rows),
        ..Section::default()
    };
    section.paragraphs.extend(
        rough.then(|| "Some intervals rest on few games. review.csv marks them as rough.".into()),
    );
    section.fold("Mistakes and lost games", &rows, digest);
    Ok(Some(section))
}

fn of_phases(rows: &[ReviewRow], metric: ReviewMetric) -> impl Iterator<Item = &ReviewRow> {
    rows.iter().filter(move |row| row.metric == metric && row.phase != Span::WHOLE)
}

/// Only tables know.
fn probably(judge: &PlayerName) -> &'static str {
    if **judge == *TABLES { "" } else { "probably " }
}

/// With the variant, if there are several.
fn player(rows: &[ReviewRow], row: &ReviewRow) -> String {
    match rows[0].variant == rows[rows.len() - 1].variant {
        true => row.engine.to_string(),
        false => format!("{} in {}", row.engine, row.variant),
    }
}

/// How each of the first few players came to lose.
pub fn answer(rows: &[ReviewRow]) -> String {
    let by_player = rows.chunk_by(|a, b| (&a.variant, &a.engine) == (&b.variant, &b.engine));
    let sentence = |own: &[ReviewRow]| {
        let count = |is_it: fn(ReviewMetric) -> bool| -> u64 {
            own.iter()
                .filter(|row| row.phase == Span::WHOLE && is_it(row.metric))
                .map(|row| row.count)
                .sum()
        };
        let lost = Some(count(|it| it == ReviewMetric::Lost)).filter(|&games| games > 0)?;
        let most = of_phases(own, Decided).max_by_key(|row| row.count).map(|row| row.phase.name());
        let probably = probably(&own[0].judge);
        let causes = [
            (
                count(|it| it == Decided),
                format!(
                    "{probably}decided by a mistake, most often while {}",
                    most.unwrap_or_default()
                ),
            ),
            (count(|it| it == LostFromOpening), format!("{probably}lost from the opening")),
            (
                count(|it| matches!(it, ReviewMetric::LostBy(it) if it.is_forfeit())),
                "forfeited".into(),
            ),
        ];
        let rest = (
            lost.saturating_sub(causes.iter().map(|it| it.0).sum()),
            "lost by no mistake that the judge could see".into(),
        );
        let told = causes.into_iter().chain([rest]).filter(|it| it.0 > 0);
        let mut told = told.map(|(games, cause)| {
            format!("{} {} {cause}", thousands(games), if games == 1 { "was" } else { "were" })
        });
        Some(format!(
            "{} lost {}: {}.",
            player(rows, &own[0]),
            counted(lost, "game"),
            told.join("; ")
        ))
    };
    Some(by_player.filter_map(sentence).take(MOST_TOLD).join("\n"))
        .filter(|it| !it.is_empty())
        .unwrap_or("No game was lost.".into())
}

fn figure(rows: &[ReviewRow], metric: ReviewMetric, title: &str, axis: &str) -> Option<Figure> {
    let line = |row: &ReviewRow| ForestRow {
        label: format!("{}, {}", player(rows, row), row.phase.name()),
        bounds: row.bounds,
        ..ForestRow::default()
    };
    let interval = format!("{} interval", percent(rows.first()?.confidence));
    let chart =
        forest(ChartAxis::new(axis, Unit::Percent), of_phases(rows, metric).map(line), &interval);
    let caption =
        "A turn is placing if its side has pieces in hand, and flying if either side flies.";
    forest_figure(&String::from(metric).replace('_', "-"), title.into(), caption, chart)
}

/// What a mistake cost, and what was better.
fn cost(mistake: &MistakeRow, judge: &PlayerName) -> String {
    let MistakeRow { best, loss, value_before: before, value_after: after, .. } = mistake;
    match (judge.meaning(), *loss < 0.75) {
        _ if !before.is_empty() => {
            format!("This turned a {before} into a {after}. {best} (boxed) kept the {before}.")
        }
        (None, true) => format!("This threw away half a point. {best} (boxed) kept it."),
        (None, false) => format!("This turned a win into a loss. {best} (boxed) kept the win."),
        (Some(judge), is_half) if judges_in_points(judge) => format!(
            "The judge expects {loss:.2} of a point more from {best} (boxed), so this probably {}.",
            if is_half { "threw away a win or a draw" } else { "turned a win into a loss" }
        ),
        (Some(_), _) => format!(
            "The judge prefers {best} (boxed) by {loss} in its score, where a piece is worth about 100."
        ),
    }
}

fn boards(mistakes: &[MistakeRow], rows: &[ReviewRow]) -> Vec<BoardFigure> {
    let board = |row: &MistakeRow| {
        let variant = *row.variant.meaning()?;
        let game = Game::from_position(variant, variant.position(&row.position).ok()?);
        let MistakeRow { played, best, turn, game: number, cell, .. } = row;
        let side = Scene::name_of(game.position().side_to_move());
        let cell = if cell.is_empty() { String::new() } else { format!(" of cell {cell}") };
        let judge = &rows.iter().find(|it| it.variant == row.variant)?.judge;
        let decided =
            row.deciding.then(|| format!(" The mistake {}decided the game.", probably(judge)));
        let decided = decided.unwrap_or_default();
        Some(BoardFigure {
            title: format!("{}, as {side}, plays {played} (ringed)", row.engine),
            caption: format!("{}{decided} Turn {turn} in game {number}{cell}.", cost(row, judge)),
            scene: Scene::before(&game, played.parse().ok()?, best.parse().ok()?),
        })
    };
    let players = mistakes.iter().map(|row| &*row.engine).unique().take(MOST_PLAYERS).sorted();
    let worst = |player| {
        let own = mistakes.iter().filter(move |row| &*row.engine == player);
        own.unique_by(|row| &row.position).take(BOARDS_EACH)
    };
    players.flat_map(worst).filter_map(board).collect()
}
