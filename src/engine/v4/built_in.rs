//! The games that v4 has learnt. `scripts/train_v4.sh` makes their files.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use super::book::OpeningBook;
use super::weights::V4Weights;
use crate::base::cpu::Cpu;
use crate::base::error::{Result, bad_input};
use crate::game::{Game, Rules, Variant};
use crate::solve::have_same_values;

pub struct LearntGame {
    name: &'static str,
    packed: [&'static [u8]; 2],
    rules: OnceLock<Rules>,
    weights: OnceLock<Arc<V4Weights>>,
    book: OnceLock<OpeningBook>,
}

macro_rules! learnt {
    ($name:literal) => {
        LearntGame {
            name: $name,
            packed: [
                include_bytes!(concat!($name, ".weights")),
                include_bytes!(concat!($name, ".book")),
            ],
            rules: OnceLock::new(),
            weights: OnceLock::new(),
            book: OnceLock::new(),
        }
    };
}

static GAMES: [LearntGame; 2] = [learnt!("morabaraba"), learnt!("nine-mens-morris")];

impl LearntGame {
    /// The draws by repetition and by counting may be set in any way, as the search sees to those.
    pub fn of(rules: &Rules) -> Option<&'static Self> {
        GAMES.iter().find(|game| have_same_values(game.rules(), rules))
    }

    /// For a caller that has not asked whether v4 knows its game.
    pub fn nearest(rules: &Rules) -> &'static Self {
        GAMES.iter().find(|game| game.rules().board == rules.board).unwrap_or(&GAMES[1])
    }

    fn rules(&self) -> &Rules {
        self.rules.get_or_init(|| self.name.parse::<Variant>().expect("a built-in variant").rules)
    }

    pub fn weights(&self) -> Arc<V4Weights> {
        let read = || {
            V4Weights::parse(self.packed[0], self.name).expect("built-in weights are whole").into()
        };
        self.weights.get_or_init(read).clone()
    }

    pub fn book(&self) -> &OpeningBook {
        self.book.get_or_init(|| OpeningBook::unpack(self.rules(), self.packed[1]))
    }
}

/// The true result for the side to move, if v4 knows the game and its book has the position.
pub fn result_in_book(cpu: Cpu, game: &Game) -> Option<Ordering> {
    LearntGame::of(game.rules())?.book().result(cpu, game.position())
}

pub fn knows(variant: &Variant) -> bool {
    LearntGame::of(&variant.rules).is_some()
}

pub fn check_knows(variant: &Variant) -> Result<()> {
    match knows(variant) {
        true => Ok(()),
        false => Err(bad_input!(
            "v4 has learnt only morabaraba and nine-mens-morris, and not {variant}: v3 plays any game"
        )),
    }
}
