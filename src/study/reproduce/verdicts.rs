//! The published claims beside our measurements, for the terminal.

use std::io::{self, Write};

use itertools::{Itertools, chain};

use super::exact::full_board_chance;
use super::explanations::{Change, ExplanationRow, as_claims, caveats};
use super::job::Reproduction;
use super::meaning::{PlainWords, THE_PAGE};
use super::multiverse::name_with_slip;
use crate::experiment::definition::Plan;
use crate::experiment::results::tables::ClaimRow;
use crate::render::table::{Format, Table, Value, listed};
use crate::study::report::{RunView, digest, write_findings, write_reasons};

const LINE_LENGTH: usize = 80;
const DIFFERS: &str = "The page's engine is not public. So where a claim depends on an engine, \"differs\" means \
    that our reconstruction behaves differently, and not that the page is wrong.";

pub fn write_verdicts(found: &Reproduction, format: Format, to: &mut dyn Write) -> io::Result<()> {
    let plan = Plan::default();
    let view = RunView { claims: found.claims.clone(), ..RunView::empty(&plan) }.relabelled();
    match format == Format::Table && !found.is_selection {
        true => write_screen(found, &view, to),
        false => write_in_full(found, &view, format, to),
    }
}

fn write_paragraph(
    sentences: impl IntoIterator<Item = String>,
    to: &mut dyn Write,
) -> io::Result<()> {
    let layout =
        textwrap::Options::new(LINE_LENGTH).word_splitter(textwrap::WordSplitter::NoHyphenation);
    match sentences.into_iter().join(" ") {
        none if none.is_empty() => Ok(()),
        text => writeln!(to, "{}\n", textwrap::fill(&text, layout)),
    }
}

/// All claims on one screen. Their reasons are left to the report and the CSV file.
fn write_screen(found: &Reproduction, view: &RunView, to: &mut dyn Write) -> io::Result<()> {
    write_paragraph([THE_PAGE.into()], to)?;
    let shown = ["claim", "published", "measured", "predicted", "verdict"].map(String::from);
    let table = digest::claims(&view.claims).select(&shown).map_err(io::Error::other)?;
    table.write(Format::Table, to)?;
    writeln!(to)?;
    let rough = view.claims.iter().filter(|row| row.rough == Some(true));
    let rough = rough.map(|row| &row.claim).collect_vec();
    let rough = (!rough.is_empty()).then(|| {
        let claims = listed(&rough);
        format!("There are too few games to trust the interval of {claims}.")
    });
    write_paragraph(chain!(legend(view, &view.claims), rough, checks(found)), to)?;
    if found.is_complete {
        let meaning = PlainWords { claims: &view.claims, explanations: &found.explanations };
        write_paragraph([meaning.in_short()], to)?;
    }
    write_paragraph(beside_full_run(found), to)
}

fn write_in_full(
    found: &Reproduction,
    view: &RunView,
    format: Format,
    to: &mut dyn Write,
) -> io::Result<()> {
    let explanations = as_claims(&found.explanations, view.plan);
    // Each table comes with the name that each of its rows has in the multiverse.
    let names = view.claims.iter().map(|row| Some(row.claim.clone())).collect_vec();
    let with_slip = found.explanations.iter().map(|ExplanationRow { row, change }| {
        (*change == Change::V0).then(|| name_with_slip(&row.claim))
    });
    let tables =
        [("Verdicts", &view.claims, names), ("Explanations", &explanations, with_slip.collect())];
    for (title, rows, names) in tables.into_iter().filter(|table| !table.1.is_empty()) {
        writeln!(to, "{}{title}\n", if format == Format::Latex { "% " } else { "" })?;
        with_agreement(found, rows, names).write(format, to)?;
        writeln!(to)?;
    }
    if format == Format::Latex {
        return beside_full_run(found).map_or(Ok(()), |note| writeln!(to, "% {note}"));
    }
    // An experiment that was asked for by name and has no verdict is shown as `run` shows it.
    for part in found.parts.iter().filter(|part| found.is_selection && part.judgements.is_empty()) {
        write_findings(part, to).and_then(|()| writeln!(to))?;
    }
    let all = [&view.claims[..], &explanations].concat();
    let agreement = "`multiverse` counts the plausible engines that are consistent with the claim.";
    let notes = chain!(
        (!all.is_empty() && !found.spread.is_empty()).then_some(agreement),
        view.claims.iter().any(|row| row.engine_dependent).then_some(DIFFERS),
        caveats(&found.explanations)
    );
    write_paragraph(chain!(legend(view, &all), notes.map(str::to_owned), checks(found)), to)?;
    if format == Format::Table && !all.is_empty() {
        write_reasons(&all, to).and_then(|()| writeln!(to))?;
    }
    write_paragraph(beside_full_run(found), to)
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
    let (table, counts) = (digest::claims(rows), names.into_iter().map(agreement).collect_vec());
    if found.spread.is_empty() { table } else { table.with_column("multiverse", counts) }
}

/// How to read a table of these rows.
fn legend(view: &RunView, rows: &[ClaimRow]) -> impl Iterator<Item = String> {
    let has_intervals = rows.iter().any(|row| row.bounds.interval().is_some());
    let predicted = "`predicted` is what a study of the published size would find if we are right, and the verdict rests on that.";
    chain!(
        has_intervals.then(|| format!("The brackets hold {}s.", view.interval())),
        rows.iter().any(|row| row.predicted().is_some()).then(|| predicted.into()),
        digest::assumed_size_note(rows.iter())
    )
}

/// What millstat has checked of its own methods.
fn checks(found: &Reproduction) -> impl Iterator<Item = String> {
    let counted = full_board_chance(&found.exact).map(|chance| {
        format!("By counting, random players fill the board in exactly {chance} of games.")
    });
    let cases = found.calibration.len();
    let good = found.calibration.iter().filter(|row| row.meets_aim).count();
    let calibrated = format!("In the calibration, {good} of {cases} cases meet their aim.");
    chain(counted, (cases > 0).then_some(calibrated))
}

fn beside_full_run(found: &Reproduction) -> Option<String> {
    let has_verdicts =
        found.claims.iter().any(|row| row.games.is_some()) || !found.explanations.is_empty();
    Some(found.full_run.as_ref().filter(|_| has_verdicts)?.note(&found.claims, &found.explanations))
}
