//! The instruction sets that this processor has, and the choice among them.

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
