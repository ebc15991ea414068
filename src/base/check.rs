//! Assertions that cost too much for a release.

/// The tests and the fuzzers check it, as they have this feature. `debug_assert!` is off in the tests' build.
macro_rules! tested_assert {
    ($holds:expr) => {
        assert!(!cfg!(feature = "fuzzing") || $holds)
    };
}
pub(crate) use tested_assert;
