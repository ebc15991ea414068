//! Programs that speak JSON lines, and what a run keeps of them.

#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use crate::support::*;

/// Plays the first legal turn, once it has done what stands in place of `HOOK`.
const FIRST_TURN: &str = r#"#!/bin/sh
while read -r line; do
    HOOK
    rest=${line#*'"turns":["'}
    echo "{\"turn\": \"${rest%%'"'*}\", \"score\": 12, \"nodes\": 34}"
done
"#;

pub fn with_program(scratch: &Scratch, name: &str, hook: &str) {
    scratch.write(name, FIRST_TURN.replace("HOOK", hook));
    std::fs::set_permissions(scratch.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

pub fn program(hook: &str) -> Scratch {
    let scratch = Scratch::new();
    with_program(&scratch, "mine", hook);
    scratch
}

/// A hook that leaves the very first request alone.
pub fn after_trial(hook: &str) -> String {
    format!("if [ -e tried ]; then {hook}; else touch tried; fi")
}

pub fn requests(scratch: &Scratch) -> Vec<serde_json::Value> {
    scratch.read("heard").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub const RECORD: &str = r#"echo "$line" >> heard"#;

#[test]
fn a_request_holds_the_game_the_legal_turns_a_seed_and_the_settings() {
    let scratch = program(RECORD);
    scratch.ok("match ./mine:block=50,style=bold,fast=true random --games 2 --threads 1 --out out");
    let (requests, mut seeds) = (requests(&scratch), std::collections::BTreeSet::new());
    for request in &requests {
        let history: Vec<String> = serde_json::from_value(request["history"].clone()).unwrap();
        let game = game("morabaraba", "start", &history.join(" "));
        assert_eq!(request["position"], game.position().to_string());
        assert_eq!(request["turns"], serde_json::json!(names(&game.legal_turns())));
        assert_eq!(
            request["options"],
            serde_json::json!({"block": 50, "fast": true, "style": "bold"})
        );
        assert_eq!((&request["variant"], request.get("time_left")), (&"morabaraba".into(), None));
        assert!(request["seed"].as_u64().is_some_and(|seed| seed < 1 << 53 && seeds.insert(seed)));
    }
    assert!(requests.len() > 10);
    scratch.ok("verify out/games.csv");
}

#[test]
fn a_programs_games_do_not_depend_on_threads_and_its_settings_are_axes() {
    let scratch = program(":");
    let declared =
        "[external.mine]\ncommand = './mine'\nprotocol = 'json'\noptions = { block = [10, 50] }";
    scratch.write("it.toml", format!("a = 'mine'\nb = 'random'\ngames = 6\n{declared}"));
    for threads in [1, 3] {
        scratch.ok(&format!("run it.toml --threads {threads} --out {threads}"));
    }
    scratch.assert_same_tables("1", "3");
    let summary = scratch.table("1/summary.csv");
    assert_eq!(&find(&summary, "metric=a_score block=50")["a"], "mine:block=50");
    assert_eq!(&find(&summary, "metric=a_score block=10")["games"], "6");
}

#[test]
fn an_edited_program_is_another_engine() {
    let scratch = program(":");
    let declared = "[external.mine]\ncommand = './mine'\nprotocol = 'json'\nfiles = ['net.txt']";
    scratch.write("it.toml", format!("a = 'mine'\nb = 'random'\n{declared}")).write("net.txt", "1");
    scratch.ok("run it.toml --games 2 --out declared");
    scratch
        .write("net.txt", "2")
        .refused("run it.toml --games 4 --out declared --resume", &["`mine` has changed"]);

    scratch.ok("match ./mine random --games 2 --out out");
    scratch.ok("match ./mine random --games 4 --out out --resume");
    let before = scratch.read("out/games.csv");
    with_program(&scratch, "mine", ": better");
    scratch.refused("match ./mine random --games 6 --out out --resume", &["`./mine` has changed"]);
    scratch.refused("run out --out again", &["has changed"]);
    assert_eq!(scratch.read("out/games.csv"), before);
}

#[test]
fn a_run_from_before_programs_had_a_hash_resumes_with_a_warning() {
    let (scratch, millstat) =
        (Scratch::new(), serde_json::Value::from(env!("CARGO_BIN_EXE_millstat")));
    let declared =
        format!("[external.other]\ncommand = {millstat}\nargs = ['uci', '--engine', 'random']");
    scratch
        .write("it.toml", format!("a = 'other'\nb = 'random'\n{declared}"))
        .ok("run it.toml --games 2 --out out");
    let mut manifest = scratch.json("out/manifest.json");
    manifest["experiment"].as_object_mut().unwrap().remove("contents").unwrap();
    let ran = scratch
        .write("out/manifest.json", manifest.to_string())
        .ok("run it.toml --games 4 --out out --resume");
    assert_mentions(&ran.err, &["warning", "`other`", "hash"]);
    assert_eq!(scratch.table("out/games.csv").len(), 4);
}

#[test]
fn a_forfeit_keeps_its_reason_and_the_programs_last_words() {
    for (hook, ending, detail) in [
        ("echo 'KeyError: d9' >&2; exit 1", "crash", "ended"),
        (r#"echo 'KeyError: d9' >&2; echo '{"turn": "a1-a4"}'"#, "illegal-move", "must place"),
        ("echo 'KeyError: d9' >&2; echo thinking", "illegal-move", "standard error"),
    ] {
        let scratch = program(&after_trial(hook));
        let ran = scratch.ok("match ./mine random --games 2 --out out");
        assert_mentions(&ran.err, &["KeyError: d9"]);
        let forfeit = find(&scratch.table("out/forfeits.csv"), "game=0 engine=./mine").clone();
        assert_eq!(&forfeit["ending"], ending);
        assert_mentions(&forfeit["detail"], &[detail]);
        let log = scratch.read(&format!("out/logs/{}-0-first.log", &forfeit["cell"]));
        assert_mentions(&log, &["KeyError: d9", "\"position\""]);
    }
}

#[test]
fn a_log_is_kept_on_request_and_is_bounded() {
    let scratch = program("head -c 300000 /dev/zero | tr '\\0' x >&2");
    scratch.ok("match ./mine random --games 2 --out plain");
    assert!(!scratch.path("plain/logs").exists() && !scratch.path("plain/forfeits.csv").exists());
    scratch.ok("match ./mine random --games 2 --log --out out");
    let sizes = scratch
        .path("out/logs")
        .read_dir()
        .unwrap()
        .map(|it| it.unwrap().metadata().unwrap().len());
    assert_eq!(sizes.filter(|size| (1000..100_000).contains(size)).count(), 2);
}

#[test]
fn the_turns_have_their_scores_and_costs_and_the_report_plots_them() {
    let scratch = program(":");
    scratch.ok("match ./mine v2:depth=3 --games 4 --opening-turns 2 --turns --out out");
    let turns = scratch.table("out/turns.csv");
    for game in scratch.table("out/games.csv") {
        let own = turns.iter().filter(|turn| turn["game"] == game["game"]);
        assert_eq!(own.map(|turn| &turn["move"]).collect::<Vec<_>>().join(" "), game["moves"]);
    }
    find(&turns, "game=0 turn=2 engine=opening side=second score= ms=");
    find(&turns, "game=0 turn=3 engine=./mine side=first phase=placing score=12 nodes=34");
    let searched = find(&turns, "game=0 turn=4 engine=v2:depth=3");
    let moves: Vec<_> = turns[..3].iter().map(|turn| &turn["move"]).collect();
    let game = game("morabaraba", "start", &moves.join(" "));
    let analysis = "v2:depth=3"
        .parse::<millstat::EngineSpec>()
        .unwrap()
        .analyse(game.variant(), game.position());
    assert_eq!(searched.number("score"), f64::from(analysis.unwrap().score));

    // Tables at another level leave the turns, whose times cannot be measured again.
    scratch.ok("analyze out/games.csv --confidence 0.9 --out out");
    scratch.ok("report out");
    find(&scratch.table("out/figures/strength-by-nodes.csv"), "series=./mine");
    assert_mentions(&scratch.read("out/figures/strength-by-nodes.csv"), &["./mine,34,"]);
    assert_eq!(scratch.table("out/figures/strength-by-time.csv").len(), 2);
}

#[test]
fn a_clock_is_told_and_a_fallen_flag_loses() {
    let scratch = program(RECORD);
    scratch.ok("match ./mine random --games 2 --threads 1 --clock 600+2.5 --out out");
    let first = &requests(&scratch)[0];
    assert_eq!([&first["time_left"], &first["increment"]], [600.0, 2.5]);

    let scratch = program(r#"[ -n "$warm" ] && sleep 600; warm=1"#);
    scratch.ok("match ./mine random --games 2 --clock 0.2+0 --out out");
    find(&scratch.table("out/summary.csv"), "metric=timeout count=2");
    scratch.refused("match ./mine random --clock soon", &["--clock", "10+0.1"]);
}

#[test]
fn a_name_in_a_result_folder_is_never_started_unasked() {
    let scratch = program("touch started");
    scratch.ok("solve --variant morabaraba --max-pieces 6 --out tables");
    scratch.ok("match ./mine random --games 2 --out out");
    std::fs::remove_file(scratch.path("started")).unwrap();
    for command in [
        "report out",
        "analyze out/games.csv",
        "verify out/games.csv",
        "compare out out",
        "review out --judge easy",
    ] {
        scratch.ok(command);
    }
    let blunders = "blunders out --tables tables --positions 5";
    assert_mentions(&scratch.ok(blunders).err, &["--programs"]);
    assert!(!scratch.path("started").exists());
    find(
        &scratch.csv(&format!("{blunders} --programs")),
        "engine=./mine sample=endgames metric=win_thrown total=5",
    );
}

#[test]
fn a_program_can_be_a_pilot_and_an_opponent() {
    let scratch = program(":");
    assert!(
        !scratch
            .csv("plan --elo 20 ./mine ./mine:other=1 --games 20 --opening-turns 10")
            .is_empty()
    );
    assert_mentions(&scratch.ok("play --engine ./mine --side second").out, &["a1"]);
    scratch.refused("match ./missing.py random", &["./missing.py", "does not exist"]);
}
