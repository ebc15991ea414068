//! The players: how each is named and set up, and how it chooses a turn.
//!
//! Text parses to a [`PlayerSpec`], which loads its files to become a [`LoadedSpec`], which builds
//! any number of [`Engine`]s.

pub mod book;
mod common;
mod mcts;
pub mod minimax;
mod perfect;
pub mod program;
mod random;
mod spec;
pub mod uci;
pub mod v3;
pub mod v4;

pub use common::clock::{Clock, TimeLeft};
pub use common::player::{
    Analysis, DEEPEST, Engine, Focus, Forfeit, Remarks, Scorer, WIN, Window, take_turn,
};
pub use common::resources::Resources;
pub use perfect::{UNTIMED_WIN, guide};
pub use random::playout::play_randomly;
pub use spec::custom::{CustomEngine, CustomEngines, FileHashes, GONE};
pub use spec::loaded::LoadedSpec;
pub use spec::parsed::{Effort, LEVELS, PlayerName, PlayerSpec, is_built_in};
pub use spec::series::{EffortSeries, Matchup};
