//! The games that v4 has learnt, each with its weights and a book with the true values of the first turns.
//! `scripts/train_v4.sh` makes their files.

use std::cmp::Ordering;
use std::io::Read;
use std::sync::{Arc, OnceLock};

use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};

use super::weights::V4Weights;
use crate::base::cpu::{Cpu, dispatch};
use crate::base::error::{Result, bad_input};
use crate::game::{Game, Position, Rules, Variant};
use crate::solve::{Index, Layout, Sector, Tablebase, are_alike_but_for_draws};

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
        GAMES.iter().find(|game| are_alike_but_for_draws(game.rules(), rules))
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

/// A ninth would take four times the room.
pub const BOOK_TURNS: u32 = 8;
/// Five results in base 3.
const IN_A_BYTE: usize = 5;

pub struct OpeningBook {
    /// Each sector's, and the byte at which its results begin.
    layouts: Vec<(Layout, usize)>,
    results: Vec<u8>,
}

/// The sectors that the first turns can lead to. A mill takes three turns, and a further one another.
fn layouts(rules: &Rules) -> impl Iterator<Item = Layout> {
    let (index, pieces) = (Index::new(rules.board), rules.pieces);
    let occurs = move |sector: &Sector| {
        let placed = sector.hands.map(|hand| pieces - hand);
        let was_shot = |side: usize| placed[side] - sector.pieces[side];
        placed[0] + placed[1] <= BOOK_TURNS
            && (0..2).all(|side| was_shot(side) <= placed[1 - side].saturating_sub(1) / 2)
    };
    Sector::all(rules).into_iter().filter(occurs).map(move |sector| index.layout(sector))
}

impl OpeningBook {
    /// From the bytes that `pack` gave.
    pub fn unpack(rules: &Rules, packed: &[u8]) -> Self {
        let (mut results, mut start) = (Vec::new(), 0);
        ZlibDecoder::new(packed).read_to_end(&mut results).expect("a built-in book is whole");
        let place = |layout: Layout| {
            let bytes = layout.size().div_ceil(IN_A_BYTE);
            start += bytes;
            (layout, start - bytes)
        };
        Self { layouts: layouts(rules).map(place).collect(), results }
    }

    pub fn pack(tables: &Tablebase) -> Result<Vec<u8>> {
        let (mut results, mut packed) = (Vec::new(), Vec::new());
        for layout in layouts(&tables.variant.rules) {
            let digit = |position| {
                let value = tables.value_in_reach(position)?;
                Ok((value.result() as i8 + 1) as u8)
            };
            let digits = layout.positions().map(digit).collect::<Result<Vec<_>>>()?;
            let byte = |five: &[u8]| five.iter().rev().fold(0, |byte, digit| 3 * byte + digit);
            results.extend(digits.chunks(IN_A_BYTE).map(byte));
        }
        let mut encoder = ZlibEncoder::new(&results[..], Compression::best());
        encoder.read_to_end(&mut packed).expect("memory takes it");
        Ok(packed)
    }

    /// For the side to move, if it is in the book.
    pub fn result(&self, cpu: Cpu, position: Position) -> Option<Ordering> {
        let (layout, start) = self.layouts.iter().find(|it| it.0.sector == Sector::of(position))?;
        let place = dispatch!(cpu, simd => layout.place(simd, position.occupied(), position.mover.pieces()));
        let digit =
            self.results[start + place / IN_A_BYTE] / 3_u8.pow((place % IN_A_BYTE) as u32) % 3;
        Some(digit.cmp(&1))
    }
}
