//! Best turns remembered across games, threads and symmetries.
//!
//! An entry holds its whole question and every best turn, so a hit changes nothing but the time.

use std::sync::{Mutex, OnceLock};

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::spec::Scoring;
use crate::game::{Board, Position, Rules, Symmetry, Turn};

/// 2^19 entries of 64 bytes: 32 MiB, however many threads and games there are.
const INDEX_BITS: u32 = 19;

#[derive(Default)]
pub struct AnswerCache {
    questions: Mutex<FxHashMap<(Rules, Scoring), u32>>,
    entries: OnceLock<Box<[CacheLine]>>,
}

#[derive(Default)]
#[repr(align(64))]
struct CacheLine(Mutex<Option<Answer>>);

struct Answer {
    position: Position,
    question: u32,
    /// Packed turns. An answer with more is not kept.
    best: ArrayVec<u16, 12>,
}

/// "What is best under these rules and settings?"
#[derive(Clone, Copy)]
pub struct Question {
    number: u32,
    board: Board,
}

/// A question about one position, turned to its canonical image.
pub struct Slot {
    question: u32,
    position: Position,
    symmetry: Symmetry,
}

impl Question {
    pub fn about(self, position: Position) -> Slot {
        let (position, symmetry) = Symmetry::canonical(&self.board, position);
        Slot { question: self.number, position, symmetry }
    }
}

impl AnswerCache {
    pub fn question(&self, rules: Rules, scoring: Scoring) -> Question {
        let mut questions = self.questions.lock().expect("no thread panics with the lock");
        let next = questions.len() as u32;
        Question { number: *questions.entry((rules, scoring)).or_insert(next), board: rules.board }
    }

    /// The best turns in alphabetical order, if they are known.
    pub fn get(&self, slot: &Slot) -> Option<Vec<Turn>> {
        let entry = self.entry(slot).try_lock().ok()?;
        let entry = entry.as_ref()?;
        (entry.question == slot.question && entry.position == slot.position).then(|| {
            let back = slot.symmetry.inverse();
            let mut best: Vec<_> = entry.best.iter().map(|&t| back.turn(Turn::unpack(t))).collect();
            best.sort_unstable();
            best
        })
    }

    pub fn put(&self, slot: &Slot, best: &[Turn]) {
        let mut packed = ArrayVec::new();
        if best.iter().all(|&turn| packed.try_push(slot.symmetry.turn(turn).pack()).is_ok())
            && let Ok(mut entry) = self.entry(slot).try_lock()
        {
            *entry =
                Some(Answer { position: slot.position, question: slot.question, best: packed });
        }
    }

    fn entry(&self, slot: &Slot) -> &Mutex<Option<Answer>> {
        let allocate = || (0..1 << INDEX_BITS).map(|_| CacheLine::default()).collect();
        let index = (slot.position.scatter() >> (64 - INDEX_BITS)) + u64::from(slot.question);
        &self.entries.get_or_init(allocate)[index as usize % (1 << INDEX_BITS)].0
    }
}
