//! Tuning an engine's settings.

#[cfg(unix)]
use std::collections::BTreeSet;

#[cfg(unix)]
use crate::programs::{RECORD, program, requests};
use crate::support::*;

const TUNE: &str = "tune --engine v2:depth=2,guard=-30 --parameter guard=-100..100 \
    --parameter noise=0.0..0.2 --games 2000";

#[test]
fn a_bad_weight_is_put_right_on_any_threads_and_the_gain_is_measured_on_other_games() {
    let scratch = Scratch::new();
    let ran = scratch.ok(&format!("{TUNE} --threads 1 --out one"));
    scratch.ok(&format!("{TUNE} --threads 3 --out three"));
    scratch.assert_same_tables("one", "three");
    crate::manual::assert_documented(&scratch, "one");

    let path = scratch.table("one/tuning.csv");
    let guard =
        |games: u32| find(&path, &format!("games={games} parameter=guard")).number("setting");
    assert!(guard(0) == -30.0 && guard(2000) > 0.0 && guard(2000).fract() == 0.0);
    let best = scratch.read("one/best.txt");
    assert_mentions(&best, &[&format!("guard={}", guard(2000))]);
    assert_mentions(&ran.err, &[&best]);
    let again = format!("match {best} v2:depth=2,guard=-30 --games 400 --seed 2");
    let (again, own) = (scratch.csv(&again), scratch.table("one/match/summary.csv"));
    assert_eq!(find(&again, "metric=a_score"), find(&own, "metric=a_score"));
    assert!(find(&own, "metric=a_score").number("low") > 0.5);

    scratch.ok("report one");
    assert_mentions(
        &scratch.read("one/report.html"),
        &["These were fresh games", "The path of guard"],
    );
    assert_mentions(&scratch.ok("export one --format markdown").out, &["parameter", "noise"]);
    scratch.ok("solve --max-pieces 6 --out tables");
    scratch.refused("blunders one --tables tables", &["`tune`"]);
    for command in ["review one", "merge one three --out both", "compare one three", "run one"] {
        scratch.refused(command, &["one"]);
    }
}

#[test]
fn a_tuning_goes_on_from_wherever_its_journal_ends_and_is_not_mixed_with_another() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{TUNE} --out whole"));
    scratch.ok(&format!("{TUNE} --out cut"));
    let journal = std::fs::read(scratch.path("cut/journal.bin")).unwrap();
    let mut flipped = journal.clone();
    flipped[journal.len() / 2] ^= 1;
    for kept in [&journal[..journal.len() / 3], &flipped] {
        scratch.write("cut/journal.bin", kept).ok(&format!("{TUNE} --out cut --resume"));
        scratch.assert_same_tables("whole", "cut");
    }
    scratch.refused(&format!("{TUNE} --seed 5 --out cut --resume"), &["cannot resume", "seed = 1"]);
    scratch.refused("match easy easy --out cut", &["`tune`"]);
    scratch.assert_same_tables("whole", "cut");
    scratch.ok(&format!("{TUNE} --seed 5 --out cut --force"));
    assert_ne!(scratch.read("cut/tuning.csv"), scratch.read("whole/tuning.csv"));
}

#[test]
fn a_match_that_was_taken_further_is_kept_and_decides() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{TUNE} --out out"));
    scratch.ok("run out/match --games 1000 --out out/match --resume");
    let longer = snapshot(&scratch.path("out/match"));
    for flag in ["--resume", ""] {
        let rows = scratch.csv(&format!("{TUNE} --out out {flag}"));
        find(&rows, "metric=a_score games=1000");
        assert!(snapshot(&scratch.path("out/match")) == longer);
    }
    scratch.ok("match easy random --games 2 --out out/match --force");
    let before = snapshot(&scratch.path("out"));
    scratch.refused(&format!("{TUNE} --out out --resume"), &["no longer the match"]);
    assert!(snapshot(&scratch.path("out")) == before);
}

#[cfg(unix)]
#[test]
fn ctrl_c_shows_where_it_has_come_to_and_gives_no_verdict() {
    let scratch = Scratch::new();
    let tune = "tune --engine easy --parameter two=0..50 --games 100000000 --out out";
    let child = scratch.command(tune).spawn().unwrap();
    crate::every_job::wait_for_work(&scratch.path("out/.millstat"));
    let ran = interrupt(child);
    assert_eq!(ran.status, Some(130));
    assert_mentions(&ran.out, &["two", "start", "end"]);
    assert!(!ran.out.contains("Elo") && !scratch.path("out/best.txt").exists());
    scratch.refused("report out", &["tuning in out is unfinished"]);
}

