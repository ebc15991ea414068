//! Other programs as engines, over JSON lines or UCI. millstat is the referee.

mod content;
mod conversation;
mod declaration;
mod git;
mod json;
mod launch;
mod player;
mod process;
mod sanmill;
mod spare_lines;
mod uci;

pub use declaration::{Declaration, OptionValue, Protocol, is_program_name};
pub use git::History;
