//! The engine `random`. [`plain`] defines it, and the two fast paths make the very same draws.

mod by_bits;
mod plain;
pub mod player;
pub mod playout;
