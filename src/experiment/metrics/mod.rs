//! What is kept of a game, what is measured on it, and the tallies of a cell.

mod examples;
mod metric;
mod record;
mod stop;
mod tally;

pub use examples::{ExampleFinder, Examples};
pub use metric::Metric;
pub use record::Record;
pub use stop::{StopCheck, StopRule, Stopped};
pub use tally::{Counter, Tally};
