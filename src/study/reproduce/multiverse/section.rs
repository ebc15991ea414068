//! The multiverse in a report.

use std::path::Path;

use itertools::Itertools;

use super::figures::{curve, grid};
use super::tables::{EngineRow, FittedRow, SpreadRow, name_with_slip};
use crate::base::error::Result;
use crate::base::input::Named;
use crate::render::table::{Bounds, Table, Unit, read_rows, row, thousands};
use crate::study::report::{RunView, Section, SectionTable};

pub fn section(folder: &Path, view: &RunView) -> Result<Option<Section>> {
    let (spread, engines): (Vec<SpreadRow>, Vec<EngineRow>) =
        (read_rows(folder)?, read_rows(folder)?);
    let Some(first) = spread.first() else { return Ok(None) };
    let claims = engines.chunk_by(|a, b| a.claim == b.claim).collect_vec();
    let unit = |claim: &str| {
        claims
            .iter()
            .find(|rows| rows[0].claim == claim)
            .map_or(Unit::Percent, |rows| rows[0].unit(view))
    };
    let first_move =
        claims.iter().find(|rows| rows[0].claim == "first-move").and_then(|rows| grid(rows, view));
    let fitted: Vec<FittedRow> = read_rows(folder)?;
    Ok(Some(Section {
        name: "multiverse".into(),
        question: "Which claims hold for any plausible engine, and which only for a few?".into(),
        answer: answer(&spread, first.engines),
        lead: Some(SectionTable::of::<SpreadRow>("Claims", spread_table(&spread, &unit))),
        paragraphs: vec![format!(
            "Each of {} engines stands in for medium, and every claim that depends on an engine is judged again. \
             A claim whose name ends in v0 has the sign slip in its old engine. The ranges leave out the engines \
             whose games have no randomness.", first.engines ),
            "Each engine plays few games, so a figure is consistent more easily here than among the verdicts and explanations.".into()],
        figures: first_move
            .into_iter()
            .chain(claims.iter().filter_map(|rows| curve(rows, view)))
            .collect(),
        tables: vec![SectionTable::of::<FittedRow>( "The engines that fit best, measured again on a fresh seed",
            fitted_table(&fitted, &unit),
        )],
        ..Section::default()
    }))
}

fn answer(spread: &[SpreadRow], engines: u64) -> String {
    let count =
        |claim: &str| spread.iter().find(|row| row.claim == claim).map(|row| row.consistent);
    let parity =
        |name: fn(&str) -> String| count(&name("parity-even")).zip(count(&name("parity-odd")));
    let parity_sentence = |search: &str, (even, odd)| {
        format!(
            "With {search}, the figure for an even depth holds for {even} of them, and that for an odd one for {odd}."
        )
    };
    let sentences = [
        count("first-move").map(|count| {
            format!(
                "The published first-move rate holds for {count} of {engines} plausible engines."
            )
        }),
        parity(str::to_owned).map(|counts| parity_sentence("a correct search", counts)),
        parity(name_with_slip).map(|counts| parity_sentence("the sign slip", counts)),
    ];
    sentences.into_iter().flatten().join(" ")
}

fn spread_table(rows: &[SpreadRow], unit: &dyn Fn(&str) -> Unit) -> Table<'static> {
    let line = |row: &SpreadRow| {
        let [least, median, greatest] = [row.least, row.median, row.greatest]
            .map(|it| unit(&row.claim).round(Bounds::bare(it)));
        row![
            &row.claim,
            if row.consistent == row.engines { "all" } else { &row.holds_for },
            row.consistent,
            row.differs,
            row.inconclusive,
            least,
            median,
            greatest,
            &row.strongest_setting
        ]
    };
    let columns = [
        "claim",
        "holds for",
        "consistent",
        "differs",
        "inconclusive",
        "least",
        "median",
        "greatest",
        "moved most by",
    ];
    Table::with_columns(columns, rows.iter().map(line).collect_vec())
}

fn fitted_table(rows: &[FittedRow], unit: &dyn Fn(&str) -> Unit) -> Table<'static> {
    let line = |row: &FittedRow| {
        let measured = unit(&row.claim).round(row.bounds);
        row![
            &row.engine,
            &row.old_engine,
            row.claims_fitted_in_grid,
            row.claims_fitted_afresh,
            &row.claim,
            measured,
            thousands(row.total),
            row.verdict.name()
        ]
    };
    let columns = [
        "fitted engine",
        "old engine",
        "claims matched in the grid",
        "and afresh",
        "claim",
        "measured",
        "games counted",
        "verdict",
    ];
    Table::with_columns(columns, rows.iter().map(line).collect_vec())
}
