//! Results for people: percentages, rounded to what their intervals support.

mod duel;
mod numbers;
mod overview;
mod verdicts;

pub use duel::write_duel;
pub use numbers::{percent, thousands, with_interval};
pub use overview::write_overview;
pub use verdicts::write_verdicts;
