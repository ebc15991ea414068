//! Which instructions the hot loops use. Every choice gives the same results.

mod bits;
mod choice;
mod dispatch;
mod prefetch;

pub use bits::{deposit_bits, deposit_portably, deposit_word, extract_bits, extract_word, nth_bit};
pub use choice::Cpu;
pub(crate) use dispatch::dispatch;
pub use prefetch::prefetch;
