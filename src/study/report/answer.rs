//! A run's question, and its answer in a sentence.

use itertools::Itertools;

use super::digest;
use super::figures::cell_labels;
use super::view::RunView;
use crate::experiment::metrics::Metric;
use crate::experiment::results::Caveat;

/// More cells than this are summed up by their range.
const MOST_LISTED: usize = 3;

pub fn question(view: &RunView) -> String {
    let plan = view.plan;
    match &*plan.question {
        "" if plan.description.ends_with('?') => plan.description.clone(),
        "" => format!("What is the {}?", view.in_words(plan.main_metric())),
        question => question.to_owned(),
    }
}

pub fn answer(view: &RunView) -> String {
    let is_about_engines = view.plan.cells.len() == 1 && view.plan.main_metric().is_about_a();
    if let Some(why) = view.caveats.void().filter(|_| is_about_engines) {
        return format!("There is no verdict, as {why}.");
    }
    if let Some(overall) = digest::overall(&view.overall).into_iter().next() {
        return overall;
    }
    if view.plan.answer.is_empty() {
        return view.caveats.qualify(&main_estimates(view));
    }
    let claims = view.claims.iter().map(|row| (&row.claim, row.unit().round(row.bounds)));
    let contrasts = view.contrasts.iter().map(|row| (&row.contrast, row.unit().round(row.bounds)));
    let fill = |text: String, (name, estimate)| {
        text.replace(&format!("{{{name}}}"), &format!("{estimate}"))
    };
    let answer = claims.chain(contrasts).fold(view.plan.answer.clone(), fill);
    view.caveats.only(Caveat::spoils_results).qualify(&answer)
}

fn main_estimates(view: &RunView) -> String {
    let metric = view.plan.main_metric();
    let (rows, words) = (view.rows_of(metric), view.in_words(metric));
    let labels = match rows[..] {
        [only] if metric == Metric::AScore => vec![format!("against {}", only.cell.b)],
        _ => cell_labels(&rows).iter().map(|label| format!("for {label}")).collect(),
    };
    let estimates = rows.iter().zip(labels).filter_map(|(row, label)| {
        Some((row.bounds.estimate?, format!("{} {label}", metric.unit(false).round(row.bounds))))
    });
    match &estimates.collect_vec()[..] {
        [] => format!("No game counts towards the {words}."),
        [(_, only)] => format!("The {words} is {only}."),
        [others @ .., (_, last)] if others.len() < MOST_LISTED => {
            format!("The {words} is {}, and {last}.", others.iter().map(|it| &it.1).join(", "))
        }
        many => {
            let ends = many.iter().minmax_by(|a, b| a.0.total_cmp(&b.0)).into_option();
            let (least, greatest) = ends.expect("there are many");
            format!("The {words} ranges from {} to {}.", least.1, greatest.1)
        }
    }
}
