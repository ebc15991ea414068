//! What a run would cost, from a short sample of every kind of cell.

use std::time::{Duration, Instant};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::cost::{CostSampler, GameCost};
use super::open_run::Destination;
use crate::base::dice::Dice;
use crate::base::input::Named;
use crate::engine::{Effort, PlayerName};
use crate::experiment::definition::{CellInfo, Experiment};
use crate::render::table::Table;
use crate::run::tournament::Runner;
use crate::stats::Interval;

/// Each of the two rounds of sampling takes at most about this long.
const ROUND: Duration = Duration::from_secs(4);
const TIME_FOR_A_CELL: Duration = Duration::from_millis(250);
const LEAST_PATIENCE: Duration = Duration::from_millis(50);
/// The bytes of a cell's rows in the summary and the manifest.
const BYTES_FOR_A_CELL: f64 = 4000.0;
/// A few games tell the time of thousands no better than to this factor.
const SLACK: f64 = 1.5;

pub struct Forecast<'a> {
    cells: Vec<CellCost<'a>>,
    pub threads: usize,
    pub stops_early: bool,
}

pub struct TotalCost {
    pub cells: u64,
    pub sampled_cells: u64,
    /// Those in which no game finished, so that the time has no upper end.
    pub slow_cells: u64,
    pub games: u64,
    /// The least and the most.
    pub time: [Duration; 2],
    pub bytes: u64,
}

#[derive(Default, Serialize)]
struct ForecastRow<'a> {
    cell: &'a str,
    variant: &'a str,
    a: &'a str,
    b: &'a str,
    opening: &'a str,
    opening_turns: Option<u32>,
    games: u64,
    core_seconds: Option<f64>,
    bytes: Option<u64>,
}

struct CellCost<'a> {
    info: &'a CellInfo,
    games: u64,
    /// `None` for a cell that there was no time to sample.
    sample: Option<GameCost>,
}

impl<'a> Forecast<'a> {
    pub fn new(
        experiments: &[&'a Experiment],
        runner: &Runner,
        destination: Option<&Destination>,
    ) -> Self {
        let all = experiments
            .iter()
            .flat_map(|e| e.cells.iter().zip(&e.plan.cells).map(move |cell| (&e.plan, cell)))
            .collect_vec();
        let mut cells = (all.iter())
            .map(|(plan, (_, info))| CellCost {
                info,
                games: 2 * runner.shard.share(plan.games / 2),
                sample: None,
            })
            .collect_vec();
        // One of each kind comes first, and then the others in a fair order.
        let (mut order, mut kinds) = ((0..all.len()).collect_vec(), FxHashSet::default());
        Dice::new(1).shuffle(&mut order);
        let (firsts, others): (Vec<_>, Vec<_>) =
            order.into_iter().partition(|&cell| kinds.insert(kind(cells[cell].info)));
        let mut order = [firsts, others].concat();
        let sampler = CostSampler { resources: &runner.resources, destination };
        // No slow cell may use up the time of the others. It gets more in the second round.
        for _ in 0..2 {
            let began = Instant::now();
            let usual = TIME_FOR_A_CELL.min(ROUND / (2 * all.len()) as u32);
            for (done, &cell) in order.iter().enumerate() {
                let left = ROUND.checked_sub(began.elapsed());
                let Some(left) = left.filter(|_| !runner.resources.is_halted()) else { break };
                let most = LEAST_PATIENCE.max(left / (order.len() - done) as u32);
                cells[cell].sample =
                    Some(sampler.sample(all[cell].1, all[cell].0.seed, usual, most));
            }
            order.retain(|&cell| cells[cell].sample.is_none_or(|sample| sample.was_cut_off));
        }
        let stops_early = experiments.iter().any(|experiment| experiment.plan.stop.is_some());
        Self { cells, threads: runner.threads.get(), stops_early }
    }

    pub fn table(&self) -> Table<'_> {
        Table::of(self.cells.iter().map(|&CellCost { info, games, sample }| ForecastRow {
            cell: &info.cell,
            variant: &info.variant,
            a: &info.a,
            b: &info.b,
            opening: &info.opening,
            opening_turns: info.opening_turns,
            games,
            core_seconds: sample.map(|cost| (cost.seconds * games as f64 * 10.0).ceil() / 10.0),
            bytes: sample.map(|cost| (cost.bytes * games as f64) as u64),
        }))
    }

    /// A cell with no sample takes the range of its kind, or failing that of all.
    pub fn total(&self) -> TotalCost {
        let samples =
            self.cells.iter().filter_map(|cell| Some((cell.info, cell.sample?))).collect_vec();
        let mut ranges = FxHashMap::<_, Interval>::default();
        for &(info, GameCost { seconds, .. }) in &samples {
            for key in [Some(kind(info)), None] {
                let range = ranges.entry(key).or_insert(Interval::around(seconds, 0.0));
                *range = Interval { low: range.low.min(seconds), high: range.high.max(seconds) };
            }
        }
        let usual_bytes =
            samples.iter().map(|it| it.1.bytes).sum::<f64>() / samples.len().max(1) as f64;
        let (mut least, mut most, mut bytes) = (0.0, 0.0, 0.0);
        for &CellCost { info, games, sample } in &self.cells {
            let alike = || ranges.get(&Some(kind(info))).or(ranges.get(&None)).copied();
            let own = sample.map(|cost| Interval::around(cost.seconds, 0.0));
            let seconds = own.or_else(alike).unwrap_or(Interval::around(0.0, 0.0));
            least += games as f64 * seconds.low / SLACK;
            most += games as f64 * seconds.high * SLACK;
            let finished = sample.filter(|cost| !cost.was_cut_off);
            let for_a_game = finished.map_or(usual_bytes, |cost| cost.bytes);
            bytes += BYTES_FOR_A_CELL + games as f64 * for_a_game;
        }
        let time = |seconds: f64| {
            Duration::from_secs_f64((seconds / self.threads as f64).clamp(1.0, 1e15))
        };
        TotalCost {
            cells: self.cells.len() as u64,
            sampled_cells: samples.len() as u64,
            slow_cells: samples.iter().filter(|it| it.1.was_cut_off).count() as u64,
            games: self.cells.iter().map(|cell| cell.games).sum(),
            time: [time(least), time(most)],
            bytes: bytes as u64,
        }
    }
}

/// What decides most of a cell's cost: its engines, and how hard they work.
fn kind(cell: &CellInfo) -> [(String, Vec<u64>); 2] {
    let efforts = |name: &PlayerName| {
        Effort::all().filter_map(|effort| name.meaning()?.effort(effort)).collect()
    };
    [&cell.a, &cell.b].map(|name| (name.bare(), efforts(name)))
}
