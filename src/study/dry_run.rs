//! What a run would cost, from a short sample of each cell.

use std::fmt;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanDuration};
use itertools::Itertools;

use super::sitting::Destination;
use crate::engine::Resources;
use crate::experiment::{Cell, CellInfo, Experiment};
use crate::game::write_turns;
use crate::report::readable::thousands;
use crate::report::{Table, row};
use crate::tournament::{Journal, Players, Tournament};

/// The sampling takes about this long in all, and gives up on a pair that takes longer alone.
const BUDGET: Duration = Duration::from_secs(4);
const TIME_FOR_A_CELL: Duration = Duration::from_millis(250);
/// The bytes of a cell's rows in the summary and the manifest, and of a row of games less its names and turns.
const BYTES_FOR_A_CELL: f64 = 4000.0;
const BYTES_FOR_A_ROW: usize = 50;

pub struct Forecast<'a> {
    cells: Vec<CellCost<'a>>,
    threads: usize,
    stops_early: bool,
}

struct CellCost<'a> {
    info: &'a CellInfo,
    games: u64,
    /// `None` for a cell that there was no time to sample.
    sample: Option<Sample>,
}

/// For one game.
#[derive(Clone, Copy)]
struct Sample {
    seconds: f64,
    bytes: f64,
    /// Not even one pair finished, so the time is only a lower bound.
    was_cut_off: bool,
}

pub fn forecast<'a>(
    experiments: &[&'a Experiment],
    tournament: &Tournament,
    destination: Option<&Destination>,
) -> Forecast<'a> {
    let all = experiments
        .iter()
        .flat_map(|e| e.cells.iter().zip(&e.plan.cells).map(move |c| (*e, c)))
        .collect_vec();
    let mut cells = (all.iter())
        .map(|(e, (_, info))| CellCost {
            info,
            games: 2 * tournament.shard.share(e.plan.games / 2),
            sample: None,
        })
        .collect_vec();
    // In a shuffled order, so that the cells there is time for can stand for the rest.
    let mut order = (0..all.len()).collect_vec();
    crate::Dice::new(1).shuffle(&mut order);
    let (began, time) = (Instant::now(), TIME_FOR_A_CELL.min(BUDGET / all.len() as u32));
    for index in order {
        if began.elapsed() > BUDGET || tournament.resources.is_halted() {
            break;
        }
        let (experiment, (cell, info)) = all[index];
        let resources = &tournament.resources;
        cells[index].sample =
            Some(sample(cell, info, experiment.plan.seed, time, resources, destination));
    }
    let stops_early = experiments.iter().any(|experiment| experiment.plan.stop.is_some());
    Forecast { cells, threads: tournament.threads.get(), stops_early }
}

fn sample(
    cell: &Cell,
    info: &CellInfo,
    seed: u64,
    time: Duration,
    resources: &Resources,
    destination: Option<&Destination>,
) -> Sample {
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
    Sample {
        seconds: began.elapsed().as_secs_f64() / games as f64,
        bytes: bytes as f64 / games as f64,
        was_cut_off,
    }
}

impl Forecast<'_> {
    pub fn table(&self) -> Table<'_> {
        let rows = self.cells.iter().map(|CellCost { info, games, sample }| {
            let seconds =
                sample.map(|sample| (sample.seconds * *games as f64 * 10.0).ceil() / 10.0);
            let bytes = sample.map(|sample| (sample.bytes * *games as f64) as u64);
            row![
                &info.cell,
                &info.variant,
                &info.a,
                &info.b,
                &info.opening,
                info.opening_turns,
                *games,
                seconds,
                bytes
            ]
        });
        Table::new("cell,variant,a,b,opening,opening_turns,games,core_seconds,bytes", rows)
    }
}

impl fmt::Display for Forecast<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let samples = self
            .cells
            .iter()
            .filter_map(|cell| Some((cell.games as f64, cell.sample?)))
            .collect_vec();
        let scale = self.cells.len() as f64 / samples.len().max(1) as f64;
        let total = |cost: fn(&Sample) -> f64| {
            scale * samples.iter().map(|(games, s)| games * cost(s)).sum::<f64>()
        };
        let time = Duration::try_from_secs_f64(total(|s| s.seconds) / self.threads as f64);
        let time = time
            .unwrap_or(Duration::MAX)
            .clamp(Duration::from_secs(1), Duration::from_secs(1 << 50));
        let bytes = total(|sample| sample.bytes) + BYTES_FOR_A_CELL * self.cells.len() as f64;
        let bound = match samples.iter().any(|(_, sample)| sample.was_cut_off) {
            true => "more than",
            false if self.stops_early => "at most about",
            false => "about",
        };
        write!(
            f,
            "{} cells, {} games: {bound} {} on {} threads, and {bound} {} of disk (from a short sample of {} cells).",
            thousands(self.cells.len() as u64),
            thousands(self.cells.iter().map(|cell| cell.games).sum()),
            HumanDuration(time),
            self.threads,
            HumanBytes(bytes as u64),
            thousands(samples.len() as u64),
        )
    }
}
