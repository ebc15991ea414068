//! Figures, each drawn from a folder's rows and saved with the numbers that it shows.

mod cells;
mod cost;
mod figure;
mod first_moves;
mod forests;
mod head_to_head;
mod numeric_axes;
mod of_run;
mod pairings;
mod questions;
mod series;
mod standings;

pub use figure::{Figure, PrintSize};
pub use forests::{forest, forest_figure, plain_row};
pub use of_run::of_run;
pub use pairings::MOST_ENGINES;
pub use questions::claims;
pub use series::{Dot, LineChart};
