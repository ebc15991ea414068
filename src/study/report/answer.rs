//! A run's question, and its answer in a few sentences.

use itertools::{Itertools, chain};

use super::labels::cell_labels;
use super::parity::ParityEffects;
use super::view::RunView;
use super::{conclusions, digest, standings};
use crate::experiment::definition::{CellInfo, is_set_up};
use crate::experiment::metrics::Metric;
use crate::experiment::results::Caveat;

/// More cells than this are summed up by their range.
const MOST_LISTED: usize = 3;

pub fn question(view: &RunView) -> String {
    let plan = view.plan;
    match (&*plan.question, view.summary.first()) {
        ("", _) if plan.description.ends_with('?') => plan.description.clone(),
        ("", _) if plan.rating.is_some() => standings::question(view),
        ("", Some(row)) if is_match(view) && is_about_strength(view) => {
            let lead =
                plan.cells[0].only_start().map_or("stronger".into(), |it| format!("ahead {it}"));
            format!("Which is {lead}, {} or {}?", row.cell.a, row.cell.b)
        }
        ("", _) if !view.ratings.is_empty() && is_about_strength(view) => {
            let start =
                plan.cells.iter().map(CellInfo::only_start).all_equal_value().ok().flatten();
            let lead = start.map_or("the strongest".into(), |start| format!("ahead {start}"));
            format!("Which {} is {lead}?", plan.word_for_player())
        }
        ("", _) => format!("What is the {}?", view.in_words(plan.main_metric())),
        (question, _) => question.to_owned(),
    }
}

/// Whether it is one cell, of two different players.
pub fn is_match(view: &RunView) -> bool {
    matches!(&view.plan.cells[..], [only] if only.a != only.b)
}

fn is_about_strength(view: &RunView) -> bool {
    view.plan.main_metric() == Metric::AScore
}

pub fn answer(view: &RunView) -> String {
    if let Some(last) = view.standings.len().checked_sub(1) {
        return format!("{}\n{}", standings::line(view, last), standings::steps(view).join(" "));
    }
    let is_void = |cell: &CellInfo| view.caveats.of(&[&cell.cell]).void().is_some();
    let are_all_void = view.caveats.void().is_some() && view.plan.cells.iter().all(is_void);
    if view.plan.main_metric().is_about_a() && are_all_void {
        return chain([conclusions::lead_in_match(view)], conclusions::tests(view)).join(" ");
    }
    let own = digest::overall(&view.overall).into_iter().next().or_else(|| own_answer(view));
    let estimates = || Some(view.caveats.qualify(&main_estimates(view))).filter(|_| own.is_none());
    let found = match (is_match(view), is_about_strength(view)) {
        (true, true) => [Some(conclusions::lead_in_match(view)), conclusions::score_in_match(view)],
        (true, false) => [estimates(), Some(conclusions::lead_in_match(view))],
        (false, true) => {
            let in_cells = || conclusions::lead_in_cells(view).filter(|_| own.is_none());
            // Where opponents differ, the range of scores says less than the ratings.
            let has_one_opponent = view.plan.cells.iter().map(|cell| &cell.b).all_equal();
            let estimates = estimates().filter(|_| view.ratings.is_empty() || has_one_opponent);
            [conclusions::lead_in_leagues(view).or_else(in_cells), estimates]
        }
        (false, false) => [estimates(), conclusions::lead_in_leagues(view)],
    };
    // Of many cells, what was found is long, and would bury how their tests have ended.
    let tests = conclusions::tests(view);
    let (before, after) = if view.plan.cells.len() > 1 { (tests, None) } else { (None, tests) };
    let parts = chain!([own.clone(), before], found, [conclusions::claims(&view.claims), after]);
    let parity = ParityEffects::of(view, view.plan.main_metric()).in_words();
    chain([parts.flatten().join(" ")], parity).join("\n")
}

/// That of the experiment file, with its estimates filled in.
fn own_answer(view: &RunView) -> Option<String> {
    let claims = view.claims.iter().map(|row| (&row.claim, row.unit().round(row.bounds)));
    let contrasts = view.contrasts.iter().map(|row| (&row.contrast, row.unit().round(row.bounds)));
    let fill = |text: String, (name, estimate)| {
        text.replace(&format!("{{{name}}}"), &format!("{estimate}"))
    };
    let answer = claims.chain(contrasts).fold(view.plan.answer.clone(), fill);
    (!answer.is_empty()).then(|| view.caveats.only(Caveat::spoils_results).qualify(&answer))
}

fn main_estimates(view: &RunView) -> String {
    let metric = view.plan.main_metric();
    let (rows, words) = (view.rows_of(metric), view.in_words(metric));
    let labels = match rows[..] {
        [only] if metric == Metric::AScore => vec![format!("against {}", only.cell.b)],
        _ => cell_labels(&rows)
            .iter()
            .map(|label| format!("{}{label}", if is_set_up(label) { "" } else { "for " }))
            .collect(),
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
