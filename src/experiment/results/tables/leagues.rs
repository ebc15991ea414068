//! The tables of runs whose engines are rated.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::engine::PlayerName;
use crate::experiment::metrics::Metric;
use crate::experiment::results::caveats::is_beyond_doubt;
use crate::experiment::results::findings::Findings;
use crate::game::{Side, VariantName};
use crate::render::table::{Bounds, file_row};
use crate::stats::contrast::{Term, combine_overlapping};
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
    pub opening_turns: Option<u32>,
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

/// All the games of two engines against each other, from the side of one of them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CrossRow {
    pub variant: VariantName,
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
    pub opening: String,
    pub opening_turns: Option<u32>,
    rough: Option<bool>,
}
file_row!(CrossRow, "cross_table.csv");

impl CrossRow {
    pub fn all(findings: &Findings) -> impl Iterator<Item = Self> {
        (1..).zip(&findings.leagues).flat_map(move |(number, league)| {
            let cells = league.cells.iter().map(|&cell| (cell, &findings.plan.cells[cell]));
            let by_pairing = cells
                .filter(|(_, info)| info.a != info.b)
                .map(|(cell, info)| (BTreeSet::from([&*info.a, &*info.b]), cell));
            let pairings = by_pairing.into_group_map().into_values().sorted();
            pairings.flat_map(move |cells| {
                let row = Self::pooled(findings, number, &cells);
                [row.clone(), row.mirrored()]
            })
        })
    }

    /// From the side of `a` in the first of the cells.
    fn pooled(findings: &Findings, league: u32, cells: &[usize]) -> Self {
        let (plan, first) = (&findings.plan, &findings.plan.cells[cells[0]]);
        let games: u64 = cells.iter().map(|&cell| findings.results[cell].tally.games).sum();
        let (mut results, mut terms, mut mirrored_share) = ([0; 3], Vec::new(), 0.0);
        for &cell in cells {
            let tally = &findings.results[cell].tally;
            let [as_first, as_second] = [Side::First, Side::Second].map(|it| tally.a_results(it));
            let mut own = [0, 1, 2].map(|result| as_first[result] + as_second[result]);
            let mut weight = tally.games as f64 / games as f64;
            // There the engine is `b`, whose score is 1 less that of `a`.
            if plan.cells[cell].a != first.a {
                own.reverse();
                mirrored_share += weight;
                weight = -weight;
            }
            results.iter_mut().zip(own).for_each(|(sum, count)| *sum += count);
            let estimate = tally.estimate(Metric::AScore, plan.inference);
            terms.push(Term { weight, estimate, sample: tally.sample(Metric::AScore) });
        }
        let score = match &terms[..] {
            [only] => only.estimate,
            _ => combine_overlapping(&terms, plan.inference.confidence)
                .map(|sum| (sum + mirrored_share).clamp(0.0, 1.0)),
        };
        let [wins, draws, losses] = results;
        let Bounds { estimate, low, high } = score.into();
        Self {
            variant: first.variant.clone(),
            engine: first.a.clone(),
            opponent: first.b.clone(),
            wins,
            draws,
            losses,
            score: estimate,
            low,
            high,
            games,
            league,
            engine_name: first.a.bare(),
            opponent_name: first.b.bare(),
            opening: first.opening.clone(),
            opening_turns: first.opening_turns,
            rough: Some(terms.iter().any(|term| term.estimate.is_rough)),
        }
    }

    fn mirrored(self) -> Self {
        let Bounds { estimate: score, low, high } = self.bounds().complement();
        Self {
            engine: self.opponent,
            opponent: self.engine,
            wins: self.losses,
            losses: self.wins,
            score,
            low,
            high,
            engine_name: self.opponent_name,
            opponent_name: self.engine_name,
            ..self
        }
    }

    pub fn is_in_doubt(&self) -> bool {
        self.rough == Some(true) && !is_beyond_doubt(Metric::AScore, self.bounds())
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { estimate: self.score, low: self.low, high: self.high }
    }
}
