//! The integer counts of one cell, from which every metric follows.

use rustc_hash::FxHashMap;

use super::metric::Metric;
use super::record::{GameKind, Record};
use crate::game::{Ending, Side};
use crate::stats::{
    Design, Distinct, DistinctCount, Inference, IntervalEstimate, Method, Moments, Pentanomial,
    Sample, elo,
};

const MEANS: [Metric; 2] = [Metric::Turns, Metric::FirstMillTurn];

/// A cell's pairs, dealt into groups by their number. With a list of openings a group is one
/// opening; otherwise groups serve to compare cells on the same openings in bounded memory.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub design: Design,
    pub games: u64,
    /// `None` while counting, and where the turns are not known.
    pub distinct: Option<DistinctCount>,
    /// A lone game counts as one.
    pub pairs: u64,
    pub distinct_pairs: Option<u64>,
    /// Most games were over before an engine had played, so no score tells of the engines.
    pub is_unplayed: bool,
    groups: u64,
    /// How often each kind of pair came up in each group. A lone game has no second kind.
    kinds: FxHashMap<(u32, [Option<GameKind>; 2]), u64>,
    /// The sums for `MEANS`, for each group that has been reached.
    means: Vec<[Moments; 2]>,
}

/// A tally being filled.
pub struct Counter {
    pub tally: Tally,
    /// Of the games and of the pairs.
    fingerprints: Option<[Distinct; 2]>,
}

impl Counter {
    pub fn new(design: Design, groups: u64) -> Self {
        let tally = Tally { design, groups, ..Tally::default() };
        Self { tally, fingerprints: Some(Default::default()) }
    }

    /// Adds the games of a pair, or one game that has no partner.
    pub fn add(&mut self, pair: u64, games: &[Record]) {
        let tally = &mut self.tally;
        let group = (pair % tally.groups) as usize;
        let kinds = [0, 1].map(|index| games.get(index).map(|game| game.kind));
        *tally.kinds.entry((group as u32, kinds)).or_default() += 1;
        if tally.means.len() <= group {
            tally.means.resize(group + 1, Default::default());
        }
        for (metric, sums) in MEANS.iter().zip(&mut tally.means[group]) {
            let (x, m) = metric.observe(games);
            sums.add(x, m, 1);
        }
        tally.games += games.len() as u64;
        tally.pairs += 1;
        self.fingerprints.take_if(|_| games.iter().any(|game| game.fingerprint.is_none()));
        if let Some([seen_games, seen_pairs]) = &mut self.fingerprints {
            let fingerprints = games.iter().filter_map(|game| game.fingerprint);
            fingerprints.clone().for_each(|game| seen_games.insert(game));
            // Turning one of them keeps twin games from cancelling out.
            seen_pairs.insert(fingerprints.fold(0, |pair: u64, game| pair.rotate_left(1) ^ game));
        }
    }

    pub fn finish(self) -> Tally {
        let Some([games, pairs]) = self.fingerprints else { return self.tally };
        Tally {
            distinct: Some(games.count(self.tally.games)),
            distinct_pairs: Some(pairs.count(self.tally.pairs).count),
            ..self.tally
        }
    }
}

impl Tally {
    pub fn sample(&self, metric: Metric) -> Sample {
        let mut groups = vec![Moments::default(); self.means.len()];
        if let Some(index) = MEANS.iter().position(|mean| *mean == metric) {
            groups = self.means.iter().map(|sums| sums[index]).collect();
        } else {
            for (&(group, kinds), &times) in &self.kinds {
                let (x, m) = metric.observe_kinds(kinds.into_iter().flatten());
                groups[group as usize].add(x, m, times);
            }
        }
        Sample { quantity: metric.quantity(), design: self.design, groups }
    }

    pub fn estimate(&self, metric: Metric, inference: Inference) -> IntervalEstimate {
        let mut estimate = self.sample(metric).estimate(inference);
        if self.is_unplayed && metric.is_about_a() {
            (estimate.interval, estimate.method, estimate.is_rough) = (None, Method::None, false);
        }
        match metric {
            Metric::Elo => estimate.map(elo),
            Metric::NormalizedElo => self.pentanomial().normalized_elo(estimate),
            _ => estimate,
        }
    }

    /// A tally of each group that has been reached, whose pairs were sampled by this design.
    pub fn by_group(&self, design: Design) -> Vec<Self> {
        let empty = Self { design, is_unplayed: self.is_unplayed, groups: 1, ..Self::default() };
        let of_means = |&means| Self { means: vec![means], ..empty.clone() };
        let mut tallies: Vec<_> = self.means.iter().map(of_means).collect();
        for (&(group, kinds), &times) in &self.kinds {
            let tally = &mut tallies[group as usize];
            tally.games += times * kinds.iter().flatten().count() as u64;
            tally.pairs += times;
            tally.kinds.insert((0, kinds), times);
        }
        tallies
    }

    /// The top of a metric's ratio: for a rate, the games that it counts.
    pub fn count(&self, metric: Metric) -> u64 {
        self.sample(metric).groups.iter().map(|group| group.x).sum()
    }

    /// Whether a metric belongs in the summary: someone else's file may give only results.
    pub fn shows(&self, metric: Metric) -> bool {
        match metric {
            Metric::Ending(ending) if !ending.is_by_the_rules() => self.count(metric) > 0,
            // A file that names only early endings does not tell how the other games ended.
            Metric::Ending(_) => {
                let endings =
                    || self.kinds.keys().flat_map(|it| it.1).flatten().map(|kind| kind.ending);
                self.games > 0 && endings().all(|it| it.is_some())
                    || endings().flatten().any(Ending::is_by_the_rules)
            }
            Metric::Turns => self.sample(metric).groups.iter().any(|group| group.units > 0),
            Metric::FirstMillTurn | Metric::FirstShooterWin => self.distinct.is_some(),
            _ => true,
        }
    }

    /// The scores of engine `a` in whole pairs.
    pub fn pentanomial(&self) -> Pentanomial {
        let mut counts = Pentanomial::default();
        for (&(_, kinds), times) in &self.kinds {
            if let (points, 4) = Metric::AScore.observe_kinds(kinds.into_iter().flatten()) {
                counts.0[points as usize] += times;
            }
        }
        counts
    }

    /// How many games `a` and `b` have forfeited.
    pub fn forfeits(&self) -> [u64; 2] {
        let is_forfeit = |kind: &GameKind| kind.ending.is_some_and(Ending::is_forfeit);
        let mut games = [0; 2];
        for (&(_, kinds), times) in &self.kinds {
            for kind in kinds.into_iter().flatten().filter(is_forfeit) {
                let Some(winner) = kind.winner else { continue };
                games[usize::from(winner == kind.a_side)] += times;
            }
        }
        games
    }

    /// The wins, draws and losses of `a` on this side.
    pub fn a_results(&self, side: Side) -> [u64; 3] {
        let mut results = [0; 3];
        for (&(_, kinds), times) in &self.kinds {
            for kind in kinds.into_iter().flatten().filter(|kind| kind.a_side == side) {
                results[kind.points(!side) as usize] += times;
            }
        }
        results
    }
}
