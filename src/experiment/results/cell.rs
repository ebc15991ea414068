//! One cell's result, and how it builds up from its pairs.

use arrayvec::ArrayVec;

use crate::experiment::definition::{CellInfo, Plan, Starts};
use crate::experiment::metrics::{
    Counter, ExampleFinder, Examples, Record, StopCheck, Stopped, Tally,
};
use crate::game::{Ending, Position, Rules, Side, Turn};
use crate::stats::{
    COMPARISON_GROUPS, Design, Inference, IntervalEstimate, Moments, Quantity, Sample,
};

/// All that is known of a cell once it has ended.
pub struct CellResult {
    pub tally: Tally,
    pub stopped: Stopped,
    /// The games that were over before an engine had played a turn.
    pub unplayed: u64,
    pub examples: Examples,
    /// Pairs played and the SPRT's log-likelihood ratio then.
    pub sprt_path: Vec<(u64, f64)>,
    /// The mean number of legal turns before each turn, if the plan asks for it.
    pub branching: Vec<IntervalEstimate>,
    /// If the plan asks for ratings.
    pub grouped: Option<GroupedResults>,
}

impl CellResult {
    /// Whether it has gone through a list of openings more than once, to the same games.
    pub fn only_repeats_its_list(&self, cell: &CellInfo) -> bool {
        let Tally { pairs, distinct_pairs, .. } = self.tally;
        let (Some(list), Some(distinct)) = (cell.openings, distinct_pairs) else { return false };
        distinct <= list && list < pairs
    }
}

/// With so many unplayed games, there is no verdict on the engines, and no interval for their scores.
pub(super) fn are_most(unplayed: u64, games: u64) -> bool {
    2 * unplayed > games
}

/// One cell while its pairs come in.
pub struct CellScore {
    counter: Counter,
    is_randomness_in_doubt: bool,
    /// Of each pair in turn, and then over again.
    opening_lengths: Vec<usize>,
    set_ups: Option<Box<Starts>>,
    unplayed: u64,
    examples: ExampleFinder,
    watch: Option<StopCheck>,
    branching: Option<Branching>,
    grouped: Option<GroupedResults>,
    stopped: Option<Stopped>,
}

impl CellScore {
    pub fn new(plan: &Plan, cell: &CellInfo) -> Self {
        Self {
            counter: Counter::new(cell.design, plan.groups(cell)),
            is_randomness_in_doubt: cell.is_randomness_in_doubt(),
            watch: plan
                .stop_of_cells()
                .map(|rule| StopCheck::new(rule, plan.inference, cell.exhausted_after)),
            branching: plan.branching.then(|| Branching::new(cell)).flatten(),
            grouped: plan.ratings.as_ref().map(|_| GroupedResults::new(cell)),
            opening_lengths: plan.opening_lengths(cell).unwrap_or(vec![0]),
            set_ups: plan.set_ups(cell).map(Box::new),
            unplayed: 0,
            examples: ExampleFinder::new(cell.a == cell.b),
            stopped: None,
        }
    }

    /// Adds a pair, or a game that has no partner, and tells whether the cell's rule stops it.
    pub fn add(&mut self, number: u64, records: &[Record], turns: &[&[Turn]]) -> bool {
        let start = self.set_ups.as_ref().map(|starts| starts.position(number));
        let set_up: Option<ArrayVec<Record, 2>> =
            start.map(|start| records.iter().map(|game| game.set_up_at(start)).collect());
        let records = set_up.as_deref().unwrap_or(records);
        self.counter.add(number, records);
        let opening = self.opening_lengths[number as usize % self.opening_lengths.len()];
        // Only in the games of format 1 can the random turns have ended a game by the rules.
        let needs_no_player = |it: Ending| it == Ending::Adjudicated || it.is_by_the_rules();
        for game in records.iter().filter(|game| game.kind.ending.is_some_and(needs_no_player)) {
            self.unplayed += u64::from(game.turns.is_some_and(|turns| turns as usize <= opening));
        }
        self.examples.add(number, records);
        if let Some(grouped) = &mut self.grouped {
            grouped.add(number, records);
        }
        if let Some(branching) = &mut self.branching {
            branching.add(number, start, turns);
        }
        if let (Some(watch), 2) = (&mut self.watch, records.len()) {
            self.stopped = watch.check(records, &self.counter.tally);
        }
        self.stopped.is_some()
    }

