//! Games from set-up positions, through every command that meets them.

use itertools::Itertools;

use crate::support::*;

const HANDICAP: &str = "-/-/11,12/first";
const HANDICAP_FEN: &str =
    "********/********/******** w p p 0 11 0 12 0 0 -1 -1 -1 -1 0 0 1 ids:nodes";
/// Second is to move, and makes a mill at g7.
const SECOND_SHOOTS: &str = "a1,b2,d3/g1,g4/9,10/second";
const ENDGAME: &str = "a1,b4,c5,d6/d2,e3,f4,g7/0,0/second";

fn column(rows: &[Row], name: &str) -> Vec<String> {
    rows.iter().map(|row| row[name].to_owned()).collect()
}

#[test]
fn a_match_starts_from_a_position_however_it_is_written() {
    let scratch = Scratch::new();
    let play = |position: &str, out: &str| {
        scratch.ok(&format!(
            "match easy random --games 20 --opening d2 --opening-turns 2 --position '{position}' --out {out}"
        ));
        scratch.table(&format!("{out}/games.csv"))
    };
    let games = play(HANDICAP, "ours");
    assert!(games.iter().all(|game| &game["fen"] == HANDICAP_FEN));
    assert!(games.iter().all(|game| game["opening"].starts_with("d2 ")));
    assert_eq!(column(&games, "first")[..2], ["v2:depth=2", "random"]);
    assert_eq!(scratch.ok("verify ours/games.csv").out, "All 20 games are right.\n");
    play(HANDICAP_FEN, "fen");
    scratch.assert_same_tables("ours", "fen");

    // The variant's own start is no set-up, and leaves a cell and its games as they were.
    scratch.ok("match easy random --games 20 --opening d2 --opening-turns 2 --out plain");
    for (start, out) in [("start", "named"), ("-/-/12,12/first", "spelt")] {
        play(start, out);
        assert_eq!(scratch.read(&format!("{out}/games.csv")), scratch.read("plain/games.csv"));
    }
    assert!(!scratch.read("plain/games.csv").contains("fen"));
    assert_ne!(scratch.table("plain/games.csv")[0]["cell"], games[0]["cell"]);
}

#[test]
fn the_first_shot_belongs_to_the_side_that_made_it() {
    let scratch = Scratch::new();
    scratch.write("e.toml", format!("a = 'easy'\nposition = '{SECOND_SHOOTS}'\nopening = 'g7xa1'\ngames = 40\nbranching = true\nturns = true"));
    scratch.ok("run e.toml --out out");
    let summary = scratch.table("out/summary.csv");
    let count = |metric: &str| find(&summary, &format!("metric={metric}")).number("count");
    assert_ne!(count("first_win"), count("second_win"));
    assert_eq!(count("first_shooter_win"), count("second_win"));
    let turn = &scratch.table("out/turns.csv")[0];
    assert_eq!([&turn["side"], &turn["move"]], ["second", "g7xa1"]);
    // 18 placements that make no mill, and one with three victims.
    assert_eq!(scratch.table("out/branching.csv")[0].number("estimate"), 21.0);
}

fn sweep(scratch: &Scratch) {
    scratch.write("ends.txt", format!("# reduced by symmetry\r\n{ENDGAME}\r\n\"{SECOND_SHOOTS}\",\r\nstart\r\n{HANDICAP_FEN}\r\n"));
    scratch.write("e.toml", format!("a = 'easy'\nb = 'random'\nposition = ['start', '{HANDICAP}', '{ENDGAME}', 'ends.txt']\nopening_turns = [0, 1]\ngames = 48\nbranching = true"));
    scratch.ok("run e.toml --out whole");
}

#[test]
fn shards_resuming_and_analysis_give_the_tables_of_the_whole_run() {
    let scratch = Scratch::new();
    sweep(&scratch);
    let games = scratch.table("whole/games.csv");
    assert_eq!(scratch.ok("verify whole/games.csv").out, "All 384 games are right.\n");
    assert!(games.chunks(2).all(|pair| pair[0]["fen"] == pair[1]["fen"]));
    assert!(column(&games, "fen").iter().unique().count() > 10, "the list is mirrored");

    scratch.ok("run e.toml --shard 1/2 --out one");
    scratch.ok("run e.toml --shard 2/2 --out two");
    scratch.ok("merge one two --out merged");
    scratch.ok("run e.toml --games 10 --out resumed");
    scratch.ok("run e.toml --resume --out resumed");
    std::fs::remove_file(scratch.path("ends.txt")).unwrap();
    scratch.ok("run whole --out repeated");
    for other in ["merged", "resumed", "repeated"] {
        scratch.assert_same_tables("whole", other);
    }
    scratch.ok("analyze whole/games.csv --out analysed");
    for table in ["summary.csv", "branching.csv", "openings.csv"] {
        assert_eq!(
            scratch.read(&format!("analysed/{table}")),
            scratch.read(&format!("whole/{table}"))
        );
    }
}

