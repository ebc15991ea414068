//! Seeded, parallel engine tournaments for the mill games.
//!
//! Most users want the `millstat` command. The library has the rules ([`Variant`], [`Game`]), the
//! engines ([`EngineSpec`]), and a [`Tournament`] in which an [`Engine`] of your own can play.

#![deny(unsafe_code)]
#![warn(missing_docs)]

#[doc(hidden)]
pub mod cli;

mod claims;
mod cpu;
mod dice;
mod engine;
mod error;
mod experiment;
#[cfg(test)]
mod fuzz;
mod game;
mod input;
mod measure;
mod report;
mod solve;
mod stats;
mod store;
mod study;
mod tournament;

pub use dice::Dice;
pub use engine::{Analysis, Engine, EngineSpec, Forfeit};
pub use error::{Error, Result};
pub use game::{Ending, Game, Outcome, Point, Position, Side, Turn, Variant};
pub use study::library::{Estimate, Results, Tournament};
