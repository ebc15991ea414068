//! What a run would cost, from a short sample of each cell.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde::Serialize;

use super::destination::Destination;
use crate::dice::Dice;
use crate::engine::Resources;
use crate::experiment::{Cell, CellInfo, Experiment};
use crate::game::write_turns;
use crate::store::Journal;
use crate::table::Table;
use crate::tournament::{Players, Runner};

/// The sampling takes about this long in all, and gives up on a pair that takes longer alone.
const BUDGET: Duration = Duration::from_secs(4);
const TIME_FOR_A_CELL: Duration = Duration::from_millis(250);
/// The bytes of a cell's rows in the summary and the manifest, and of a row of games less its names and turns.
const BYTES_FOR_A_CELL: f64 = 4000.0;
const BYTES_FOR_A_ROW: usize = 70;

pub struct Forecast<'a> {
    cells: Vec<CellCost<'a>>,
    pub threads: usize,
    pub stops_early: bool,
}

pub struct TotalCost {
    pub cells: u64,
    pub sampled_cells: u64,
    pub games: u64,
    pub time: Duration,
    pub bytes: u64,
    pub is_lower_bound: bool,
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

#[derive(Clone, Copy)]
struct GameCost {
    seconds: f64,
    bytes: f64,
    /// Not even one pair finished, so the time is only a lower bound.
    was_cut_off: bool,
}

impl<'a> Forecast<'a> {
    pub fn new(
        experiments: &[&'a Experiment],
        runner: &Runner,
        destination: Option<&Destination>,
    ) -> Self {
        let all = experiments
            .iter()
            .flat_map(|e| e.cells.iter().zip(&e.plan.cells).map(move |c| (*e, c)))
            .collect_vec();
        let mut cells = (all.iter())
            .map(|(e, (_, info))| CellCost {
                info,
                games: 2 * runner.shard.share(e.plan.games / 2),
                sample: None,
            })
            .collect_vec();
        // In a shuffled order, so that the cells there is time for can stand for the rest.
        let mut order = (0..all.len()).collect_vec();
        Dice::new(1).shuffle(&mut order);
        let (began, time) = (Instant::now(), TIME_FOR_A_CELL.min(BUDGET / all.len() as u32));
        for index in order {
            if began.elapsed() > BUDGET || runner.resources.is_halted() {
                break;
            }
            let (experiment, (cell, info)) = all[index];
            let resources = &runner.resources;
            cells[index].sample =
                Some(sample(cell, info, experiment.plan.seed, time, resources, destination));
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

    /// The cells that were sampled stand for all.
    pub fn total(&self) -> TotalCost {
        let samples = self
            .cells
            .iter()
            .filter_map(|cell| Some((cell.games as f64, cell.sample?)))
            .collect_vec();
        let scale = self.cells.len() as f64 / samples.len().max(1) as f64;
        let total = |cost: fn(&GameCost) -> f64| {
            scale * samples.iter().map(|(games, sample)| games * cost(sample)).sum::<f64>()
        };
        let time = Duration::try_from_secs_f64(total(|cost| cost.seconds) / self.threads as f64);
        TotalCost {
            cells: self.cells.len() as u64,
            sampled_cells: samples.len() as u64,
            games: self.cells.iter().map(|cell| cell.games).sum(),
            time: time
                .unwrap_or(Duration::MAX)
                .clamp(Duration::from_secs(1), Duration::from_secs(1 << 50)),
            bytes: (total(|cost| cost.bytes) + BYTES_FOR_A_CELL * self.cells.len() as f64) as u64,
            is_lower_bound: samples.iter().any(|(_, sample)| sample.was_cut_off),
        }
    }
}

fn sample(
    cell: &Cell,
    info: &CellInfo,
    seed: u64,
    time: Duration,
    resources: &Resources,
    destination: Option<&Destination>,
) -> GameCost {
    let (done, timer) = mpsc::channel::<()>();
    let (run, resources) = (resources.clone(), &resources.halted_apart());
    let (watched, began) = (resources.clone(), Instant::now());
    std::thread::spawn(move || {
        let is_playing =
            || timer.recv_timeout(BUDGET / 100) == Err(mpsc::RecvTimeoutError::Timeout);
        while is_playing() && began.elapsed() < BUDGET && !run.is_halted() {}
        watched.halt();
    });
    let mut players = Players::new(cell, seed, resources);
    let (mut text, mut games, mut bytes) = (String::new(), 0, 0);
    while games < 2 || games % 2 == 1 || began.elapsed() < time {
        let turns = players.play_game(games).turns();
        games += 1;
        let format = destination.and_then(|destination| destination.games);
        text.clear();
        write_turns(if format.is_some() { turns } else { &[] }, &mut text);
        let row = BYTES_FOR_A_ROW + info.variant.len() + info.a.len() + info.b.len() + text.len();
        bytes +=
            destination.map_or(0, |_| Journal::bytes_for_a_game(format.map_or(0, |_| turns.len())));
        bytes += format.map_or(0, |format| format.bytes_for(row));
        if resources.is_halted() {
            break;
        }
    }
    let was_cut_off = resources.is_halted();
    drop(done);
    GameCost {
        seconds: began.elapsed().as_secs_f64() / games as f64,
        bytes: bytes as f64 / games as f64,
        was_cut_off,
    }
}
