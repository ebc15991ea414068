//! `course.csv`: how the true value moves in the course of whole games.

use std::path::Path;

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::input::Named;
use crate::engine::PlayerName;
use crate::experiment::definition::{Labels, Plan};
use crate::game::VariantName;
use crate::render::charts::ChartAxis;
use crate::render::table::{
    Bounds, Rounded, Table, Unit, Value, file_row, percent, read_rows, row,
};
use crate::run::store::Manifest;
use crate::stats::{Method, Quantity};
use crate::study::report::figures::{Dot, Figure, LineChart};
use crate::study::report::{Presented, Rounding, Section};
use crate::study::review::judging::CourseMetric;

/// With more cells than this, the lines would be too small to read.
const MOST_DRAWN: usize = 6;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CourseRow {
    pub cell: String,
    pub variant: VariantName,
    pub a: PlayerName,
    pub b: PlayerName,
    pub turn: Option<usize>,
    pub metric: CourseMetric,
    pub count: Option<u64>,
    pub total: u64,
    pub bounds: Bounds,
    pub confidence: f64,
    pub method: Method,
}
file_row!(CourseRow, "course.csv");

impl Presented for CourseRow {
    const ROUNDING: Rounding = Rounding::ByMetric;

    fn sections(folder: &Path, manifest: &Manifest) -> Result<Vec<Section>> {
        Ok(Vec::from_iter(course_section_of(read_rows(folder)?, &manifest.job.plan())))
    }
}

/// `None` where the games have not been judged whole.
pub fn course_section_of(mut rows: Vec<CourseRow>, plan: &Plan) -> Option<Section> {
    Labels::of(plan).relabel(rows.iter_mut().flat_map(|row| [&mut row.a, &mut row.b]));
    let mut section = Section {
        name: "course".into(),
        question: "Who holds the win as the games go on?".into(),
        answer: answer(&rows),
        figures: figure(&rows).into_iter().collect(),
        ..Section::default()
    };
    section.fold("The course of the true value", &rows, digest);
    (!rows.is_empty()).then_some(section)
}

fn rounded(rows: &[CourseRow], metric: CourseMetric) -> Option<Rounded> {
    let unit = if metric.quantity() == Quantity::Rate { Unit::Percent } else { Unit::Plain };
    rows.iter().find(|row| row.metric == metric).map(|row| unit.round(row.bounds))
}

fn players(row: &CourseRow) -> String {
    [&row.a, &row.b].into_iter().dedup().join(" v ")
}

fn answer(rows: &[CourseRow]) -> String {
    let changes = rows.iter().filter(|row| row.metric == CourseMetric::ValueChanges);
    let range = changes.map(|row| row.bounds).minmax_by_key(|it| it.estimate).into_option();
    let range = range.into_iter().flat_map(<[_; 2]>::from).map(|it| Unit::Plain.round(it));
    let mut answer =
        format!("The true value changes {} times in a game.", range.dedup().join(" up to "));
    if rows.iter().map(|row| &row.cell).all_equal()
        && let Some(share) = rounded(rows, CourseMetric::NeverInDoubt)
    {
        answer += &format!(" Of first's wins, {share} were never in doubt.");
    }
    answer
}

fn digest(rows: &[CourseRow]) -> Table<'static> {
    let lines = rows.chunk_by(|a, b| a.cell == b.cell).map(|rows| {
        let shown = CourseMetric::BY_GAME.map(|metric| Value::from(rounded(rows, metric)));
        chain(row![&rows[0].variant, players(&rows[0])], shown).collect()
    });
    let columns = chain(["variant", "engines"], CourseMetric::BY_GAME.map(Named::name));
    Table::with_columns(columns, lines.collect_vec())
}

fn figure(rows: &[CourseRow]) -> Option<Figure> {
    let names = ["first wins", "drawn", "second wins", "first has never let the win go"];
    let dot = |row: &CourseRow| {
        let name = names[CourseMetric::BY_TURN.iter().position(|&it| it == row.metric)?];
        // Cells that differ in nothing else are told apart by their own names.
        let is_twin = |it: &CourseRow| {
            it.cell != row.cell && (&it.variant, &it.a, &it.b) == (&row.variant, &row.a, &row.b)
        };
        let cell = if rows.iter().any(is_twin) { row.cell.clone() } else { String::new() };
        let traits = [row.variant.to_string(), players(row), cell, name.into()];
        Some(Dot::new(traits, row.turn? as f64, row.bounds))
    };
    if rows.iter().unique_by(|row| &row.cell).count() > MOST_DRAWN {
        return None;
    }
    let interval = format!("{} interval", percent(rows.first()?.confidence));
    let chart = LineChart {
        name: "course".into(),
        title: "The true value of the games, turn by turn".into(),
        caption: "Each game counts by what perfect play would give from there on. One that has ended keeps its result.",
        ..LineChart::new("turn", ChartAxis::new("Share of games", Unit::Percent), interval)
    };
    chart.figure(&rows.iter().filter_map(dot).collect_vec())
}
