//! A run's results with its verdicts and ratings.

use super::caveats::Caveats;
use super::cell::CellResult;
use super::league::{RatedLeague, rate_leagues};
use super::verdict::{Judgement, Verdict, judge};
use crate::experiment::definition::{CellInfo, Plan};
use crate::experiment::metrics::Stopped;

pub struct Findings {
    pub plan: Plan,
    /// Fewer than the plan's cells if the run was interrupted.
    pub results: Vec<CellResult>,
    pub judgements: Vec<Judgement>,
    pub leagues: Vec<RatedLeague>,
    pub caveats: Caveats,
    /// For a file of many people's games: all of them together, by variant.
    pub pools: Vec<(CellInfo, CellResult)>,
}

impl Findings {
    pub fn new(mut plan: Plan, results: Vec<CellResult>) -> Self {
        if !is_complete(&plan, &results) {
            plan = plan.without_questions();
        }
        let mut judgements: Vec<_> =
            plan.claims.iter().map(|c| judge(c, &results, plan.inference)).collect();
        let leagues = rate_leagues(&plan, &results);
        let caveats = Caveats::find(&plan, &results, &judgements, &leagues);
        for judgement in judgements.iter_mut().filter(|it| it.claim.measurement.metric.is_about_a())
        {
            let is_void = |cell: usize| caveats.of(&[&plan.cells[cell].cell]).void().is_some();
            if judgement.claim.measurement.all_cells().any(is_void) {
                judgement.verdict = Verdict::Inconclusive;
                judgement.reason = "The claim is about the engines.".into();
            }
        }
        Self { plan, results, judgements, leagues, caveats, pools: Vec::new() }
    }

    pub fn is_complete(&self) -> bool {
        is_complete(&self.plan, &self.results)
    }

    pub fn cells(&self) -> impl Iterator<Item = (&CellInfo, &CellResult)> + Clone {
        self.plan.cells.iter().zip(&self.results)
    }
}

fn is_complete(plan: &Plan, results: &[CellResult]) -> bool {
    results.len() == plan.cells.len() && results.iter().all(|r| r.stopped != Stopped::Interrupted)
}
