//! What runs is what is recorded, and each answer, moment and forfeit goes where it belongs.

#![cfg(unix)]

use crate::programs::{RECORD, after_trial, program, requests, with_program};
use crate::support::*;

const SHORT: &str = "--variant morabaraba:turn_limit=6 --opening-turns 0";

#[test]
fn a_program_that_cannot_give_its_first_answer_stops_the_run() {
    for (hook, said) in
        [("echo 'no module' >&2; exit 1", "no module"), ("echo Welcome", "standard error")]
    {
        let scratch = program(hook);
        scratch.refused("match random ./mine --sprt 0,100 --out out", &["`./mine`", said]);
        assert!(!scratch.path("out").exists());
    }
}

#[test]
fn a_program_runs_where_the_files_that_are_hashed_lie() {
    let scratch = Scratch::new();
    for folder in [".", "study", "study/old", "study/new"] {
        with_program(
            &scratch,
            &format!("{folder}/bot"),
            &format!("echo {folder} $(cat net) >> {}", scratch.path("ran").display()),
        );
        scratch.write(&format!("{folder}/net"), folder);
    }
    let declared = |name: &str, more: &str| {
        format!("[external.{name}]\nprotocol = 'json'\nfiles = ['net']\n{more}\n")
    };
    let here = declared("here", "command = 'sh'\nargs = ['bot']");
    let [old, new] =
        ["old", "new"].map(|name| declared(name, &format!("command = './bot'\ndir = '{name}'")));
    scratch.write(
        "study/it.toml",
        format!("engines = ['here', 'old', 'new']\ngames = 2\nturn_limit = 4\nopening_turns = 0\n{here}{old}{new}"),
    );
    for command in ["run study/it.toml --out out", "run out --out again"] {
        scratch.write("ran", "").ok(command);
        let ran = scratch.read("ran");
        let ran: std::collections::BTreeSet<_> = ran.lines().collect();
        assert_eq!(
            Vec::from_iter(ran),
            ["study study", "study/new study/new", "study/old study/old"]
        );
    }
    scratch.write("net", "other").ok("run study/it.toml --out out --resume");
    scratch
        .write("study/new/net", "other")
        .refused("run study/it.toml --out out --resume", &["`new` has changed"]);
    scratch
        .write("it.toml", format!("a = 'x'\n{}", declared("x", "command = 'sh'\ndir = 'nowhere'")));
    scratch.refused("run it.toml", &["`dir`", "nowhere"]);
}

#[test]
fn a_program_that_is_edited_meanwhile_stops_the_run_and_its_games_are_kept() {
    let edit = r#"case $line in *'"step":2'*'"history":["'*) :;; *'"history":["'*'"step":2'*) [ -e done ] || { touch done; echo 2 > net; };; esac"#;
    let scratch = program(&format!("{RECORD}; {edit}"));
    let declared = "[external.mine]\ncommand = './mine'\nprotocol = 'json'\nfiles = ['net']\noptions = { step = [1, 2, 3] }";
    scratch.write("net", "1").write(
        "it.toml",
        format!(
            "a = 'mine'\nb = 'random'\ngames = 4\nturn_limit = 6\nopening_turns = 0\n{declared}"
        ),
    );
    let ran = scratch.run("run it.toml --threads 1 --out out");
    assert_eq!(ran.status, Some(1));
    assert_mentions(&ran.err, &["has changed", "/net", "--resume"]);
    scratch.write("net", "1").write("heard", "").ok("run it.toml --out out --resume");
    let asked =
        |step: u64| requests(&scratch).iter().filter(|it| it["options"]["step"] == step).count();
    // Each setting is tried once, and the first cell's games are played again to see that it is the same.
    assert_eq!((asked(1), asked(2), asked(3)), (13, 1, 13));
}

#[test]
fn a_program_may_save_its_work_and_is_restarted_on_request() {
    let scratch = program(":");
    scratch.write("mine", scratch.read("mine") + "sleep 0.1; echo saved >> learnt\n");
    for (flag, processes) in [("", 2), ("--restart-programs", 5)] {
        scratch
            .write("learnt", "")
            .ok(&format!("match ./mine random {SHORT} --games 4 --threads 1 {flag}"));
        assert_eq!(scratch.read("learnt").lines().count(), processes);
    }
    scratch.refused("match easy random --restart-programs", &["another program"]);
}

