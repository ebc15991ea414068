//! Which engine of one rating goes with which of another.

use itertools::Itertools;

use crate::experiment::results::{Caveat, CaveatKind, Findings, Severity, Standing};
use crate::render::table::Bounds;

/// Those on one scale whose cells are partners, in the order of the later run. Not all of them need be,
/// as a rung that is rated meets itself in one.
pub fn matched_standings<'a>(
    [before, after]: &'a [Findings; 2],
    pairs: &[[usize; 2]],
) -> Vec<[&'a Standing; 2]> {
    let [old_scale, new_scale] = [before, after].map(|run| Some(&run.plan.rating.as_ref()?.scale));
    if old_scale != new_scale {
        return Vec::new();
    }
    let with_partner = |new: &'a Standing| {
        let is_its_partner = |old: &&Standing| {
            let mut cells = old.entrant.cells.clone().zip(new.entrant.cells.clone());
            cells.any(|(old, new)| pairs.contains(&[old, new]))
        };
        Some([before.standings.iter().find(is_its_partner)?, new])
    };
    after.standings.iter().unique_by(|it| it.entrant.cells.start).filter_map(with_partner).collect()
}

/// A comparison shows the numbers themselves, where `rate` gives only a bound.
pub fn beyond_the_ladder(run: &Findings, standings: [&Standing; 2]) -> Option<Caveat> {
    let ladder = run.plan.rating.as_ref()?.scale.ladder();
    let mut placements = standings.into_iter().flat_map(|standing| &standing.placement);
    placements.find_map(|it| Bounds::from(ladder.as_reported(it.rating)).one_sided())?;
    let text = "a rating lies beyond the ladder, where its number is extrapolated";
    Some(Caveat::new(CaveatKind::BeyondLadder, Severity::Serious, text))
}
