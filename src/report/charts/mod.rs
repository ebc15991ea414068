//! The kinds of chart. Only this folder knows the plotting crate, and it knows nothing of mills.

mod bars;
mod canvas;
mod curve;
mod forest;
mod lines;

pub use bars::Bars;
pub use canvas::ChartAxis;
pub use curve::{Curve, CurvePoint};
pub use forest::{Forest, ForestRow};
pub use lines::{Lines, Panel, Series};
