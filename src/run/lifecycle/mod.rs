//! A run in its folder: starting, resuming, merging and forecasting it.

mod cost;
mod decision;
mod destination;
mod folder_state;
mod forecast;
mod merge;
mod open_run;
mod play;
mod repeat;
mod same_programs;
mod sample_turns;

pub use decision::decide_analysis;
pub use destination::{Destination, IfOccupied};
pub use forecast::Forecast;
pub use merge::Shards;
pub use open_run::{OpenRun, timings};
pub use play::run;
pub use repeat::{experiment_for, fields_in};
pub use same_programs::{loaded_by, programs_of, recall_files};
pub use sample_turns::sample_turns;
