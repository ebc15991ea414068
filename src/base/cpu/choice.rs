//! The instruction sets that this processor has, the choice among them, and compiling a hot loop
//! once for each.

use fearless_simd::Level;

use super::bits;
use crate::base::error::{Locate, Result};
use crate::base::input::choose;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    pub name: &'static str,
    pub level: Level,
}

impl Cpu {
    /// Every instruction set that can be used here, the fastest last.
    pub fn available() -> Vec<Self> {
        bits::hardware::detect();
        #[allow(unused_mut)]
        let mut all = vec![Self { name: "portable", level: Level::baseline() }];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            use fearless_simd::Simd;
            let best = Level::new();
            // What is portable is the best that a processor without AVX2 has.
            all.insert(0, Self { name: "sse2", level: Level::baseline() });
            all[1].level = best.as_sse4_2().map_or(all[1].level, |simd| simd.level());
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

/// Runs `work` with the instructions of a `Cpu`, for which `simd` is the token. With `portable`
/// for the `Cpu`, it is compiled only once, for the instructions that every processor has.
///
/// Only code that is marked as one that `shuffles` bytes is compiled for SSE4.2 too. The rest would
/// gain too little for the time that it adds to the build.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    (portable, $simd:ident => $work:expr) => {{
        let $simd = fearless_simd::Level::baseline().as_sse2().expect("SSE2 is part of x86-64");
        $crate::base::cpu::dispatch!(@with $simd, $work)
    }};
    (shuffles, $cpu:expr, $simd:ident => $work:expr) => {
        match $cpu.level {
            fearless_simd::Level::Sse4_2($simd) => $crate::base::cpu::dispatch!(@with $simd, $work),
            _ => $crate::base::cpu::dispatch!($cpu, $simd => $work),
        }
    };
    ($cpu:expr, $simd:ident => $work:expr) => {
        match $cpu.level {
            fearless_simd::Level::Avx512($simd) => $crate::base::cpu::dispatch!(@with $simd, $work),
            fearless_simd::Level::Avx2($simd) => $crate::base::cpu::dispatch!(@with $simd, $work),
            _ => $crate::base::cpu::dispatch!(portable, $simd => $work),
        }
    };
    (@with $simd:ident, $work:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work)
    };
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! dispatch {
    (portable, $simd:ident => $work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::baseline(), $simd => $work)
    };
    (shuffles, $cpu:expr, $simd:ident => $work:expr) => {
        $crate::base::cpu::dispatch!($cpu, $simd => $work)
    };
    ($cpu:expr, $simd:ident => $work:expr) => {
        fearless_simd::dispatch!($cpu.level, $simd => $work)
    };
}

pub(crate) use dispatch;

/// Starts to bring a value into the processor's cache, where the processor can be told to.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn prefetch<S: fearless_simd::Simd, T>(simd: S, value: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn ask(sse2: Sse2, address: *const i8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address)
            }
        );
        ask(sse2, value.cast());
    }
}
