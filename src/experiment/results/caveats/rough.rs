//! Why an interval is rough, in plain words.

use itertools::Itertools;

use crate::base::input::Named;
use crate::experiment::metrics::Metric;
use crate::game::Side;
use crate::render::table::{counted, counted_with, listed, thousands};
use crate::stats::{IntervalEstimate, Quantity, score_at};

/// Where more games than this make a rough interval, their number is not the cause.
const FEW_GAMES: u64 = 100;

/// A clause that says what an estimate lacks. `subject` names its interval.
pub fn why_rough(metric: Metric, estimate: &IntervalEstimate, subject: &str) -> String {
    let total = estimate.total;
    let never_varied = metric.quantity() == Quantity::Mean
        && estimate.interval.is_some_and(|interval| interval.half_width() == 0.0);
    let cause = match rare_outcome(metric, estimate) {
        Some(rare) => rare,
        None if never_varied => "every game gave the same number".into(),
        None if total >= FEW_GAMES => "the games come from few different openings".into(),
        None if metric.is_among_decided() => {
            format!("only {} decided", counted_with(total, "game", ["was", "were"]))
        }
        None => format!("it rests on only {}", counted(total, "game")),
    };
    format!("{cause}, so {subject} is uncertain")
}

fn rare_outcome(metric: Metric, estimate: &IntervalEstimate) -> Option<String> {
    let share = match metric {
        Metric::Elo => estimate.value.map(score_at),
        _ => estimate.value.filter(|_| metric.is_share()),
    };
    let share = share.filter(|&share| estimate.has_a_rare_outcome(share))?;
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
    (!names.is_empty()).then(|| {
        format!(
            "there are too few games or openings to trust the {intervals} of {}",
            listed(&names)
        )
    })
}
