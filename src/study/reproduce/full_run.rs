//! The full run in `results/`, which the README reports. It is built into the binary, so that a
//! smaller run can measure the same fitted engine, and say where its verdicts are others.

use itertools::{Itertools, chain};

use super::explanations::{ExplanationRow, as_claims};
use super::multiverse::FittedRow;
use crate::base::input::Named;
use crate::experiment::definition::Plan;
use crate::experiment::results::tables::ClaimRow;
use crate::render::table::{built_in_rows, thousands};
use crate::run::store::identity::Reproduction;

const CLAIMS: &str = include_str!("../../../data/claims.csv");
const EXPLANATIONS: &str = include_str!("../../../data/explanations.csv");
const FITTED: &str = include_str!("../../../data/multiverse/fitted.csv");

/// The engine that matched the most claims.
pub fn fitted() -> Option<FittedRow> {
    built_in_rows(FITTED).into_iter().next()
}

/// The full run's verdicts, to hold another run against.
pub struct FullRun {
    rows: Vec<ClaimRow>,
    is_beside_quick_run: bool,
}

impl FullRun {
    /// `None` for a run with the full run's own sizes and seed.
    pub fn beside(run: &Reproduction) -> Option<Self> {
        let claims: Vec<ClaimRow> = built_in_rows(CLAIMS);
        let has_its_seed = claims.iter().any(|row| row.seed == Some(run.seed));
        let is_itself = !run.quick && run.games.is_none() && has_its_seed;
        let explanations = as_claims(&built_in_rows(EXPLANATIONS), &Plan::default());
        let is_beside_quick_run = run.quick && run.games.is_none();
        (!is_itself).then(|| Self { rows: [claims, explanations].concat(), is_beside_quick_run })
    }

    /// Its row for the same claim, if that has another verdict.
    fn other_verdict(&self, name: &str, row: &ClaimRow) -> Option<&ClaimRow> {
        self.rows.iter().find(|full| full.claim == name && full.verdict != row.verdict)
    }

    /// Adds to the reason of each verdict that is not the full run's.
    pub fn annotate(&self, claims: &mut [ClaimRow], explanations: &mut [ExplanationRow]) {
        let claims = claims.iter_mut().map(|row| (row.claim.clone(), row));
        for (name, row) in claims.chain(explanations.iter_mut().map(|it| (it.name(), &mut it.row)))
        {
            if let Some(full) = self.other_verdict(&name, row) {
                row.reason += &format!(
                    " The full run in the README has another verdict, \"{}\": it measures {} in {} games.",
                    full.verdict.name(),
                    full.unit().round(full.bounds),
                    thousands(full.games.unwrap_or_default())
                );
            }
        }
    }

    /// Where a run's verdicts are others, or that they are the same.
    pub fn note(&self, claims: &[ClaimRow], explanations: &[ExplanationRow]) -> String {
        let claims = claims.iter().map(|row| (row.claim.clone(), row.claim.clone(), row));
        let changed = explanations.iter().map(|it| {
            (it.name(), format!("{} with {}", it.row.claim, it.change.in_words()), &it.row)
        });
        let others = chain(claims, changed).filter_map(|(name, shown, row)| {
            let full = self.other_verdict(&name, row)?.verdict.name();
            Some(format!("{shown} ({} here, {full} there)", row.verdict.name()))
        });
        let verdicts = match &others.collect_vec()[..] {
            [] => "but it has the same verdicts".into(),
            others => format!("and it has another verdict for {}", others.join(", and for ")),
        };
        let sample = match self.is_beside_quick_run {
            true => "This quick run has a smaller",
            false => "This run has another",
        };
        format!("{sample} sample than the full run in the README, {verdicts}.")
    }
}
