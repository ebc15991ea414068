//! What the engines of one run share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::cache::SearchCache;
use crate::base::cpu::Cpu;
use crate::base::error::Result;

/// The instruction set, the cache of answers, and the flag that calls every search off.
#[derive(Clone)]
pub struct Resources {
    pub cpu: Cpu,
    pub cache: Arc<SearchCache>,
    /// Engines remember nothing from game to game, so that their nodes and times are their own.
    pub is_measured: bool,
    pub holds_programs_up: bool,
    halted: Arc<AtomicBool>,
}

impl Resources {
    pub fn new(cpu: Cpu) -> Self {
        Self {
            cpu,
            cache: Arc::default(),
            is_measured: false,
            holds_programs_up: false,
            halted: Arc::default(),
        }
    }

    pub fn from_environment() -> Result<Self> {
        Cpu::from_environment().map(Self::new)
    }

    /// Without the cache, which takes far longer to set up than a search does.
    pub fn for_one_search(self) -> Self {
        Self { is_measured: true, ..self }
    }

    /// Programs get a third of their usual time to work, which shows whether they go by the time.
    pub fn holding_programs_up(&self) -> Self {
        Self { holds_programs_up: true, ..self.clone() }
    }

    pub fn halted_by(self, halted: Arc<AtomicBool>) -> Self {
        Self { halted, ..self }
    }

    /// The same resources, with a flag of their own.
    pub fn halted_apart(&self) -> Self {
        self.clone().halted_by(Arc::default())
    }

    /// Makes searches return at once. What they return from then on is legal but meaningless.
    pub fn halt(&self) {
        self.halted.store(true, Ordering::Relaxed);
    }

    #[inline(always)]
    pub fn is_halted(&self) -> bool {
        self.halted.load(Ordering::Relaxed)
    }
}

/// For callers that cannot fail, and so pass over an instruction set that is wrongly named.
impl Default for Resources {
    fn default() -> Self {
        Self::new(Cpu::from_environment().unwrap_or_else(|_| Cpu::fastest()))
    }
}
