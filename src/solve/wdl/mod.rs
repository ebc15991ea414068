//! Wins, draws and losses without distances, found for 512 positions at a time.
//!
//! The rows are those of the distance tables. The columns are all ways to colour a row's points,
//! a bit each, so a row is a cube with an axis for each point. A turn or a symmetry only permutes
//! those axes, and closing a mill is a mask.

mod cube;
mod layer;
mod packing;
mod placing;
mod plan;
mod shots;
mod slides;
mod sliding;
mod stages;
mod turns;
mod ways;

pub use plan::{WdlPlan, check_wdl_solvable};
