//! Seeded, parallel engine tournaments for the mill games.
//!
//! Most users want the `millstat` command. The library has the rules ([`Variant`], [`Game`]), the
//! engines ([`EngineSpec`]), and a [`Tournament`] in which an [`Engine`] of your own can play.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod app;
mod base;
mod engine;
mod experiment;
mod game;
mod render;
mod run;
mod solve;
mod stats;
mod study;

#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use app::fuzz;
pub use app::library::{EngineSpec, Estimate, Results, Tournament};
#[doc(hidden)]
pub use app::{bindings, cli};
pub use base::dice::Dice;
pub use base::error::{Error, Result};
pub use engine::{Analysis, Engine, Forfeit};
pub use game::{Ending, Game, Outcome, Point, Position, Side, Turn, Variant};
#[doc(hidden)]
pub use study::training::write_training_data;
