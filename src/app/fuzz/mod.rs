//! Every parser that is written here, as a target for fuzzing. None may panic, and what one accepts
//! must survive being written and read again.
//!
//! The tests give each a few thousand seeded mutations. `scripts/fuzz.sh` guides them by coverage.

mod targets;

pub use targets::{FuzzTarget, TARGETS, scratch};
