//! The settings that the grid varies, as columns.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::input::Named;
use crate::engine::minimax::MinimaxSpec;
use crate::render::table::cells_of;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct GridSettings {
    /// As material/mill/two/mobility.
    weights: String,
    depth: u32,
    quiescence: u32,
    ties: String,
    noise: f64,
    shot_ply: bool,
}

impl GridSettings {
    pub fn of(&MinimaxSpec { scoring, ties, noise, .. }: &MinimaxSpec) -> Self {
        let weights = scoring.weights;
        Self {
            weights: [weights.material, weights.mill, weights.two, weights.mobility]
                .iter()
                .join("/"),
            depth: scoring.depth,
            quiescence: scoring.quiescence,
            ties: ties.name().into(),
            noise,
            shot_ply: scoring.shot_ply,
        }
    }

    /// Each setting's name and value.
    pub fn each(&self) -> Vec<(String, String)> {
        cells_of(self).into_iter().map(|(name, value)| (name.into(), value.text().into())).collect()
    }
}
