//! The sentences on how a run's games were summed up: intervals, stopping and caveats.

use itertools::{Itertools, chain};
use rustc_hash::FxHashSet;

use crate::base::input::Named;
use crate::experiment::metrics::StopRule;
use crate::experiment::results::{Caveat, CaveatKind, Severity};
use crate::render::table::{counted, percent};
use crate::stats::{Design, EloScale, RateInterval};
use crate::study::report::conclusions::tests;
use crate::study::report::view::RunView;

pub fn sentences(view: &RunView) -> impl Iterator<Item = String> {
    let basics = ["A score counts a draw as half a win.".into(), intervals(view)];
    chain!(basics, estimates(view), stopping(view), caveats(view))
}

fn intervals(view: &RunView) -> String {
    let inference = view.plan.inference;
    let designs = view.plan.cells.iter().map(|cell| view.caveats.design_of(cell)).collect_vec();
    let of_rates = match inference.interval {
        _ if inference.sequential => {
            "beta-binomial confidence sequences, which hold whenever a run is stopped,"
        }
        RateInterval::Wilson => "Wilson intervals",
        RateInterval::ClopperPearson => "Clopper–Pearson intervals",
    };
    let level = percent(inference.confidence.level());
    let of_means = if inference.sequential { "" } else { " Means have Student's intervals." };
    let effective = |unit: &str| {
        format!(
            "Rates and scores have {level} {of_rates} on an effective sample size, which comes from the variance \
             between {unit}.{of_means}"
        )
    };
    // The design that shares the most between games decides.
    let has = |design| designs.contains(&design);
    match [Design::Clustered, Design::Stratified, Design::Paired, Design::Independent].map(has) {
        [true, ..] => effective("openings"),
        [_, true, ..] => effective("the pairs of each opening"),
        [_, _, true, _] => effective("pairs"),
        [.., true] => {
            format!("Rates and scores have {level} {of_rates} over independent games.{of_means}")
        }
        _ => "The games only repeat each other, and so give no intervals.".into(),
    }
}

/// Those that combine cells.
fn estimates(view: &RunView) -> impl Iterator<Item = String> {
    let plan = view.plan;
    let has_differences = plan.has_parity || !plan.contrasts.is_empty();
    let seatings: FxHashSet<_> = plan.cells.iter().map(|cell| (&*cell.a, &*cell.b)).collect();
    let has_both_ways = plan.rating.is_none()
        && seatings.iter().any(|&(a, b)| a != b && seatings.contains(&(b, a)));
    let sentences = [
        (
            has_both_ways,
            "Pairings that were played both ways round may repeat each other's games, which their pooled intervals allow for.",
        ),
        (
            plan.rating.is_some(),
            "A rating is the number at which Elo's formula expects the engine's score against the whole ladder.",
        ),
        (
            plan.ratings.is_some(),
            "Ratings come from a Bradley–Terry fit with terms for draws and for moving first, and their intervals allow for shared openings.",
        ),
        (
            plan.has_parity,
            "The parity effect sets each inner depth against the mean of its two neighbours, and averages those differences as even less odd.",
        ),
        (
            has_differences,
            "Differences between cells have intervals by the method of variance estimates recovery (MOVER), paired by opening where the cells allow it.",
        ),
        (
            !plan.claims.is_empty(),
            "A published figure counts as consistent if it lies in the range that we predict for a study of its size.",
        ),
        (plan.cells.len() > 1, "No interval is adjusted for multiple comparisons."),
    ];
    sentences.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned())
}

fn stopping(view: &RunView) -> Vec<String> {
    let plan = view.plan;
    let cap = counted(plan.games, "game");
    let rule = match plan.stop {
        None if plan.is_from_file() => return Vec::new(),
        None => "No stopping rule was used.".into(),
        Some(StopRule::Sprt(sprt)) => {
            let scale = if sprt.scale == EloScale::Logistic {
                String::new()
            } else {
                format!("{} ", sprt.scale.name())
            };
            format!(
                "Play was stopped by a sequential probability ratio test of {} against {} {scale}Elo, with alpha {} and beta {}, or else after {cap}.",
                sprt.elo0, sprt.elo1, sprt.alpha, sprt.beta
            )
        }
        Some(StopRule::Precision { half_width, metric }) => {
            let (subject, width) = match plan.rating {
                Some(_) => ("each rating".into(), half_width.to_string()),
                None => (
                    format!("the {}", view.in_words(metric)),
                    metric.unit(true).exactly(half_width),
                ),
            };
            format!(
                "Play was stopped once the interval of {subject} was within ±{width}, or else after {cap} in a cell."
            )
        }
    };
    chain([rule], tests(view)).collect()
}

/// Those that change no verdict and concern one interval are left to its figure.
fn caveats(view: &RunView) -> impl Iterator<Item = String> {
    let is_told = |it: &Caveat| match it.kind {
        CaveatKind::Test => false,
        CaveatKind::Rough => it.severity == Severity::Serious,
        _ => true,
    };
    let lines = view.caveats.only(is_told).without_advice().lines(view.plan);
    lines.into_iter().map(|(_, line)| format!("Caveat: {line}."))
}
