//! Asking for memory before it is needed.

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
