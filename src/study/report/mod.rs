//! Results for people: text for the terminal, rounded tables, figures, and the page.

mod answer;
mod clusters;
mod conclusions;
pub mod digest;
pub mod figures;
mod labels;
pub mod methods;
mod page;
mod parity;
mod presented;
mod replays;
mod section;
mod standings;
mod terminal;
mod view;

pub use clusters::Clusters;
pub use labels::opening_turns;
pub use page::{PAGE, Page};
pub use presented::{DigestJob, Presented, Rounding, pivoted_cross_table};
pub use replays::Replay;
pub use section::{BoardFigure, Section, SectionTable};
pub use terminal::{wrapped, write_findings, write_reasons};
pub use view::{RunView, relabel_claim};
