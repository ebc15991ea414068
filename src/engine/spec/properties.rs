//! What tournaments and reports need to know of an engine.

use super::parsed::{Effort, PlayerSpec};
use crate::engine::minimax::Version;
use crate::engine::v4::V4Spec;

impl PlayerSpec {
    /// How hard it thinks by one measure, if it has that limit.
    pub fn effort(&self, effort: Effort) -> Option<u64> {
        let limits = match self {
            Self::Random(_) | Self::Perfect(_) => &[][..],
            Self::Minimax(spec) => &[(Effort::Depth, spec.scoring.depth.into())],
            Self::V3(spec) | Self::V4(V4Spec { search: spec, .. }) => &[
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

    /// What it is at its default settings, in words that can follow its name and "is".
    pub fn in_words(&self) -> &'static str {
        match self {
            Self::Random(_) => "a random player",
            Self::Minimax(spec) => match spec.version {
                _ if spec.spelling().name == "v0" => {
                    "an alpha-beta search with a deliberate slip of sign in its evaluation"
                }
                Version::V1 => "an alpha-beta search to a fixed depth with no randomness",
                Version::V2 => {
                    "an alpha-beta search to a fixed depth with quiescence and random ties"
                }
            },
            Self::V3(_) => "an iterative-deepening search with a tuned evaluation",
            Self::V4(_) => {
                "an iterative-deepening search with an evaluation learnt from solved tables"
            }
            Self::Mcts(_) => "a Monte Carlo tree search with random playouts",
            Self::Perfect(_) => "a player of solved tables",
            Self::Custom(_) => "another program",
        }
    }

    /// About how many nodes v3 needs to play as well, going by our league. It is only good enough to
    /// tell whether a judge stands above a player.
    pub fn rough_strength(&self) -> Option<u64> {
        let nodes = |in_a_millisecond: u64| {
            let limits = [
                self.effort(Effort::Depth)
                    .map(|depth| 10_u64.saturating_mul(3_u64.saturating_pow(depth as u32))),
                self.effort(Effort::Nodes),
                self.effort(Effort::Milliseconds).map(|ms| ms * in_a_millisecond),
            ];
            limits.into_iter().flatten().min()
        };
        match self {
            Self::Random(_) => Some(0),
            Self::Minimax(spec) => Some(2_u64.saturating_pow(spec.scoring.depth + 1)),
            Self::Mcts(spec) => Some(u64::from(spec.playouts) / 30),
            Self::V3(_) => nodes(10_000),
            Self::V4(_) => nodes(2000).map(|nodes| nodes.saturating_mul(25)),
            Self::Perfect(_) => Some(u64::MAX),
            Self::Custom(_) => None,
        }
    }

    /// Whether it is known to answer a game with the same turn always.
    pub fn is_deterministic(&self) -> bool {
        match self {
            Self::Minimax(spec) => spec.is_deterministic(),
            Self::Random(_) | Self::V3(_) | Self::V4(_) | Self::Mcts(_) | Self::Perfect(_) => false,
            Self::Custom(_) => false,
        }
    }

    /// Whether a seed is known to give the same games every time.
    pub fn is_reproducible(&self) -> bool {
        match self {
            Self::Random(_) | Self::Minimax(_) | Self::Mcts(_) => true,
            Self::V3(spec) | Self::V4(V4Spec { search: spec, .. }) => spec.ms == 0,
            Self::Perfect(spec) => spec.fallback.is_reproducible(),
            Self::Custom(_) => !self.is_program(),
        }
    }

    pub fn can_use_a_clock(&self) -> bool {
        match self {
            Self::V3(_) | Self::V4(_) => true,
            Self::Random(_) | Self::Minimax(_) | Self::Mcts(_) | Self::Perfect(_) => false,
            Self::Custom(_) => self.is_program(),
        }
    }

    /// Whether a search that is stopped has nothing to show, as it does not deepen step by step.
    pub fn must_finish(&self) -> bool {
        match self {
            Self::Minimax(_) => true,
            Self::Random(_) | Self::V3(_) | Self::V4(_) | Self::Mcts(_) | Self::Perfect(_) => false,
            Self::Custom(_) => false,
        }
    }
}
