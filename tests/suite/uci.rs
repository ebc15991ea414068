//! What is read from a UCI engine and said to it, and what our own server answers.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::*;

/// A game of two turns each, for an engine that says `info` before each. It gives its scores as first and as second.
#[cfg(unix)]
fn scores(scratch: &Scratch, greeting: &str, info: &str, declared: &str) -> [String; 2] {
    let script = format!(
        "while read -r line; do echo \"$line\" >> heard; case $line in\n\
         uci) printf '{greeting}\\nuciok\\n';; isready) echo readyok;; position*) taken=$line;;\n\
         go*) for p in a1 g4 d6 c3; do case $taken in *$p*) ;; *) break;; esac; done\n\
         printf \"{info}\\nbestmove $p\\n\"; echo bestmove g7;; esac; done\n"
    );
    let keys = "a = 'it'\nb = 'random'\ngames = 2\nturn_limit = 4\nturns = true";
    scratch.write("it.sh", script).write(
        "it.toml",
        format!("{keys}\n[external.it]\ncommand = 'sh'\nargs = ['it.sh']\n{declared}"),
    );
    scratch.ok("run it.toml --out out --force");
    let turns = scratch.table("out/turns.csv");
    assert!(
        turns.len() == 8 && turns.iter().all(|it| &it["engine"] != "it" || &it["move"] != "g7")
    );
    ["turn=3", "turn=4"].map(|turn| find(&turns, &format!("engine=it {turn}"))["score"].to_owned())
}

#[cfg(unix)]
#[test]
fn the_score_is_the_last_exact_one_of_the_best_line() {
    for (info, score) in [
        ("info multipv 1 score cp 35\\ninfo multipv 2 score cp -410", "35"),
        ("info score cp 35\\ninfo string score cp 9 bestmove b2", "35"),
        ("info score cp 35\\ninfo score cp 90 lowerbound\\ninfo score upperbound cp 1", "35"),
        ("info score cp 35\\ninfo\\tscore\\tmate 2", "99997"),
        ("info score mate -2 string cp 1", "-99996"),
        ("info score cp 5 upperbound", ""),
    ] {
        assert_eq!(scores(&Scratch::new(), "", info, ""), [score; 2], "{info}");
    }
    assert_eq!(
        scores(&Scratch::new(), "id name TGF Mill Rust", "info score cp 7", ""),
        ["7", "-7"]
    );
}

#[cfg(unix)]
#[test]
fn options_are_read_and_set_as_uci_says_and_the_last_word_is_quit() {
    let scratch = Scratch::new();
    let listed = "option name Clear Hash type button\\noption name Reset type button\\noption\\tname  Skill\\ttype\\tspin min 1 max 9";
    scores(&scratch, listed, "", "options = { 'Clear Hash' = true, Reset = false, Skill = 3 }");
    let heard = scratch.read("heard");
    assert_mentions(&heard, &["setoption name Clear Hash\nsetoption name Skill value 3\n"]);
    assert!(heard.ends_with("\nquit\n") && !heard.contains("Reset"));
}

#[test]
fn the_server_is_ready_and_quits_while_it_searches() {
    let scratch = Scratch::new();
    let mut child = scratch.command("uci").stdin(Stdio::piped()).spawn().unwrap();
    let (mut input, mut lines) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |commands: &str| {
        writeln!(input, "{commands}").unwrap();
        lines.next().unwrap().unwrap()
    };
    assert_mentions(&ask("go depth 2 searchmoves a1"), &["bestmove a1"]);
    assert_mentions(
        &ask("position startpos moves a1 g7 a4 d2\ngo searchmoves b6 a7 depth 3"),
        &["bestmove a7"],
    );
    assert_mentions(
        &ask("position startpos moves a1 g7 a4 d2 a7\ngo searchmoves xg7"),
        &["bestmove xg7"],
    );
    // With one turn to go it plans on most of its time, and otherwise on a twenty-fifth.
    let answer = ask("position startpos\ngo wtime 1000 btime 1000 movestogo 1");
    assert!(
        answer.split(' ').skip_while(|it| *it != "time").nth(1).unwrap().parse::<u32>().unwrap()
            >= 700,
        "{answer}"
    );
    assert_eq!(ask("go movetime 86400000\nisready"), "readyok");
    assert_mentions(&ask("quit"), &["bestmove"]);
    assert!(child.wait().unwrap().success());
}
