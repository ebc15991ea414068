//! The results of each opening of a list.

use itertools::Itertools;
use serde::Serialize;

use crate::experiment::metrics::Metric;
use crate::experiment::results::findings::Findings;
use crate::game::Side;
use crate::render::table::{Bounds, file_row};
use crate::stats::Design;

#[derive(Default, Serialize)]
pub struct OpeningResultRow<'a> {
    cell: &'a str,
    variant: &'a str,
    a: &'a str,
    b: &'a str,
    opening: &'a str,
    games: u64,
    first_wins: u64,
    draws: u64,
    second_wins: u64,
    a_score: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    rough: bool,
    first_score: Option<f64>,
    first_low: Option<f64>,
    first_high: Option<f64>,
    first_rough: bool,
    rank: usize,
}
file_row!(OpeningResultRow<'_>, "openings.csv");

impl<'a> OpeningResultRow<'a> {
    /// In the order of play, or in self-play in that of their ranks.
    pub fn all(findings: &'a Findings) -> impl Iterator<Item = Self> {
        findings.cells().flat_map(|(info, result)| {
            let texts = findings.plan.opening_lists.get(&info.opening).into_iter().flatten();
            let only_repeats = info.exhausted_after.is_some() || result.only_repeats_its_list(info);
            let design = if only_repeats { Design::Deterministic } else { Design::Paired };
            let tallies = texts.zip(result.tally.by_group(design));
            let rows = tallies.filter(|(_, tally)| tally.games > 0).map(|(opening, tally)| {
                let score = tally.estimate(Metric::AScore, findings.plan.inference);
                let Bounds { estimate: a_score, low, high } = score.into();
                let of_first = tally.estimate(Metric::FirstScore, findings.plan.inference);
                let first = Bounds::from(of_first);
                Self {
                    cell: &info.cell,
                    variant: &info.variant,
                    a: &info.a,
                    b: &info.b,
                    opening,
                    games: tally.games,
                    first_wins: tally.count(Metric::Win(Side::First)),
                    draws: tally.count(Metric::Draw),
                    second_wins: tally.count(Metric::Win(Side::Second)),
                    a_score,
                    low,
                    high,
                    rough: score.is_rough,
                    first_score: first.estimate,
                    first_low: first.low,
                    first_high: first.high,
                    first_rough: of_first.is_rough,
                    rank: 0,
                }
            });
            let mut rows = Self::ranked(rows.collect());
            // There the score of `a` says nothing, and the question is which openings favour first.
            if info.a == info.b {
                rows.sort_by_key(|row| row.rank);
            }
            rows
        })
    }

    /// By first's score, the highest first. Equal scores share a rank.
    fn ranked(mut rows: Vec<Self>) -> Vec<Self> {
        let scores = rows.iter().filter_map(|row| row.first_score);
        let falling = scores.sorted_by(|a, b| b.total_cmp(a)).collect_vec();
        for row in &mut rows {
            row.rank = 1 + falling.partition_point(|&score| Some(score) > row.first_score);
        }
        rows
    }
}
