//! The bytes of a journal. All numbers are little-endian.
//!
//! A block is a header (checksum: 8 bytes, payload length: 4, pairs: 4, cell: 8, first pair: 8)
//! and its games. The checksum is the XXH3 of everything after it. A game is its outcome (1
//! byte), its length and the turn of its first shot (3 each), its fingerprint (8) and, in a
//! journal that keeps them, its turns (2 each). From format 2, the outcome's highest bit says that
//! the game's details follow, as their length (4) and JSON. From format 3, a block may hold the results
//! of another job's steps in place of pairs, each encoded by postcard.

use std::ops::Range;

use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::base::input::Named;
use crate::experiment::definition::{CellInfo, Plan};
use crate::experiment::metrics::Record;
use crate::experiment::results::{Batch, Pair};
use crate::game::{Ending, Side, Turn};

pub const HEADER_BYTES: usize = 32;
/// A game's outcome is stored as three times its ending's code, plus its winner's.
const WINNER_CODES: [(u8, Option<Side>); 3] =
    [(0, Some(Side::First)), (1, Some(Side::Second)), (2, None)];

const HAS_DETAILS: u8 = 0x80;

fn ending_code(ending: Ending) -> u8 {
    match ending {
        Ending::TwoPieces => 0,
        Ending::FullBoard => 1,
        Ending::Blocked => 2,
        Ending::Repetition => 3,
        Ending::ThreePieceLimit => 4,
        Ending::QuietLimit => 5,
        Ending::TurnLimit => 6,
        Ending::IllegalMove => 7,
        Ending::Crash => 8,
        Ending::Timeout => 9,
        Ending::Resign => 10,
        Ending::Agreement => 11,
        Ending::Abandoned => 12,
        Ending::Adjudicated => 13,
        Ending::RulesDiffer => 14,
    }
}

/// Names a cell under one seed. Its lowest bit asks for the turns, also in a journal that does
/// not keep those of other cells.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CellKey(u64);

impl CellKey {
    pub fn new(plan: &Plan, cell: &CellInfo) -> Self {
        Self(
            xxh3_64_with_seed(cell.cell.as_bytes(), plan.seed) << 1 | u64::from(plan.needs_turns()),
        )
    }

    /// Names a series of steps, which takes the place of a cell.
    pub fn of_steps(name: &str) -> Self {
        Self(xxh3_64(name.as_bytes()) << 1)
    }

    pub(super) fn needs_turns(self) -> bool {
        self.0 & 1 == 1
    }
}

#[derive(Clone, Copy, Default)]
pub struct BlockHeader {
    pub payload_bytes: u32,
    pub pairs: u32,
    pub cell: CellKey,
    pub first_pair: u64,
}

impl BlockHeader {
    pub fn read(bytes: &[u8; HEADER_BYTES]) -> Self {
        Self {
            payload_bytes: number(&bytes[8..12]) as u32,
            pairs: number(&bytes[12..16]) as u32,
            cell: CellKey(number(&bytes[16..24])),
            first_pair: number(&bytes[24..32]),
        }
    }

    /// Fills in the first bytes of a block whose games follow them.
    pub fn seal(self, block: &mut [u8]) {
        let payload_bytes = (block.len() - HEADER_BYTES) as u32;
        block[8..12].copy_from_slice(&payload_bytes.to_le_bytes());
        block[12..16].copy_from_slice(&self.pairs.to_le_bytes());
        block[16..24].copy_from_slice(&self.cell.0.to_le_bytes());
        block[24..32].copy_from_slice(&self.first_pair.to_le_bytes());
        let checksum = xxh3_64(&block[8..]);
        block[..8].copy_from_slice(&checksum.to_le_bytes());
    }

    pub fn end_pair(self) -> u64 {
        self.first_pair.saturating_add(self.pairs.into())
    }
}

pub fn is_intact(block: &[u8]) -> bool {
    number(&block[..8]) == xxh3_64(&block[8..])
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

pub fn write_pair(pair: Pair, with_turns: bool, block: &mut Vec<u8>) {
    for (game, record) in pair.records.iter().enumerate() {
        let (turns, details) = (pair.turns[game], pair.details[game]);
        let winner =
            WINNER_CODES.iter().find(|code| code.1 == record.kind.winner).map_or(2, |code| code.0);
        let outcome = 3 * ending_code(record.kind.ending.expect("a played game has one")) + winner;
        block.push(if details.is_some() { outcome | HAS_DETAILS } else { outcome });
        for turn in [record.turns, record.first_shot] {
            block.extend(&turn.unwrap_or(0).to_le_bytes()[..3]);
        }
        block.extend(record.fingerprint.unwrap_or(0).to_le_bytes());
        if with_turns {
            let start = block.len();
            block.resize(start + 2 * turns.len(), 0);
            for (index, packed) in block[start..].as_chunks_mut().0.iter_mut().enumerate() {
                *packed = turns[index].pack().to_le_bytes();
            }
        }
        if let Some(details) = details {
            let json = serde_json::to_vec(details).expect("details are plain data");
            block.extend((json.len() as u32).to_le_bytes());
            block.extend(json);
        }
    }
}

/// Some steps of a payload, or `None` if it does not hold them.
pub fn read_steps<T: DeserializeOwned>(mut payload: &[u8], steps: Range<u64>) -> Option<Vec<T>> {
    let next = |_| {
        let (result, rest) = postcard::take_from_bytes(payload).ok()?;
        payload = rest;
        Some(result)
    };
    let mut results: Vec<T> = (0..steps.end).map(next).collect::<Option<_>>()?;
    Some(results.split_off(steps.start as usize))
}

/// The same for pairs.
pub fn read_pairs(mut payload: &[u8], with_turns: bool, pairs: Range<u64>) -> Option<Batch> {
    let mut batch = Batch::default();
    for game in 0..2 * pairs.end {
        let mut field = |bytes: usize| payload.split_off(..bytes).map(number);
        let (outcome, length, first_shot) = (field(1)? as u8, field(3)?, field(3)? as u32);
        let (has_details, outcome) = (outcome & HAS_DETAILS != 0, outcome & !HAS_DETAILS);
        let ending = Ending::all().find(|&ending| ending_code(ending) == outcome / 3)?;
        let (winner, fingerprint) =
            (WINNER_CODES.iter().find(|code| code.0 == outcome % 3)?.1, field(8)?);
        let packed = payload.split_off(..if with_turns { 2 * length as usize } else { 0 })?;
        let turns = packed.as_chunks().0.iter().map(|&turn| Turn::unpack(u16::from_le_bytes(turn)));
        let length_of_details = if has_details { number(payload.split_off(..4)?) } else { 0 };
        let details = payload.split_off(..length_of_details as usize)?;
        if game >= 2 * pairs.start {
            if !turns.clone().all(Turn::is_well_formed) {
                return None;
            }
            let record = Record::bare(Side::of_game(game), winner, Some(ending));
            let first_shot = (first_shot > 0).then_some(first_shot);
            batch.push(record.with_digest(length as u32, first_shot, fingerprint), turns);
            if has_details {
                batch.add_details(serde_json::from_slice(details).ok()?);
            }
        }
    }
    Some(batch)
}
