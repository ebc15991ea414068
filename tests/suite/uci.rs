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
    let keys = "a = 'it'\nb = 'random'\ngames = 2\nturn_limit = 4\nopening_turns = 0\nturns = true";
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
fn sanmills_mates_and_nodes_are_left_out() {
    let scratch = Scratch::new();
    let info = "info score cp 7\\ninfo score mate 2 nodes 99";
    assert_eq!(scores(&scratch, "id name TGF Mill Rust", info, ""), [""; 2]);
    assert!(scratch.table("out/turns.csv").iter().all(|turn| turn["nodes"].is_empty()));
}

#[cfg(unix)]
#[test]
fn seeds_keep_to_their_range_and_values_are_spelt_as_the_protocol_has_them() {
    let scratch = Scratch::new();
    let listed = "option name Seed type spin min 100 max 103\\noption name Hash type spin min 1 max 4096\\n\
                  option name Book type check\\noption name Style type combo var Solid var Wild";
    scores(
        &scratch,
        listed,
        "",
        "seed_option = 'Seed'\noptions = { Hash = '1e3', Book = 'TRUE', Style = 'wild' }",
    );
    let heard = scratch.read("heard");
    assert_mentions(&heard, &["Hash value 1000\n", "Book value true\n", "Style value Wild\n"]);
    let seeds: Vec<u32> = heard
        .lines()
        .filter_map(|it| it.strip_prefix("setoption name Seed value ")?.parse().ok())
        .collect();
    assert!(seeds.len() == 3 && seeds.iter().all(|seed| (100..=103).contains(seed)), "{seeds:?}");
}

/// What our own server is told when it stands in for Sanmill.
#[cfg(unix)]
fn told_as_sanmill(keys: &str) -> (Ran, String) {
    let scratch = Scratch::new();
    scratch.write(
        "it.sh",
        format!("tee -a heard | '{}' uci --engine random", env!("CARGO_BIN_EXE_millstat")),
    );
    let declared = "[external.it]\ncommand = 'sh'\nargs = ['it.sh']\nprotocol = 'sanmill'";
    let ran = scratch
        .write("it.toml", format!("b = 'random'\ngames = 2\n{keys}\n{declared}"))
        .run("run it.toml --threads 1");
    (ran, std::fs::read_to_string(scratch.path("heard")).unwrap_or_default())
}

#[cfg(unix)]
#[test]
fn sanmill_is_never_left_to_apply_a_rule_in_which_it_differs() {
    let turns_told = |heard: &str| -> Vec<Vec<String>> {
        let moves = heard.lines().filter_map(|line| line.split_once(" moves ").map(|it| it.1));
        moves.map(|it| it.split(' ').map(String::from).collect()).collect()
    };
    // It would give White the first slide, so a placement is shown only while it awaits its shot.
    let (_, heard) = told_as_sanmill("a = 'it'\nposition = '-/-/9,8/first'");
    let told = turns_told(&heard);
    assert!(
        told.len() > 5
            && told.iter().all(|turns| turns[..turns.len() - 1].iter().all(|it| it.contains('-')))
    );

    // It would claim a draw on three pieces, though there are more in hand.
    let slides = "a1-a4 c3-c4 a4-a7 c4-c5 a7-d7 c5-d5 d7-g7 d5-e5";
    let keys =
        "variant = 'lasker-morris:three_piece_limit=6'\nposition = 'a1,b2,f6/c3,b6,f2/5,5/first'";
    let (_, heard) = told_as_sanmill(&format!("a = 'it'\n{keys}\nopening = '{slides}'"));
    assert_eq!(turns_told(&heard)[0].len(), 5);

    let (ran, _) = told_as_sanmill("a = 'it'\nvariant = 'morabaraba-gar'");
    assert_eq!(ran.status, Some(2));
    assert_mentions(&ran.err, &["Sanmill cannot play morabaraba-gar"]);
    assert_mentions(&told_as_sanmill("a = 'it:ms=5000'").0.err, &["a deadline of 50000 ms"]);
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
    for go in ["depth 0", "nodes 0 movetime 0", "ponder", "mate 3", "nodes 0 sideways depth 2"] {
        assert_mentions(
            &ask(&format!("setoption name Seed value 0x1f\nposition startpos\ngo {go}")),
            &["bestmove"],
        );
    }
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
