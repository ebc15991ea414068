//! Where the engines of a rating stand on its scale, and what each step from one to the next comes to.

use itertools::Itertools;

use super::cell::CellResult;
use crate::base::input::{named, serde_by_name};
use crate::experiment::definition::{Entrant, Plan};
use crate::experiment::metrics::{Metric, Stopped};
use crate::stats::IntervalEstimate;
use crate::stats::ladder::{Ladder, Placement};

pub struct Standing {
    pub entrant: Entrant,
    pub games: u64,
    pub forfeits: u64,
    /// `None` for an engine that has played no game to its end.
    pub placement: Option<Placement>,
    /// From the engine before it.
    pub change: Option<IntervalEstimate>,
    pub step: Option<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Gained,
    Lost,
    Unclear,
}
named!(Step, "step": "gained" => Gained, "lost" => Lost, "unclear" => Unclear);
serde_by_name!(Step);

/// In the order given, as far as the engines have played the whole ladder.
pub fn standings(plan: &Plan, results: &[CellResult]) -> Vec<Standing> {
    let Some(rating) = &plan.rating else { return Vec::new() };
    let (ladder, confidence) = (rating.scale.ladder(), plan.inference.confidence);
    let mut standings: Vec<Standing> = Vec::new();
    for entrant in &rating.entrants {
        let Some(cells) = results.get(entrant.cells.clone()).filter(|it| are_whole(it)) else {
            break;
        };
        let games = cells.iter().map(|cell| cell.tally.games).sum();
        let forfeits = cells.iter().map(|cell| cell.tally.forfeits()[0]).sum();
        let samples = cells.iter().map(|cell| cell.tally.sample(Metric::AScore)).collect_vec();
        let placement = (forfeits < games).then(|| ladder.place(&samples, confidence));
        let entrant = entrant.clone();
        let mut standing =
            Standing { entrant, games, forfeits, placement, change: None, step: None };
        if let Some(before) = standings.last() {
            let placements = standing.placement.as_ref().zip(before.placement.as_ref());
            standing.change = placements.map(|(new, old)| new.change_from(old, true, confidence));
            standing.step = standing.step_from(before, &ladder);
        }
        standings.push(standing);
    }
    standings
}

/// Whether more games would tell no more than the plan asks for.
pub fn are_settled(plan: &Plan, standings: &[Standing]) -> bool {
    let Some((rating, half_width)) = plan.rating.as_ref().zip(plan.rating_precision()) else {
        return true;
    };
    let ladder = rating.scale.ladder();
    let mut placements = standings.iter().filter_map(|standing| standing.placement.as_ref());
    placements.all(|placement| ladder.is_settled(&placement.rating, half_width))
}

/// Every rung must weigh alike, which an interruption or an edited games file would upset.
fn are_whole(cells: &[CellResult]) -> bool {
    cells.iter().all(|cell| cell.stopped != Stopped::Interrupted)
        && cells.iter().map(|cell| cell.tally.games).all_equal()
}

impl Standing {
    /// A forfeit may be an accident, so a verdict must hold even if the lower of the two had won those games.
    fn step_from(&self, before: &Self, ladder: &Ladder) -> Option<Step> {
        Some(match self.change?.interval? {
            change if change.low > before.cost_of_forfeits(ladder) => Step::Gained,
            change if change.high < -self.cost_of_forfeits(ladder) => Step::Lost,
            _ => Step::Unclear,
        })
    }

    /// In Elo, at most.
    fn cost_of_forfeits(&self, ladder: &Ladder) -> f64 {
        let Some(placement) = self.placement.as_ref().filter(|_| self.forfeits > 0) else {
            return 0.0;
        };
        let at_best = placement.score() + self.forfeits as f64 / self.games as f64;
        ladder.rating_at(at_best) - ladder.rating_at(placement.score())
    }
}
