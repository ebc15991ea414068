//! Each engine of the grid, standing in for our reconstruction.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::engine::PlayerSpec;
use crate::engine::minimax::{MinimaxSpec, Version};
use crate::experiment::{Cell, Experiment};
use crate::input::Named;
use crate::results::{Judgement, Verdict};
use crate::table::cells_of;

/// The depth of `medium`, for which a grid engine's depth stands.
const MEDIUM_DEPTH: i64 = 4;

/// One engine of the grid, which stands in for `medium`, and its verdicts.
pub struct Universe {
    pub engine: MinimaxSpec,
    /// One for each claim, in the same order in every universe.
    pub judgements: Vec<Judgement>,
}

/// The settings that the grid varies.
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

pub fn engines(grid: &Experiment) -> Vec<MinimaxSpec> {
    let minimax =
        |cell: &Cell| if let PlayerSpec::Minimax(spec) = *cell.a { Some(spec) } else { None };
    grid.cells.iter().filter_map(minimax).collect()
}

/// The experiment that repeats the engine-dependent claims of `sources` for each of `engines`,
/// with the seed and the games of `grid`.
pub fn experiment(
    grid: &Experiment,
    engines: &[MinimaxSpec],
    sources: &[Experiment],
) -> Experiment {
    let (mut cells, mut claims, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (engine, source) in engines.iter().cartesian_product(sources) {
        for mut claim in source.plan.claims.iter().filter(|c| c.engine_dependent).cloned() {
            for number in claim.measurement.cells.iter_mut().chain(&mut claim.measurement.minus) {
                let cell = recast(&source.cells[*number], engine);
                *number = *numbers.entry(cell.canonical()).or_insert(cells.len());
                cells.extend((*number == cells.len()).then_some(cell));
            }
            claims.push(claim);
        }
    }
    let mut experiment = Experiment::of_cells(&grid.plan, cells);
    experiment.plan.claims = claims;
    experiment
}

/// Deals the judgements of [`experiment`] out to its engines.
pub fn universes(engines: &[MinimaxSpec], judgements: &[Judgement]) -> Vec<Universe> {
    let each = judgements.chunks(judgements.len() / engines.len());
    let universe = |(engine, judgements): (&MinimaxSpec, &[Judgement])| Universe {
        engine: *engine,
        judgements: judgements.to_vec(),
    };
    engines.iter().zip(each).map(universe).collect()
}

/// A cell with the grid's engine in place of our reconstruction.
fn recast(cell: &Cell, grid: &MinimaxSpec) -> Cell {
    let (PlayerSpec::Minimax(a), PlayerSpec::Minimax(b)) = (&*cell.a, &*cell.b) else {
        return cell.clone();
    };
    let mut shift = i64::from(grid.scoring.depth) - MEDIUM_DEPTH;
    if (a.version, b.version) == (Version::V1, Version::V1) {
        // These are the claims about the parity of the depth, which must be kept.
        shift -= shift % 2;
    }
    let recast = |old: &MinimaxSpec| {
        let mut new = MinimaxSpec { version: old.version, ..*grid };
        new.scoring.depth = (i64::from(old.scoring.depth) + shift).max(1) as u32;
        if a.version != b.version && old.version == Version::V1 {
            // Against the rebuilt engine, the old one lacks what the rebuild added.
            (new.scoring.quiescence, new.ties) = (old.scoring.quiescence, old.ties);
        }
        new.into()
    };
    Cell { a: recast(a), b: recast(b), ..cell.clone() }
}

impl Universe {
    pub fn claims_fitted(&self) -> u64 {
        self.judgements.iter().filter(|judgement| judgement.verdict == Verdict::Consistent).count()
            as u64
    }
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
