//! Figures, each drawn from a folder's rows and saved with the numbers that it shows.

mod figure;
mod first_moves;
mod labels;
mod of_run;
mod questions;
mod series;
mod summary;

pub use figure::Figure;
pub use labels::metric_label;
pub use of_run::of_run;
pub use series::{Dot, lines};
