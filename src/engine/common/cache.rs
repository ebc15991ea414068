//! Best turns remembered across games, threads and symmetries.
//!
//! An entry holds its whole position, its kind of search and every turn that may be chosen, so a hit changes nothing but the time.

use std::num::NonZero;
use std::sync::{Mutex, OnceLock};

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;
use try_lock::TryLock;

use super::player::Analysis;
use crate::game::{Board, Position, Symmetry, Turn};

const _: () = assert!(size_of::<CacheLine>() == 64);

/// 2^19 entries of 64 bytes: 32 MiB, however many threads and games there are.
const INDEX_BITS: u32 = 19;

#[derive(Default)]
pub struct SearchCache {
    kinds: Mutex<FxHashMap<String, NonZero<u32>>>,
    entries: OnceLock<Box<[CacheLine]>>,
}

/// The standard library's lock is too large for a line on macOS.
#[derive(Default)]
#[repr(align(64))]
struct CacheLine(TryLock<Option<CachedResult>>);

struct CachedResult {
    position: Position,
    kind: NonZero<u32>,
    score: i32,
    /// Packed turns. An answer with more is not kept.
    best: ArrayVec<u16, 12>,
}

/// The searches under the same rules and settings.
#[derive(Clone, Copy)]
pub struct SearchKind {
    number: NonZero<u32>,
    board: Board,
    is_symmetric: bool,
}

/// A search of one position, turned to its canonical image.
pub struct Slot {
    kind: NonZero<u32>,
    position: Position,
    symmetry: Symmetry,
}

impl SearchKind {
    pub fn about(self, position: Position) -> Slot {
        let (position, symmetry) = match self.is_symmetric {
            true => Symmetry::canonical(&self.board, position),
            false => (position, Symmetry::new(&self.board, 0)),
        };
        Slot { kind: self.number, position, symmetry }
    }
}

impl SearchCache {
    /// `settings` spells out all that a result depends on besides the position. It `is_symmetric` if
    /// the images of a position have the images of its best turns.
    pub fn kind(&self, settings: String, board: Board, is_symmetric: bool) -> SearchKind {
        let mut kinds = self.kinds.lock().expect("no thread panics with the lock");
        let next = NonZero::<u32>::MIN.saturating_add(kinds.len() as u32);
        SearchKind { number: *kinds.entry(settings).or_insert(next), board, is_symmetric }
    }

    pub fn get(&self, slot: &Slot) -> Option<Analysis> {
        let entry = self.entry(slot).try_lock()?;
        let entry = entry.as_ref()?;
        (entry.kind == slot.kind && entry.position == slot.position).then(|| {
            let back = slot.symmetry.inverse();
            let mut best: Vec<_> = entry.best.iter().map(|&t| back.turn(Turn::unpack(t))).collect();
            best.sort_unstable();
            Analysis::new(entry.score, best)
        })
    }

    pub fn put(&self, slot: &Slot, &Analysis { score, ref best, .. }: &Analysis) {
        let Slot { kind, position, symmetry } = *slot;
        let mut packed = ArrayVec::new();
        if best.iter().all(|&turn| packed.try_push(symmetry.turn(turn).pack()).is_ok())
            && let Some(mut entry) = self.entry(slot).try_lock()
        {
            *entry = Some(CachedResult { position, kind, score, best: packed });
        }
    }

    fn entry(&self, slot: &Slot) -> &TryLock<Option<CachedResult>> {
        let allocate = || (0..1 << INDEX_BITS).map(|_| CacheLine::default()).collect();
        let index = (slot.position.scatter() >> (64 - INDEX_BITS)) + u64::from(slot.kind.get());
        &self.entries.get_or_init(allocate)[index as usize % (1 << INDEX_BITS)].0
    }
}
