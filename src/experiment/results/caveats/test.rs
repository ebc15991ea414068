//! What a stopping rule has come to, in a sentence.

use super::list::Caveats;
use crate::base::input::{Named, named};
use crate::experiment::metrics::{StopRule, Stopped};
use crate::experiment::results::cell::CellResult;
use crate::stats::{Design, Hypothesis};

/// What a sequential test has come to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TestOutcome {
    Passed,
    Failed,
    Undecided,
    Void,
}
named!(TestOutcome, "outcome":
    "passed" => Passed, "failed" => Failed, "undecided" => Undecided, "void" => Void,
);

impl TestOutcome {
    /// `caveats` are those of its cell.
    pub fn of(stopped: Stopped, caveats: &Caveats) -> Self {
        match stopped {
            _ if caveats.void_test().is_some() => Self::Void,
            Stopped::Sprt(Hypothesis::H1) => Self::Passed,
            Stopped::Sprt(Hypothesis::H0) => Self::Failed,
            _ => Self::Undecided,
        }
    }

    pub fn verb(self) -> &'static str {
        match self {
            Self::Passed => "passes",
            Self::Failed => "fails",
            Self::Undecided => "is undecided",
            Self::Void => "is void",
        }
    }
}

/// `others` are the cell's other caveats.
pub fn state_of_test(
    rule: StopRule,
    [a, b]: [&str; 2],
    only_start: Option<&str>,
    result: &CellResult,
    others: &Caveats,
) -> Option<String> {
    let undecided = match result.stopped {
        Stopped::NoRandomness => "more games could only repeat these",
        Stopped::Interrupted => "the run was interrupted",
        _ => "the run reached its cap on games",
    };
    let start = only_start.map(|start| format!(" {start}")).unwrap_or_default();
    Some(match rule {
        StopRule::Sprt(sprt) => {
            let (llr, [lower, upper]) = (result.sprt_path.last()?.1, sprt.thresholds());
            let (elo0, elo1, scale) = (sprt.elo0, sprt.elo1, sprt.scale.name());
            let accepted = |verdict: String, hypothesis| {
                format!("{}. {hypothesis} is accepted", others.qualify(&verdict))
            };
            let outcome = match result.stopped {
                _ if let Some(why) = others.void_test() => format!("is void{start}, as {why}"),
                Stopped::Sprt(Hypothesis::H1) if elo0 == 0.0 && only_start.is_none() => {
                    accepted(format!("passes: {a} is stronger than {b}"), "H1")
                }
                Stopped::Sprt(Hypothesis::H1) => {
                    accepted(format!("passes{start}: {a} leads {b} by more than {elo0} Elo"), "H1")
                }
                Stopped::Sprt(Hypothesis::H0) => {
                    accepted(format!("fails{start}: {a} does not lead {b} by {elo1} Elo"), "H0")
                }
                _ => format!("is undecided{start}, as {undecided}"),
            };
            format!(
                "The test {outcome} (SPRT of {elo0} against {elo1} {scale} Elo, LLR {llr:.2}, bounds {lower:.2} to {upper:.2})."
            )
        }
        StopRule::Precision { half_width, metric } => {
            let goal = format!("A precision of ±{half_width} on {}", metric.name());
            match result.stopped {
                Stopped::Precision if result.tally.design == Design::Deterministic => {
                    format!("{goal} was not reached, as the games only repeat each other.")
                }
                Stopped::Precision => others.qualify(&format!("{goal} was reached.")),
                _ => format!("{goal} was not reached, as {undecided}."),
            }
        }
    })
}
