//! A game with a person, and the file that such games are added to.

mod dialogue;
mod logbook;

pub use dialogue::{Dialogue, Seat};
pub use logbook::Logbook;
