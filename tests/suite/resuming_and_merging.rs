//! Interrupted, killed, extended and sharded runs end in the very same bytes.

#[cfg(unix)]
use std::time::Duration;
use std::time::Instant;

use millstat::Dice;

use crate::support::*;

const SWEEP: &str =
    "games = 300\na = ['random', 'easy', 'v2:depth=3']\nb = 'v1:depth=2'\nopening_turns = 2\n";

fn scratch_with_whole_run(text: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("it.toml", text).ok("run it.toml --out whole");
    scratch
}

#[test]
fn fifty_kills_change_nothing() {
    let mut dice = Dice::new(1);
    for text in [SWEEP.to_owned(), SWEEP.replace("games = 300", "precision = 0.05")] {
        let began = Instant::now();
        let scratch = scratch_with_whole_run(&text);
        let (length, mut kills) = (began.elapsed(), 0);
        while kills < 25 {
            let _ = std::fs::remove_dir_all(scratch.path("out"));
            for _ in 0..3 {
                let mut child = scratch.command("run it.toml --out out --resume").spawn().unwrap();
                std::thread::sleep(length * dice.below(700) / 1000);
                kills += u32::from(child.try_wait().unwrap().is_none());
                child.kill().unwrap();
                child.wait().unwrap();
                // A table is whole or absent.
                for (name, table) in scratch.csv_files("whole") {
                    assert!(
                        std::fs::read_to_string(scratch.path("out").join(name))
                            .ok()
                            .is_none_or(|t| t == table)
                    );
                }
            }
            scratch.ok("run it.toml --out out --resume");
            scratch.assert_same_tables("whole", "out");
        }
    }
}

