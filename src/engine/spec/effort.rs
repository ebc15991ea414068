//! The settings that say how hard an engine thinks.

use crate::base::input::named;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Depth,
    Nodes,
    Playouts,
    Milliseconds,
}

// The names are the keys of the settings.
named!(Effort, "effort":
    "depth" => Depth, "nodes" => Nodes, "playouts" => Playouts, "ms" => Milliseconds,
);

impl Effort {
    pub fn grows_by_factors(self) -> bool {
        self != Self::Depth
    }
}
