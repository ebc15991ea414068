//! What is made from a finished folder for others to read: its report and methods, figures in print,
//! rounded tables and tidy games. This gathers whatever each feature has to add.

mod absent;
mod any_table;
mod methods;
mod report;
mod row_types;
mod tidy;

pub use absent::why_absent;
pub use report::{PrintJob, print_figures, refresh_report, report};
pub use row_types::{main_tables, rounded_table};
pub use tidy::TidyGames;
