//! The fast path of the search, which evaluates many turns at once in the lanes of a vector.

mod batch;
mod children;
mod coverage;
mod evaluation;
mod evaluator;
mod gains;
mod generator;
mod horizon;
mod refutation;
mod search;
mod tips;

pub use search::FastSearch;
