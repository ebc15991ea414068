//! A run as it is printed: one cell in full or several at a glance, then ratings, contrasts and claims.
//! Shares are percentages, rounded to what their intervals support.

use std::io::{self, Write};

use itertools::Itertools;

use super::conclusions::{lead_in_match, tests};
use super::digest;
use super::digest::distinct_games;
use super::parity::ParityEffects;
use super::standings;
use super::view::RunView;
use crate::base::input::Named;
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::ClaimRow;
use crate::experiment::results::{Findings, is_worth_a_doubt, why_rough};
use crate::render::table::{Format, Table, Unit, capitalised, counted, printable, row};

/// A terminal is no place for more.
const MOST_ROWS: usize = 200;
const LINE_LENGTH: usize = 100;

pub fn write_findings(findings: &Findings, to: &mut dyn Write) -> io::Result<()> {
    let view = RunView::of(findings, MOST_ROWS);
    match findings.plan.cells.len() {
        _ if findings.plan.rating.is_some() => write_standings(&view, to)?,
        1 => write_head_to_head(findings, &view, to)?,
        _ => write_overview(findings, &view, to)?,
    }
    for sentence in digest::overall(&view.overall) {
        writeln!(to, "\n{}", printable(&sentence))?;
    }
    let mut parity = ParityEffects::of(&view, findings.plan.main_metric());
    if let Some(words) = parity.in_words() {
        parity.all.truncate(MOST_ROWS);
        writeln!(to)?;
        parity.table().write(Format::Table, to)?;
        writeln!(to, "\n{}", wrapped(&words, ""))?;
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
    claims.iter().try_for_each(|row| {
        writeln!(to, "{}", wrapped(&format!("{}: {}", row.claim, digest::trace(row)), "  "))
    })
}

/// A paragraph for a terminal, with an indent before all lines but the first.
pub fn wrapped(text: &str, indent: &str) -> String {
    let layout = textwrap::Options::new(LINE_LENGTH)
        .subsequent_indent(indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&printable(text), &layout)
}

fn write_standings(view: &RunView, to: &mut dyn Write) -> io::Result<()> {
    match view.standings.len() {
        0 => writeln!(to, "No engine has finished its games, so there is no rating."),
        1 => writeln!(to, "{}", printable(&standings::line(view, 0))),
        count => {
            writeln!(to, "{}\n", standings::heading(view))?;
            digest::standings(&view.standings, true).write(Format::Table, to)?;
            writeln!(to)?;
            let mut lines =
                standings::steps(view).into_iter().chain([standings::line(view, count - 1)]);
            lines.try_for_each(|line| writeln!(to, "{}", printable(&line)))
        }
    }
}

fn write_overview(findings: &Findings, view: &RunView, to: &mut dyn Write) -> io::Result<()> {
    let plan = view.plan;
    let digest = view.usual_digest();
    let shared = view.shared_settings(&digest.shared);
    let title = [&*plan.name, &shared, if plan.is_self_play() { "self-play" } else { "" }];
    let title = itertools::join(title.iter().filter(|part| !part.is_empty()), ", ");
    let games = counted(view.games.iter().sum::<u64>(), "game");
    let openings = view.clusters().and_then(|clusters| clusters.openings());
    let size = openings.map(|openings| format!("{games} from {openings}; ")).unwrap_or_default();
    writeln!(to, "{}; {size}{}s\n", printable(&title), view.interval())?;
    view.cells_table(digest.table).write(Format::Table, to)?;
    if findings.results.len() > MOST_ROWS {
        let rest = counted(findings.results.len() - MOST_ROWS, "more cell");
        writeln!(to, "… and {rest} in summary.csv")?;
    }
    // The main metric has a caveat of its own.
    let others = digest::usual_metrics(plan, &view.summary).into_iter();
    let others = others.filter(|&metric| metric != plan.main_metric() && metric != Metric::Elo);
    if let Some(doubt) = view.doubt(others) {
        writeln!(to, "\n{}.", wrapped(&capitalised(&doubt), ""))?;
    }
    let shown = &view.ratings[..view.ratings.len().min(MOST_ROWS)];
    for league in shown.chunk_by(|a, b| a.league == b.league) {
        let variant = printable(&view.setting_of(&league[0]));
        let first_move = Unit::Plain.round(league[0].first_move());
        let place = if variant.is_empty() { variant } else { format!(" in {variant}") };
        let caveats = view.caveats.only(|it| it.spoils_results() || it.limits_a_comparison());
        let heading = caveats.qualify(&format!("Ratings{place}."));
        writeln!(to, "\n{} Moving first is worth {first_move} Elo.\n", printable(&heading))?;
        view.headed(digest::league(league, &view.pairings)).write(Format::Table, to)?;
    }
    if view.ratings.len() > MOST_ROWS {
        let rest = counted(view.ratings.len() - MOST_ROWS, "more rating");
        writeln!(to, "… and {rest} in ratings.csv")?;
    }
    Ok(())
}

/// One cell in full, with a sentence that says who is ahead.
fn write_head_to_head(findings: &Findings, view: &RunView, to: &mut dyn Write) -> io::Result<()> {
    let Some((cell, result)) = findings.cells().next() else { return Ok(()) };
    let (plan, tally) = (&findings.plan, &result.tally);
    let (name, games) = (view.labels.describe(cell), counted(tally.games, "game"));
    let distinct = view.summary.first().map(distinct_games).unwrap_or_default();
    writeln!(to, "{}: {games}, {distinct} distinct\n", printable(&name))?;
    view.sides_table().map_or(Ok(()), |table| table.write(Format::Table, to))?;

    let counts = tally.pentanomial();
    let pairs = (counts.pairs() > 0)
        .then(|| row!["pairs scoring 0, ½, 1, 1½, 2", counts.0.iter().join(", ")]);
    let is_shown = |metric: &Metric| match metric {
        _ if *metric == plan.main_metric() && *metric != Metric::AScore => true,
        Metric::Elo | Metric::NormalizedElo | Metric::FirstWinDecided | Metric::Draw => true,
        Metric::Turns | Metric::Ending(_) => tally.count(*metric) > 0,
        _ => false,
    };
    let (elos, others): (Vec<_>, Vec<_>) = (Metric::all().filter(is_shown))
        .partition(|metric| matches!(metric, Metric::Elo | Metric::NormalizedElo));
    let line = |metric: Metric| {
        let estimate = tally.estimate(metric, plan.inference);
        let rounded = metric.unit(false).round(estimate);
        // The score has a caveat of its own, and the Elo follows from it.
        let is_doubted = is_worth_a_doubt(metric, &estimate)
            && ![plan.main_metric(), Metric::Elo].contains(&metric);
        let doubt = is_doubted.then(|| format!(", uncertain as {}", why_rough(metric, &estimate)));
        row![metric.name(), format!("{rounded}{}", doubt.unwrap_or_default())]
    };
    let rows = elos.into_iter().chain(others).map(line);
    writeln!(to)?;
    Table::with_columns(["metric", "estimate"], pairs.into_iter().chain(rows))
        .write(Format::Table, to)?;

    writeln!(to, "\n{}", printable(&lead_in_match(view)))?;
    tests(view).map_or(Ok(()), |test| writeln!(to, "{}", printable(&test)))
}
