//! Engines by name, and the way from a name to a player.
//!
//! Every question about an engine is a `match` with no wildcard, so that a new one does not compile
//! until each is answered.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

pub mod custom;
pub mod loaded;
pub mod parsed;
mod properties;
pub mod series;
