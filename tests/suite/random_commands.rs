//! Seeded sequences of commands of every kind, with kills: a refusal changes no byte, and nothing goes
//! without `--force`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use millstat::Dice;

use crate::support::*;

const GAME: &str = "--variant five-mens-morris:pieces=3";
const KINDS: [&str; 16] = [
    "match",
    "match",
    "match",
    "rate",
    "reproduce",
    "exam",
    "tune",
    "weights",
    "review",
    "review-file",
    "blunders",
    "analyze",
    "solve",
    "reuse",
    "report",
    "one-file",
];

type Files = BTreeMap<String, Vec<u8>>;

fn random_command(kind: &str, dice: &mut Dice) -> String {
    let mut pick = |choices: &[&'static str]| *dice.pick(choices);
    let (run, other) = (pick(&["x", "y"]), pick(&["x", "y", "z"]));
    // Mostly it meets its own kind, and sometimes a run or a job of any other.
    let out = pick(&["own", "own", "own", "x", "z"]).replace("own", kind);
    let flag = pick(&["", "", "--resume", "--resume", "--force"]);
    let force = if flag == "--force" { flag } else { "" };
    let seed = pick(&["1", "1", "2"]);
    let size = pick(&["4", "4", "6"]);
    let judge = pick(&["--judge easy", "--judge v1:depth=1", "--tables tables"]);
    let tables = pick(&["t", "u"]);
    let rules = pick(&["", "", ",protection=none"]);
    match kind {
        "match" => {
            let more = pick(&["", "", "", "--turns", "--no-games", "--confidence 0.9"]);
            format!(
                "match easy random {GAME} --games {size} --seed {seed} --out {run} {flag} {more}"
            )
        }
        "rate" => {
            let engines = pick(&["easy", "easy", "easy random", "random"]);
            let sampling =
                pick(&["--games 20", "--games 20", "--games 40", "--precision 9 --games 20"]);
            format!("rate {engines} {sampling} --seed {seed} --out {out} {flag}")
        }
        "reproduce" => {
            let names = pick(&[
                "full-board-random",
                "full-board-random",
                "full-board-random board",
                "board",
            ]);
            format!("reproduce {names} --games {size} --seed {seed} --out {out} {flag}")
        }
        "exam" => {
            let engines = pick(&["easy", "easy", "easy random", "random", "v3:ms=1"]);
            format!("exam {engines} --positions exam.csv --seed {seed} --out {out} {flag}")
        }
        "tune" => format!(
            "tune --engine easy --parameter two=0..20 {GAME} --games {size}0 --seed {seed} --out {out} {flag}"
        ),
        "weights" => format!(
            "tune --engine v3:nodes=50 {GAME} --games {size} --rounds 2 --seed {seed} --out w.csv {flag}"
        ),
        "review" => format!("review {run} {judge} {flag}"),
        "review-file" => format!("review {run}/games.csv {judge} --out {out} {flag}"),
        "blunders" => format!(
            "blunders {run} --tables tables --positions {size} {} {flag}",
            pick(&["", "--course"])
        ),
        "analyze" => format!("analyze {run}/games.csv --out {other} {force}"),
        "solve" => format!("solve {GAME}{rules} {} --out {tables} {force}", pick(&["", "--wdl"])),
        "reuse" => format!(
            "solve {GAME}{rules} --wdl --reuse {} --out {tables} {force}",
            pick(&["t", "u"])
        ),
        "report" => {
            format!("report {} {}", pick(&["x", "y", "exam", "tune"]), pick(&["", "--pdf"]))
        }
        _ => {
            let command = pick(&[
                "show x/games.csv --svg it.svg",
                "convert x/games.csv it.pgn",
                "convert x/games.csv x/games.csv",
            ]);
            format!("{command} {force}")
        }
    }
}

/// Whether a file's work is all in what has taken its place. `None` for a file that follows from others.
fn is_kept(path: &str, old: &[u8], new: Option<&Vec<u8>>, command: &str) -> Option<bool> {
    let table = |bytes: &[u8]| rows(std::str::from_utf8(bytes).unwrap());
    let new = new.map_or(&[][..], Vec::as_slice);
    if new == old {
        return Some(true);
    }
    let is_larger = |keys: &[&str], size: &str| {
        let covers = |old: &Row, new: &Row| {
            let is_same = |key: &&str| old.0.get(*key) == new.0.get(*key);
            keys.iter().all(is_same)
                && (old[size] == new[size] || new.number(size) > old.number(size))
        };
        let new = table(new);
        table(old).iter().all(|old| new.iter().any(|new| covers(old, new)))
    };
    // These are of a run's games and confidence, and go when those change.
    let is_outdated =
        new.is_empty() && (command.starts_with("match") || command.starts_with("analyze"));
    let name = path.rsplit('/').next().unwrap();
    Some(match name {
        _ if path.contains("figures/") || path.contains(".replacement/") => return None,
        "review.csv" | "mistakes.csv" | "blunders.csv" | "course.csv" if is_outdated => {
            return None;
        }
        // With more games in several cells, the new ones stand between the old.
        "games.csv" | "answers.csv" => {
            let new = table(new);
            table(old).iter().all(|row| new.contains(row))
        }
        "claims.csv" => is_larger(&["claim", "seed"], "games"),
        "summary.csv" => is_larger(&["cell", "metric", "seed"], "games"),
        "blunders.csv" => is_larger(&["engine", "sample", "metric"], "total"),
        // The same games may come from a run with another confidence.
        "review.csv" => {
            let counts = |mut row: Row| {
                row.0.retain(|key, _| {
                    !["low", "high", "confidence", "rough", "effective_n"].contains(&&**key)
                });
                row
            };
            table(old).into_iter().map(counts).eq(table(new).into_iter().map(counts))
        }
        "mistakes.csv" | "course.csv" | "tuning.csv" | "best.txt" | "w.csv" => false,
        _ if name.ends_with(".wdl") || name.ends_with(".table") => false,
        _ => return None,
    })
}

/// The folders and files that an unfinished job has leave to replace.
fn forced(files: &Files) -> BTreeSet<&str> {
    let is_forced = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains("\"is_forced\": true");
    let manifests =
        files.iter().filter(|(path, bytes)| path.ends_with(".json") && is_forced(bytes));
    manifests.map(|(path, _)| top(path).trim_end_matches(".unfinished")).collect()
}

fn top(path: &str) -> &str {
    path.split('/').next().unwrap()
}

#[test]
fn a_refusal_changes_no_byte_and_nothing_goes_without_force() {
    let mut seen = BTreeMap::<_, u32>::new();
    for seed in 0..12 {
        let (scratch, mut dice, mut history) = (Scratch::new(), Dice::new(seed), Vec::new());
        scratch.ok(&format!("solve {GAME} --out tables"));
        scratch.write("exam.csv", scratch.ok("exam --tables tables --count 5").out);
        for _ in 0..120 {
            let kind = *dice.pick(&KINDS);
            let command = random_command(kind, &mut dice);
            let before = snapshot(&scratch.path(""));
            let mut child = scratch.command(&command).spawn().unwrap();
            if dice.chance(0.25) {
                std::thread::sleep(Duration::from_micros(dice.below(30_000).into()));
                child.kill().unwrap();
            }
            let ran = Ran::from(child.wait_with_output().unwrap());
            let after = snapshot(&scratch.path(""));
            history.push(format!("{command}: {:?} {}", ran.status, ran.err));
            assert!([None, Some(0), Some(2)].contains(&ran.status), "{history:#?}");
            assert!(ran.status != Some(2) || after == before, "{history:#?}");
            *seen.entry((kind, ran.status)).or_default() += 1;

            let forced = forced(&before);
            let is_safe = |path: &str| !command.contains("--force") && !forced.contains(top(path));
            for (path, old) in before.iter().filter(|(path, _)| is_safe(path)) {
                let is_kept = is_kept(path, old, after.get(path), &command);
                assert_ne!(is_kept, Some(false), "{path} is lost in {history:#?}");
                let name = path.rsplit('/').next().unwrap();
                // A kill may leave half a table, which the next solve writes again.
                let is_unfinished = path.contains("/.") || path.ends_with(".part");
                let is_gone = ran.status.is_some() && !after.contains_key(path) && !is_unfinished;
                let is_announced = ran.err.contains(name) || ran.err.contains("removed from");
                assert!(
                    !is_gone || is_announced || path.contains("figures/"),
                    "{path} in {history:#?}"
                );
            }
        }
    }
    for kind in KINDS {
        assert!([Some(0), Some(2)].iter().all(|&end| seen.contains_key(&(kind, end))), "{seen:?}");
    }
    assert!(seen.keys().any(|(_, end)| end.is_none()), "{seen:?}");
}
