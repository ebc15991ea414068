//! A run's tables, cut down and rounded. The terminal, the page and a paper all get these.

mod claims;
mod leagues;
mod pivot;
mod standings;
mod summary;

pub use claims::{assumed_size_note, claims, contrasts, doubt_of_contrasts, trace};
pub use leagues::{cross_table, doubt_of_ratings, elo, league, ratings};
pub use pivot::pivot;
pub use standings::{or_its_bound, standings};
pub use summary::{SummaryDigest, distinct_games, overall, summary, usual_metrics};
