//! The tables of the multiverse.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::universe::{Fit, Universe};
use crate::base::error::Result;
use crate::base::input::Named;
use crate::engine::minimax::{MinimaxSpec, Version};
use crate::engine::{PlayerName, PlayerSpec};
use crate::experiment::metrics::Metric;
use crate::experiment::results::Verdict;
use crate::experiment::results::tables::ClaimRow;
use crate::render::table::{Bounds, FileRow, Unit, cells_of, file_row};
use crate::run::store::Folder;
use crate::stats::Method;
use crate::study::report::RunView;

/// The settings that the grid varies, as columns.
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
        let weights = [weights.material, weights.mill, weights.two, weights.mobility];
        Self {
            weights: weights.iter().join("/"),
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

pub const FILES: [&str; 4] = [EngineRow::FILE, SpreadRow::FILE, EffectRow::FILE, FittedRow::FILE];

/// One claim, as one engine measures it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct EngineRow {
    pub claim: String,
    engine: PlayerName,
    pub settings: GridSettings,
    pub bounds: Bounds,
    total: u64,
    method: Method,
    pub verdict: Verdict,
    /// For the claims that the old engine plays in.
    old_engine: PlayerName,
    perspective: String,
    claimed: Claimed,
}

/// What a claim says.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Claimed {
    pub metric: Option<Metric>,
    is_difference: Option<bool>,
    pub published: Option<f64>,
    pub above: Option<f64>,
    pub below: Option<f64>,
}

/// What a claim is called when its old engine has the slip.
pub fn name_with_slip(claim: &str) -> String {
    format!("{claim}-v0")
}
file_row!(EngineRow, "multiverse/engines.csv");

/// How one claim fares over all engines.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SpreadRow {
    pub claim: String,
    pub engines: u64,
    pub consistent: u64,
    pub differs: u64,
    pub inconclusive: u64,
    share_consistent: f64,
    pub holds_for: String,
    pub least: Option<f64>,
    lower_quartile: Option<f64>,
    pub median: Option<f64>,
    upper_quartile: Option<f64>,
    pub greatest: Option<f64>,
    pub strongest_setting: String,
}
file_row!(SpreadRow, "multiverse/spread.csv");

/// A claim's mean estimate at one value of one setting.
#[derive(Default, Serialize)]
struct EffectRow {
    claim: String,
    setting: String,
    value: String,
    mean_estimate: f64,
    range_of_means: f64,
}
file_row!(EffectRow, "multiverse/effects.csv");

/// One claim, as one of the best-fitting engines measures it on a fresh seed.
#[derive(Default, Serialize, Deserialize)]
pub struct FittedRow {
    pub engine: PlayerName,
    label: String,
    pub claims_fitted_in_grid: Option<u64>,
    pub claims_fitted_afresh: u64,
    pub claim: String,
    pub bounds: Bounds,
    pub total: u64,
    pub verdict: Verdict,
    /// `v1` or `v0`, whichever fitted more claims in the grid.
    pub old_engine: String,
}
file_row!(FittedRow, "multiverse/fitted.csv");

/// `fitted` are the best-fitting engines, measured afresh. Gives each claim's spread.
pub fn write_tables(
    folder: &mut Folder,
    universes: &[Universe],
    fitted: &[Universe],
    fits: &[Fit],
) -> Result<Vec<SpreadRow>> {
    let of_claim =
        |claim| universes.iter().map(|universe| EngineRow::new(universe, claim)).collect_vec();
    let by_claim = (0..universes[0].judgements.len()).map(of_claim).collect_vec();
    let spread = by_claim.iter().map(|rows| SpreadRow::new(rows)).collect_vec();
    folder.write_rows(by_claim.iter().flatten().cloned())?;
    folder.write_rows(spread.iter().cloned())?;
    folder.write_rows(by_claim.iter().flat_map(|rows| EffectRow::all(rows)))?;
    folder.write_rows(fitted.iter().zip(fits).flat_map(FittedRow::all))?;
    Ok(spread)
}

impl EngineRow {
    fn new(universe: &Universe, claim: usize) -> Self {
        let judgement = &universe.judgements[claim];
        let (name, measurement) = (&judgement.claim.name, &judgement.claim.measurement);
        let old_engine = &universe.plan.cells[measurement.cells[0]].b;
        let old = match old_engine.meaning() {
            Some(PlayerSpec::Minimax(spec)) if spec.version == Version::V1 => Some(spec),
            _ => None,
        };
        let [published, above, below] = judgement.claim.expectation.columns();
        let is_difference = Some(!measurement.minus.is_empty());
        let metric = Some(measurement.metric);
        Self {
            claim: if universe.slips[claim] { name_with_slip(name) } else { name.clone() },
            engine: PlayerName::new(universe.engine.spelling()),
            settings: GridSettings::of(&universe.engine),
            bounds: judgement.estimate.into(),
            total: judgement.estimate.total,
            method: judgement.estimate.method,
            verdict: judgement.verdict,
            old_engine: old.map(|_| old_engine.clone()).unwrap_or_default(),
            perspective: old.map(|spec| spec.scoring.perspective.name().into()).unwrap_or_default(),
            claimed: Claimed { metric, is_difference, published, above, below },
        }
    }

