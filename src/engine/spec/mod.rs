//! Engines by name, and the way from a name to a player.

pub mod appraiser;
pub mod custom;
pub mod effort;
pub mod loaded;
pub mod parsed;
