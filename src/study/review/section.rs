//! A review in a report.

use std::path::Path;

use super::judging::ReviewMetric::{self, Decided, Mistakes};
use super::judging::TABLES;
use super::mistakes::{MistakeRow, probably, worst_of_each};
use super::summary::ReviewRow;
use super::trust::trust;
use super::view::{ReviewView, ToldGame, of_phases};
use crate::base::error::Result;
use crate::base::input::Named;
use crate::experiment::definition::{Labels, Plan};
use crate::game::{Game, Side};
use crate::render::board::Scene;
use crate::render::charts::ChartAxis;
use crate::render::table::{Unit, percent, read_rows};
use crate::run::store::Manifest;
use crate::study::report::figures::{Figure, forest, forest_figure, plain_row};
use crate::study::report::{BoardFigure, Presented, Replay, Rounding, Section, SectionTable};

const BY_TABLES: &str =
    "Solved tables judge every turn that they reach. A mistake throws away a win or a draw.";
const BY_ENGINE: &str =
    "These are the judge's opinions. A mistake is a turn that it scores well below its own choice.";

impl Presented for ReviewRow {
    const ROUNDING: Rounding = Rounding::ByMetric;

    fn sections(folder: &Path, manifest: &Manifest) -> Result<Vec<Section>> {
        section(folder, &manifest.job.plan()).map(Vec::from_iter)
    }
}

/// `None` where the folder has no review.
fn section(folder: &Path, plan: &Plan) -> Result<Option<Section>> {
    let view = ReviewView::of(read_rows(folder)?, folder, plan)?;
    let Some(first) = view.rows.first() else { return Ok(None) };
    let method = if *first.judge == *TABLES { BY_TABLES } else { BY_ENGINE };
    let replay = |(place, told)| replay(&view, plan, place, told);
    let mut section = Section {
        name: "review".into(),
        question: "Why do they lose?".into(),
        answer: view.answer(),
        caveats: trust(&view.rows),
        paragraphs: vec![method.into()],
        replays: view.games.iter().enumerate().map(replay).collect(),
        ..Section::default()
    };
    let table = SectionTable::of::<ReviewRow>("Mistakes and lost games", view.digest());
    if view.is_of_few_games {
        section.lead = Some(table);
        section.replays_title = "Each game with its mistakes";
    } else {
        let where_decided = format!("Where lost games were {}decided", probably(&first.judge));
        section.figures.extend(figure(
            &view,
            Mistakes,
            "Mistakes by phase",
            "Share of turns that are mistakes",
        ));
        section.figures.extend(figure(&view, Decided, &where_decided, "Share of lost games"));
        section.tables.push(table);
        section.replays_title = "The games of the worst mistakes";
    }
    let mut mistakes: Vec<MistakeRow> = read_rows(folder)?;
    let worst = worst_of_each(&mistakes);
    Labels::of(plan).relabel(mistakes.iter_mut().map(|row| &mut row.engine));
    section.boards_title = "The worst mistakes";
    section.boards = worst.into_iter().filter_map(|place| board(&view, &mistakes[place])).collect();
    Ok(Some(section))
}

fn figure(view: &ReviewView, metric: ReviewMetric, title: &str, axis: &str) -> Option<Figure> {
    let label = |row: &ReviewRow| format!("{}, {}", view.player(row), row.phase.name());
    let lines = of_phases(&view.rows, metric).map(|row| plain_row(label(row), row.bounds));
    let interval = format!("{} interval", percent(view.rows.first()?.confidence));
    let chart = forest(ChartAxis::new(axis, Unit::Percent), lines, &interval);
    let caption =
        "A turn is placing if its side has pieces in hand, and flying if either side flies.";
    let figure = forest_figure(&String::from(metric).replace('_', "-"), title, caption, chart)?;
    Some(figure.with_doubt(view.doubt(metric)))
}

fn board(view: &ReviewView, row: &MistakeRow) -> Option<BoardFigure> {
    let variant = *row.variant.meaning()?;
    let game = Game::from_position(variant, variant.position(&row.position).ok()?);
    let MistakeRow { played, best, turn, game: number, cell, .. } = row;
    let side = Scene::name_of(game.position().side_to_move());
    let cell = if cell.is_empty() { String::new() } else { format!(" of cell {cell}") };
    let cost = row.cost(&view.judge_of(&row.variant));
    Some(BoardFigure {
        title: format!(
            "{}, as {side}, plays {played} (ringed), and not {best} (boxed)",
            row.engine
        ),
        caption: format!("{cost} Turn {turn} in game {number}{cell}."),
        scene: Scene::before(&game, played.parse().ok()?, best.parse().ok()?),
        replay: view.games.iter().position(|told| told.has(row)).map(replay_id),
    })
}

fn replay_id(place: usize) -> String {
    format!("reviewed-game-{}", place + 1)
}

fn replay(view: &ReviewView, plan: &Plan, place: usize, told: &ToldGame) -> Replay {
    let ToldGame { cited, game, .. } = told;
    let cell = plan.cells.iter().find(|cell| cell.cell == cited.cell);
    let random = cell.and_then(|cell| cell.opening_turns).unwrap_or(0) as usize;
    let players = match cited.first == cited.second {
        true => [Side::First, Side::Second].map(|side| side.name().into()),
        false => [&cited.first, &cited.second].map(ToString::to_string),
    };
    Replay {
        id: Some(replay_id(place)),
        title: cited.title(),
        origin: told.players(),
        game: game.clone(),
        players,
        opening: [cited.opening_length().saturating_sub(random), random],
        notes: view.notes_on(told),
    }
}
