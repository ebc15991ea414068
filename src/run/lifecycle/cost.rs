//! What a game of a cell costs, from playing a few.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::open_run::Destination;
use crate::engine::Resources;
use crate::experiment::definition::{Cell, CellInfo};
use crate::game::{Turn, write_turns};
use crate::run::store::Journal;
use crate::run::tournament::Players;

/// The bytes of a row of games, less its names and turns.
const BYTES_FOR_A_ROW: usize = 70;

#[derive(Clone, Copy)]
pub struct GameCost {
    pub seconds: f64,
    pub bytes: f64,
    /// Not even one game finished, so the cost is only a lower bound.
    pub was_cut_off: bool,
}

pub struct CostSampler<'a> {
    pub resources: &'a Resources,
    pub destination: Option<&'a Destination>,
}

impl CostSampler<'_> {
    /// Plays for the `usual` time, or for two pairs if that takes no longer than `most`.
    pub fn sample(
        &self,
        (cell, info): (&Cell, &CellInfo),
        seed: u64,
        usual: Duration,
        most: Duration,
    ) -> GameCost {
        let (done, timer) = mpsc::channel::<()>();
        let (run, resources) = (self.resources.clone(), &self.resources.halted_apart());
        let (watched, began) = (resources.clone(), Instant::now());
        std::thread::spawn(move || {
            let glance = Duration::from_millis(10);
            let is_playing = || timer.recv_timeout(glance) == Err(mpsc::RecvTimeoutError::Timeout);
            while is_playing() && began.elapsed() < most && !run.is_halted() {}
            watched.halt();
        });
        let mut players = Players::new(cell, seed, resources);
        let (mut ends, mut bytes) = (Vec::new(), 0);
        while ends.len() < 4 || began.elapsed() < usual {
            let game = players.play_game(ends.len() as u64);
            if resources.is_halted() {
                break;
            }
            bytes += self.bytes(info, game.turns());
            ends.push(began.elapsed().as_secs_f64());
        }
        drop(done);
        let games = ends.len() as f64;
        let seconds = match ends[..] {
            [] => began.elapsed().as_secs_f64(),
            // The first pair pays for setting up, and finds every cache empty.
            [_, warm, .., last] => (last - warm) / (games - 2.0),
            [.., last] => last / games,
        };
        GameCost { seconds, bytes: bytes as f64 / games.max(1.0), was_cut_off: ends.is_empty() }
    }

    fn bytes(&self, info: &CellInfo, turns: &[Turn]) -> usize {
        let Some(destination) = self.destination else { return 0 };
        let Some(format) = destination.games else { return Journal::bytes_for_a_game(0) };
        let mut text = String::new();
        write_turns(turns, &mut text);
        let row = BYTES_FOR_A_ROW + info.variant.len() + info.a.len() + info.b.len() + text.len();
        Journal::bytes_for_a_game(turns.len()) + format.bytes_for(row)
    }
}
