//! Numbers in, numbers out. Nothing here knows of mills.

pub mod binomial;
pub mod contrast;
mod distinct;
mod interval;
pub mod ladder;
mod linear;
pub mod parity;
mod pentanomial;
mod planning;
pub mod ratings;
mod sample;
pub mod sequence;
mod sprt;

pub use binomial::predicted_counts;
pub use distinct::{Distinct, DistinctCount, EXACT_UP_TO};
pub use interval::{Confidence, Interval, IntervalEstimate, Method};
pub use linear::{NewtonSystem, take_step};
pub use pentanomial::{NORMALIZED_ELO_PER_DEVIATION, Pentanomial, elo, score_at};
pub use planning::GameVariance;
pub use sample::{COMPARISON_GROUPS, Design, Inference, Moments, Quantity, RateInterval, Sample};
pub use sprt::{EloScale, Hypothesis, Sprt};
