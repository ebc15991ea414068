//! One head-to-head in full, with a sentence that says who is ahead.

use std::io::{self, Write};

use itertools::Itertools;

use super::overview::{distinct, show, write_questions};
use crate::experiment::{CellInfo, Plan};
use crate::game::Side;
use crate::input::Named;
use crate::measure::{Metric, StopRule, Stopped};
use crate::report::numbers::{percent, thousands, with_interval};
use crate::results::{CellResult, Findings};
use crate::stats::{Hypothesis, elo};
use crate::table::{Format, Table, printable, row};

pub fn write_duel(findings: &Findings, format: Format, to: &mut dyn Write) -> io::Result<()> {
    let Some((cell, result)) = findings.cells().next() else { return Ok(()) };
    let (plan, tally) = (&findings.plan, &result.tally);
    let (games, level) = (thousands(tally.games), percent(plan.inference.confidence.level()));
    writeln!(to, "{}: {games} games, {} distinct\n", printable(&cell.describe()), distinct(tally))?;

    let [first, second] = [Side::First, Side::Second].map(|side| tally.a_results(side));
    let sides = [
        ("as first", first, Metric::AScoreAs(Side::First)),
        ("as second", second, Metric::AScoreAs(Side::Second)),
        ("in all", [0, 1, 2].map(|result| first[result] + second[result]), Metric::AScore),
    ];
    let rows = sides.map(|(side, [wins, draws, losses], score)| {
        row![side, wins, draws, losses, show(tally, score, plan.inference)]
    });
    let columns = [&*cell.a, "wins", "draws", "losses", &format!("score ({level} interval)")];
    Table::with_columns(columns, rows).write(format, to)?;

    let counts = tally.pentanomial();
    let pairs = (counts.pairs() > 0)
        .then(|| row!["pairs scoring 0, ½, 1, 1½, 2", counts.0.iter().join(", ")]);
    let watched = plan.stop.and_then(|rule| match rule {
        StopRule::Precision { metric, .. } => Some(metric),
        StopRule::Sprt(_) => None,
    });
    let is_shown = |metric: &Metric| match metric {
        _ if watched == Some(*metric) => true,
        Metric::Elo | Metric::NormalizedElo | Metric::FirstWinDecided | Metric::Draw => true,
        Metric::Turns | Metric::Ending(_) => tally.count(*metric) > 0,
        _ => false,
    };
    let (elos, others): (Vec<_>, Vec<_>) = (Metric::all().filter(is_shown))
        .partition(|metric| matches!(metric, Metric::Elo | Metric::NormalizedElo));
    let metrics = elos.into_iter().chain(others);
    let rows = metrics.map(|metric| row![metric.name(), show(tally, metric, plan.inference)]);
    writeln!(to)?;
    Table::with_columns(["metric", "estimate"], pairs.into_iter().chain(rows)).write(format, to)?;

    writeln!(to, "\n{}", printable(&conclusion(plan, cell, result)))?;
    if let Some(reason) = why_it_stopped(plan, result) {
        writeln!(to, "{reason}")?;
    }
    write_questions(findings, format, to)
}

fn conclusion(plan: &Plan, cell: &CellInfo, result: &CellResult) -> String {
    let score = result.tally.estimate(Metric::AScore, plan.inference);
    let Some(value) = score.value else { return "No game was played.".into() };
    let (leader, other, score) = match value >= 0.5 {
        true => (&cell.a, &cell.b, score),
        false => (&cell.b, &cell.a, score.complement()),
    };
    let elo = score.map(elo);
    let lead = with_interval(elo, false);
    let level = percent(plan.inference.confidence.level());
    let sprt_found_a_stronger = result.stopped == Stopped::Sprt(Hypothesis::H1)
        && matches!(plan.stop, Some(StopRule::Sprt(sprt)) if sprt.elo0 >= 0.0);
    match score.interval {
        _ if leader == other => "The engines are the same, so any lead is chance.".into(),
        None if value == 0.5 => {
            "The engines are level, but with no randomness that proves nothing.".into()
        }
        None => {
            format!("{leader} is ahead of {other}, but with no randomness that proves nothing.")
        }
        Some(interval) if interval.low > 0.5 => format!(
            "{leader} is ahead of {other} by {lead} Elo, and is the stronger with {level} confidence."
        ),
        Some(_) if sprt_found_a_stronger && *leader == cell.a => format!(
            "{leader} is ahead of {other} by {lead} Elo, and the SPRT accepts it as the stronger."
        ),
        Some(_) if value == 0.5 => {
            format!(
                "Neither engine is ahead: the difference is {lead} Elo with {level} confidence."
            )
        }
        Some(_) => format!(
            "{leader} is ahead of {other} by {lead} Elo, but that may be chance: the {level} interval includes 0."
        ),
    }
}

fn why_it_stopped(plan: &Plan, result: &CellResult) -> Option<String> {
    let rule = match plan.stop? {
        StopRule::Sprt(sprt) => {
            let (llr, [lower, upper]) = (result.sprt_path.last()?.1, sprt.thresholds());
            let (elo0, elo1, scale) = (sprt.elo0, sprt.elo1, sprt.scale.name());
            format!(
                "SPRT of {elo0} against {elo1} {scale} Elo, LLR {llr:.2} ({lower:.2} to {upper:.2})"
            )
        }
        StopRule::Precision { half_width, metric } => {
            format!("Precision of ±{half_width} on {}", metric.name())
        }
    };
    let outcome = match result.stopped {
        Stopped::Sprt(Hypothesis::H1) => "H1 is accepted: the upper bound fits better",
        Stopped::Sprt(Hypothesis::H0) => "H0 is accepted: the lower bound fits better",
        Stopped::Precision => "reached",
        Stopped::NoRandomness => "undecided, as more games could only repeat these",
        Stopped::Interrupted => "undecided when interrupted",
        Stopped::Cap | Stopped::Games => "undecided at the cap on games",
    };
    Some(format!("{rule}: {outcome}."))
}
