//! The tables of the multiverse.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::universe::{GridSettings, Universe};
use crate::engine::PlayerName;
use crate::error::Result;
use crate::results::Verdict;
use crate::stats::Method;
use crate::store::Folder;
use crate::table::{Bounds, FileRow};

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
}

impl FileRow for EngineRow {
    const FILE: &str = "multiverse/engines.csv";
}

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

impl FileRow for SpreadRow {
    const FILE: &str = "multiverse/spread.csv";
}

/// A claim's mean estimate at one value of one setting.
#[derive(Default, Serialize)]
struct EffectRow {
    claim: String,
    setting: String,
    value: String,
    mean_estimate: f64,
    range_of_means: f64,
}

impl FileRow for EffectRow {
    const FILE: &str = "multiverse/effects.csv";
}

/// One claim, as one of the best-fitting engines measures it on a fresh seed.
#[derive(Default, Serialize, Deserialize)]
pub struct FittedRow {
    pub engine: PlayerName,
    label: String,
    pub claims_fitted_in_grid: Option<u64>,
    pub claims_fitted_afresh: u64,
    pub claim: String,
    pub bounds: Bounds,
    total: u64,
    pub verdict: Verdict,
}

impl FileRow for FittedRow {
    const FILE: &str = "multiverse/fitted.csv";
}

/// `fitted` are the best-fitting engines, measured afresh. Gives each claim's spread.
pub fn write_tables(
    folder: &mut Folder,
    universes: &[Universe],
    fitted: &[Universe],
) -> Result<Vec<SpreadRow>> {
    let of_claim =
        |claim| universes.iter().map(|universe| EngineRow::new(universe, claim)).collect_vec();
    let by_claim = (0..universes[0].judgements.len()).map(of_claim).collect_vec();
    let spread = by_claim.iter().map(|rows| SpreadRow::new(rows)).collect_vec();
    folder.write_rows(by_claim.iter().flatten().cloned())?;
    folder.write_rows(spread.iter().cloned())?;
    folder.write_rows(by_claim.iter().flat_map(|rows| EffectRow::all(rows)))?;
    folder.write_rows(fitted.iter().flat_map(|fresh| FittedRow::all(fresh, universes)))?;
    Ok(spread)
}

impl EngineRow {
    fn new(universe: &Universe, claim: usize) -> Self {
        let judgement = &universe.judgements[claim];
        Self {
            claim: judgement.claim.name.clone(),
            engine: PlayerName::new(universe.engine.spelling()),
            settings: GridSettings::of(&universe.engine),
            bounds: judgement.estimate.into(),
            total: judgement.estimate.total,
            method: judgement.estimate.method,
            verdict: judgement.verdict,
        }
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
            strongest_setting: EffectRow::all(rows)
                .next()
                .map(|effect| effect.setting)
                .unwrap_or_default(),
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
                (!estimates.is_empty()).then(|| {
                    (named.clone(), estimates.iter().sum::<f64>() / estimates.len() as f64)
                })
            };
            let means =
                settings.iter().map(|own| &own[index]).unique().filter_map(mean).collect_vec();
            let (least, most) = means
                .iter()
                .map(|mean| mean.1)
                .minmax_by(f64::total_cmp)
                .into_option()
                .unwrap_or_default();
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
    fn all(fresh: &Universe, grid: &[Universe]) -> impl Iterator<Item = Self> {
        let in_grid = grid
            .iter()
            .find(|universe| universe.engine == fresh.engine)
            .map(Universe::claims_fitted);
        fresh.judgements.iter().map(move |judgement| Self {
            engine: PlayerName::new(fresh.engine.spelling()),
            label: "fitted".into(),
            claims_fitted_in_grid: in_grid,
            claims_fitted_afresh: fresh.claims_fitted(),
            claim: judgement.claim.name.clone(),
            bounds: judgement.estimate.into(),
            total: judgement.estimate.total,
            verdict: judgement.verdict,
        })
    }
}
