//! `review.csv`: each player's mistakes and lost games, by phase.

use std::collections::BTreeMap;

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use crate::base::input::Named;
use crate::engine::PlayerName;
use crate::game::{Ending, Side, VariantName};
use crate::render::table::{Bounds, Table, Unit, file_row, row};
use crate::stats::{Design, Inference, Method, Moments, Quantity, Sample};
use crate::study::review::judging::ReviewMetric::{
    self, Decided, DecidingTurn, Lost, LostBy, Mistakes,
};
use crate::study::review::judging::{JudgedGame, Measure, Span, Sums};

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
}
file_row!(ReviewRow, "review.csv");

/// By variant and player.
#[derive(Default)]
pub struct PlayerSums(BTreeMap<(String, String), Sums>);

impl PlayerSums {
    pub fn add(&mut self, game: &JudgedGame) {
        for (side, name) in Side::all().zip(&game.played.origin.players) {
            let key = (game.played.game.variant().to_string(), name.clone());
            self.0.entry(key).or_default().add_side(game, side);
        }
    }

    pub fn rows(self, judge: &PlayerName, inference: Inference) -> Vec<ReviewRow> {
        let endings = Ending::all().sorted_by_key(|ending| ending.name()).map(LostBy);
        let metrics = chain(ReviewMetric::FIXED.map(|it| it.1), endings).collect_vec();
        let mut rows = Vec::new();
        for ((variant, engine), mut sums) in self.0 {
            for (phase, &metric) in Span::all().cartesian_product(&metrics) {
                let estimate = sample(&mut sums, phase, metric).estimate(inference);
                rows.extend((estimate.total > 0).then(|| ReviewRow {
                    variant: VariantName::new(&variant),
                    engine: PlayerName::new(&engine),
                    phase,
                    metric,
                    count: estimate.count.unwrap_or_default() as u64,
                    total: estimate.total,
                    bounds: estimate.into(),
                    confidence: inference.confidence.level(),
                    method: estimate.method,
                    rough: estimate.is_rough,
                    judge: judge.clone(),
                }));
            }
        }
        rows
    }
}

/// The groups are its units, as the games of an opening are not independent.
fn sample(sums: &mut Sums, span: Span, metric: ReviewMetric) -> Sample {
    let mut groups =
        sums.groups(span, Measure::Review(if metric == Decided { Mistakes } else { metric }));
    // These are shares of the lost games, wherever they have anything to count.
    if matches!(metric, Decided | LostBy(_)) && !groups.is_empty() {
        let counted = sums
            .groups(span, Measure::Review(if metric == Decided { DecidingTurn } else { metric }));
        groups = sums.groups(Span::WHOLE, Measure::Review(Lost));
        for (group, sums) in &mut groups {
            let lost = std::mem::take::<Moments>(sums).x;
            sums.add(counted.get(group).map_or(0, |counted| counted.m), lost, 1);
        }
    }
    let is_random = groups.keys().any(Option::is_some);
    Sample {
        quantity: if metric == DecidingTurn { Quantity::Mean } else { Quantity::Rate },
        design: if is_random { Design::Clustered } else { Design::Deterministic },
        groups: groups.into_values().collect(),
    }
}

/// A line for each player and phase.
pub fn digest(rows: &[ReviewRow]) -> Table<'static> {
    let is_one_variant = rows.iter().map(|row| &*row.variant).all_equal();
    let is_same = |a: &ReviewRow, b: &ReviewRow| {
        (&a.variant, &a.engine, &a.phase) == (&b.variant, &b.engine, &b.phase)
    };
    let line = |rows: &[ReviewRow]| {
        let shown = |metric, unit: Unit| {
            rows.iter().find(|row| row.metric == metric).map(|row| unit.round(row.bounds))
        };
        let endings = rows.iter().filter_map(|row| match row.metric {
            LostBy(ending) => Some(format!("{} {ending}", row.count)),
            _ => None,
        });
        let ReviewRow { variant, engine, phase, .. } = &rows[0];
        row![
            if is_one_variant { engine.to_string() } else { format!("{engine} in {variant}") },
            phase.name(),
            shown(Mistakes, Unit::Percent),
            shown(Decided, Unit::Percent),
            shown(DecidingTurn, Unit::Plain),
            { endings }.join(", ")
        ]
    };
    let columns =
        ["engine", "phase", "mistakes per turn", "losses decided", "at turn", "losses ended"];
    Table::with_columns(columns, rows.chunk_by(is_same).map(line).collect_vec())
}
