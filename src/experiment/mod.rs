//! What to play, and what is measured.

pub mod definition;
pub mod metrics;
pub mod results;
