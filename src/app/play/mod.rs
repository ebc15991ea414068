//! A game with a person in the terminal, and the file that people's games are added to.

mod dialogue;
mod saved_games;

pub use dialogue::{Dialogue, Seat};
pub use saved_games::{PERSON, SavedGame, SavedGames, names_of};
