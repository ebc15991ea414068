//! Which instructions the hot loops use. Every choice gives the same results.

mod bits;
mod choice;

pub use bits::{deposit_bits, deposit_portably, deposit_word, extract_bits, extract_word, nth_bit};
pub(crate) use choice::dispatch;
pub use choice::{Cpu, prefetch};
