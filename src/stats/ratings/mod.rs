//! Ratings from one joint fit: Bradley–Terry with Davidson's draws and a first-move term.
//!
//! With `d` the first player's rating, less the second's, plus the value of moving first, the
//! odds of first winning, a draw and second winning are `exp(d/2) : exp(draws) : exp(-d/2)`.

mod curvature;
mod fit;
mod league;
mod uncertainty;

pub use league::{League, Meeting};
pub use uncertainty::Rating;
