//! Results for people: text for the terminal, rounded tables, figures, and the page.

mod answer;
mod conclusions;
pub mod digest;
pub mod figures;
mod page;
mod presented;
mod replays;
mod section;
mod standings;
mod terminal;
mod view;

pub use page::{PAGE, Page};
pub use presented::{DigestJob, Presented, Rounding};
pub use section::{BoardFigure, Section, SectionTable};
pub use terminal::{write_findings, write_reasons};
pub use view::{RunView, relabel_claim};