#[test]
fn a_torn_or_damaged_journal_costs_only_what_follows_the_damage() {
    let (scratch, mut dice) = (scratch_with_whole_run(&SWEEP.replace("300", "40")), Dice::new(1));
    scratch.ok("run it.toml --out out");
    for round in 0..20 {
        let mut journal = std::fs::read(scratch.path("out/journal.bin")).unwrap();
        let at = dice.below(journal.len() as u32) as usize;
        match round % 2 {
            0 => journal.truncate(if round == 0 { 5 } else { at }),
            _ => journal[at.max(27)] ^= 1 << dice.below(8),
        }
        scratch.write("out/journal.bin", journal).ok("run it.toml --out out --resume");
        scratch.assert_same_tables("whole", "out");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_deep_search_and_says_how_to_go_on() {
    let scratch = Scratch::new();
    scratch.write("it.toml", "games = 100\na = ['easy', 'v2:depth=40']");
    let child = scratch.command("run it.toml --out 'my out' --force").spawn().unwrap();
    wait_until(|| scratch.path("my out/.millstat/manifest.json").exists());
    scratch.refused("run it.toml --out 'my out'", &["another millstat is writing"]);
    std::thread::sleep(Duration::from_secs(2));
    let ran = interrupt(child);
    assert_eq!(ran.status, Some(130));
    assert_mentions(&ran.out, &["easy", "100"]);
    assert_mentions(&ran.err, &["run it.toml --out 'my out' --resume\n"]);
    assert!(!scratch.path("my out/summary.csv").exists());

    // The cell that was never played may go.
    scratch.write("it.toml", "games = 100\na = 'easy'").ok("run it.toml --out whole");
    scratch.ok("run it.toml --out 'my out' --resume");
    scratch.assert_same_tables("whole", "my out");
}

#[cfg(unix)]
#[test]
fn a_full_disk_fails_with_its_cause_and_loses_nothing() {
    let scratch = scratch_with_whole_run(SWEEP);
    let limited = format!(
        "trap '' XFSZ; ulimit -f 100; exec '{}' run it.toml --out out",
        env!("CARGO_BIN_EXE_millstat")
    );
    let ran: Ran = std::process::Command::new("sh")
        .args(["-c", &limited])
        .current_dir(scratch.path(""))
        .output()
        .unwrap()
        .into();
    assert_eq!(ran.status, Some(1));
    assert_mentions(&ran.err, &["File too large", "--resume"]);
    scratch.ok("run it.toml --out out --resume");
    scratch.assert_same_tables("whole", "out");
}

#[test]
fn resuming_adds_games_and_cells_and_refuses_anything_else() {
    let scratch = scratch_with_whole_run(SWEEP);
    scratch
        .write("less.toml", SWEEP.replace("'random', ", ""))
        .ok("run less.toml --games 100 --out out");
    let journal = std::fs::read(scratch.path("out/journal.bin")).unwrap();
    scratch.ok("run it.toml --out out --resume");
    scratch.assert_same_tables("whole", "out");
    // Nothing was played twice: the journal only grew, to about the size of an unbroken run's.
    let [grown, whole] = ["out", "whole"]
        .map(|folder| std::fs::read(scratch.path(folder).join("journal.bin")).unwrap());
    assert!(grown.starts_with(&journal) && grown.len() < whole.len() * 21 / 20);

    scratch.refused("run it.toml --out out --resume --seed 2", &["seed is 1, not 2"]);
    scratch.refused("run it.toml --out out --resume --games 100", &["300 games"]);
    scratch.refused(
        "run less.toml --out out --resume",
        &["random against v1:depth=2", "not in this experiment"],
    );
    scratch.ok("run it.toml --out bare --no-games --games 2");
    scratch.refused("run it.toml --out bare --resume", &["--no-games"]);
    scratch.assert_same_tables("whole", "out");
}

#[test]
fn merged_shards_are_the_unsharded_run() {
    let league =
        "engines = ['random', 'easy', 'v1:depth=1']\nopening_turns = 2\nbranching = true\ngames = ";
    for (games, shards, flags) in [(3000, 3, ""), (46, 4, "--no-games"), (4, 3, "")] {
        let scratch = Scratch::new();
        scratch
            .write("it.toml", format!("{league}{games}"))
            .ok(&format!("run it.toml --out whole {flags}"));
        let folders: Vec<_> = (1..=shards).rev().map(|shard| format!("s{shard}")).collect();
        (1..=shards).for_each(|shard| {
            _ = scratch.ok(&format!("run it.toml --shard {shard}/{shards} --out s{shard} {flags}"))
        });
        scratch.ok(&format!("merge {} --out merged", folders.join(" ")));
        scratch.assert_same_tables("whole", "merged");
    }
}

#[test]
fn merge_names_the_shard_that_is_wrong() {
    let scratch = Scratch::new();
    let shard = |flags: &str| scratch.ok(&format!("match random random --games 12 {flags}"));
    (1..=3).for_each(|index| _ = shard(&format!("--shard {index}/3 --out s{index}")));
    assert_eq!(
        scratch.table("s2/games.csv").iter().map(|game| &game["game"]).collect::<Vec<_>>(),
        ["2", "3", "8", "9"]
    );
    shard("--shard 2/3 --out again");
    shard("--shard 3/3 --seed 2 --out other");
    shard("--shard 3/4 --out quarter");
    scratch.refused("merge s1 s3 --out out", &["shard 2/3 is missing"]);
    scratch.refused("merge s1 s2 s3 again --out out", &["shard 2/3 is repeated", "s2", "again"]);
    scratch.refused("merge s1 s2 other --out out", &["other is from another experiment", "seed"]);
    scratch.refused("merge s1 s2 quarter --out out", &["quarter", "4 shards"]);
    scratch.refused("merge s1 s2 s3 --out s1 --force", &["one of the shards"]);

    let mut child =
        scratch.command("match easy easy --games 1e9 --shard 3/3 --out killed").spawn().unwrap();
    wait_until(|| scratch.path("killed/.millstat/manifest.json").exists());
    child.kill().and_then(|()| child.wait()).unwrap();
    scratch.refused("merge s1 s2 killed --out out", &["killed is unfinished"]);
    scratch
        .write("s3/journal.bin", "millstat journal 1 turns=1\n")
        .refused("merge s1 s2 s3 --out out", &["shard 3/3 in s3", "cut short"]);
    assert!(!scratch.path("out").exists());
}

#[cfg(unix)]
#[test]
fn more_shards_are_merged_than_files_may_be_open() {
    let (scratch, command) = (Scratch::new(), "match random random --games 200");
    scratch.ok(&format!("{command} --out whole --threads 1024"));
    (1..=40)
        .for_each(|shard| _ = scratch.ok(&format!("{command} --shard {shard}/40 --out s{shard}")));
    let limited =
        format!("ulimit -n 24; exec '{}' merge s* --out merged", env!("CARGO_BIN_EXE_millstat"));
    let ran = Ran::from(
        std::process::Command::new("sh")
            .args(["-c", &limited])
            .current_dir(scratch.path(""))
            .output()
            .unwrap(),
    );
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    scratch.assert_same_tables("whole", "merged");
}

#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_or_a_quit_ends_the_engines_too_except_under_nohup() {
    let scratch = Scratch::new();
    // It thinks for ever, in a child of its own.
    let engine = "while read line; do case $line in uci) echo uciok;; isready) echo readyok;; go*) sleep 600 & echo $! > new; mv new pid; wait;; esac; done";
    scratch
        .write("engine.sh", engine)
        .write("it.toml", "a = 'x'\ngames = 2\n[external.x]\ncommand = 'sh'\nargs = ['engine.sh']");
    for (hang_up, signals) in
        [("--default-signal", "HUP"), ("--default-signal", "QUIT"), ("--ignore-signal", "HUP TERM")]
    {
        let _ = std::fs::remove_file(scratch.path("pid"));
        let mut command = std::process::Command::new("env");
        command.args([
            &format!("{hang_up}=HUP"),
            env!("CARGO_BIN_EXE_millstat"),
            "run",
            "it.toml",
            "--resume",
        ]);
        let mut child = command
            .current_dir(scratch.path(""))
            .stdout(std::process::Stdio::null())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        wait_until(|| scratch.path("pid").exists());
        for signal in signals.split(' ') {
            std::thread::sleep(Duration::from_millis(200));
            assert!(child.try_wait().unwrap().is_none());
            send(&child, signal);
        }
        assert_eq!(child.wait().unwrap().code(), Some(130));
        wait_until(|| !is_running(&scratch.read("pid")));
    }
}
