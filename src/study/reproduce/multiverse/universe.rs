//! Each engine of the grid, standing in for our reconstruction.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::PlayerSpec;
use crate::engine::minimax::{MinimaxSpec, Version};
use crate::experiment::definition::{Cell, Experiment, Plan};
use crate::experiment::results::{Findings, Judgement, Verdict};
use crate::study::reproduce::built_in::BuiltIn;

/// The depth of `medium`, for which a grid engine's depth stands.
const MEDIUM_DEPTH: i64 = 4;
/// How many of the best-fitting engines are measured again.
const FITTED_ENGINES: usize = 3;

pub struct Multiverse {
    /// It has every claim for the first engine, then for the second, and so on.
    pub experiment: Experiment,
    engines: Vec<MinimaxSpec>,
    /// The experiments whose claims are repeated, and whether the old engine has the slip in each.
    sources: Vec<(bool, Experiment)>,
}

/// One engine of the grid, which stands in for `medium`, and its verdicts.
pub struct Universe<'a> {
    pub engine: MinimaxSpec,
    pub plan: &'a Plan,
    /// One for each claim, in the same order in every universe.
    pub judgements: &'a [Judgement],
    /// For each of them, whether the old engine has the slip.
    pub slips: Vec<bool>,
}

impl Multiverse {
    pub fn new(grid: &Experiment, sources: &[(BuiltIn, Experiment)]) -> Self {
        let minimax =
            |cell: &Cell| if let PlayerSpec::Minimax(spec) = *cell.a { Some(spec) } else { None };
        let sources = sources.iter().map(|(file, experiment)| (file.has_slip, experiment.clone()));
        Self::of_engines(
            &grid.plan,
            grid.cells.iter().filter_map(minimax).collect(),
            sources.sorted_by_key(|it| it.0).collect(),
        )
    }

    /// With the seed and the games of `like`.
    fn of_engines(
        like: &Plan,
        engines: Vec<MinimaxSpec>,
        sources: Vec<(bool, Experiment)>,
    ) -> Self {
        let (mut cells, mut claims, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (engine, (_, source)) in engines.iter().cartesian_product(&sources) {
            for mut claim in source.plan.claims.iter().filter(|c| c.engine_dependent).cloned() {
                for number in claim.measurement.cells.iter_mut().chain(&mut claim.measurement.minus)
                {
                    let cell = recast(&source.cells[*number], engine);
                    *number = *numbers.entry(cell.canonical()).or_insert(cells.len());
                    cells.extend((*number == cells.len()).then_some(cell));
                }
                claims.push(claim);
            }
        }
        let mut experiment = Experiment::of_cells(like, cells);
        experiment.plan.claims = claims;
        Self { experiment, engines, sources }
    }

    /// Deals the judgements out to the engines.
    pub fn universes<'a>(&self, findings: &'a Findings) -> Vec<Universe<'a>> {
        let slips = self.sources.iter().flat_map(|(slip, source)| {
            source.plan.claims.iter().filter(|it| it.engine_dependent).map(|_| *slip)
        });
        let slips = slips.collect_vec();
        let universe = |(&engine, judgements)| Universe {
            engine,
            plan: &findings.plan,
            judgements,
            slips: slips.clone(),
        };
        self.engines.iter().zip(findings.judgements.chunks(slips.len())).map(universe).collect()
    }

    /// The engines that fit the most claims, on another seed: they are picked for their results,
    /// so those results flatter them.
    pub fn best_fitting(&self, universes: &[Universe]) -> Self {
        let ranked = universes
            .iter()
            .sorted_by_key(|it| std::cmp::Reverse(it.claims_fitted(it.fits_better_with_slip())));
        let like = Plan {
            seed: self.experiment.plan.seed.wrapping_add(1),
            ..self.experiment.plan.clone()
        };
        Self::of_engines(
            &like,
            ranked.take(FITTED_ENGINES).map(|it| it.engine).collect(),
            self.sources.clone(),
        )
    }
}

impl Universe<'_> {
    /// Each claim once. The old engine has the slip in all of them or in none.
    pub fn account(&self, has_slip: bool) -> impl Iterator<Item = &Judgement> {
        let having = move |slip: bool| {
            self.judgements.iter().zip(&self.slips).filter(move |it| *it.1 == slip).map(|it| it.0)
        };
        having(false).map(move |plain| {
            having(has_slip).find(|it| it.claim.name == plain.claim.name).unwrap_or(plain)
        })
    }

    pub fn claims_fitted(&self, has_slip: bool) -> u64 {
        self.account(has_slip).filter(|judgement| judgement.verdict == Verdict::Consistent).count()
            as u64
    }

    pub fn fits_better_with_slip(&self) -> bool {
        self.claims_fitted(true) > self.claims_fitted(false)
    }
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
        new.scoring.perspective = old.scoring.perspective;
        new.scoring.depth = (i64::from(old.scoring.depth) + shift).max(1) as u32;
        if a.version != b.version && old.version == Version::V1 {
            // Against the rebuilt engine, the old one lacks what the rebuild added.
            (new.scoring.quiescence, new.ties) = (old.scoring.quiescence, old.ties);
        }
        new.into()
    };
    Cell { a: recast(a), b: recast(b), ..cell.clone() }
}
