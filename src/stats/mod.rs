//! Numbers in, numbers out. Nothing here knows of mills.

pub mod binomial;
pub mod contrast;
mod distinct;
mod estimate;
mod interval;
mod moments;
mod pentanomial;
mod planning;
mod prediction;
pub mod ratings;
mod sample;
pub mod sequence;
mod sprt;

pub use distinct::{Distinct, DistinctCount, EXACT_UP_TO};
pub use estimate::{Estimate, Method};
pub use interval::{Confidence, Interval};
pub use moments::Moments;
pub use pentanomial::{Pentanomial, elo};
pub use planning::GameVariance;
pub use prediction::predicted_counts;
pub use sample::{Design, Inference, Quantity, RateInterval, Sample};
pub use sprt::{EloScale, Hypothesis, Sprt};
