//! The tables of runs whose engines are rated.

use serde::{Deserialize, Serialize};

use crate::engine::PlayerName;
use crate::experiment::metrics::Metric;
use crate::experiment::results::findings::Findings;
use crate::game::{Side, VariantName};
use crate::render::table::{Bounds, file_row};
use crate::stats::ratings::Rating;

#[derive(Default, Serialize, Deserialize)]
pub struct RatingRow {
    pub variant: VariantName,
    pub engine: PlayerName,
    elo: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    pub games: u64,
    first_move_elo: Option<f64>,
    first_move_low: Option<f64>,
    first_move_high: Option<f64>,
    pub league: u32,
    pub opening: String,
    opening_turns: Option<u32>,
    engine_name: String,
    pub rough: Option<bool>,
}
file_row!(RatingRow, "ratings.csv");

impl RatingRow {
    pub fn all(findings: &Findings) -> impl Iterator<Item = Self> {
        (1..).zip(&findings.leagues).flat_map(|(number, league)| {
            let cell = &findings.plan.cells[league.cells[0]];
            let columns = |rating: &Rating| {
                let interval = Some(rating.interval).filter(|_| league.has_intervals);
                // The fit is not known to more digits than these.
                [Some(rating.elo), interval.map(|i| i.low), interval.map(|i| i.high)]
                    .map(|elo| elo.map(|elo| (elo * 100.0).round() / 100.0))
            };
            league.engines.iter().map(move |(engine, rating, games)| {
                let [elo, low, high] = columns(rating);
                let [first_move_elo, first_move_low, first_move_high] = columns(&league.first_move);
                Self {
                    variant: cell.variant.clone(),
                    engine: engine.clone(),
                    elo,
                    low,
                    high,
                    games: *games,
                    first_move_elo,
                    first_move_low,
                    first_move_high,
                    league: number,
                    opening: cell.opening.clone(),
                    opening_turns: cell.opening_turns,
                    rough: Some(rating.is_rough && league.has_intervals),
                    engine_name: engine.bare(),
                }
            })
        })
    }

    pub fn rating(&self) -> Bounds {
        Bounds { estimate: self.elo, low: self.low, high: self.high }
    }

    pub fn first_move(&self) -> Bounds {
        Bounds {
            estimate: self.first_move_elo,
            low: self.first_move_low,
            high: self.first_move_high,
        }
    }
}

/// A pairing, from one of its two sides.
#[derive(Default, Serialize, Deserialize)]
pub struct CrossRow {
    variant: VariantName,
    pub engine: PlayerName,
    pub opponent: PlayerName,
    wins: u64,
    draws: u64,
    losses: u64,
    pub score: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    pub games: u64,
    pub league: u32,
    engine_name: String,
    opponent_name: String,
}
file_row!(CrossRow, "cross_table.csv");

impl CrossRow {
    pub fn all(findings: &Findings) -> impl Iterator<Item = Self> {
        let leagues = (1..).zip(&findings.leagues);
        let cells =
            leagues.flat_map(|(number, league)| league.cells.iter().map(move |&c| (number, c)));
        cells.flat_map(|(league, cell)| {
            let (tally, cell) = (&findings.results[cell].tally, &findings.plan.cells[cell]);
            let [first, second] = [Side::First, Side::Second].map(|side| tally.a_results(side));
            let [wins, draws, losses] = [0, 1, 2].map(|result| first[result] + second[result]);
            let score = tally.estimate(Metric::AScore, findings.plan.inference);
            let sides = [
                (&cell.a, &cell.b, wins, losses, score),
                (&cell.b, &cell.a, losses, wins, score.complement()),
            ];
            sides.map(|(engine, opponent, wins, losses, score)| {
                let Bounds { estimate: score, low, high } = score.into();
                Self {
                    engine_name: engine.bare(),
                    opponent_name: opponent.bare(),
                    variant: cell.variant.clone(),
                    engine: engine.clone(),
                    opponent: opponent.clone(),
                    wins,
                    draws,
                    losses,
                    score,
                    low,
                    high,
                    games: tally.games,
                    league,
                }
            })
        })
    }
}
