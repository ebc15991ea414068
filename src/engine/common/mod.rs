//! What every engine does, and what engines share.

pub mod cache;
pub mod clock;
pub mod player;
pub mod resources;
