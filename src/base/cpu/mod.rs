//! Which instructions the hot loops use. Every choice gives the same results.

mod bits;
mod choice;

pub use bits::{deposit_bits, deposit_portably, deposit_word, extract_bits, extract_word, nth_bit};
pub(crate) use choice::dispatch;
pub use choice::{Cpu, prefetch};

/// Memory for a large table, on huge pages where the system has them, as those are quicker to reach.
pub fn zeroed_pages(bytes: usize) -> memmap2::MmapMut {
    let pages = memmap2::MmapMut::map_anon(bytes).expect("out of memory");
    #[cfg(target_os = "linux")]
    let _it_is_only_a_hint = pages.advise(memmap2::Advice::HugePage);
    pages
}
