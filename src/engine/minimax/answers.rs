//! Best turns remembered across games, threads and symmetries.
//!
//! An entry holds its whole question and every turn that may be chosen, so a hit changes nothing but the time.

use std::num::NonZero;
use std::sync::{Mutex, OnceLock};

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::spec::{Scoring, Ties};
use crate::engine::player::Analysis;
use crate::game::{Board, Position, Rules, Symmetry, Turn};

const _: () = assert!(size_of::<CacheLine>() == 64);

/// 2^19 entries of 64 bytes: 32 MiB, however many threads and games there are.
const INDEX_BITS: u32 = 19;

#[derive(Default)]
pub struct AnswerCache {
    questions: Mutex<FxHashMap<(Rules, Scoring, Ties), NonZero<u32>>>,
    entries: OnceLock<Box<[CacheLine]>>,
}

#[derive(Default)]
#[repr(align(64))]
struct CacheLine(Mutex<Option<Answer>>);

struct Answer {
    position: Position,
    question: NonZero<u32>,
    score: i32,
    /// Packed turns. An answer with more is not kept.
    best: ArrayVec<u16, 12>,
}

/// "What is best under these rules and settings?"
#[derive(Clone, Copy)]
pub struct Question {
    number: NonZero<u32>,
    board: Board,
    ties: Ties,
}

/// A question about one position, turned to its canonical image.
pub struct Slot {
    question: NonZero<u32>,
    position: Position,
    symmetry: Symmetry,
}

impl Question {
    pub fn about(self, position: Position) -> Slot {
        let (position, symmetry) = match self.ties {
            Ties::Random => Symmetry::canonical(&self.board, position),
            // Which turn comes first in the alphabet differs from image to image.
            Ties::First => (position, Symmetry::new(&self.board, 0)),
        };
        Slot { question: self.number, position, symmetry }
    }
}

impl AnswerCache {
    pub fn question(&self, rules: Rules, scoring: Scoring, ties: Ties) -> Question {
        let mut questions = self.questions.lock().expect("no thread panics with the lock");
        let next = NonZero::<u32>::MIN.saturating_add(questions.len() as u32);
        Question {
            number: *questions.entry((rules, scoring, ties)).or_insert(next),
            board: rules.board,
            ties,
        }
    }

    pub fn get(&self, slot: &Slot) -> Option<Analysis> {
        let entry = self.entry(slot).try_lock().ok()?;
        let entry = entry.as_ref()?;
        (entry.question == slot.question && entry.position == slot.position).then(|| {
            let back = slot.symmetry.inverse();
            let mut best: Vec<_> = entry.best.iter().map(|&t| back.turn(Turn::unpack(t))).collect();
            best.sort_unstable();
            Analysis { score: entry.score, best }
        })
    }

    pub fn put(&self, slot: &Slot, &Analysis { score, ref best }: &Analysis) {
        let mut packed = ArrayVec::new();
        if best.iter().all(|&turn| packed.try_push(slot.symmetry.turn(turn).pack()).is_ok())
            && let Ok(mut entry) = self.entry(slot).try_lock()
        {
            *entry = Some(Answer {
                position: slot.position,
                question: slot.question,
                score,
                best: packed,
            });
        }
    }

    fn entry(&self, slot: &Slot) -> &Mutex<Option<Answer>> {
        let allocate = || (0..1 << INDEX_BITS).map(|_| CacheLine::default()).collect();
        let index = (slot.position.scatter() >> (64 - INDEX_BITS)) + u64::from(slot.question.get());
        &self.entries.get_or_init(allocate)[index as usize % (1 << INDEX_BITS)].0
    }
}
