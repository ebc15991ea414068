//! A review in a report.

use std::path::Path;

use itertools::Itertools;

use super::list::MistakeRow;
use super::summary::{ReviewRow, digest};
use crate::base::error::Result;
use crate::base::input::Named;
use crate::experiment::definition::{Labels, Plan};
use crate::game::{Game, Side};
use crate::render::board::Scene;
use crate::render::charts::{ChartAxis, ForestRow};
use crate::render::table::{Unit, counted, percent, read_rows};
use crate::study::report::figures::{Figure, forest, forest_figure};
use crate::study::report::{BoardFigure, Section};
use crate::study::review::judging::ReviewMetric::{self, Decided, Mistakes};
use crate::study::review::judging::Span;

const MOST_PLAYERS: usize = 12;
const BOARDS_EACH: usize = 3;

/// `None` where the folder has no review.
pub fn section(folder: &Path, plan: &Plan) -> Result<Option<Section>> {
    let (mut rows, mut mistakes): (Vec<ReviewRow>, Vec<MistakeRow>) =
        (read_rows(folder)?, read_rows(folder)?);
    let labels = Labels::of(plan);
    labels.relabel(rows.iter_mut().map(|row| &mut row.engine));
    labels.relabel(mistakes.iter_mut().map(|row| &mut row.engine));
    let Some(judge) = rows.first().map(|row| row.judge.familiar()) else { return Ok(None) };
    let by_tables = &*judge == "tables";
    let method = match by_tables {
        true => {
            "Solved tables judge every turn that they reach. A mistake throws away a win or a draw."
                .into()
        }
        false => format!(
            "The judge is {judge}, so these are its opinions. A mistake is a turn that it scores well below its own choice."
        ),
    };
    let figures = [
        figure(&rows, Mistakes, "Mistakes by phase", "Share of turns that are mistakes"),
        figure(&rows, Decided, "Where lost games were decided", "Share of lost games"),
    ];
    let rough = rows.iter().any(|row| row.rough);
    let mut section = Section {
        name: "review".into(),
        question: "Why do they lose?".into(),
        answer: answer(&rows),
        figures: figures.into_iter().flatten().collect(),
        paragraphs: vec![method],
        boards: boards(&mistakes, by_tables),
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

/// With the variant, if there are several.
fn player(rows: &[ReviewRow], row: &ReviewRow) -> String {
    match rows[0].variant == rows[rows.len() - 1].variant {
        true => row.engine.to_string(),
        false => format!("{} in {}", row.engine, row.variant),
    }
}

fn answer(rows: &[ReviewRow]) -> String {
    let by_player = of_phases(rows, Decided).chunk_by(|row| player(rows, row));
    let sentences = by_player.into_iter().filter_map(|(name, phases)| {
        let most = phases.max_by_key(|row| row.count).filter(|row| row.count > 0)?;
        let forfeits = forfeits(
            rows.iter().filter(|row| (&row.variant, &row.engine) == (&most.variant, &most.engine)),
        );
        Some(format!(
            "The deciding mistake of {name} comes most often while {}: in {} of {}{forfeits}.",
            most.phase.name(),
            most.count,
            counted(most.total, "lost game")
        ))
    });
    match sentences.take(3).join(" ") {
        none if none.is_empty() => match forfeits(rows.iter()) {
            none if none.is_empty() => {
                "No lost game was decided by a mistake that the judge could see.".into()
            }
            some => format!("No mistake that the judge could see decided the lost games{some}."),
        },
        text => text,
    }
}

/// A clause on lost games.
fn forfeits<'a>(rows: impl Iterator<Item = &'a ReviewRow>) -> String {
    let is_forfeit =
        |row: &&ReviewRow| matches!(row.metric, ReviewMetric::LostBy(it) if it.is_forfeit());
    match rows.filter(is_forfeit).filter(|row| row.phase == Span::WHOLE).map(|row| row.count).sum()
    {
        0_u64 => String::new(),
        1 => ", of which 1 was forfeited".into(),
        games => format!(", of which {games} were forfeited"),
    }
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
fn cost(
    MistakeRow { best, loss, value_before, value_after, .. }: &MistakeRow,
    by_tables: bool,
) -> String {
    match (&**value_before, by_tables) {
        ("", false) => format!(
            "The judge prefers {best} (boxed) by {loss} in its score, where a piece is worth about 100."
        ),
        ("", true) if *loss < 1.0 => {
            format!("This threw away half a point. {best} (boxed) kept it.")
        }
        ("", true) => format!("This turned a win into a loss. {best} (boxed) kept the win."),
        (before, _) => format!(
            "This turned a {before} into a {value_after}. {best} (boxed) kept the {before}."
        ),
    }
}

fn boards(mistakes: &[MistakeRow], by_tables: bool) -> Vec<BoardFigure> {
    let board = |row: &MistakeRow| {
        let variant = *row.variant.meaning()?;
        let game = Game::from_position(variant, variant.position(&row.position).ok()?);
        let MistakeRow { played, best, turn, game: number, cell, .. } = row;
        let side = game.position().side_to_move();
        let (side, shade) = (side.name(), if side == Side::First { "dark" } else { "light" });
        let cell = if cell.is_empty() { String::new() } else { format!(" of cell {cell}") };
        let decided = if row.deciding { " The mistake decided the game." } else { "" };
        Some(BoardFigure {
            title: format!("{}, as {side} ({shade}), plays {played} (ringed)", row.engine),
            caption: format!(
                "{}{decided} Turn {turn} in game {number}{cell}.",
                cost(row, by_tables)
            ),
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
