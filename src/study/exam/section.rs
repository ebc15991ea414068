//! An exam's results for people, in the terminal and in a report.

use std::path::Path;

use itertools::{Itertools, chain};

use super::rows::{AnswerRow, ExamRow};
use crate::base::error::Result;
use crate::base::input::Named;
use crate::game::{Game, Variant, parse_turns};
use crate::render::board::Scene;
use crate::render::charts::ChartAxis;
use crate::render::table::{
    Rounded, Table, Unit, Value, counted, percent, read_rows, read_rows_where, row,
};
use crate::run::store::{Job, Manifest};
use crate::study::report::digest::listed;
use crate::study::report::figures::{Figure, forest, forest_figure, plain_row};
use crate::study::report::{BoardFigure, Presented, Rounding, Section, SectionTable};
use crate::study::review::judging::Span;

const MOST_BOARDS: usize = 24;
const BOARDS_EACH: usize = 6;
const METHOD: &str = "An answer is wrong if it throws a win or a draw away. All engines are set the same positions, with no \
    history, and their differences are paired by position.";
const ROUGH: &str = "Some intervals rest on few answers. exam.csv marks them as rough.";
const NOT_STRENGTH: &str = "Erring less here need not mean playing better: a match decides that.";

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
    let rough = rows.iter().any(|row| row.rough).then_some(ROUGH);
    Ok(Some(Section {
        name: "exam".into(),
        question: format!("How often is a win or a draw thrown away in {}?", variant.title()),
        answer: conclusion(&rows),
        figures: figures(&rows).collect(),
        lead: Some(SectionTable::of::<ExamRow>("Wrong answers", digest(&rows))),
        paragraphs: [METHOD].into_iter().chain(rough).map(String::from).collect(),
        boards: boards.take(MOST_BOARDS).collect(),
        ..Section::default()
    }))
}

/// The engines' own shares, and then their differences. There is at least one row.
fn figures(rows: &[ExamRow]) -> impl Iterator<Item = Figure> {
    let interval = format!("{} interval", percent(rows[0].confidence));
    let caption = "Further to the left is better.";

    let shares = rows.iter().filter(|row| !row.is_difference()).sorted_by_key(|row| row.phase);
    let label = |row: &ExamRow| format!("{}, {}", subject(row), row.phase.name());
    let axis = ChartAxis::new("Share of positions", Unit::Percent);
    let chart = forest(axis, shares.map(|row| plain_row(label(row), row.bounds)), &interval);
    let own = forest_figure("wrong-answers", "Wrong answers, in all and by phase", caption, chart);

    let gaps = rows.iter().filter(|row| row.is_difference() && row.phase == Span::WHOLE);
    let axis =
        ChartAxis::new("Difference in wrong answers", Unit::Points).guided([0.0], "no difference");
    let chart = forest(axis, gaps.map(|row| plain_row(subject(row), row.bounds)), &interval);
    chain(own, forest_figure("differences", "Differences between the engines", caption, chart))
}

fn board(variant: &Variant, answer: &AnswerRow) -> Option<BoardFigure> {
    let game = Game::from_position(*variant, variant.position(&answer.position).ok()?);
    let (best, side) = (parse_turns(&answer.best).ok()?, game.position().side_to_move());
    let others = match best.get(1..)? {
        [] => "Only it keeps the true value.".into(),
        others => format!("It keeps the true value, like {}.", listed(others)),
    };
    let (engine, side) = (answer.engine.familiar(), Scene::name_of(side));
    Some(BoardFigure {
        title: format!("{engine}, as {side}, plays {} (ringed)", answer.turn),
        caption: format!("Better is {} (boxed). {others} Position: {}", best[0], answer.position),
        scene: Scene::before(&game, answer.turn.parse().ok()?, best[0]),
    })
}

fn rounded(row: &ExamRow) -> Rounded {
    (if row.is_difference() { Unit::Points } else { Unit::Percent }).round(row.bounds)
}

fn subject(row: &ExamRow) -> String {
    let engines = chain([&row.engine], row.is_difference().then_some(&row.minus));
    engines.map(|engine| engine.familiar()).join(" less ")
}

/// A line for each engine and each difference, with a column for each phase.
pub fn digest(rows: &[ExamRow]) -> Table<'static> {
    let phases =
        Span::all().filter(|&phase| rows.iter().any(|row| row.phase == phase)).collect_vec();
    let line = |rows: &[ExamRow]| {
        let share =
            |&phase: &Span| Value::from(rows.iter().find(|row| row.phase == phase).map(rounded));
        chain(row![subject(&rows[0])], phases.iter().map(share)).collect()
    };
    let lines = rows.chunk_by(|a, b| (&a.engine, &a.minus) == (&b.engine, &b.minus)).map(line);
    let columns = chain(["wrong answers of"], phases.iter().map(|phase| phase.name()));
    Table::with_columns(columns, lines.collect_vec())
}

/// Who errs least, and whether that is beyond chance.
pub fn conclusion(rows: &[ExamRow]) -> String {
    let whole = || rows.iter().filter(|row| row.phase == Span::WHOLE);
    let shares = whole().filter(|row| !row.is_difference());
    let ranked = shares.sorted_by(|a, b| a.count.total_cmp(&b.count)).collect_vec();
    let Some(best) = ranked.first() else { return "No position was set.".into() };
    let positions = counted(best.total, "position");
    let share = format!("{} is wrong in {} of {positions}", subject(best), rounded(best));
    let difference = ranked.get(1).and_then(|next| {
        let is_theirs = |name| name == &best.engine || name == &next.engine;
        Some((next, whole().find(|row| is_theirs(&row.engine) && is_theirs(&row.minus))?))
    });
    let Some((next, difference)) = difference else { return format!("{share}{}.", failures(best)) };
    let bounds = difference.bounds;
    let gap = if difference.engine == next.engine { bounds } else { bounds.negated() };
    let verdict = match gap.low.is_some_and(|low| low > 0.0) {
        true if difference.rough => "but that interval is rough".into(),
        true => {
            format!("so {} errs less with {} confidence", subject(best), percent(best.confidence))
        }
        false => "which may be chance".into(),
    };
    let next = subject(next);
    let next = if ranked.len() > 2 { format!("The next best, {next},") } else { next };
    let (gap, failures) = (Unit::Points.round(gap), failures(difference));
    format!("{share}. {next} is wrong in {gap} more, {verdict}{failures}. {NOT_STRENGTH}")
}

fn failures(row: &ExamRow) -> String {
    match row.failures {
        0 => String::new(),
        count => format!(", but that counts {} with no legal turn", counted(count, "answer")),
    }
}
