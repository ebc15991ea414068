//! Whether a run may pass a gate, as in CI.

use itertools::chain;

use super::caveats::TestOutcome;
use super::findings::Findings;
use super::verdict::Verdict;
use crate::base::input::Named;
use crate::experiment::definition::Labels;
use crate::experiment::metrics::StopRule;
use crate::render::table::counted_with;

impl Findings {
    /// Each cell's, or none where the run is no sequential test.
    pub fn test_outcomes(&self) -> Vec<TestOutcome> {
        let tested = self.cells().filter(|_| matches!(self.plan.stop, Some(StopRule::Sprt(_))));
        tested
            .map(|(cell, it)| TestOutcome::of(it.stopped, &self.caveats.of(&[&cell.cell])))
            .collect()
    }

    /// Every test that has not passed, every claim that is not consistent, and any forfeits.
    pub fn objections(&self) -> Vec<String> {
        let labels = Labels::of(&self.plan);
        let tests = self.plan.cells.iter().zip(self.test_outcomes());
        let tests =
            tests.filter(|(_, outcome)| *outcome != TestOutcome::Passed).map(|(cell, outcome)| {
                format!("the test of {} {}", labels.describe(cell), outcome.verb())
            });
        let claims = self.judgements.iter().filter(|it| it.verdict != Verdict::Consistent);
        let claims = claims.map(|it| {
            format!("the verdict on the claim {} is `{}`", it.claim.name, it.verdict.name())
        });
        let forfeits: u64 = self.results.iter().flat_map(|it| it.tally.forfeits()).sum();
        let forfeits = (forfeits > 0)
            .then(|| counted_with(forfeits, "game", ["was forfeited", "were forfeited"]));
        chain!(tests, claims, forfeits).collect()
    }
}
