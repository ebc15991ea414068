//! A run in its folder: starting, resuming, merging and forecasting it.

mod cost;
mod forecast;
mod merge;
mod open_run;
mod play;
mod repeat;
mod same_programs;
mod sample_turns;

pub use forecast::Forecast;
pub use merge::Shards;
pub use open_run::{Destination, OpenRun};
pub use play::run;
pub use repeat::{experiment_for, fields_in};
pub use same_programs::{Programs, programs_of};
pub use sample_turns::Sitting;
