//! The built-in levels as opponents, each search on a thread of its own and against the clock.

use std::time::Duration;

use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::base::dice::Dice;
use crate::base::error::Result;
use crate::base::input::choose;
use crate::engine::{LEVELS, LoadedSpec, Resources};
use crate::game::{Game, Turn};

/// All that a visitor can choose of an engine.
#[derive(Clone, Copy)]
pub struct Level {
    pub name: &'static str,
}

pub struct ComputerTurn {
    pub turn: Turn,
    /// The time ran out, so the easiest level chose it.
    pub is_hurried: bool,
}

impl Level {
    const EASIEST: Self = Self { name: LEVELS[0].0 };

    pub fn parse(text: &str) -> Result<Self> {
        choose("level", text, &LEVELS.map(|(name, _)| (name, Self { name }))).copied()
    }

    pub fn spec(self) -> LoadedSpec {
        LoadedSpec::open(self.name).expect("a level is built in")
    }

    pub async fn think(
        self,
        game: Game,
        resources: &Resources,
        limit: Duration,
        seed: u64,
    ) -> ComputerTurn {
        let search = |level: Self, resources: Resources| {
            let game = game.clone();
            spawn_blocking(move || {
                level.spec().build(game.variant(), &resources).choose(&game, &mut Dice::new(seed))
            })
        };
        let own = resources.halted_apart();
        let in_time = timeout(limit, search(self, own.clone())).await;
        own.halt();
        let is_hurried = in_time.is_err();
        let searched = match in_time {
            Ok(searched) => searched,
            Err(_) => search(Self::EASIEST, resources.halted_apart()).await,
        };
        let turn = searched.expect("a search does not panic").expect("a level never forfeits");
        ComputerTurn { turn, is_hurried }
    }
}
