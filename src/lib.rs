//! Seeded, parallel engine tournaments for the mill games.
//!
//! Most users want the `millstat` command. The library has the rules ([`Variant`], [`Game`]), the
//! engines ([`EngineSpec`]), and a [`Tournament`] in which an [`Engine`] of your own can play.

#![deny(unsafe_code)]
#![warn(missing_docs)]

#[doc(hidden)]
pub mod bindings;
#[doc(hidden)]
pub mod cli;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod fuzz;

mod archive;
mod bench;
mod book;
mod charts;
mod compare;
mod cpu;
mod dice;
mod disk;
mod drawing;
mod engine;
mod error;
mod experiment;

mod game;
mod input;
mod library;
mod measure;
mod picture;
mod play;
mod program;
mod progress;
mod publish;
mod report;
mod reproduce;
mod results;
mod review;
mod run;
mod solve;
mod stats;
mod store;
mod table;
mod tournament;
mod uci;

pub use dice::Dice;
pub use engine::{Analysis, Engine, Forfeit};
pub use error::{Error, Result};
pub use game::{Ending, Game, Outcome, Point, Position, Side, Turn, Variant};
pub use library::{EngineSpec, Estimate, Results, Tournament};
