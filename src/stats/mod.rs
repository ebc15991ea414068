//! Numbers in, numbers out. Nothing here knows of mills.

pub mod binomial;
pub mod contrast;
mod distinct;
mod estimate;
mod interval;
mod linear;
mod moments;
mod pentanomial;
mod planning;
mod prediction;
pub mod ratings;
mod sample;
pub mod sequence;
mod sprt;

pub use distinct::{Distinct, DistinctCount, EXACT_UP_TO};
pub use estimate::{IntervalEstimate, Method};
pub use interval::{Confidence, Interval};
pub use linear::{NewtonSystem, take_step};
pub use moments::Moments;
pub use pentanomial::{NORMALIZED_ELO_PER_DEVIATION, Pentanomial, elo, score_at};
pub use planning::GameVariance;
pub use prediction::predicted_counts;
pub use sample::{COMPARISON_GROUPS, Design, Inference, Quantity, RateInterval, Sample};
pub use sprt::{EloScale, Hypothesis, Sprt};
