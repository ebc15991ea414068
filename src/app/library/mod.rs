//! The types that exist only for users of the library. They are released, and so kept thin.

mod engine;
mod tournament;

pub use engine::EngineSpec;
pub use tournament::{Estimate, Results, Tournament};