#[test]
fn a_spare_answer_is_played_in_no_game() {
    let answer =
        r#"rest=${line#*'"turns":["'}; answer="{\"turn\": \"${rest%%'"'*}\"}"; echo "$answer""#;
    let last = r#"*'"history":['*,*,*,*'],"turns"'*"#;
    let games = |spare: &str, threads: u32| {
        let scratch = program(&format!("{answer}; case $line in {last}) {spare};; esac; continue"));
        scratch.ok(&format!("match ./mine v1:depth=1 --variant morabaraba:turn_limit=6 --opening-turns 1 --games 12 --threads {threads} --out out"));
        scratch
            .table("out/games.csv")
            .iter()
            .map(|game| game["moves"].to_owned())
            .collect::<Vec<_>>()
    };
    let plain = games(":", 1);
    for spare in [r#"echo "$answer""#, r#"sleep 0.05; echo "$answer""#, r#"echo '{"turn": "d2"}'"#]
    {
        assert_eq!([games(spare, 1), games(spare, 3)], [plain.clone(), plain.clone()], "{spare}");
    }
}

#[test]
fn a_crash_is_one_though_a_child_holds_the_pipe() {
    for status in [0, 1] {
        let scratch = program(&format!(
            r#"case $line in *'"history":["'*,*'],"turns"'*) sleep 600 & exit {status};; esac"#
        ));
        scratch.ok("match ./mine random --opening-turns 0 --games 2 --out out");
        assert_eq!(
            scratch.table("out/forfeits.csv").iter().filter(|it| &it["ending"] == "crash").count(),
            2
        );
    }
}

#[test]
fn a_launcher_may_end_and_leave_the_game_to_its_child() {
    let scratch = program("sleep 0.1");
    scratch.write("launcher", "exec 3<&0; ./mine <&3 &");
    scratch.write("it.toml", "a = 'it'\nb = 'random'\ngames = 2\nturn_limit = 4\nopening_turns = 0\n[external.it]\nprotocol = 'json'\ncommand = 'sh'\nargs = ['launcher']");
    scratch.ok("run it.toml --out out");
    assert!(!scratch.path("out/forfeits.csv").exists());
}

#[test]
fn starting_up_is_neither_charged_nor_given_as_a_turns_time() {
    let scratch = program("[ -n \"$ready\" ] || { ready=1; sleep 11; }");
    let declared = "[external.mine]\ncommand = './mine'\nprotocol = 'json'\ndeadline_ms = 60000";
    scratch.write("it.toml", format!("a = 'mine'\nb = 'random'\ngames = 2\nturn_limit = 4\nopening_turns = 0\nclock = '9+0'\nturns = true\n{declared}"));
    scratch.ok("run it.toml --threads 1 --out out");
    let turns = scratch.table("out/turns.csv");
    let has_time: Vec<_> =
        turns.iter().filter(|it| &it["engine"] == "mine").map(|it| !it["ms"].is_empty()).collect();
    assert_eq!(has_time, [false, true, true, true]);
}

#[test]
fn each_side_has_its_own_clock_and_a_margin_saves_a_late_turn() {
    let scratch = program(RECORD);
    let ran =
        scratch.ok(&format!("match ./mine ./mine {SHORT} --games 2 --clock 100+1 --b-clock 50+2"));
    assert_mentions(
        &ran.out,
        &["./mine@100+1 against ./mine@50+2", "the two sides were not under the same clock"],
    );
    let requests = requests(&scratch);
    let told = |own: f64, increment: f64| {
        requests.iter().any(|it| it["time_left"] == own && it["increment"] == increment)
    };
    assert!(told(100.0, 1.0) && told(50.0, 2.0) && !told(100.0, 2.0));

    let (scratch, command) =
        (program("sleep 0.05"), format!("match ./mine random {SHORT} --games 2 --a-clock 0.01+0"));
    find(&scratch.csv(&command), "metric=timeout count=2");
    find(
        &scratch.csv(&format!("{command} --time-margin-ms 60000 --out out")),
        "metric=turn_limit count=2",
    );
    scratch.refused(&format!("{command} --out out --resume"), &["time_margin_ms=60000"]);
    scratch.refused("match ./mine random --b-clock 1+0", &["--b-clock", "cannot use a clock"]);
    scratch.refused("match ./mine random --time-margin-ms 5", &["without a clock"]);
}

#[test]
fn a_pause_is_not_charged() {
    let pause = r#"case $line in *'"history":["'*,*,*,*'],"turns"'*) kill -STOP $PPID; sleep 3; kill -CONT $PPID;; esac"#;
    let scratch = program(&after_trial(pause));
    find(
        &scratch.csv(&format!("match ./mine v3:depth=1 {SHORT} --games 2 --clock 2+0")),
        "metric=turn_limit count=2",
    );
}

#[test]
fn a_programs_option_is_an_axis_like_any_other() {
    let scratch = program(":");
    let declared = "[external.mine]\ncommand = './mine'\nprotocol = 'json'\noptions = { style = ['a', 'b'], Block = [1, 2, 3] }";
    let ran = scratch
        .write(
            "it.toml",
            format!(
                "a = 'mine'\nb = 'random'\ngames = 2\nturn_limit = 4\nopening_turns = 0\n{declared}"
            ),
        )
        .ok("run it.toml --out out");
    assert_mentions(&ran.err, &["style=[a, b], Block=[1, 2, 3]"]);
    let grid = scratch.csv("export out --pivot block");
    assert!(
        grid.len() == 2
            && grid.iter().all(|row| row.0.len() == 4 && row.0.values().all(|it| !it.is_empty()))
    );
}
