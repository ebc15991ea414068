//! What can be known exactly, by counting or by solving.

mod counting;

pub use counting::{BoardFacts, FullBoards};
