//! `review.csv`: each player's mistakes and lost games, by phase.

use std::collections::BTreeMap;

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::sources::NamedGame;
use super::verdicts::JudgedTurn;
use crate::base::input::Named;
use crate::engine::PlayerName;
use crate::game::{GamePhase, Side, VariantName};
use crate::render::table::{Bounds, FileRow, Table, Unit, row};
use crate::stats::{Design, Inference, Method, Moments, Quantity, Sample};

pub const ALL_PHASES: &str = "all";
pub const MISTAKES: &str = "mistakes_per_turn";
pub const DECIDED: &str = "deciding_mistake";
const DECIDING_TURN: &str = "deciding_turn";
const LOST: &str = "lost";
const LOST_BY: &str = "lost_by_";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ReviewRow {
    pub variant: VariantName,
    pub engine: PlayerName,
    pub phase: String,
    pub metric: String,
    pub count: u64,
    pub total: u64,
    pub bounds: Bounds,
    pub confidence: f64,
    method: Method,
    pub rough: bool,
    pub judge: PlayerName,
}

impl FileRow for ReviewRow {
    const FILE: &str = "review.csv";
}

/// The top and bottom of a ratio, by group.
type Sums = BTreeMap<Option<usize>, [u64; 2]>;

/// One player's, in the whole game or in one phase.
#[derive(Default)]
struct PhaseSums {
    mistakes: Sums,
    deciding_turn: Sums,
    endings: BTreeMap<&'static str, Sums>,
}

#[derive(Default)]
struct PlayerSums {
    lost: Sums,
    /// The whole game, and then each phase.
    phases: [PhaseSums; 4],
}

/// By variant and player.
#[derive(Default)]
pub struct ReviewSums(BTreeMap<(String, String), PlayerSums>);

impl ReviewSums {
    pub fn add(&mut self, game: &NamedGame, verdicts: &[JudgedTurn]) {
        let (played, variant) = (&game.played, game.played.game.variant());
        let add = |sums: &mut Sums, x: usize| {
            let sum = sums.entry(game.group).or_default();
            *sum = [sum[0] + x as u64, sum[1] + 1];
        };
        let places = |phase: GamePhase| [0, 1 + phase as usize];
        for (side, name) in Side::all().zip(&game.players) {
            let own = self.0.entry((variant.to_string(), name.clone())).or_default();
            for verdict in verdicts.iter().filter(|it| it.position.side_to_move() == side) {
                for place in places(verdict.phase) {
                    add(&mut own.phases[place].mistakes, verdict.loss.is_some().into());
                    if verdict.is_deciding {
                        add(&mut own.phases[place].deciding_turn, verdict.turn);
                    }
                }
            }
            let Some(winner) = played.result else { continue };
            add(&mut own.lost, (winner == Some(!side)).into());
            if winner == Some(!side) {
                let ending = played.game.outcome().map_or("resign", |it| it.ending.name());
                let last = played.turns.last().map_or(played.game.position(), |turn| turn.0);
                for place in places(variant.rules.phase(last)) {
                    add(own.phases[place].endings.entry(ending).or_default(), 1);
                }
            }
        }
    }

    pub fn rows(&self, judge: &PlayerName, inference: Inference) -> Vec<ReviewRow> {
        let mut rows = Vec::new();
        for ((variant, engine), own) in &self.0 {
            let of_lost = |sums: &Sums| -> Sums {
                let count = |group| sums.get(group).map_or(0, |sum| sum[1]);
                own.lost.iter().map(|(group, lost)| (*group, [count(group), lost[0]])).collect()
            };
            let names = chain([ALL_PHASES], GamePhase::all().map(Named::name));
            for (phase, sums) in names.zip(&own.phases) {
                let fixed = [
                    (LOST, if phase == ALL_PHASES { own.lost.clone() } else { Sums::new() }),
                    (MISTAKES, sums.mistakes.clone()),
                    (
                        DECIDED,
                        if sums.mistakes.is_empty() {
                            Sums::new()
                        } else {
                            of_lost(&sums.deciding_turn)
                        },
                    ),
                    (DECIDING_TURN, sums.deciding_turn.clone()),
                ];
                let endings = sums.endings.iter().map(|(ending, sums)| {
                    (format!("{LOST_BY}{}", ending.replace('-', "_")), of_lost(sums))
                });
                for (metric, sums) in
                    chain(fixed.map(|(name, sums)| (name.to_owned(), sums)), endings)
                {
                    let quantity =
                        if metric == DECIDING_TURN { Quantity::Mean } else { Quantity::Rate };
                    let estimate = sample(quantity, &sums).estimate(inference);
                    rows.extend((estimate.total > 0).then(|| ReviewRow {
                        variant: VariantName::new(variant),
                        engine: PlayerName::new(engine),
                        phase: phase.into(),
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
        }
        rows
    }
}

/// The groups are its units, as the turns of a game and the games of an opening are not independent.
fn sample(quantity: Quantity, sums: &Sums) -> Sample {
    let is_random = sums.keys().any(Option::is_some);
    let moments = |&[x, m]: &[u64; 2]| {
        let mut group = Moments::default();
        group.add(x, m, 1);
        group
    };
    let design = if is_random { Design::Clustered } else { Design::Deterministic };
    Sample { quantity, design, groups: sums.values().map(moments).collect() }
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
        let endings = rows.iter().filter_map(|row| {
            Some(format!("{} {}", row.count, row.metric.strip_prefix(LOST_BY)?.replace('_', "-")))
        });
        let ReviewRow { variant, engine, phase, .. } = &rows[0];
        row![
            if is_one_variant { engine.to_string() } else { format!("{engine} in {variant}") },
            phase,
            shown(MISTAKES, Unit::Percent),
            shown(DECIDED, Unit::Percent),
            shown(DECIDING_TURN, Unit::Plain),
            { endings }.join(", ")
        ]
    };
    let columns =
        ["engine", "phase", "mistakes per turn", "losses decided", "at turn", "losses ended"];
    Table::with_columns(columns, rows.chunk_by(is_same).map(line).collect_vec())
}
