//! One head-to-head in full, with a sentence that says who is ahead.

use std::io::{self, Write};

use itertools::Itertools;

use crate::base::input::Named;
use crate::experiment::definition::{Labels, Plan};
use crate::experiment::metrics::{Metric, StopRule, Stopped};
use crate::experiment::results::{Caveat, CaveatKind, CellResult, Findings};
use crate::game::Side;
use crate::render::table::{Format, Table, Unit, percent, printable, row, thousands};
use crate::run::archive::EVERYONE;
use crate::stats::{Hypothesis, elo};
use crate::study::report::digest::distinct_games;
use crate::study::report::view::RunView;

pub fn write_head_to_head(
    findings: &Findings,
    view: &RunView,
    to: &mut dyn Write,
) -> io::Result<()> {
    let Some((cell, result)) = findings.cells().next() else { return Ok(()) };
    let (plan, tally) = (&findings.plan, &result.tally);
    let (labels, games) = (Labels::of(plan), thousands(tally.games));
    let distinct = view.summary.first().map(distinct_games).unwrap_or_default();
    writeln!(to, "{}: {games} games, {distinct} distinct\n", printable(&labels.describe(cell)))?;
    let [a, b] = [&cell.a, &cell.b].map(|engine| labels.label(engine).to_string());
    let show = |metric: Metric| metric.unit(false).round(tally.estimate(metric, plan.inference));

    let [first, second] = [Side::First, Side::Second].map(|side| tally.a_results(side));
    let sides = [
        ("as first", first, Metric::AScoreAs(Side::First)),
        ("as second", second, Metric::AScoreAs(Side::Second)),
        ("in all", [0, 1, 2].map(|result| first[result] + second[result]), Metric::AScore),
    ];
    let rows = sides
        .map(|(side, [wins, draws, losses], score)| row![side, wins, draws, losses, show(score)]);
    let columns = [&*a, "wins", "draws", "losses", &format!("score ({})", view.interval())];
    Table::with_columns(columns, rows).write(Format::Table, to)?;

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
    let metrics = elos.into_iter().chain(others);
    let rows = metrics.map(|metric| row![metric.name(), show(metric)]);
    writeln!(to)?;
    Table::with_columns(["metric", "estimate"], pairs.into_iter().chain(rows))
        .write(Format::Table, to)?;

    let score = tally.estimate(Metric::AScore, plan.inference).interval;
    let has_leader = a != b && score.is_some_and(|it| it.low > 0.5 || it.high < 0.5);
    let bears_on_conclusion = |caveat: &Caveat| match caveat.kind {
        // The conclusion has its own words for this.
        CaveatKind::NoRandomness => false,
        CaveatKind::Rough => has_leader,
        _ => true,
    };
    let verdict = match view.caveats.void() {
        Some(why) => format!("There is no verdict, as {why}."),
        None => view.caveats.only(bears_on_conclusion).qualify(&conclusion(plan, [&a, &b], result)),
    };
    writeln!(to, "\n{}", printable(&verdict))?;
    let mut tests = view.caveats.iter().filter(|it| it.kind == CaveatKind::Test);
    tests.try_for_each(|test| writeln!(to, "{}", printable(&test.text)))
}

fn conclusion(plan: &Plan, [a, b]: [&str; 2], result: &CellResult) -> String {
    let score = result.tally.estimate(Metric::AScore, plan.inference);
    let Some(value) = score.value else { return "No game was played.".into() };
    let (leader, other, score) = match value >= 0.5 {
        true => (a, b, score),
        false => (b, a, score.complement()),
    };
    let lead = Unit::Plain.round(score.map(elo));
    let level = percent(plan.inference.confidence.level());
    let sprt_found_a_stronger = result.stopped == Stopped::Sprt(Hypothesis::H1)
        && matches!(plan.stop, Some(StopRule::Sprt(sprt)) if sprt.elo0 >= 0.0);
    match score.interval {
        _ if [a, b] == [EVERYONE; 2] => {
            "All players count as one, so any lead is that of moving first.".into()
        }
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
        Some(_) if sprt_found_a_stronger && leader == a => format!(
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
