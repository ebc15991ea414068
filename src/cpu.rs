//! Which vector instructions the hot loops use. Every choice gives the same results.

use fearless_simd::{Level, Simd};

use crate::error::{Locate, Result};
use crate::input::choose;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    pub name: &'static str,
    pub level: Level,
}

impl Cpu {
    /// Every instruction set that can be used here, the fastest last.
    pub fn available() -> Vec<Self> {
        #[allow(unused_mut)]
        let mut all = vec![Self { name: "portable", level: Level::baseline() }];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            let best = Level::new();
            all.extend(best.as_avx2().map(|simd| Self { name: "avx2", level: simd.level() }));
            all.extend(best.as_avx512().map(|simd| Self { name: "avx512", level: simd.level() }));
        }
        all
    }

    pub fn fastest() -> Self {
        Self::available().pop().expect("the portable path is always there")
    }

    /// The fastest, unless the environment variable `MILLSTAT_SIMD` names another.
    pub fn from_environment() -> Result<Self> {
        let Ok(name) = std::env::var("MILLSTAT_SIMD") else { return Ok(Self::fastest()) };
        let choices: Vec<_> = Self::available().into_iter().map(|cpu| (cpu.name, cpu)).collect();
        choose("instruction set", &name, &choices).copied().at("MILLSTAT_SIMD")
    }
}

/// The index of the set bit that has `n` set bits below it.
#[inline(always)]
pub fn nth_bit<S: Simd>(simd: S, mut set: u64, n: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return deposit(avx2, 1 << n, set).trailing_zeros();
    }
    let _ = simd;
    for _ in 0..n {
        set &= set - 1;
    }
    set.trailing_zeros()
}

/// Spreads the low bits of `bits` over the set bits of `mask`.
#[inline(always)]
pub fn deposit_bits<S: Simd>(simd: S, bits: u32, mask: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return deposit(avx2, bits.into(), mask.into()) as u32;
    }
    let _ = simd;
    deposit_portably(bits, mask)
}

#[inline(always)]
pub fn deposit_portably(bits: u32, mask: u32) -> u32 {
    bits_of(mask).enumerate().map(|(index, bit)| bit * (bits >> index & 1)).sum()
}

/// Gathers the bits of `bits` that `mask` has into the low ones.
#[inline(always)]
pub fn extract_bits<S: Simd>(simd: S, bits: u32, mask: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return extract(avx2, bits, mask);
    }
    let _ = simd;
    bits_of(mask).enumerate().map(|(index, bit)| u32::from(bits & bit != 0) << index).sum()
}

/// Each set bit of a word as a word of its own, lowest first.
#[inline(always)]
pub fn bits_of(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = set & set.wrapping_neg();
        set ^= bit;
        (bit != 0).then_some(bit)
    })
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn deposit(avx2: Avx2, bits: u64, mask: u64) -> u64 {
        std::arch::x86_64::_pdep_u64(bits, mask)
    }
);

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn extract(avx2: Avx2, bits: u32, mask: u32) -> u32 {
        std::arch::x86_64::_pext_u32(bits, mask)
    }
);
