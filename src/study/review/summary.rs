//! `review.csv`: each player's mistakes and lost games, by phase.

use std::collections::BTreeMap;

use itertools::{Itertools, chain};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::judging::ReviewMetric::{self, Decided, DecidingTurn, Lost, LostBy, Mistakes};
use super::judging::{Judge, JudgedGame, Measure, Span, Sums};
use crate::base::input::{Named, folded};
use crate::engine::PlayerName;
use crate::experiment::definition::MOST_CELLS;
use crate::game::{Ending, Side, VariantName};
use crate::render::table::{Bounds, file_row};
use crate::run::archive::EVERYONE;
use crate::stats::{Design, Inference, Method, Moments, Quantity, Sample};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ReviewRow {
    pub variant: VariantName,
    pub engine: PlayerName,
    pub phase: Span,
    pub metric: ReviewMetric,
    pub count: u64,
    pub total: u64,
    pub bounds: Bounds,
    pub confidence: f64,
    method: Method,
    pub rough: bool,
    pub judge: PlayerName,
    /// The one that the user named, if any.
    pub threshold: Option<i32>,
}
file_row!(ReviewRow, "review.csv");

#[derive(Default)]
pub struct PlayerSums {
    /// By variant and player.
    each: BTreeMap<(String, String), Sums>,
    /// By variant, for when there are too many pairings to tell the players apart.
    pooled: BTreeMap<(String, String), Sums>,
    /// Each player as first spelt.
    names: FxHashMap<String, String>,
    pairings: FxHashSet<[String; 3]>,
}

impl PlayerSums {
    pub fn add(&mut self, game: &JudgedGame) {
        let variant = game.played.game.variant().to_string();
        let players = &game.played.origin.players;
        let pool = self.pooled.entry((variant.clone(), EVERYONE.into())).or_default();
        Side::all().for_each(|side| pool.add_side(game, side));
        if self.is_pooled() {
            return;
        }
        // The engines of a run may differ in nothing but a capital.
        let key = |name: &String| {
            if game.played.origin.cell.is_empty() { folded(name) } else { name.clone() }
        };
        let [first, second] = players
            .each_ref()
            .map(|name| self.names.entry(key(name)).or_insert_with(|| name.clone()).clone());
        for (side, name) in Side::all().zip([&first, &second]) {
            self.each.entry((variant.clone(), name.clone())).or_default().add_side(game, side);
        }
        let [one, other] = if first <= second { [first, second] } else { [second, first] };
        self.pairings.insert([variant, one, other]);
    }

    pub fn is_pooled(&self) -> bool {
        self.pairings.len() > MOST_CELLS
    }

    pub fn rows(self, judge: &Judge, inference: Inference) -> Vec<ReviewRow> {
        let endings = Ending::all().sorted_by_key(|ending| ending.name()).map(LostBy);
        let metrics = chain(ReviewMetric::FIXED.map(|(_, metric)| metric), endings).collect_vec();
        let threshold = if let Judge::Engine(it) = judge { it.threshold } else { None };
        let of_player = |((variant, engine), mut sums): ((String, String), Sums)| {
            let (variant, engine) = (VariantName::new(variant), PlayerName::new(engine));
            let judge = judge.name(&variant.meaning().copied().unwrap_or_default());
            let row = |(phase, &metric)| {
                let sample = sample(&mut sums, phase, metric)?;
                let estimate = Some(sample.estimate(inference)).filter(|it| it.total > 0)?;
                Some(ReviewRow {
                    variant: variant.clone(),
                    engine: engine.clone(),
                    phase,
                    metric,
                    count: estimate.count.unwrap_or_default() as u64,
                    total: estimate.total,
                    bounds: estimate.into(),
                    confidence: inference.confidence.level(),
                    method: estimate.method,
                    rough: estimate.is_rough,
                    judge: judge.clone(),
                    threshold,
                })
            };
            Span::all().cartesian_product(&metrics).filter_map(row).collect_vec()
        };
        let players = if self.is_pooled() { self.pooled } else { self.each };
        players.into_par_iter().flat_map_iter(of_player).collect()
    }
}

/// The groups are its units, as the games of an opening are not independent.
fn sample(sums: &mut Sums, span: Span, metric: ReviewMetric) -> Option<Sample> {
    let mut groups_of = |span, metric| sums.groups(span, Measure::Review(metric));
    let mut groups = groups_of(span, if metric == Decided { Mistakes } else { metric });
    // These are shares of the lost games, wherever they have anything to count.
    if matches!(metric, Decided | LostBy(_)) && !groups.is_empty() {
        let counted = groups_of(span, if metric == Decided { DecidingTurn } else { metric });
        groups = groups_of(Span::WHOLE, Lost);
        for (group, sums) in &mut groups {
            let lost = std::mem::take::<Moments>(sums).x;
            sums.add(counted.get(group).map_or(0, |counted| counted.m), lost, 1);
        }
    }
    let is_random = groups.keys().any(Option::is_some);
    (!groups.is_empty()).then(|| Sample {
        quantity: if metric == DecidingTurn { Quantity::Mean } else { Quantity::Rate },
        design: if is_random { Design::Clustered } else { Design::Deterministic },
        groups: groups.into_values().collect(),
    })
}
