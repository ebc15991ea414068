//! The CSV files that count what solved tables hold.

pub mod endgames;
pub mod sectors;
