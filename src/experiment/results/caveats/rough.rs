//! Why an interval is rough, in plain words.

use itertools::Itertools;

use crate::base::input::Named;
use crate::experiment::metrics::Metric;
use crate::game::Side;
use crate::render::table::{Bounds, counted_with, listed, thousands};
use crate::stats::{IntervalEstimate, Quantity, score_at};

pub const TOO_FEW: &str = "there are too few games or openings to trust";
/// Where more games than this make a rough interval, their number is not the cause.
const FEW_GAMES: u64 = 100;
/// An outcome of a larger share than this is rare only because the games are few.
const RARE: f64 = 0.2;

/// Whether an interval twice as wide would still say who is ahead.
pub fn is_beyond_doubt(metric: Metric, bounds: impl Into<Bounds>) -> bool {
    metric.even().is_some_and(|even| bounds.into().is_far_from(even))
}

/// A lopsided score is rough because losses are rare, and nobody needs more games to believe it.
pub fn is_worth_a_doubt(metric: Metric, estimate: &IntervalEstimate) -> bool {
    estimate.is_rough && !(metric.is_about_a() && is_beyond_doubt(metric, *estimate))
}

/// A clause that says what a rough estimate lacks.
pub fn why_rough(metric: Metric, estimate: &IntervalEstimate) -> String {
    let total = estimate.total;
    let never_varied = metric.quantity() == Quantity::Mean
        && estimate.interval.is_some_and(|interval| interval.half_width() == 0.0);
    match rare_outcome(metric, estimate) {
        Some(rare) => rare,
        None if never_varied => "every game gave the same number".into(),
        None if total >= FEW_GAMES && metric == Metric::NormalizedElo => {
            "the score is lopsided or rests on few openings".into()
        }
        None if total >= FEW_GAMES => "the games come from few different openings".into(),
        None if metric.is_among_decided() => {
            format!("only {} decided", counted_with(total, "game", ["was", "were"]))
        }
        None => format!("only {}", counted_with(total, "game", ["counts", "count"])),
    }
}

/// What follows from such a clause for some metrics, which are given in words.
pub fn so_uncertain(cause: &str, metrics: &[String]) -> String {
    let (intervals, are) =
        if metrics.len() == 1 { ("interval", "is") } else { ("intervals", "are") };
    let metrics = metrics.iter().map(|words| format!("the {words}")).collect_vec();
    format!("{cause}, so the {intervals} of {} {are} uncertain", listed(&metrics))
}

fn rare_outcome(metric: Metric, estimate: &IntervalEstimate) -> Option<String> {
    let share = match metric {
        Metric::Elo => estimate.value.map(score_at),
        _ => estimate.value.filter(|_| metric.is_share()),
    };
    let share = share.filter(|&it| estimate.has_a_rare_outcome(it) && it.min(1.0 - it) < RARE)?;
    let (is_high, total) = (share > 0.5, estimate.total);
    let rarer = (2.0 * total as f64 * share.min(1.0 - share)).round() / 2.0;
    let (all, verb) = (thousands(total), if rarer == 1.0 { "was" } else { "were" });
    Some(match metric {
        Metric::Draw if is_high => format!("only {rarer} of {all} games {verb} decided"),
        Metric::Draw => format!("only {rarer} of {all} games {verb} drawn"),
        Metric::FirstWinDecided => {
            let side = if is_high { Side::Second } else { Side::First };
            format!("the {} player won only {rarer} of {all} decided games", side.name())
        }
        _ if metric.quantity() == Quantity::Score => {
            format!("one side scored only {rarer} in {all} games")
        }
        _ if is_high => format!("only {rarer} of {all} games went otherwise"),
        _ => format!("it happened in only {rarer} of {all} games"),
    })
}

/// The same for estimates that are known only by name, such as contrasts. `None` if there are none.
pub fn too_few_for(names: impl IntoIterator<Item = impl ToString>) -> Option<String> {
    let names = names.into_iter().map(|name| name.to_string()).unique().collect_vec();
    let intervals = if names.len() == 1 { "interval" } else { "intervals" };
    (!names.is_empty()).then(|| format!("{TOO_FEW} the {intervals} of {}", listed(&names)))
}

/// The same for the rows of a figure, each with whether it is rough.
pub fn doubt_among(rows: impl IntoIterator<Item = (impl ToString, bool)>) -> Option<String> {
    let (rough, sound): (Vec<_>, Vec<_>) = rows.into_iter().partition(|(_, is_rough)| *is_rough);
    match rough.len() > 1 && sound.is_empty() {
        true => Some(format!("{TOO_FEW} any of these intervals")),
        false => too_few_for(rough.into_iter().map(|(name, _)| name)),
    }
}
