//! An exam's results for people, in the terminal and in a report.

use std::path::Path;

use itertools::{Itertools, chain};

use super::rows::{AnswerRow, ExamRow};
use crate::base::error::Result;
use crate::base::input::Named;
use crate::engine::PlayerName;
use crate::game::{Game, Variant, parse_turns};
use crate::render::board::Scene;
use crate::render::charts::ChartAxis;
use crate::render::table::{
    Rounded, Table, Unit, counted, listed, listed_up_to, percent, read_rows, read_rows_where, row,
    thousands,
};
use crate::run::store::{Job, Manifest};
use crate::study::report::figures::{Figure, forest, forest_figure, plain_row};
use crate::study::report::{BoardFigure, Presented, Rounding, Section, SectionTable};
use crate::study::review::judging::Span;

const MOST_BOARDS: usize = 24;
const BOARDS_EACH: usize = 6;
const METHOD: &str = "An answer is wrong if it throws a win or a draw away. All engines are set the same positions, with no \
    history, and their differences are paired by position.";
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
    Ok(Some(Section {
        name: "exam".into(),
        question: format!("How often is a win or a draw thrown away in {}?", variant.title()),
        answer: conclusion(&rows),
        figures: figures(&rows).collect(),
        lead: Some(SectionTable::of::<ExamRow>("Wrong answers", digest(&rows))),
        paragraphs: vec![METHOD.into()],
        boards_title: "Some of the wrong answers",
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
    let chart =
        forest(axis, shares.clone().map(|row| plain_row(label(row), row.bounds)), &interval);
    let own = forest_figure("wrong-answers", "Wrong answers, in all and by phase", caption, chart);
    let own = own.map(|figure| figure.with_doubt(doubt(shares)));

    let gaps = rows.iter().filter(|row| row.is_difference() && row.phase == Span::WHOLE);
    let axis =
        ChartAxis::new("Difference in wrong answers", Unit::Points).guided([0.0], "no difference");
    let chart =
        forest(axis, gaps.clone().map(|row| plain_row(subject(row), row.bounds)), &interval);
    let differences =
        forest_figure("differences", "Differences between the engines", caption, chart);
    chain(own, differences.map(|figure| figure.with_doubt(doubt(gaps))))
}

fn doubt<'a>(rows: impl Iterator<Item = &'a ExamRow>) -> Option<String> {
    let place = |row: &ExamRow| {
        row.phase.0.map(|phase| format!(" while {}", phase.name())).unwrap_or_default()
    };
    let rough = rows.filter(|row| row.rough).map(|row| subject(row) + &place(row)).collect_vec();
    let names = (!rough.is_empty()).then(|| listed(&rough))?;
    Some(format!("there are too few positions or wrong answers to trust the interval of {names}"))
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
        replay: None,
    })
}

fn rounded(row: &ExamRow) -> Rounded {
    (if row.is_difference() { Unit::Points } else { Unit::Percent }).round(row.bounds)
}

fn subject(row: &ExamRow) -> String {
    let engines = chain([&row.engine], row.is_difference().then_some(&row.minus));
    engines.map(|engine| engine.familiar()).join(" less ")
}

/// A line for each engine and phase, and then one for each difference over all phases.
pub fn digest(rows: &[ExamRow]) -> Table<'static> {
    let shown = rows.iter().filter(|row| !row.is_difference() || row.phase == Span::WHOLE);
    let line =
        |row: &ExamRow| row![subject(row), row.phase.name(), thousands(row.total), rounded(row)];
    Table::with_columns(
        ["engine", "phase", "positions", "wrong answers"],
        shown.map(line).collect_vec(),
    )
}

/// Each engine's own rate, whether the lead of the best is beyond chance, and where the worst goes wrong.
pub fn conclusion(rows: &[ExamRow]) -> String {
    let shares = rows.iter().filter(|row| row.phase == Span::WHOLE && !row.is_difference());
    let ranked = shares.sorted_by(|a, b| a.count.total_cmp(&b.count)).collect_vec();
    let Some((worst, better)) = ranked.split_last() else { return "No position was set.".into() };
    let positions = counted(worst.total, "position");
    let of_worst = format!("{} is wrong in {} of {positions}", subject(worst), rounded(worst));
    let of_others = better.iter().rev().map(|row| format!("{} in {}", subject(row), rounded(row)));
    let rates = listed_up_to(usize::MAX, &chain([of_worst], of_others).collect_vec());
    let failures = failures(ranked.iter().map(|row| row.failures).sum());
    let lead = ranked.get(1).and_then(|next| lead(rows, ranked[0], next));
    chain!([format!("{rates}{failures}.")], weakness(rows, worst), lead).join(" ")
}

/// The phase with most of an engine's errors.
fn weakness(rows: &[ExamRow], whole: &ExamRow) -> Option<String> {
    let is_own = |row: &&ExamRow| row.engine == whole.engine && !row.is_difference();
    let phases = rows.iter().filter(is_own).filter(|row| row.phase != Span::WHOLE);
    let most = phases.max_by(|a, b| a.count.total_cmp(&b.count)).filter(|row| row.count > 0.0)?;
    let share = if 2.0 * most.count > whole.count { "Most" } else { "The largest part" };
    Some(format!(
        "{share} of the errors of {} come while {}, where it is wrong in {} of {}.",
        subject(whole),
        most.phase.name(),
        rounded(most),
        counted(most.total, "position")
    ))
}

fn lead(rows: &[ExamRow], best: &ExamRow, next: &ExamRow) -> Option<String> {
    let is_theirs = |name: &PlayerName| *name == best.engine || *name == next.engine;
    let is_it = |row: &&ExamRow| {
        row.phase == Span::WHOLE && is_theirs(&row.engine) && is_theirs(&row.minus)
    };
    let difference = rows.iter().find(is_it)?;
    let gap = if difference.engine == next.engine {
        difference.bounds
    } else {
        difference.bounds.negated()
    };
    let (best, next, level) = (subject(best), subject(next), percent(difference.confidence));
    let verdict = match gap.low.is_some_and(|low| low > 0.0) {
        true if difference.rough => {
            format!("{best} errs less than {next} here, but on too few positions to trust that")
        }
        true => format!("{best} errs less than {next} with {level} confidence"),
        false => format!("Any gap between {best} and {next} may be chance"),
    };
    Some(format!("{verdict}. {NOT_STRENGTH}"))
}

fn failures(count: u64) -> String {
    match count {
        0 => String::new(),
        count => format!(", but that counts {} with no legal turn", counted(count, "answer")),
    }
}
