//! A review in a report.

use std::path::Path;

use itertools::Itertools;

use super::judging::ReviewMetric::{self, Decided, Lost, LostBy, LostFromOpening, Mistakes};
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
use crate::render::charts::ChartAxis;
use crate::render::table::{Unit, counted, percent, read_rows, thousands};
use crate::run::store::Manifest;
use crate::study::report::figures::{Figure, forest, forest_figure, plain_row};
use crate::study::report::{BoardFigure, Presented, Rounding, Section};

const MOST_PLAYERS: usize = 12;
const MOST_TOLD: usize = 3;
const BOARDS_EACH: usize = 3;
const BY_TABLES: &str =
    "Solved tables judge every turn that they reach. A mistake throws away a win or a draw.";
const BY_ENGINE: &str =
    "These are the judge's opinions. A mistake is a turn that it scores well below its own choice.";
const ROUGH: &str = "Some intervals rest on few games. review.csv marks them as rough.";

impl Presented for ReviewRow {
    const ROUNDING: Rounding = Rounding::ByMetric;

    fn sections(folder: &Path, manifest: &Manifest) -> Result<Vec<Section>> {
        section(folder, &manifest.job.plan()).map(Vec::from_iter)
    }
}

/// `None` where the folder has no review.
fn section(folder: &Path, plan: &Plan) -> Result<Option<Section>> {
    let mut rows: Vec<ReviewRow> = read_rows(folder)?;
    let mut mistakes: Vec<MistakeRow> = read_rows(folder)?;
    let labels = Labels::of(plan);
    labels.relabel(rows.iter_mut().map(|row| &mut row.engine));
    labels.relabel(mistakes.iter_mut().map(|row| &mut row.engine));
    let Some(first) = rows.first() else { return Ok(None) };
    let method = if *first.judge == *TABLES { BY_TABLES } else { BY_ENGINE };
    let where_decided = format!("Where lost games were {}decided", probably(&first.judge));
    let figures = [
        figure(&rows, Mistakes, "Mistakes by phase", "Share of turns that are mistakes"),
        figure(&rows, Decided, &where_decided, "Share of lost games"),
    ];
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
    section.paragraphs.extend(rows.iter().any(|row| row.rough).then(|| ROUGH.into()));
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
        let whole = || own.iter().filter(|row| row.phase == Span::WHOLE);
        let count = |is_it: fn(ReviewMetric) -> bool| -> u64 {
            whole().filter(|row| is_it(row.metric)).map(|row| row.count).sum()
        };
        let lost = Some(count(|metric| metric == Lost)).filter(|&games| games > 0)?;
        let decided = count(|metric| metric == Decided);
        let from_opening = count(|metric| metric == LostFromOpening);
        let forfeited = count(|metric| matches!(metric, LostBy(ending) if ending.is_forfeit()));
        let unexplained = lost.saturating_sub(decided + from_opening + forfeited);
        let most = of_phases(own, Decided).max_by_key(|row| row.count);
        let phase = most.map_or("", |row| row.phase.name());
        let probably = probably(&own[0].judge);
        let causes = [
            (decided, format!("{probably}decided by a mistake, most often while {phase}")),
            (from_opening, format!("{probably}lost from the opening")),
            (forfeited, "forfeited".into()),
            (unexplained, "lost by no mistake that the judge could see".into()),
        ];
        let mut told = causes.into_iter().filter(|(games, _)| *games > 0).map(|(games, cause)| {
            format!("{} {} {cause}", thousands(games), if games == 1 { "was" } else { "were" })
        });
        let player = player(rows, &own[0]);
        Some(format!("{player} lost {}: {}.", counted(lost, "game"), told.join("; ")))
    };
    let text = by_player.filter_map(sentence).take(MOST_TOLD).join("\n");
    if text.is_empty() { "No game was lost.".into() } else { text }
}

fn figure(rows: &[ReviewRow], metric: ReviewMetric, title: &str, axis: &str) -> Option<Figure> {
    let label = |row: &ReviewRow| format!("{}, {}", player(rows, row), row.phase.name());
    let lines = of_phases(rows, metric).map(|row| plain_row(label(row), row.bounds));
    let interval = format!("{} interval", percent(rows.first()?.confidence));
    let chart = forest(ChartAxis::new(axis, Unit::Percent), lines, &interval);
    let caption =
        "A turn is placing if its side has pieces in hand, and flying if either side flies.";
    forest_figure(&String::from(metric).replace('_', "-"), title, caption, chart)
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
