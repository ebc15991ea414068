//! Which instructions the hot loops use. Every choice gives the same results.

mod bits;
mod choice;

pub use bits::{bits_of, deposit_bits, deposit_portably, extract_bits, nth_bit};
pub use choice::Cpu;
