//! A game with a person, in the terminal or the browser, and the file that such games are added to.

mod dialogue;
mod entry;
mod logbook;
#[cfg(feature = "web")]
pub mod web;

pub use dialogue::{Dialogue, Seat};
pub use entry::{GUEST, LogEntry, PERSON};
pub use logbook::Logbook;
