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
        let sources = sources.sorted_by_key(|(has_slip, _)| *has_slip).collect();
        Self::of_engines(&grid.plan, grid.cells.iter().filter_map(minimax).collect(), sources)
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

    /// These engines on another seed: they are picked for their results, so those flatter them.
    pub fn afresh(&self, fits: &[Fit]) -> Self {
        let engines = fits.iter().map(|fit| fit.engine).collect();
        Self::of_engines(&self.next_plan(), engines, self.sources.clone())
    }

    /// One claim for one engine on that seed, with as many games as the claim's own experiment.
    pub fn claim_afresh(&self, name: &str, fit: &Fit) -> Option<Self> {
        let has_it =
            |it: &&(bool, Experiment)| it.1.plan.claims.iter().any(|claim| claim.name == name);
        let mut source = self.sources.iter().find(has_it)?.clone();
        source.1.plan.claims.retain(|claim| claim.name == name);
        let like = Plan { games: source.1.plan.games, ..self.next_plan() };
        Some(Self::of_engines(&like, vec![fit.engine], vec![source]))
    }

    fn next_plan(&self) -> Plan {
        Plan { seed: self.experiment.plan.seed.wrapping_add(1), ..self.experiment.plan.clone() }
    }
}

/// An engine that is picked for matching many claims.
pub struct Fit {
    pub engine: MinimaxSpec,
    /// Whether it matches more with the slip in its old engine.
    pub has_slip: bool,
    pub claims: u64,
}

impl Fit {
    /// The best first.
    pub fn best_of(universes: &[Universe]) -> Vec<Self> {
        let fit = |universe: &Universe| {
            let has_slip = universe.claims_fitted(true) > universe.claims_fitted(false);
            Self { engine: universe.engine, has_slip, claims: universe.claims_fitted(has_slip) }
        };
        let ranked = universes.iter().map(fit).sorted_by_key(|fit| std::cmp::Reverse(fit.claims));
        ranked.take(FITTED_ENGINES).collect()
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