#[test]
fn bad_ranges_and_unknown_settings_are_refused_by_name() {
    let scratch = Scratch::new();
    for (parameter, parts) in [
        ("two=5..5", &["smaller number"][..]),
        ("two=0-5", &["mobility=0..20"]),
        ("two=a..5", &["`a`"]),
        ("tow=0..20", &["tow", "two"]),
        ("ties=0..1", &["`ties`", "not a number"]),
        ("two=0.0..20.0", &["two=0.0..20.0", "whole"]),
        ("two=20..30", &["own value, 10"]),
        ("depth=0..4", &["depth=0..4"]),
        ("two=0..20 --parameter two=0..30", &["twice"]),
    ] {
        scratch.refused(&format!("tune --engine easy --parameter {parameter} --out out"), parts);
        assert!(!scratch.path("out").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_program_gets_each_value_with_its_request_and_is_not_started_again() {
    let scratch = program(&format!("{RECORD}; echo $$ >> processes"));
    let ranges = "--parameter n=0..9 --parameter x=0.0..1.0";
    let ran =
        scratch.ok(&format!("tune --engine ./mine:n=3 {ranges} --games 64 --threads 1 --out out"));
    assert_mentions(&ran.err, &["`x`", "middle, 0.5"]);
    let (requests, processes) = (requests(&scratch), scratch.read("processes"));
    let mut values = std::collections::BTreeMap::<_, BTreeSet<_>>::new();
    for (request, process) in requests.iter().zip(processes.lines()) {
        let options = &request["options"];
        assert!(options["n"].as_u64().unwrap() <= 9);
        assert!(options["x"].is_null() || options["x"].is_f64());
        values.entry(process).or_default().insert(options.to_string());
    }
    assert_eq!(values.values().filter(|it| it.len() > 1).count(), 2);
}

#[cfg(unix)]
#[test]
fn an_engine_of_uci_gets_its_values_as_options_between_games() {
    let scratch = Scratch::new();
    let script =
        format!("echo $$ >> starts; tee heard-$$ | '{}' uci", env!("CARGO_BIN_EXE_millstat"));
    let declaration = "[external.it]\ncommand = 'sh'\nargs = ['it.sh']\ngo = 'depth 1'";
    scratch.write("it.sh", script).write("it.toml", declaration);
    let tune = "tune --engine it --declarations it.toml --games 32 --threads 1 --out out";
    scratch.refused(&format!("{tune} --parameter Sead=0..1000"), &["Sead"]);
    scratch.ok(&format!("{tune} --parameter Seed=0..1000"));
    let changes =
        |pid| scratch.read(&format!("heard-{pid}")).matches("setoption name Seed").count();
    assert_eq!(scratch.read("starts").lines().filter(|&pid| changes(pid) > 4).count(), 2);
}

#[cfg(unix)]
#[test]
fn an_engine_that_fails_stops_the_tuning_and_its_games_are_kept() {
    let scratch =
        program("n=$((n + 1)); if [ $n = 900 ] && [ -e ill ]; then echo oh >&2; exit 1; fi");
    let tune = "tune --engine ./mine --parameter n=0..9 --games 100 --threads 1";
    let ran = scratch.write("ill", "").run(&format!("{tune} --out out"));
    assert_eq!(ran.status, Some(1));
    assert_mentions(&ran.err, &["forfeits game", "oh", "the tuning had come to ./mine:n="]);
    std::fs::remove_file(scratch.path("ill")).unwrap();
    scratch.ok(&format!("{tune} --out out --resume"));
    scratch.ok(&format!("{tune} --out whole"));
    scratch.assert_same_tables("out", "whole");
}

#[cfg(unix)]
#[test]
fn the_command_that_a_crash_prints_works_once_the_engine_is_mended_or_its_range_narrowed() {
    for is_mended in [true, false] {
        let scratch = program(r#"n=$((n + 1)); case $n,$line in 9??,*'"n":'[4-9]*) exit 1;; esac"#);
        let ran = scratch
            .run("tune --engine ./mine:n=3 --parameter n=0..9 --games 100 --threads 1 --out out");
        assert_eq!(ran.status, Some(1), "{}", ran.err);
        let advised = crate::every_job::printed_command(&ran);
        if is_mended {
            crate::programs::with_program(&scratch, "mine", ":");
        }
        scratch.ok(&advised.replace("0..9", if is_mended { "0..9" } else { "0..3" }));
    }
}

#[test]
fn a_sweep_warns_that_its_best_cell_is_flattered() {
    let scratch = Scratch::new();
    let run = |keys: &str| {
        scratch.write("it.toml", format!("games = 20\nopening_turns = 4\n{keys}"));
        scratch.ok("run it.toml --out out --force").err
    };
    assert_mentions(&run("a = ['v2:two=0', 'v2:two=5', 'v2:two=20']\nb = 'easy'"), &["best of 3"]);
    scratch.ok("report out");
    assert_mentions(&scratch.read("out/report.html"), &["part of its lead is luck"]);
    for keys in [
        "a = 'v2'\ndepth = [1, 2]",
        "a = 'easy'\nb = 'random'\npieces = [9, 12]",
        "engines = ['v1', 'v2', 'easy']",
        "a = 'v1:depth=1'\nb = ['v2:depth=1', 'easy', 'easy:two=5']",
        "a = ['v2:depth=1', 'easy', 'v2:depth=3']\nb = 'v1:depth=2'",
        "a = ['easy', 'easy:noise=1']\nb = 'v1:depth=1'",
    ] {
        assert!(!run(keys).contains("luck"), "{keys}");
    }
}

#[cfg(unix)]
#[test]
fn an_engine_of_uci_starts_from_the_default_that_it_announces() {
    let scratch = Scratch::new();
    let millstat = serde_json::Value::from(env!("CARGO_BIN_EXE_millstat"));
    scratch.write(
        "it.toml",
        format!("[external.it]\ncommand = {millstat}\nargs = ['uci']\ngo = 'depth 1'"),
    );
    let tune = "tune --engine it --declarations it.toml --games 16 --out out --parameter";
    scratch.refused(&format!("{tune} SkillLevel=0..20"), &["own value, 30"]);
    for again in ["", "--resume"] {
        assert!(!scratch.ok(&format!("{tune} SkillLevel=0..30 {again}")).err.contains("middle"));
        find(&scratch.table("out/tuning.csv"), "games=0 setting=30");
    }
}

#[cfg(unix)]
#[test]
fn a_tuned_engine_that_loses_its_match_leaves_the_given_one_as_the_best() {
    let scratch = Scratch::new();
    // With any value for `n` it spares the opponent, and with none it shoots.
    let source = r#"
import json, random, sys
for request in map(json.loads, sys.stdin):
    liked = [turn for turn in request["turns"] if ("x" in turn) != ("n" in request["options"])]
    print(json.dumps({"turn": random.Random(request["seed"]).choice(liked or request["turns"])}))
"#;
    let ran = scratch
        .write("bot.py", source)
        .ok("tune --engine ./bot.py --parameter n=0..9 --games 20 --out out");
    assert_eq!(scratch.read("out/best.txt"), "./bot.py\n");
    scratch.ok("report out");
    for shown in [&ran.err, &scratch.read("out/report.html")] {
        assert_mentions(shown, &["best.txt keeps the one that was given"]);
    }
}

#[cfg(unix)]
#[test]
fn a_tuning_takes_the_openings_and_the_refereeing_of_a_match_from_flags_or_from_its_file() {
    let tune = "tune --engine ./mine --parameter n=0..9 --games 16 --out out";
    for given in ["--clock 500+7 --opening 'a1 g7'", "--declarations it.toml"] {
        let scratch = program(RECORD);
        let ran = scratch
            .write("it.toml", "clock = '500+7'\nopening = 'a1 g7'\nseed = 3")
            .ok(&format!("{tune} {given}"));
        assert_eq!(ran.err.contains("does not use the file's seed"), given.contains("toml"));
        let requests = requests(&scratch);
        assert!(requests.iter().all(|request| request["increment"] == 7.0));
        // The rest are the sample turns by which a program under a clock is known again.
        let opened =
            requests.iter().filter(|it| it["history"][0] == "a1" && it["history"][1] == "g7");
        let values: BTreeSet<_> = opened.map(|it| it["options"]["n"].as_u64()).collect();
        assert!(values.len() > 2);
        assert!(
            scratch.table("out/match/games.csv").iter().all(|it| it["moves"].starts_with("a1 g7"))
        );
        scratch.refused(tune, &["different tuning"]);
    }
    let scratch = program(":");
    scratch.refused(&format!("{tune} --a-clock 5+1"), &["one `clock`"]);
    scratch.refused("tune --clock 5+1 --out weights.csv", &["--clock needs --parameter"]);
}
