//! A run's tables, cut down and rounded. The terminal, the page and a paper all get these.

mod claims;
mod leagues;
mod pivot;
mod standings;
mod summary;

pub use claims::{assumed_size_note, claims, contrasts, listed, trace};
pub use leagues::{elo, league, ratings};
pub use pivot::pivot;
pub use standings::{or_its_bound, standings};
pub use summary::{SummaryDigest, distinct_games, overall, summary, usual_metrics};
