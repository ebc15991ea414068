//! The engine-dependent claims, judged again for each engine of a declared grid.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::verdict::{Judgement, Verdict};
use crate::engine::minimax::{MinimaxSpec, Version};
use crate::engine::{EngineSpec, Kind};
use crate::experiment::{Cell, Claim, Experiment};
use crate::stats::Method;

/// The settings whose effect is reported, besides the weights.
const SETTINGS: [&str; 5] = ["depth", "quiescence", "ties", "noise", "shot_ply"];
const WEIGHTS: [&str; 4] = ["material", "mill", "two", "mobility"];
/// The depth of `medium`, for which a grid engine's depth stands.
const MEDIUM_DEPTH: i64 = 4;

/// One engine of the grid, which stands in for `medium`, and its verdicts.
pub struct Universe {
    pub engine: EngineSpec,
    /// One for each claim, in the same order in every universe.
    pub judgements: Vec<Judgement>,
}

/// How one claim fares over all engines.
pub struct Spread {
    pub claim: Claim,
    /// The least, the quartiles and the greatest of the estimates.
    pub quantiles: [Option<f64>; 5],
    pub consistent: usize,
    pub differs: usize,
    pub inconclusive: usize,
}

/// The mean estimate for a claim at each value of one setting.
pub struct Effect {
    pub setting: &'static str,
    pub means: Vec<(String, f64)>,
}

/// The experiment that repeats the engine-dependent claims of `sources` for each of `engines`,
/// with the seed and the games of `grid`.
pub fn experiment(grid: &Experiment, engines: &[EngineSpec], sources: &[Experiment]) -> Experiment {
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
pub fn universes(engines: &[EngineSpec], judgements: &[Judgement]) -> Vec<Universe> {
    let each = judgements.chunks(judgements.len() / engines.len());
    let universe = |(engine, judgements): (&EngineSpec, &[Judgement])| Universe {
        engine: engine.clone(),
        judgements: judgements.to_vec(),
    };
    engines.iter().zip(each).map(universe).collect()
}

/// A cell with the grid's engine in place of our reconstruction.
fn recast(cell: &Cell, engine: &EngineSpec) -> Cell {
    let (Kind::Minimax(a), Kind::Minimax(b), Kind::Minimax(grid)) =
        (&cell.a.0, &cell.b.0, &engine.0)
    else {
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
        EngineSpec(Kind::Minimax(new))
    };
    Cell { a: recast(a), b: recast(b), ..cell.clone() }
}

impl Universe {
    /// Each varied setting's name and value.
    pub fn settings(&self) -> impl Iterator<Item = (&'static str, String)> {
        let value = |key: &str| self.engine.get(key).unwrap_or_default();
        let weights = ("weights", WEIGHTS.map(value).join("/"));
        std::iter::once(weights).chain(SETTINGS.map(|key| (key, value(key))))
    }

    pub fn claims_fitted(&self) -> usize {
        self.judgements.iter().filter(|judgement| judgement.verdict == Verdict::Consistent).count()
    }

    /// A claim's estimate, unless it rests on one game played over and over.
    fn estimate(&self, claim: usize) -> Option<f64> {
        let estimate = self.judgements[claim].estimate;
        estimate.value.filter(|_| estimate.method != Method::Deterministic)
    }
}

impl Spread {
    pub fn of(universes: &[Universe], claim: usize) -> Self {
        let values = universes
            .iter()
            .filter_map(|u| u.estimate(claim))
            .sorted_by(f64::total_cmp)
            .collect_vec();
        let quantile =
            |quarters: usize| values.get(values.len().saturating_sub(1) * quarters / 4).copied();
        let count =
            |verdict| universes.iter().filter(|u| u.judgements[claim].verdict == verdict).count();
        Self {
            claim: universes[0].judgements[claim].claim.clone(),
            quantiles: [0, 1, 2, 3, 4].map(quantile),
            consistent: count(Verdict::Consistent),
            differs: count(Verdict::Differs),
            inconclusive: count(Verdict::Inconclusive),
        }
    }

    pub fn engines(&self) -> usize {
        self.consistent + self.differs + self.inconclusive
    }

    /// For how many of the engines that give a verdict the claim holds.
    pub fn holds_for(&self) -> &'static str {
        match self.consistent {
            0 => "none",
            consistent if consistent >= 9 * self.differs => "nearly all",
            _ => "some",
        }
    }
}

impl Effect {
    /// The effect of each setting that varies, the largest first.
    pub fn all(universes: &[Universe], claim: usize) -> Vec<Self> {
        let effect = |(index, (setting, _))| {
            let value =
                |universe: &Universe| universe.settings().nth(index).map(|(_, value)| value);
            let mean = |wanted: String| {
                let having = universes.iter().filter(|u| value(u).as_ref() == Some(&wanted));
                let estimates = having.filter_map(|u| u.estimate(claim)).collect_vec();
                (!estimates.is_empty())
                    .then(|| (wanted, estimates.iter().sum::<f64>() / estimates.len() as f64))
            };
            Self {
                setting,
                means: universes.iter().filter_map(value).unique().filter_map(mean).collect(),
            }
        };
        let effects = universes[0].settings().enumerate().map(effect).filter(|e| e.means.len() > 1);
        effects.sorted_by(|a, b| b.range().total_cmp(&a.range())).collect()
    }

    /// How far the setting moves the mean.
    pub fn range(&self) -> f64 {
        let means = self.means.iter().map(|(_, mean)| *mean);
        means.minmax_by(f64::total_cmp).into_option().map_or(0.0, |(least, most)| most - least)
    }
}
