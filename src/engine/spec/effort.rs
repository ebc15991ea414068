//! The settings that say how hard an engine thinks.

use crate::base::input::Named;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Depth,
    Nodes,
    Playouts,
    Milliseconds,
}

/// The names are the keys of the settings.
impl Named for Effort {
    const KIND: &'static str = "effort";
    const NAMES: &'static [(&'static str, Self)] = &[
        ("depth", Self::Depth),
        ("nodes", Self::Nodes),
        ("playouts", Self::Playouts),
        ("ms", Self::Milliseconds),
    ];
}

impl Effort {
    pub fn grows_by_factors(self) -> bool {
        self != Self::Depth
    }
}
