//! What is made from a finished folder for others to read: its report, figures in print, and
//! rounded tables. This gathers whatever each feature has to add.

mod any_table;
mod report;
mod row_types;

pub use report::{PrintJob, print_figures, refresh_report, report};
pub use row_types::{main_tables, rounded_table};
