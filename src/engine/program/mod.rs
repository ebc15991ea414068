//! Other programs as engines, over JSON lines or UCI. millstat is the referee.

mod content;
mod declaration;
mod json;
mod player;
mod process;
mod sanmill;
mod transcript;
mod uci;

pub use declaration::{Declaration, Protocol, is_program_name};