    /// The rows of an earlier release do not tell, but its `claims.csv` does.
    pub fn claimed(&self, view: &RunView) -> Option<Claimed> {
        self.claimed.metric.map(|_| self.claimed).or_else(|| {
            let row = view.claims.iter().find(|row| row.claim == self.claim)?;
            let &ClaimRow { published, above, below, .. } = row;
            let metric = row.metric.meaning().copied();
            let is_difference = Some(row.unit() == Unit::Points);
            Some(Claimed { metric, is_difference, published, above, below })
        })
    }

    pub fn unit(&self, view: &RunView) -> Unit {
        let is_difference = self.claimed(view).and_then(|claimed| claimed.is_difference);
        if is_difference == Some(true) { Unit::Points } else { Unit::Percent }
    }

    /// The estimate, unless it rests on one game played over and over.
    pub fn sampled(&self) -> Option<f64> {
        self.bounds.estimate.filter(|_| self.method != Method::Deterministic)
    }
}

impl SpreadRow {
    fn new(rows: &[EngineRow]) -> Self {
        let values =
            rows.iter().filter_map(EngineRow::sampled).sorted_by(f64::total_cmp).collect_vec();
        let [least, lower_quartile, median, upper_quartile, greatest] = [0, 1, 2, 3, 4]
            .map(|quarters| values.get(values.len().saturating_sub(1) * quarters / 4).copied());
        let [consistent, differs, inconclusive] =
            [Verdict::Consistent, Verdict::Differs, Verdict::Inconclusive]
                .map(|verdict| rows.iter().filter(|row| row.verdict == verdict).count() as u64);
        // Only the engines that give a verdict count towards this.
        let holds_for = match consistent {
            0 => "none",
            _ if consistent >= 9 * differs => "nearly all",
            _ => "some",
        };
        let strongest = EffectRow::all(rows).next();
        Self {
            claim: rows[0].claim.clone(),
            engines: rows.len() as u64,
            consistent,
            differs,
            inconclusive,
            share_consistent: consistent as f64 / rows.len() as f64,
            holds_for: holds_for.into(),
            least,
            lower_quartile,
            median,
            upper_quartile,
            greatest,
            strongest_setting: strongest.map(|effect| effect.setting).unwrap_or_default(),
        }
    }
}

impl EffectRow {
    /// The rows of each setting that varies, that with the largest effect first.
    fn all(rows: &[EngineRow]) -> impl Iterator<Item = Self> {
        let settings = rows.iter().map(|row| row.settings.each()).collect_vec();
        let of_setting = |index: usize| {
            let mean = |named: &(String, String)| {
                let having = rows.iter().zip(&settings).filter(|(_, own)| own[index] == *named);
                let estimates = having.filter_map(|(row, _)| row.sampled()).collect_vec();
                let mean = estimates.iter().sum::<f64>() / estimates.len() as f64;
                (!estimates.is_empty()).then(|| (named.clone(), mean))
            };
            let means =
                settings.iter().map(|own| &own[index]).unique().filter_map(mean).collect_vec();
            let ends = means.iter().map(|(_, mean)| *mean).minmax_by(f64::total_cmp);
            let (least, most) = ends.into_option().unwrap_or_default();
            let row = |((setting, value), mean_estimate)| Self {
                claim: rows[0].claim.clone(),
                setting,
                value,
                mean_estimate,
                range_of_means: most - least,
            };
            means.into_iter().map(row).collect_vec()
        };
        let effects = (0..settings[0].len()).map(of_setting).filter(|rows| rows.len() > 1);
        effects.sorted_by(|a, b| b[0].range_of_means.total_cmp(&a[0].range_of_means)).flatten()
    }
}

impl FittedRow {
    pub fn fit(&self) -> Option<Fit> {
        let PlayerSpec::Minimax(engine) = *self.engine.meaning()? else { return None };
        Some(Fit { engine, has_slip: self.old_engine == "v0", claims: self.claims_fitted_in_grid? })
    }

    fn all((fresh, fit): (&Universe, &Fit)) -> impl Iterator<Item = Self> {
        let (has_slip, in_grid) = (fit.has_slip, Some(fit.claims));
        fresh.account(has_slip).map(move |judgement| Self {
            engine: PlayerName::new(fresh.engine.spelling()),
            label: "fitted".into(),
            claims_fitted_in_grid: in_grid,
            claims_fitted_afresh: fresh.claims_fitted(has_slip),
            old_engine: if has_slip { "v0" } else { "v1" }.into(),
            claim: judgement.claim.name.clone(),
            bounds: judgement.estimate.into(),
            total: judgement.estimate.total,
            verdict: judgement.verdict,
        })
    }
}
