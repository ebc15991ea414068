//! How long jobs tell their caller where they stand.

use std::io::Write;

/// Hears of a job's steps, from any thread.
pub trait Progress: Send + Sync {
    /// So many more steps lie ahead.
    fn expect(&self, _steps: u64) {}

    /// So many of the expected steps will not be needed.
    fn skip(&self, _steps: u64) {}

    fn advance(&self, _steps: u64) {}

    /// Names what is being worked on.
    fn begin_stage(&self, _name: &str) {}

    fn warn(&self, warning: &str) {
        let _it_may_be_closed = writeln!(std::io::stderr(), "warning: {warning}");
    }

    /// The job has ended, and its results are about to be shown.
    fn finish(&self) {}
}

/// Shows nothing but warnings.
pub struct Unwatched;

impl Progress for Unwatched {}
