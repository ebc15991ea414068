//! The kinds of chart. They know nothing of mills, and lay themselves out at any size.

mod axis;
mod bars;
mod curve;
mod forest;
mod heat_map;
mod ladder;
mod layout;
mod lines;
mod network;
mod rows;
mod style;
mod tiles;

pub use axis::ChartAxis;
pub use bars::Bars;
pub use curve::{Curve, CurvePoint};
pub use forest::{Forest, ForestRow, Reference};
pub use heat_map::{HeatMap, HeatPanel, HeatTile};
pub use ladder::{OverRungs, RatedRow};
pub use layout::{Chart, lay_out};
pub use lines::{LinePoint, Lines, Panel, Series, share_looks};
pub use network::Network;
pub use tiles::{Tile, Tiles};
