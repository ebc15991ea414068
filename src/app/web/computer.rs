//! The built-in levels as opponents, each search on a thread of its own and against the clock.

use std::time::Duration;

use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use crate::base::dice::Dice;
use crate::base::error::Result;
use crate::base::input::choose;
use crate::engine::{LEVELS, LoadedSpec, Resources, v4};
use crate::game::{Game, Turn, Variant};

/// For so long a person's own turn stays on the board before the computer answers it.
const PAUSE: Duration = Duration::from_millis(900);

/// All that a visitor can choose of an engine.
#[derive(Clone, Copy)]
pub struct Level {
    pub name: &'static str,
    spec: &'static str,
    /// It plays for a person who watches, and not for a program.
    is_paced: bool,
}

pub struct ComputerTurn {
    pub turn: Turn,
    /// The time ran out, so the easiest level chose it.
    pub is_hurried: bool,
}

impl Level {
    const EASIEST: Self = Self::called(LEVELS[0].0);
    const LEARNT: Self = Self { spec: "v4:nodes=200000", ..Self::called("expert") };

    const fn called(name: &'static str) -> Self {
        Self { name, spec: name, is_paced: false }
    }

    /// The weakest first.
    pub fn all_for(variant: &Variant) -> impl Iterator<Item = Self> + use<> {
        let levels = LEVELS.into_iter().map(|(name, _)| Self::called(name));
        levels.chain(v4::knows(variant).then_some(Self::LEARNT))
    }

    pub fn parse(text: &str, variant: &Variant, is_paced: bool) -> Result<Self> {
        if text.eq_ignore_ascii_case(Self::LEARNT.name) {
            v4::check_knows(variant)?;
        }
        let levels: Vec<_> = Self::all_for(variant).map(|level| (level.name, level)).collect();
        choose("level", text, &levels).map(|&level| Self { is_paced, ..level })
    }

    pub fn spec(self) -> LoadedSpec {
        LoadedSpec::open(self.spec).expect("a level is built in")
    }

    pub async fn think(
        self,
        game: Game,
        resources: &Resources,
        limit: Duration,
        seed: u64,
    ) -> ComputerTurn {
        let pause = sleep(PAUSE);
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
        if self.is_paced {
            pause.await;
        }
        ComputerTurn { turn, is_hurried }
    }
}
