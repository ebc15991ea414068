//! Picking, gathering and spreading bits: by one instruction where that is quick, else by tables.

use fearless_simd::Simd;

/// The index of the set bit that has `n` set bits below it.
#[inline(always)]
pub fn nth_bit<S: Simd>(simd: S, set: u64, n: u32) -> u32 {
    const ONES: u64 = u64::MAX / 255;
    if let Some(bit) = hardware::deposit(simd, 1 << n, set) {
        return bit.trailing_zeros();
    }
    // Each byte of `sums` counts the bits up to its own end. Those that do not pass `n` are skipped.
    let pairs = set - (set >> 1 & (ONES * 0x55));
    let nibbles = (pairs & (ONES * 0x33)) + (pairs >> 2 & (ONES * 0x33));
    let sums = ((nibbles + (nibbles >> 4)) & (ONES * 0x0f)).wrapping_mul(ONES);
    let skipped = 8 * (((u64::from(n | 0x80) * ONES) - sums) & (ONES << 7)).count_ones() % 64;
    let rest = n as u8 - (sums << 8 >> skipped) as u8;
    skipped + u32::from(NTH[usize::from((set >> skipped) as u8)][usize::from(rest % 8)])
}

/// Spreads the low bits of `bits` over the set bits of a `mask` of 24.
#[inline(always)]
pub fn deposit_bits<S: Simd>(simd: S, bits: u32, mask: u32) -> u32 {
    match hardware::deposit(simd, bits.into(), mask.into()) {
        Some(spread) => spread as u32,
        None => deposit_portably(bits, mask),
    }
}

#[inline(always)]
pub fn deposit_portably(bits: u32, mask: u32) -> u32 {
    let byte = |at: u32| look_up(&DEPOSIT, mask >> at, bits >> bits_below(mask, at)) << at;
    byte(0) | byte(8) | byte(16)
}

/// Gathers those of `bits` that a `mask` of 24 has into the low ones.
#[inline(always)]
pub fn extract_bits<S: Simd>(simd: S, bits: u32, mask: u32) -> u32 {
    let byte = |at: u32| look_up(&EXTRACT, mask >> at, bits >> at) << bits_below(mask, at);
    match hardware::extract(simd, bits.into(), mask.into()) {
        Some(gathered) => gathered as u32,
        None => byte(0) | byte(8) | byte(16),
    }
}

/// The same as [`deposit_bits`], for a mask of 64.
#[inline(always)]
pub fn deposit_word<S: Simd>(simd: S, bits: u64, mask: u64) -> u64 {
    hardware::deposit(simd, bits, mask).unwrap_or_else(|| {
        let byte = |(at, below): (u32, u32)| {
            u64::from(look_up(&DEPOSIT, (mask >> at) as u32, (bits >> below) as u32)) << at
        };
        bytes_of(mask).map(byte).sum()
    })
}

/// The same as [`extract_bits`], for a mask of 64.
#[inline(always)]
pub fn extract_word<S: Simd>(simd: S, bits: u64, mask: u64) -> u64 {
    hardware::extract(simd, bits, mask).unwrap_or_else(|| {
        let byte = |(at, below): (u32, u32)| {
            u64::from(look_up(&EXTRACT, (mask >> at) as u32, (bits >> at) as u32)) << below
        };
        bytes_of(mask).map(byte).sum()
    })
}

/// Where each byte starts, and how many bits the mask has below it.
#[inline(always)]
fn bytes_of(mask: u64) -> impl Iterator<Item = (u32, u32)> {
    (0..8).map(move |byte| (8 * byte, (mask & ((1 << (8 * byte)) - 1)).count_ones()))
}

#[inline(always)]
fn bits_below(set: u32, index: u32) -> u32 {
    (set & ((1 << index) - 1)).count_ones()
}

#[inline(always)]
fn look_up(table: &[[u8; 256]; 256], mask: u32, bits: u32) -> u32 {
    table[mask as usize % 256][bits as usize % 256].into()
}

