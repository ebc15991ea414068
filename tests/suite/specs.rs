//! Engines and variants are values: no name is opened, cut apart or joined up as text.

use std::collections::BTreeSet;

use crate::support::*;

const FIVE: &str = "variant = 'five-mens-morris:pieces=4'\ngames = 20\n";

fn weights() -> Vec<u8> {
    std::fs::read(data_file("released/2431e81/weights.csv")).unwrap()
}

/// A folder whose run has been judged against the tables.
fn judged(experiment: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("w.csv", weights()).write("it.toml", format!("{FIVE}{experiment}"));
    scratch.ok("run it.toml --out out");
    let mut blunders = "blunders out --positions 0".to_owned();
    for limit in [0, 4, 20] {
        scratch.ok(&format!(
            "solve --variant five-mens-morris:pieces=4,three_piece_limit={limit} --out {limit}"
        ));
        blunders += &format!(" --tables {limit}");
    }
    scratch.ok(&blunders);
    scratch.ok("report out");
    crate::manual::assert_documented(&scratch, "out");
    scratch
}

fn values<'a>(rows: &'a [Row], column: &str) -> Vec<&'a str> {
    rows.iter().map(|row| &row[column]).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Nobody writes to the pipe, so opening it would wait for ever.
#[cfg(unix)]
#[test]
fn a_players_name_is_never_opened_as_a_file() {
    let scratch = Scratch::new();
    assert!(
        std::process::Command::new("mkfifo").arg(scratch.path("pipe")).status().unwrap().success()
    );
    scratch.write(
        "games.csv",
        "variant,first,second,result\n\
         five-mens-morris,v3:weights=pipe,\"v3:depth=2,weights=pipe\",1-0\n\
         five-mens-morris,perfect:fallback=v3:weights=pipe,v3:weights=pipe,0-1\n",
    );
    scratch.ok("solve --variant five-mens-morris:pieces=4 --out tables");
    let blunders = "blunders out --tables tables --positions 5";
    for words in ["analyze games.csv --out out", blunders, "report out"] {
        let child = std::cell::RefCell::new(scratch.command(words).spawn().unwrap());
        wait_until(|| child.borrow_mut().try_wait().unwrap().is_some());
        assert!(child.into_inner().wait().unwrap().success(), "{words}");
    }
    find(
        &scratch.table("out/summary.csv"),
        "a=v3:weights=pipe b_depth=2 metric=a_score estimate=1",
    );
}

#[test]
fn files_are_found_in_a_folder_with_any_name() {
    let scratch = Scratch::new();
    let experiment = "games = 2\nb = 'random'\na = 'v3:nodes=200,weights=w.csv'";
    scratch.write("a,b=c;d/it.toml", experiment).write("a,b=c;d/w.csv", weights());
    assert_eq!(
        &scratch.csv("run 'a,b=c;d/it.toml'")[0]["a"],
        "v3:nodes=200,weights=file-057dcc3da63a"
    );
}

#[test]
fn a_declared_variant_keeps_what_it_names_even_at_its_default() {
    let scratch = Scratch::new();
    for (declared, expected) in [
        ("base = 'morabaraba'\npieces = 12", &["morabaraba"][..]),
        ("base = 'morabaraba:pieces=12'", &["morabaraba"]),
        ("base = 'morabaraba'\npieces = 11", &["morabaraba:pieces=11"]),
        ("base = 'morabaraba'", &["morabaraba:pieces=5", "morabaraba:pieces=6"]),
    ] {
        let text = format!(
            "a = 'random'\ngames = 2\nvariant = 'mine'\npieces = [5, 6]\n[variants.mine]\n{declared}"
        );
        assert_eq!(
            values(&scratch.write("it.toml", text).csv("run it.toml --force"), "variant"),
            expected
        );
    }
}

#[test]
fn an_engine_with_a_file_of_weights_has_its_depths_and_its_parity() {
    let scratch = judged("a = 'v3:weights=w.csv'\ndepth = [1, 2, 3, 4]\nopening_turns = 2");
    assert_eq!(values(&scratch.table("out/blunders.csv"), "depth"), ["1", "2", "3", "4"]);
    let parity = scratch.table("out/blunder_parity.csv");
    find(&parity, "engine=v3:weights=file-057dcc3da63a metric=draw_thrown from_depth=1 to_depth=4");
}

#[test]
fn each_opponent_makes_a_series_of_its_own() {
    let scratch =
        judged("a = 'v2'\nb = ['random', 'easy', 'v1']\ndepth = [1, 2, 3, 4]\nopening_turns = 2");
    let mut parity = scratch.table("out/blunder_parity.csv");
    parity.retain(|row| row["engine"] == *"v2" && row["metric"] == *"wrong_result");
    assert_eq!(values(&parity, "opponent"), ["random", "v1", "v2:depth=2"]);
    let dots = scratch.table("out/figures/wrong-results-by-depth.csv");
    assert_eq!((dots.len(), values(&dots, "series").len()), (12, 3));
}

#[test]
fn variants_that_differ_only_in_a_limit_are_drawn_apart() {
    let scratch = judged("a = 'v2'\ndepth = [1, 2, 3]\nthree_piece_limit = [0, 4]");
    let dots = scratch.table("out/figures/wrong-results-by-depth.csv");
    let expected =
        [0, 4].map(|limit| format!("five-mens-morris:pieces=4,three_piece_limit={limit}"));
    assert_eq!(values(&dots, "series"), expected);
    assert_eq!(dots.len(), 6);
}