#[test]
fn those_who_read_the_games_start_where_they_did() {
    let scratch = Scratch::new();
    sweep(&scratch);
    scratch.ok("convert whole/games.csv games.pgn");
    assert_mentions(&scratch.read("games.pgn"), &["[SetUp \"1\"]", "\n1... "]);
    assert_eq!(scratch.ok("verify games.pgn").out, "All 384 games are right.\n");
    scratch.ok("review whole --judge easy");
    scratch.ok("positions whole --out positions.csv");
    let firsts = scratch.table("positions.csv").into_iter().filter(|row| &row["turn"] == "1");
    assert!(firsts.filter(|row| &row["position"] == ENDGAME).count() >= 96);
    scratch.ok("report whole");
    assert_mentions(
        &scratch.read("whole/report.html"),
        &["from the start", "from ends.txt", &format!("from {HANDICAP}")],
    );

    scratch.ok(&format!("match medium random --games 48 --position {HANDICAP} --out other"));
    let compared = scratch.csv("compare whole other");
    assert!(
        !compared.is_empty()
            && compared.iter().all(|row| row["opening"] == format!("from {HANDICAP}"))
    );
}

#[test]
fn a_file_of_openings_may_give_their_positions() {
    let scratch = Scratch::new();
    scratch.write("book.csv", format!("opening,fen\na1 b4,\"{HANDICAP_FEN}\"\nd2,\n"));
    scratch.write(
        "book.pgn",
        format!("[FEN \"{HANDICAP_FEN}\"]\n\n1. a1 b4 *\n\n[Event \"?\"]\n\n1. d2 *\n"),
    );
    for book in ["csv", "pgn"] {
        scratch.ok(&format!("match easy easy --games 4 --opening book.{book} --out {book}"));
    }
    assert_eq!(scratch.read("csv/games.csv"), scratch.read("pgn/games.csv"));
    let games = scratch.table("csv/games.csv");
    let starts = games.iter().map(|game| [&game["opening"], &game["fen"]]).unique().sorted();
    assert_eq!(starts.collect_vec(), [["a1 b4", HANDICAP_FEN], ["d2", ""]]);
    scratch.refused(
        &format!("match easy easy --opening book.csv --position {ENDGAME}"),
        &["positions of their own"],
    );
}

#[test]
fn a_position_that_cannot_be_played_is_refused_by_its_cause() {
    let scratch = Scratch::new();
    scratch
        .write("bad.txt", format!("{HANDICAP}\na1/a1/3,3/first\n"))
        .write("none.txt", "# none\n");
    for (flags, parts) in [
        ("--position a1,b2/g1,g4,d2/0,0/first", &["--position", "already over", "two-pieces"][..]),
        ("--position -/-/11,12/first --variant nine-mens-morris", &["11 pieces", "has 9"]),
        ("--position d4/-/11,12/second", &["no point d4"]),
        (
            "--position a1/-/11,12/second --opening a1",
            &["a1 is occupied", "from a1/-/11,12/second"],
        ),
        ("--position 11,12", &["--position", "is not a position"]),
        ("--position bad.txt", &["bad.txt:2", "a1 holds two pieces"]),
        ("--position none.txt", &["none.txt holds no position"]),
        ("--position gone.txt", &["gone.txt"]),
        ("--opening a1/-/11,12/second", &["--position"]),
    ] {
        scratch.refused(&format!("match easy easy {flags}"), parts);
    }
}

#[test]
fn a_handicap_is_set_up_in_other_peoples_games_too() {
    let scratch = Scratch::new();
    let pools = |variant: &str, fen: &str| {
        let rows = format!("A,B,first,a1 d2,{variant},\nA,B,second,a1 d2,{variant},{fen}\n");
        scratch.write("games.csv", format!("first,second,result,moves,variant,fen\n{rows}"));
        column(&scratch.csv("analyze games.csv"), "cell").into_iter().unique().count()
    };
    assert_eq!(pools("", HANDICAP_FEN), 2);
    let nine_each = HANDICAP_FEN.replace("11 0 12", "9 0 9");
    assert_eq!([pools("morabaraba", &nine_each), pools("nine-mens-morris", &nine_each)], [2, 1]);
}

#[test]
fn drawn_openings_and_the_turns_of_probe_agree_with_the_tables() {
    let scratch = Scratch::new();
    scratch.ok("solve --variant five-mens-morris --out tables");
    let rows = scratch.csv("probe --tables tables --turns 3");
    for row in &rows {
        let reached = game("five-mens-morris", "start", &row["moves"]).position();
        assert_eq!(reached, game("five-mens-morris", &row["position"], "").position(), "{row:?}");
    }
    let of_three = rows.iter().filter(|row| row["moves"].split(' ').count() == 3).collect_vec();
    let draws = of_three.iter().filter(|row| &row["value"] == "draw").count();
    let book = scratch.ok("openings --turns 3 --tables tables").out;
    let openings = book.lines().filter(|line| !line.starts_with('#')).collect_vec();
    assert!(openings.len() == draws && draws < of_three.len());
    for opening in openings {
        let position = game("five-mens-morris", "start", opening).position();
        assert_eq!(
            &scratch.csv(&format!("probe --tables tables --position {position}"))[0]["value"],
            "draw"
        );
    }
    scratch.refused(
        "openings --turns 3 --tables tables --variant morabaraba",
        &["--tables", "morabaraba"],
    );
}
