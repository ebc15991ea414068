//! The games themselves: board, rules, positions, notation and the referee.
//! Nothing here does I/O or draws a random number.

mod alphabetical;
mod board;
mod boards;
#[cfg(test)]
mod combinations;
mod ending;
mod fen;
mod in_progress;
mod moves;
mod movetext;
mod notation;
mod perft;
mod point;
mod point_set;
mod position;
mod rules;
pub mod squares;
mod symmetry;
mod turn;
mod variant;
mod words;

pub use board::Board;
pub use ending::{Ending, Outcome};
pub use fen::is_fen;
pub use in_progress::{Game, Stretch};
pub use moves::{GamePhase, MOST_TURNS, Visitor};
pub use movetext::{MoveText, Winner, parse_turns};
pub use notation::{write_turns, write_turns_as_bytes};
pub use point::Point;
pub use point_set::PointSet;
pub use position::{Position, Side};
pub use rules::{Blocked, FullBoard, MillReward, Protection, Rules};
pub use squares::Squares;
pub use symmetry::Symmetry;
pub use turn::Turn;
pub use variant::{Variant, VariantName};
