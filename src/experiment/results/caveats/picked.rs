//! Whether a sweep's best setting may owe its place to luck.

use itertools::Itertools;

use super::caveat::{Caveat, CaveatKind, Severity};
use crate::base::input::Named;
use crate::engine::{Effort, PlayerName};
use crate::experiment::definition::{CellInfo, Labels, Plan};
use crate::experiment::metrics::Metric;
use crate::experiment::results::cell::CellResult;
use crate::render::table::Bounds;

/// Where settings of one engine meet the same opponent with the same effort, and the best of them
/// is not clearly so. A list of opponents, or of depths, is no search for a setting.
pub fn picked(plan: &Plan, results: &[CellResult]) -> Option<Caveat> {
    let is_a_search = !plan.is_built_in && !plan.is_from_file() && plan.rating.is_none();
    if !is_a_search || !plan.main_metric().is_about_a() {
        return None;
    }
    let has_one_a = plan.cells.iter().map(|cell| &cell.a).all_equal();
    let is_b_swept = has_one_a && plan.axes.iter().any(|axis| axis.starts_with("b_"));
    // Where engines meet on both sides, their ratings rank them.
    let is_gauntlet = |cells: &Vec<usize>| {
        is_b_swept || cells.iter().map(|&cell| &plan.cells[cell].b).all_equal()
    };
    let gauntlets = plan.linked((0..results.len()).collect()).into_iter().filter(is_gauntlet);
    let entry = |cell: usize| {
        let CellInfo { a, b, .. } = &plan.cells[cell];
        let score = Bounds::from(results[cell].tally.estimate(Metric::AScore, plan.inference));
        if is_b_swept { (b, score.complement()) } else { (a, score) }
    };
    let searches = gauntlets.filter(|cells| cells.len() > 1).flat_map(|cells| {
        let by_kind = cells.into_iter().map(entry).into_group_map_by(|(engine, _)| kind(engine));
        by_kind.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).map(|(_, rivals)| rivals)
    });
    let (best, count) = searches.filter_map(unclear_best).max_by_key(|(_, count)| *count)?;
    let text = format!(
        "{} came out best of {count} settings, but others are close, so part of its lead is luck. Play it \
         again with another --seed, and report that score",
        Labels::of(plan).label(best)
    );
    Some(Caveat::new(CaveatKind::Picked, Severity::Warning, text))
}

fn kind(engine: &PlayerName) -> (String, Vec<Option<u64>>) {
    (engine.bare(), Effort::all().map(|effort| engine.effort(effort)).collect())
}

/// The best of the rivals and their number, if its interval overlaps that of the next.
fn unclear_best(mut rivals: Vec<(&PlayerName, Bounds)>) -> Option<(&PlayerName, usize)> {
    let score = |bounds: &Bounds| bounds.estimate.unwrap_or_default();
    rivals.sort_by(|a, b| score(&b.1).total_cmp(&score(&a.1)));
    let [(best, of_best), (_, of_next), ..] = rivals[..] else { return None };
    (of_best.low? <= of_next.high?).then_some((best, rivals.len()))
}
