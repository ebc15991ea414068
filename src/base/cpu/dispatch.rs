//! Compiling a hot loop once for each instruction set that a [`Cpu`](super::Cpu) can be.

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
