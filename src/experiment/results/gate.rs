//! Whether a run may pass a gate, as in CI.

use itertools::{Itertools, chain};

use super::caveats::{Caveat, TestOutcome};
use super::findings::Findings;
use super::verdict::{Judgement, Verdict};
use crate::base::input::Named;
use crate::experiment::definition::Labels;
use crate::render::table::counted_with;

impl Findings {
    /// Each cell's, or none where the run is no sequential test.
    pub fn test_outcomes(&self) -> Vec<TestOutcome> {
        let tested = self.cells().filter(|_| self.plan.has_sequential_test());
        tested
            .map(|(cell, it)| TestOutcome::of(it.stopped, &self.caveats.of(&[&cell.cell])))
            .collect()
    }

    /// Every test that has not passed, every claim that is not consistent or rests on repeats, and any
    /// games that were not played out.
    pub fn objections(&self) -> Vec<String> {
        let labels = Labels::of(&self.plan);
        let tests = self.plan.cells.iter().zip(self.test_outcomes());
        let tests =
            tests.filter(|(_, outcome)| *outcome != TestOutcome::Passed).map(|(cell, outcome)| {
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
