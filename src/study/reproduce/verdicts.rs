//! The published claims beside our measurements, for the terminal.

use std::io::{self, Write};

use itertools::{Itertools, chain};

use super::explanations::{Change, as_claims, caveats};
use super::job::Reproduction;
use super::multiverse::name_with_slip;
use super::page::DIFFERS;
use crate::experiment::definition::Plan;
use crate::experiment::results::tables::ClaimRow;
use crate::render::table::{Format, Table, Value};
use crate::study::report::{RunView, digest, write_findings, write_reasons};

pub fn write_verdicts(found: &Reproduction, format: Format, to: &mut dyn Write) -> io::Result<()> {
    let plan = Plan::default();
    let view = RunView { claims: found.claims.clone(), ..RunView::empty(&plan) }.relabelled();
    let explanations = as_claims(&found.explanations, &plan);
    // Each table comes with the name that each of its rows has in the multiverse.
    let with_slip = found
        .explanations
        .iter()
        .map(|it| (it.change == Change::V0).then(|| name_with_slip(&it.row.claim)));
    let tables = [
        (
            "Verdicts",
            &view.claims,
            view.claims.iter().map(|row| Some(row.claim.clone())).collect_vec(),
        ),
        ("Explanations", &explanations, with_slip.collect()),
    ];
    for (title, rows, names) in tables.into_iter().filter(|table| !table.1.is_empty()) {
        writeln!(to, "{}{title}\n", if format == Format::Latex { "% " } else { "" })?;
        with_agreement(found, rows, names).write(format, to)?;
        writeln!(to)?;
    }
    if format == Format::Latex {
        return Ok(());
    }
    // An experiment that was asked for by name and has no verdict is shown as `run` shows it.
    for part in found.parts.iter().filter(|part| found.is_selection && part.judgements.is_empty()) {
        write_findings(part, to).and_then(|()| writeln!(to))?;
    }
    let notes = notes(found, &view).join(" ");
    if !notes.is_empty() {
        writeln!(to, "{}", textwrap::fill(&notes, 100))?;
    }
    match format {
        Format::Table => write_reasons(&[view.claims, explanations].concat(), to),
        _ => Ok(()),
    }
}

fn with_agreement(
    found: &Reproduction,
    rows: &[ClaimRow],
    names: Vec<Option<String>>,
) -> Table<'static> {
    let agreement = |name: Option<String>| {
        let spread = found.spread.iter().find(|spread| Some(&spread.claim) == name.as_ref());
        Value::from(spread.map(|it| format!("{} of {}", it.consistent, it.engines)))
    };
    match found.spread.is_empty() {
        true => digest::claims(rows),
        false => digest::claims(rows)
            .with_column("multiverse", names.into_iter().map(agreement).collect_vec()),
    }
}

fn notes(found: &Reproduction, view: &RunView) -> Vec<String> {
    let when = |applies: bool, text: &str| applies.then(|| text.to_owned());

    let rows = || chain(&view.claims, found.explanations.iter().map(|it| &it.row));
    let full_board = found.exact.last().map(|fact| {
        format!(
            "The exact chance that random players fill the board is {:.5}%.",
            100.0 * fact.value
        )
    });
    let has_claims = rows().next().is_some();
    let meets_aim = found.calibration.iter().filter(|row| row.meets_aim).count();
    let notes = [
        when(has_claims, &format!("Measurements come with their {}s.", view.interval())),
        when(
            rows().any(|row| row.predicted().is_some()),
            "`predicted` is what a study of the published size would find if we are right.",
        ),
        digest::assumed_size_note(rows()),
        when(
            has_claims && !found.spread.is_empty(),
            "`multiverse` counts the plausible engines that are consistent with the claim.",
        ),
        when(view.claims.iter().any(|row| row.engine_dependent), DIFFERS),
        when(!found.explanations.is_empty(), &caveats(&found.explanations).join(" ")),
        full_board,
        when(
            !found.calibration.is_empty(),
            &format!(
                "In the calibration, {meets_aim} of {} cases meet their aim.",
                found.calibration.len()
            ),
        ),
    ];
    notes.into_iter().flatten().collect()
}
