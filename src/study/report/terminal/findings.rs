//! A run as it is printed: one cell in full or several at a glance, then ratings, contrasts and claims.

use std::io::{self, Write};

use super::head_to_head::write_head_to_head;
use crate::experiment::results::Findings;
use crate::experiment::results::tables::ClaimRow;
use crate::render::table::{Format, Unit, counted, printable};
use crate::study::report::digest;
use crate::study::report::view::RunView;

/// A terminal is no place for more.
const MOST_ROWS: usize = 200;
const LINE_LENGTH: usize = 100;

pub fn write_findings(findings: &Findings, to: &mut dyn Write) -> io::Result<()> {
    let view = RunView::of(findings, MOST_ROWS);
    match findings.plan.cells.len() {
        1 => write_head_to_head(findings, &view, to)?,
        _ => write_overview(findings, &view, to)?,
    }
    for sentence in digest::overall(&view.overall) {
        writeln!(to, "\n{}", printable(&sentence))?;
    }
    if !view.contrasts.is_empty() {
        writeln!(to)?;
        view.contrasts_table().write(Format::Table, to)?;
    }
    if !view.claims.is_empty() {
        writeln!(to)?;
        view.claims_table().write(Format::Table, to)?;
        writeln!(to)?;
        write_reasons(&view.claims, to)?;
    }
    Ok(())
}

/// Where each verdict comes from.
pub fn write_reasons(claims: &[ClaimRow], to: &mut dyn Write) -> io::Result<()> {
    let layout = textwrap::Options::new(LINE_LENGTH)
        .subsequent_indent("  ")
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    claims.iter().try_for_each(|row| {
        writeln!(
            to,
            "{}",
            textwrap::fill(&printable(&format!("{}: {}", row.claim, digest::trace(row))), &layout)
        )
    })
}

fn write_overview(findings: &Findings, view: &RunView, to: &mut dyn Write) -> io::Result<()> {
    let plan = view.plan;
    let digest = digest::summary(&view.summary, &digest::usual_metrics(plan, &view.summary));
    let shared = view.shared_settings(&digest.shared);
    let title = [&*plan.name, &shared, if plan.is_self_play() { "self-play" } else { "" }];
    let title = itertools::join(title.iter().filter(|part| !part.is_empty()), ", ");
    writeln!(to, "{}; {}s\n", printable(&title), view.interval())?;
    view.cells_table(digest.table).write(Format::Table, to)?;
    if findings.results.len() > MOST_ROWS {
        writeln!(
            to,
            "… and {} in summary.csv",
            counted(findings.results.len() - MOST_ROWS, "more cell")
        )?;
    }
    let shown = &view.ratings[..view.ratings.len().min(MOST_ROWS)];
    for league in shown.chunk_by(|a, b| a.league == b.league) {
        let (variant, first_move) =
            (printable(&view.setting_of(&league[0])), Unit::Plain.round(league[0].first_move()));
        let place = if variant.is_empty() { variant } else { format!(" in {variant}") };
        let caveats = view.caveats.only(|it| it.spoils_results() || it.limits_a_comparison());
        let heading = caveats.qualify(&format!("Ratings{place}."));
        writeln!(to, "\n{} Moving first is worth {first_move} Elo.\n", printable(&heading))?;
        view.headed(digest::league(league, &view.pairings)).write(Format::Table, to)?;
    }
    if view.ratings.len() > MOST_ROWS {
        writeln!(
            to,
            "… and {} in ratings.csv",
            counted(view.ratings.len() - MOST_ROWS, "more rating")
        )?;
    }
    Ok(())
}
