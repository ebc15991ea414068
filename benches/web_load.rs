//! 200 tables at once on loopback: how soon a turn is answered, and how much memory the server takes.
//!
//! `cargo bench --features web --bench web_load`

#[path = "../tests/suite/guest.rs"]
mod guest;

use std::process::Command;
use std::sync::Barrier;
use std::time::{Duration, Instant};

use guest::{Guest, Server, length};
use millstat::Dice;
use serde_json::{Value, json};

const TABLES: u64 = 200;
const RUNNING_TIME: Duration = Duration::from_secs(15);
/// The mean pause before a turn, which is far shorter than a person's.
const PAUSE_MS: u32 = 100;

/// Plays random turns, and times each until the next player has the board after it.
fn play(mut guests: Vec<Guest>, mut view: Value, seed: u64) -> Vec<Duration> {
    let (mut dice, mut delays, began, mut mover) = (Dice::new(seed), Vec::new(), Instant::now(), 0);
    while began.elapsed() < RUNNING_TIME {
        std::thread::sleep(Duration::from_millis(dice.below(2 * PAUSE_MS).into()));
        let (round, number) = (view["round"].as_u64().unwrap(), length(&view["turns"]));
        let is_ready = |view: &Value| length(&view["legal"]) > 0 || view["outcome"].is_string();
        if view["outcome"].is_string() {
            guests.iter_mut().for_each(|guest| guest.send(json!({"type": "rematch"})));
            mover = (round as usize + 1) % guests.len();
            view = guests[mover].view_where(|view| view["round"] == round + 1 && is_ready(view));
            continue;
        }
        let (turn, sent) = (dice.pick(view["legal"].as_array().unwrap()), Instant::now());
        guests[mover].send(json!({"type": "turn", "turn": turn, "number": number}));
        mover = (mover + 1) % guests.len();
        view = guests[mover].view_where(|view| {
            view["round"] == round && length(&view["turns"]) > number && is_ready(view)
        });
        delays.push(sent.elapsed());
    }
    delays
}

fn measure(opponent: &str) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_millstat"));
    command.args(["web", "--save", "games.csv"]).current_dir(&folder);
    let (server, all_seated) = (Server::start(command), Barrier::new(TABLES as usize));
    let table = |seed: u64| {
        let variant = ["morabaraba", "nine-mens-morris"][seed as usize % 2];
        let (guests, view) = if opponent == "a friend" {
            let (guests, _, view) = server.table(variant, ["", ""]);
            (guests.into(), view)
        } else {
            let mut guest = server.guest();
            let view = guest.sit(json!({"type": "computer", "name": "", "variant": variant, "level": opponent, "side": "first"}));
            (vec![guest], view)
        };
        all_seated.wait();
        play(guests, view, seed)
    };
    let mut delays: Vec<Duration> = std::thread::scope(|scope| {
        let tables: Vec<_> = (0..TABLES).map(|seed| scope.spawn(move || table(seed))).collect();
        tables.into_iter().flat_map(|table| table.join().unwrap()).collect()
    });
    delays.sort_unstable();
    let [median, rare, worst] =
        [50, 99, 100].map(|percent| delays[(delays.len() - 1) * percent / 100]);
    // Only Linux tells.
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id()))
        .unwrap_or_default();
    let memory =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim();
    let saved = std::fs::read_to_string(folder.path().join("games.csv"))
        .map_or(0, |file| file.lines().count() - 1);
    println!(
        "Against {opponent}: {} turns, {saved} games saved; median {median:.1?}, 99th percentile {rare:.1?}, worst {worst:.1?}; memory {memory}",
        delays.len()
    );
}

fn main() {
    measure("a friend");
    measure("hard");
}
