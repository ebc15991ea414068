//! A program runs with its own files, and an edit to anything that it loads makes it another engine.

#![cfg(unix)]

use crate::programs::with_program;
use crate::support::*;

/// It shoots whenever it can, or never, as `style.txt` says. `HOOK` runs before each turn.
const PYTHON: &str = r#"
import json, random, sys
import helper
shoots = open("style.txt").read() == "shoot"
for line in sys.stdin:
    request = json.loads(line)
    rng = random.Random(request["seed"])
    HOOK
    liked = [turn for turn in request["turns"] if ("x" in turn) == shoots]
    print(json.dumps({"turn": helper.pick(rng, liked or request["turns"])}))
"#;
const HELPER: &str = "def pick(rng, turns):\n    return rng.choice(turns)\n";
/// Plays the first legal turn or the last, as `style.txt` says.
const SHELL_HOOK: &str = r#"read -r style < style.txt; [ "$style" = last ] && { rest=${line%%'"],"seed"'*}; echo "{\"turn\": \"${rest##*'"'}\"}"; continue; }"#;

fn with_python(scratch: &Scratch, folder: &str, style: &str, hook: &str) {
    scratch.write(&format!("{folder}/bot.py"), PYTHON.replace("HOOK", hook));
    scratch
        .write(&format!("{folder}/helper.py"), HELPER)
        .write(&format!("{folder}/style.txt"), style);
}

#[test]
fn the_parent_reads_its_own_files_so_a_ruined_child_fails_the_gate() {
    let scratch = Scratch::new();
    with_python(&scratch, ".", "spare", "pass");
    with_python(&scratch, "old", "shoot", "pass");
    assert_eq!(&scratch.csv("match ./bot.py old/bot.py --sprt=-30,0")[0]["test"], "failed");
    for command in ["command = 'old/bot.py'", "command = 'python3'\nargs = ['-u', 'old/bot.py']"] {
        let declared = format!("[external.old]\nprotocol = 'json'\n{command}");
        scratch.write("it.toml", format!("a = './bot.py'\nb = 'old'\nsprt = [-30, 0]\n{declared}"));
        assert_eq!(&scratch.csv("run it.toml --force --out out")[0]["test"], "failed");
        assert!(scratch.json("out/manifest.json")["loaded"]["old"]["helper.py"].is_string());
    }

    scratch.write("both.toml", "a = ['./bot.py', 'old/bot.py']\nb = 'random'\ngames = 20");
    let rows = scratch.csv("run both.toml");
    let score = |engine| find(&rows, &format!("metric=a_score a={engine}")).number("estimate");
    assert!(score("./bot.py") < 0.5 && score("old/bot.py") > 0.5);

    std::os::unix::fs::symlink("old/bot.py", scratch.path("parent.py")).unwrap();
    assert_eq!(&scratch.csv("match ./bot.py ./parent.py --sprt=-30,0")[0]["test"], "failed");
    std::fs::copy(scratch.path("old/bot.py"), scratch.path("old/__main__.py")).unwrap();
    let package = "[external.old]\nprotocol = 'json'\ncommand = 'python3'\nargs = ['./old']";
    scratch.write("it.toml", format!("a = './bot.py'\nb = 'old'\nsprt = [-30, 0]\n{package}"));
    assert_eq!(&scratch.csv("run it.toml --force --out out")[0]["test"], "failed");

    std::fs::remove_file(scratch.path("old/style.txt")).unwrap();
    scratch.refused("match old/bot.py random", &["It ran in", "/old", "style.txt"]);
}

#[test]
fn any_edit_to_what_python_loads_is_refused_by_resume_merge_repeat_and_tune() {
    let late = "len(request['history']) > 12 and open('late.txt').close()";
    for (file, edited) in
        [("helper.py", format!("{HELPER}# No change in play.\n")), ("late.txt", "2".into())]
    {
        let scratch = Scratch::new();
        with_python(&scratch, "bot", "shoot", late);
        let command = "match bot/bot.py random --games";
        let tune = "tune --engine bot/bot.py --parameter n=0..9 --games 16 --out tuned";
        scratch.write("bot/late.txt", "1").ok(&format!("{command} 4 --out out"));
        scratch.ok(&format!("{command} 6 --out out --resume"));
        scratch.ok(&format!("{command} 4 --shard 1/2 --out 1"));
        scratch.ok(tune);
        let before = scratch.csv_files("out");

        scratch
            .write(&format!("bot/{file}"), edited)
            .ok(&format!("{command} 4 --shard 2/2 --out 2"));
        for again in [
            &format!("{command} 8 --out out --resume"),
            "merge 1 2 --out both",
            "run out --out again",
            tune,
        ] {
            scratch.refused(again, &["has changed", file]);
        }
        assert_eq!(scratch.csv_files("out"), before);
        scratch.ok(&format!("{command} 6 --out after"));
        assert_mentions(&scratch.ok("compare out after").err, &["has other files"]);
    }
}

