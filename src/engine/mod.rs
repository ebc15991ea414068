//! The players: how each is named and set up, and how it chooses a turn.
//!
//! Text parses to a [`PlayerSpec`], which loads its files to become a [`LoadedSpec`], which builds
//! any number of [`Engine`]s.

mod appraiser;
mod clock;
mod custom;
mod effort;
mod loaded;
mod mcts;
pub mod minimax;
mod perfect;
mod player;
mod playout;
mod random;
mod resources;
mod spec;
pub mod v3;

pub use appraiser::Appraisal;
pub use clock::{Clock, TimeLeft};
pub use custom::{CustomEngine, Guests};
pub use effort::Effort;
pub use loaded::LoadedSpec;
pub use perfect::UNTIMED_WIN;
pub use player::{Analysis, DEEPEST, Engine, Forfeit, Remarks, WIN, take_turn};
pub use playout::play_randomly;
pub use resources::Resources;
pub use spec::{LEVELS, PlayerName, PlayerSpec, is_built_in};
