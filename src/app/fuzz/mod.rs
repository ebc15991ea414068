//! Every parser that is written here, as a target for fuzzing. None may panic, and what one accepts
//! must survive being written and read again.
//!
//! The tests give each a few thousand seeded mutations. `scripts/fuzz.sh` guides them by coverage.

mod files;
#[cfg(test)]
mod seeded;
mod target;
mod texts;

pub use target::FuzzTarget;

pub const TARGETS: [FuzzTarget; 8] = [
    texts::NOTATION,
    texts::SPECS,
    texts::UCI,
    files::GAMES,
    files::LISTS,
    files::MANIFEST,
    files::JOURNAL,
    files::TABLE,
];
