//! An exam in a report.

use std::path::Path;

use itertools::Itertools;

use super::digest::{conclusion, digest, subject};
use super::rows::{AnswerRow, ExamRow};
use crate::base::error::Result;
use crate::base::input::Named;
use crate::game::{Game, Variant, parse_turns};
use crate::render::board::Scene;
use crate::render::charts::{ChartAxis, ForestRow};
use crate::render::table::{Unit, percent, read_rows, read_rows_where};
use crate::run::store::{Job, Manifest};
use crate::study::report::digest::listed;
use crate::study::report::figures::{Figure, forest, forest_figure};
use crate::study::report::{BoardFigure, Presented, Rounding, Section, SectionTable};
use crate::study::review::judging::Span;

const MOST_BOARDS: usize = 24;
const BOARDS_EACH: usize = 6;
const METHOD: &str = "An answer is wrong if it throws a win or a draw away. All engines are set the same positions, with no \
    history, and their differences are paired by position.";

impl Presented for ExamRow {
    const ROUNDING: Rounding = Rounding::Digest(|job| Ok(digest(&job.stored.rows()?)));
    const IS_MAIN: bool = true;

    fn is_on_page_of(job: &Job) -> bool {
        matches!(job, Job::Exam(_))
    }

    fn sections(folder: &Path, _: &Manifest) -> Result<Vec<Section>> {
        section(folder).map(Vec::from_iter)
    }
}

fn section(folder: &Path) -> Result<Option<Section>> {
    let rows: Vec<ExamRow> = read_rows(folder)?;
    let Some(variant) = rows.first().and_then(|row| row.variant.meaning()) else { return Ok(None) };
    let wrong: Vec<AnswerRow> = read_rows_where(folder, &[("is_right", "false")])?;
    let by_engine = wrong.chunk_by(|a, b| a.engine == b.engine).collect_vec();
    let each = (MOST_BOARDS / by_engine.len().max(1)).clamp(1, BOARDS_EACH);
    let boards =
        by_engine.iter().flat_map(|own| own.iter().filter_map(|it| board(variant, it)).take(each));
    let rough = rows
        .iter()
        .any(|row| row.rough)
        .then_some("Some intervals rest on few answers. exam.csv marks them as rough.");
    Ok(Some(Section {
        name: "exam".into(),
        question: format!("How often is a win or a draw thrown away in {}?", variant.title()),
        answer: conclusion(&rows),
        figures: [false, true]
            .into_iter()
            .filter_map(|of_differences| figure(&rows, of_differences))
            .collect(),
        lead: Some(SectionTable::of::<ExamRow>("Wrong answers", digest(&rows))),
        paragraphs: [METHOD].into_iter().chain(rough).map(String::from).collect(),
        boards: boards.take(MOST_BOARDS).collect(),
        ..Section::default()
    }))
}

fn figure(rows: &[ExamRow], of_differences: bool) -> Option<Figure> {
    let is_shown = |row: &&ExamRow| {
        row.is_difference() == of_differences && (!of_differences || row.phase == Span::WHOLE)
    };
    let line = |row: &ExamRow| ForestRow {
        label: if of_differences {
            subject(row)
        } else {
            format!("{}, {}", subject(row), row.phase.name())
        },
        bounds: row.bounds,
        ..ForestRow::default()
    };
    let shown = rows.iter().filter(is_shown).sorted_by_key(|row| row.phase).map(line);
    let (name, title, axis) = match of_differences {
        false => (
            "wrong-answers",
            "Wrong answers, in all and by phase",
            ChartAxis::new("Share of positions", Unit::Percent),
        ),
        true => (
            "differences",
            "Differences between the engines",
            ChartAxis::new("Difference in wrong answers", Unit::Points)
                .guided([0.0], "no difference"),
        ),
    };
    let interval = format!("{} interval", percent(rows.first()?.confidence));
    forest_figure(
        name,
        title.into(),
        "Further to the left is better.",
        forest(axis, shown, &interval),
    )
}

fn board(variant: &Variant, answer: &AnswerRow) -> Option<BoardFigure> {
    let game = Game::from_position(*variant, variant.position(&answer.position).ok()?);
    let (best, side) = (parse_turns(&answer.best).ok()?, game.position().side_to_move());
    let others = match best.get(1..)? {
        [] => "Only it keeps the true value.".into(),
        others => format!("It keeps the true value, like {}.", listed(others)),
    };
    Some(BoardFigure {
        title: format!(
            "{}, as {}, plays {} (ringed)",
            answer.engine.familiar(),
            Scene::name_of(side),
            answer.turn
        ),
        caption: format!("Better is {} (boxed). {others} Position: {}", best[0], answer.position),
        scene: Scene::before(&game, answer.turn.parse().ok()?, best[0]),
    })
}
