//! What tournaments and reports need to know of an engine.

use super::effort::Effort;
use super::parsed::PlayerSpec;

impl PlayerSpec {
    /// How hard it thinks by one measure, if it has that limit.
    pub fn effort(&self, effort: Effort) -> Option<u64> {
        let limits = match self {
            Self::Random(_) | Self::Perfect(_) => &[][..],
            Self::Minimax(spec) => &[(Effort::Depth, spec.scoring.depth.into())],
            Self::V3(spec) => &[
                (Effort::Depth, spec.depth().unwrap_or(0).into()),
                (Effort::Nodes, spec.nodes),
                (Effort::Milliseconds, spec.ms),
            ],
            Self::Mcts(spec) => &[(Effort::Playouts, spec.playouts.into())],
            Self::Custom(it) => &[(Effort::Depth, it.get("depth")?.parse::<u32>().ok()?.into())],
        };
        limits.iter().find(|limit| limit.0 == effort && limit.1 > 0).map(|limit| limit.1)
    }

    pub fn depth(&self) -> Option<u32> {
        self.effort(Effort::Depth).map(|depth| depth as u32)
    }

    /// Whether it is known to answer a game with the same turn always.
    pub fn is_deterministic(&self) -> bool {
        match self {
            Self::Minimax(spec) => spec.is_deterministic(),
            Self::Random(_) | Self::V3(_) | Self::Mcts(_) | Self::Perfect(_) => false,
            Self::Custom(_) => false,
        }
    }

    /// Whether a seed is known to give the same games every time.
    pub fn is_reproducible(&self) -> bool {
        match self {
            Self::Random(_) | Self::Minimax(_) | Self::Mcts(_) => true,
            Self::V3(spec) => spec.ms == 0,
            Self::Perfect(spec) => spec.fallback.is_reproducible(),
            Self::Custom(_) => !self.is_program(),
        }
    }

    pub fn can_use_a_clock(&self) -> bool {
        match self {
            Self::V3(_) => true,
            Self::Random(_) | Self::Minimax(_) | Self::Mcts(_) | Self::Perfect(_) => false,
            Self::Custom(_) => self.is_program(),
        }
    }

    /// Whether a search that is stopped has nothing to show, as it does not deepen step by step.
    pub fn must_finish(&self) -> bool {
        match self {
            Self::Minimax(_) => true,
            Self::Random(_) | Self::V3(_) | Self::Mcts(_) | Self::Perfect(_) => false,
            Self::Custom(_) => false,
        }
    }
}
