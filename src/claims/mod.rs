//! What the results say: contrasts, verdicts on claims, ratings, and the multiverse of engines.

mod exact;
mod findings;
mod league;
pub mod multiverse;
mod verdict;

pub use exact::{ExactFact, board_claim, exact_facts};
pub use findings::Findings;
pub use league::RatedLeague;
pub use verdict::{Judgement, measure};