    pub fn finish(self, plan: &Plan) -> CellResult {
        let ran_out = if plan.stop.is_some() { Stopped::Cap } else { Stopped::Games };
        let mut tally = self.counter.finish();
        let mostly_repeats = tally.distinct_pairs.is_some_and(|it| it > 0 && 2 * it <= tally.pairs);
        if self.is_randomness_in_doubt && mostly_repeats {
            tally.design = Design::Deterministic;
        }
        tally.is_unplayed = are_most(self.unplayed, tally.games);
        let is_random = tally.design != Design::Deterministic;
        let branching = self.branching.map(|counts| counts.estimates(plan.inference, is_random));
        CellResult {
            tally,
            unplayed: self.unplayed,
            examples: self.examples.finish(),
            grouped: self.grouped,
            stopped: self.stopped.unwrap_or(ran_out),
            sprt_path: self.watch.map(|watch| watch.path).unwrap_or_default(),
            branching: branching.unwrap_or_default(),
        }
    }
}

/// A cell's results in groups of pairs that are independent of each other, as ratings need them.
pub struct GroupedResults {
    design: Design,
    openings: u64,
    pairs: u64,
    /// With `a` as first and as second, in the order of the groups.
    pub sides: [Vec<(usize, [u64; 3])>; 2],
}

impl GroupedResults {
    pub fn new(cell: &CellInfo) -> Self {
        let openings = cell.openings.unwrap_or(1);
        Self { design: cell.design, openings, pairs: 0, sides: Default::default() }
    }

    pub fn add(&mut self, pair: u64, games: &[Record]) {
        let unit = match self.design {
            Design::Deterministic | Design::Independent => 0,
            Design::Paired => pair,
            Design::Clustered => pair % self.openings,
            // A fixed list is no sample, so the unit is a round of all its openings.
            Design::Stratified => pair / self.openings,
        };
        let group = (unit % COMPARISON_GROUPS) as usize;
        for game in games {
            let groups = &mut self.sides[game.kind.a_side as usize];
            let place =
                groups.binary_search_by_key(&group, |known| known.0).unwrap_or_else(|place| {
                    groups.insert(place, (group, [0; 3]));
                    place
                });
            groups[place].1[game.kind.points(Side::Second) as usize] += 1;
        }
        self.pairs += 1;
    }

    pub fn sampled_openings(&self) -> u64 {
        match self.design {
            Design::Deterministic | Design::Independent => 0,
            Design::Clustered => self.pairs.min(self.openings),
            Design::Paired | Design::Stratified => self.pairs,
        }
    }
}

/// Later turns are not counted.
const TURNS: usize = 200;

/// The branching factor by turn, from replaying a cell's games.
struct Branching {
    rules: Rules,
    design: Design,
    openings: u64,
    /// By turn, then by group.
    sums: Vec<Vec<Moments>>,
}

impl Branching {
    /// `None` for a variant that is not known.
    fn new(cell: &CellInfo) -> Option<Self> {
        let rules = cell.variant.meaning()?.rules;
        let openings = cell.openings.unwrap_or(1);
        Some(Self { rules, design: cell.design, openings, sums: Vec::new() })
    }

    fn add(&mut self, pair: u64, start: Option<Position>, games: &[&[Turn]]) {
        let mut counts = [(0, 0); TURNS];
        for turns in games {
            let mut position = start.unwrap_or(self.rules.start());
            for (&turn, (legal, games)) in turns.iter().zip(&mut counts) {
                if !self.rules.allows(position, turn) {
                    break;
                }
                *legal += self.rules.perft(position, 1);
                *games += 1;
                position = self.rules.after(position, turn);
            }
        }
        let group = (pair % self.openings % COMPARISON_GROUPS) as usize;
        for (turn, (legal, games)) in counts.into_iter().take_while(|c| c.1 > 0).enumerate() {
            if turn == self.sums.len() {
                let groups = self.openings.min(COMPARISON_GROUPS) as usize;
                self.sums.push(vec![Moments::default(); groups]);
            }
            self.sums[turn][group].add(legal, games, 1);
        }
    }

    fn estimates(self, inference: Inference, is_random: bool) -> Vec<IntervalEstimate> {
        let design = if is_random { self.design } else { Design::Deterministic };
        let sample = |groups| Sample { quantity: Quantity::Mean, design, groups };
        self.sums.into_iter().map(|groups| sample(groups).estimate(inference)).collect()
    }
}
