//! A run's results with its verdicts and ratings, and whether it may pass a gate, as in CI.

use itertools::{Itertools, chain};

use super::caveats::{Caveat, Caveats, TestOutcome};
use super::cell::CellResult;
use super::league::{RatedLeague, rate_leagues};
use super::standings::{Standing, are_settled, standings};
use super::verdict::{Judgement, Verdict, judge};
use crate::base::input::Named;
use crate::experiment::definition::{CellInfo, Labels, Plan};
use crate::experiment::metrics::Stopped;
use crate::render::table::counted_with;

pub struct Findings {
    pub plan: Plan,
    /// Fewer than the plan's cells if the run was interrupted.
    pub results: Vec<CellResult>,
    pub judgements: Vec<Judgement>,
    pub leagues: Vec<RatedLeague>,
    /// If its engines are rated on a scale.
    pub standings: Vec<Standing>,
    pub caveats: Caveats,
    /// For a file of many people's games: all of them together, by variant.
    pub pools: Vec<(CellInfo, CellResult)>,
}

impl Findings {
    pub fn new(mut plan: Plan, mut results: Vec<CellResult>) -> Self {
        if !is_complete(&plan, &results) {
            plan = plan.without_questions();
        }
        let standings = standings(&plan, &results);
        if plan.rating_precision().is_some() {
            let is_settled = are_settled(&plan, &standings);
            for cell in results.iter_mut().filter(|cell| cell.stopped != Stopped::Interrupted) {
                let has_run_out = cell.tally.games == plan.games && !is_settled;
                cell.stopped = if has_run_out { Stopped::Cap } else { Stopped::Precision };
            }
        }
        let mut judgements: Vec<_> =
            plan.claims.iter().map(|c| judge(c, &results, plan.inference)).collect();
        let leagues = rate_leagues(&plan, &results);
        let caveats = Caveats::find(&plan, &results, &judgements, &leagues, &standings);
        let is_void = |cell: usize| caveats.of(&[&plan.cells[cell].cell]).void().is_some();
        for judgement in &mut judgements {
            let measurement = &judgement.claim.measurement;
            if measurement.metric.is_about_a() && measurement.all_cells().any(is_void) {
                judgement.verdict = Verdict::Inconclusive;
                judgement.reason = "The claim is about the engines.".into();
            }
        }
        Self { plan, results, judgements, leagues, standings, caveats, pools: Vec::new() }
    }

    pub fn is_complete(&self) -> bool {
        is_complete(&self.plan, &self.results)
    }

    pub fn cells(&self) -> impl Iterator<Item = (&CellInfo, &CellResult)> + Clone {
        self.plan.cells.iter().zip(&self.results)
    }

    /// Each cell's, or none where the run is no sequential test.
    pub fn test_outcomes(&self) -> Vec<TestOutcome> {
        let tested = self.cells().filter(|_| self.plan.has_sequential_test());
        let caveats_of = |cell: &CellInfo| self.caveats.of(&[&cell.cell]);
        tested.map(|(cell, result)| TestOutcome::of(result.stopped, &caveats_of(cell))).collect()
    }

    /// Every test that has not passed, every claim that is not consistent or rests on repeats, and any
    /// games that were not played out.
    pub fn objections(&self) -> Vec<String> {
        let labels = Labels::of(&self.plan);
        let tests = self.plan.cells.iter().zip(self.test_outcomes());
        let tests = tests.filter(|(_, outcome)| *outcome != TestOutcome::Passed);
        let tests = tests.map(|(cell, outcome)| {
            format!("the test of {} {}", labels.describe(cell), outcome.verb())
        });
        let claims = self.judgements.iter().filter_map(|Judgement { claim, verdict, .. }| {
            let name = &claim.name;
            if *verdict != Verdict::Consistent {
                return Some(format!("the verdict on the claim {name} is `{}`", verdict.name()));
            }
            let cells = claim.measurement.all_cells().map(|cell| &self.plan.cells[cell].cell);
            let has_repeats =
                self.caveats.of(&cells.collect_vec()).iter().any(Caveat::is_about_repeats);
            has_repeats.then(|| format!("the claim {name} rests on games that repeat"))
        });
        let unplayed: u64 = self.results.iter().map(|it| it.unplayed).sum();
        let unplayed = (unplayed > 0).then(|| {
            counted_with(unplayed, "game", ["was", "were"]) + " over before an engine had played"
        });
        let forfeits: u64 = self.results.iter().flat_map(|it| it.tally.forfeits()).sum();
        let forfeits = (forfeits > 0)
            .then(|| counted_with(forfeits, "game", ["was forfeited", "were forfeited"]));
        chain!(tests, claims, forfeits, unplayed).collect()
    }
}

fn is_complete(plan: &Plan, results: &[CellResult]) -> bool {
    results.len() == plan.cells.len() && results.iter().all(|r| r.stopped != Stopped::Interrupted)
}
