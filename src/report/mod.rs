//! Results for people: text for the terminal, figures, and the page.

pub mod charts;
pub mod digest;
pub mod figures;
mod numbers;
mod page;
mod replays;
mod section;
mod terminal;

pub use numbers::{percent, thousands, with_interval};
pub use page::{PAGE, Page};
pub use section::Section;
pub use terminal::{warnings, write_findings};