/// The three operations on single bytes, each by mask first.
static NTH: [[u8; 8]; 256] = {
    let (mut table, mut entry) = ([[0; 8]; 256], 0_usize);
    while entry < 256 * 8 {
        let (mask, index) = (entry / 8, entry % 8);
        table[mask][(mask % (1 << index)).count_ones() as usize] = index as u8;
        entry += 1;
    }
    table
};
static DEPOSIT: [[u8; 256]; 256] = byte_table(true);
static EXTRACT: [[u8; 256]; 256] = byte_table(false);

const fn byte_table(spreads: bool) -> [[u8; 256]; 256] {
    let (mut table, mut entry) = ([[0; 256]; 256], 256_usize);
    while entry < 256 * 256 {
        // The lowest bit of the mask, and the entry for the rest of it.
        let (mask, bits) = (entry / 256, entry % 256);
        let (lowest, rest) = (mask & mask.wrapping_neg(), mask & (mask - 1));
        table[mask][bits] = match spreads {
            true => table[rest][bits / 2] | (bits % 2 * lowest) as u8,
            false => table[rest][bits] << 1 | (bits & lowest != 0) as u8,
        };
        entry += 1;
    }
    table
}

#[cfg(target_arch = "x86_64")]
pub(super) mod hardware {
    use std::arch::x86_64::{__cpuid, _pdep_u64, _pext_u64};
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use fearless_simd::{Simd, kernel};

    static IS_QUICK: AtomicBool = AtomicBool::new(false);

    /// AMD's processors before Zen 3 have these instructions, but take ten times as long as a table.
    pub fn detect() {
        let is_amd = [*b"Auth", *b"Hygo"].contains(&__cpuid(0).ebx.to_le_bytes());
        let signature = __cpuid(1).eax;
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        IS_QUICK.store(!is_amd || family >= 0x19, Relaxed);
    }

    #[inline(always)]
    pub fn deposit<S: Simd>(simd: S, bits: u64, mask: u64) -> Option<u64> {
        kernel!(
            #[inline(always)]
            fn pdep(avx2: Avx2, bits: u64, mask: u64) -> u64 {
                _pdep_u64(bits, mask)
            }
        );
        let avx2 = simd.level().as_avx2()?;
        if IS_QUICK.load(Relaxed) { Some(pdep(avx2, bits, mask)) } else { None }
    }

    #[inline(always)]
    pub fn extract<S: Simd>(simd: S, bits: u64, mask: u64) -> Option<u64> {
        kernel!(
            #[inline(always)]
            fn pext(avx2: Avx2, bits: u64, mask: u64) -> u64 {
                _pext_u64(bits, mask)
            }
        );
        let avx2 = simd.level().as_avx2()?;
        if IS_QUICK.load(Relaxed) { Some(pext(avx2, bits, mask)) } else { None }
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) mod hardware {
    pub fn detect() {}

    pub fn deposit<S>(_: S, _: u64, _: u64) -> Option<u64> {
        None
    }

    pub fn extract<S>(_: S, _: u64, _: u64) -> Option<u64> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cpu::{Cpu, dispatch};
    use crate::base::dice::Dice;

    #[test]
    fn every_instruction_set_agrees_with_a_loop() {
        let mut dice = Dice::new(1);
        for cpu in Cpu::available().into_iter().cycle().take(30_000) {
            let [bits, mask, top] = [1 << 24, 1 << 24, u32::MAX].map(|bound| dice.below(bound));
            let each =
                || (0..24).map(|index| mask & 1 << index).filter(|&bit| bit != 0).enumerate();
            let spread: u32 = each().map(|(index, bit)| bit * (bits >> index & 1)).sum();
            let gathered: u32 = each().map(|(i, bit)| u32::from(bits & bit != 0) << i).sum();
            let set = u64::from(top) << 32 | u64::from(mask) << 4;
            dispatch!(cpu, simd => {
                assert_eq!(deposit_bits(simd, bits, mask), spread);
                assert_eq!(extract_bits(simd, bits, mask), gathered);
                let low = u64::from(bits) & ((1 << set.count_ones()) - 1);
                assert_eq!(deposit_word(simd, bits.into(), mask.into()), u64::from(spread));
                assert_eq!(extract_word(simd, deposit_word(simd, low, set) | !set, set), low);
                for (n, index) in (0..).zip((0..64).filter(|index| set >> index & 1 == 1)) {
                    assert_eq!(nth_bit(simd, set, n), index);
                }
            });
        }
    }
}