#[test]
fn python_is_watched_however_it_is_started() {
    for start in ["command = 'python3'\nargs = ['-m', 'bot']\ndir = 'bot'", "command = 'bot/start'"]
    {
        let scratch = Scratch::new();
        with_python(&scratch, "bot", "shoot", "rng = random");
        with_program(&scratch, "bot/start", "");
        scratch.write("bot/start", "#!/usr/bin/env python3\nimport bot\n");
        let declared = format!("[external.mine]\nprotocol = 'json'\n{start}");
        scratch.write("it.toml", format!("a = 'mine'\nb = 'random'\n{declared}"));
        scratch.ok("run it.toml --games 2 --out out");
        scratch.ok("run it.toml --games 4 --out out --resume");
        scratch.write("bot/style.txt", "spare");
        scratch.refused("run it.toml --games 6 --out out --resume", &["another style.txt"]);
    }
}

#[test]
fn a_file_counts_that_is_gone_or_was_loaded_just_before_a_kill() {
    let (scratch, command) =
        (Scratch::new(), "match ./bot.py random --threads 1 --games 100000 --out out");
    let hook = "if len(request['history']) > 12: import os; rng = random; \
        os.path.exists('late.txt') and open('late.txt').close(); \
        os.path.getsize('out/.millstat/journal.bin') > 500 and os.kill(os.getppid(), 9)";
    with_python(&scratch, ".", "shoot", hook);
    assert_eq!(scratch.write("late.txt", "1").run(command).status, None);

    scratch.write("late.txt", "2").refused(&format!("{command} --resume"), &["another late.txt"]);
    std::fs::remove_file(scratch.path("late.txt")).unwrap();
    scratch.refused(&format!("{command} --resume"), &["late.txt is gone"]);
}

#[test]
fn a_copy_with_other_files_does_not_go_on_from_a_run_and_one_that_has_moved_does() {
    let scratch = Scratch::new();
    for (folder, style) in [("old", "shoot"), ("moved", "shoot"), ("new", "spare")] {
        with_python(&scratch, folder, style, "pass");
    }
    scratch.ok("match old/bot.py random --games 2 --out out");
    scratch.refused("match new/bot.py random --games 4 --out out --resume", &["style.txt"]);
    scratch.ok("match moved/bot.py random --games 4 --out out --resume");
}

#[test]
fn an_edit_in_the_middle_of_a_run_stops_it() {
    let scratch = Scratch::new();
    let edit = "len(request['history']) > 9 and __import__('os').system('echo 2 > net; touch -t 200001010000 net')";
    with_python(&scratch, ".", "shoot", &format!("open('net').close(); {edit}"));
    let ran = scratch.write("net", "1").run("match ./bot.py random --games 40");
    assert_eq!(ran.status, Some(1));
    assert_mentions(&ran.err, &["has changed", "/net"]);
}

#[test]
fn another_program_is_found_out_by_its_play() {
    let (scratch, command) = (Scratch::new(), "match bot/mine easy --games");
    with_program(&scratch, "bot/mine", SHELL_HOOK);
    let tune = "tune --engine bot/mine --parameter n=0..9 --games 16 --out tuned";
    scratch.write("bot/style.txt", "first\n").ok(&format!("{command} 2 --no-games --out out"));
    scratch.ok(&format!("{command} 4 --no-games --out out --resume"));
    for shard in 1..=2 {
        scratch.ok(&format!("{command} 8 --shard {shard}/2 --out {shard}"));
    }
    scratch.ok("merge 1 2 --out same");
    scratch.ok(tune);
    scratch.ok(&format!("{tune} --resume"));

    scratch
        .write("bot/style.txt", "last\n")
        .ok(&format!("{command} 8 --shard 2/2 --out 2 --force"));
    let resume = format!("{command} 6 --no-games --out out --resume");
    for again in [&resume, "merge 1 2 --out mixed", "run out --out again", tune] {
        scratch.refused(again, &["has changed", "other games"]);
    }
}

#[test]
fn it_is_found_out_too_where_no_game_can_be_played_again() {
    for command in ["match bot/mine v3:ms=1", "match bot/mine easy --clock 20+1"] {
        let scratch = Scratch::new();
        with_program(&scratch, "bot/mine", SHELL_HOOK);
        scratch.write("bot/style.txt", "first\n").ok(&format!("{command} --games 2 --out out"));
        scratch.ok(&format!("{command} --games 4 --out out --resume"));
        scratch.write("bot/style.txt", "last\n");
        let resume = format!("{command} --games 6 --out out --resume");
        scratch.refused(&resume, &["has changed", "other games"]);
    }
}

#[test]
fn a_program_that_never_repeats_itself_or_writes_its_own_files_is_still_the_same() {
    for hook in [
        "rng = random",
        "rng = globals().setdefault('stream', random.Random(1))",
        "open('seen', 'a').write('.'); open('seen').close()",
        "print('thinking', end='', file=sys.stderr); open(helper.__file__).close()",
    ] {
        let (scratch, command) = (Scratch::new(), "match ./bot.py random --games");
        with_python(&scratch, ".", "shoot", hook);
        for flags in [
            "6 --out out",
            "8 --out out --resume --log",
            "8 --shard 1/2 --out 1",
            "8 --shard 2/2 --out 2",
        ] {
            scratch.ok(&format!("{command} {flags}"));
        }
        scratch.ok("merge 1 2 --out both");
        let logs = entries(scratch.path("out/logs"));
        assert!(
            logs.iter().all(|log| !std::fs::read_to_string(log).unwrap().contains("millstat:"))
        );
    }
}
