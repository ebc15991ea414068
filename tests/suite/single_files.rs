//! Files that are overwritten while they are needed, and writing that is interrupted.

#![cfg(unix)]

use std::io::Write;
use std::process::{Child, Command, Stdio};

use itertools::iproduct;

use crate::programs::{after_trial, with_program};
use crate::solving::files;
use crate::support::*;

#[test]
fn a_folder_keeps_the_weights_of_v4_when_their_file_is_trained_over() {
    let scratch = Scratch::new();
    let weights = include_bytes!("../../src/engine/v4/morabaraba.weights");
    scratch.write("m.w", weights);
    let command = "match v4:depth=1,weights=m.w easy";
    scratch.ok(&format!("{command} --games 8 --out whole"));
    scratch.ok(&format!("{command} --games 4 --out half"));
    for shard in 1..=2 {
        scratch.ok(&format!("{command} --games 8 --shard {shard}/2 --out {shard}"));
    }
    scratch.write("m.w", include_bytes!("../../src/engine/v4/nine-mens-morris.weights"));

    scratch.ok("merge 1 2 --out merged");
    scratch.ok("run merged --out again");
    scratch.ok("run whole --out repeated");
    scratch.ok("run half --games 8 --out half --resume");
    for folder in ["merged", "again", "repeated", "half"] {
        scratch.assert_same_tables("whole", folder);
        let copy = std::fs::read(scratch.path(&format!("{folder}/experiment/1-m.w"))).unwrap();
        assert!(copy == weights, "{folder}");
    }
}

/// Sends a signal once a hidden part lies beside the one file in `out`, which must stay as it is.
fn interrupt(scratch: &Scratch, child: &mut Child, signal: &str, name: &str) {
    wait_until(|| entries(scratch.path("out")).len() > 1);
    Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
    // Ctrl-C also ends whatever feeds a pipe.
    drop(child.stdin.take());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(files(scratch, "out"), [(name.into(), b"earlier".to_vec())]);
}

#[test]
fn interrupted_positions_leave_nothing_behind() {
    let scratch = Scratch::new();
    scratch.write("out/p.csv", "earlier").ok("match easy easy --games 2 --out run");
    for signal in ["-INT", "-TERM"] {
        let endless = "positions run --judge v3:nodes=1e12 --threads 1 --out out/p.csv --force";
        interrupt(&scratch, &mut scratch.command(endless).spawn().unwrap(), signal, "p.csv");
    }
}

#[test]
fn an_interrupted_conversion_does_not_keep_what_a_pipe_has_given_so_far() {
    let scratch = Scratch::new();
    scratch.write("out/g.pgn", "earlier").ok("match random random --games 4 --out run");
    for signal in ["-INT", "-TERM"] {
        let mut command = scratch.command("convert /dev/stdin out/g.pgn --force");
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(scratch.read("run/games.csv").as_bytes()).unwrap();
        interrupt(&scratch, &mut child, signal, "g.pgn");
    }
}

/// Plays a match in which a program harms every table of a kind, once the games have begun.
fn match_with_vandal(solved: &Scratch, kind: &str, harm: &str, opponent: &str) -> Ran {
    let scratch = Scratch::new();
    for (name, content) in files(solved, "five") {
        scratch.write(&format!("five/{}", name.display()), content);
    }
    let harm_all = format!("for table in five/*{kind}; do {harm}; done");
    let once = format!("[ -e harmed ] || {harm_all}; touch harmed");
    with_program(&scratch, "vandal", &after_trial(&once));
    let command = format!("match ./vandal {opponent} --variant five-mens-morris --threads 1");
    scratch.run(&command)
}

#[test]
fn tables_that_are_cut_or_overwritten_stop_a_match_by_name_unless_it_has_read_them() {
    let cut = r#": > "$table""#;
    let overwritten = r#"LC_ALL=C tr '\0\2' '\2\0' < "$table" > other; cp other "$table""#;
    for (flag, kind) in [("", ".table"), ("--wdl", ".wdl")] {
        let solved = Scratch::new();
        solved.ok(&format!("solve --variant five-mens-morris {flag} --out five"));
        let adjudicated = "easy --adjudicate five --adjudicate-pieces 9";
        let unharmed = match_with_vandal(&solved, kind, ":", adjudicated);
        for (harm, opponent) in iproduct!([cut, overwritten], ["perfect:tables=five", adjudicated])
        {
            let ran = match_with_vandal(&solved, kind, harm, opponent);
            // A referee reads all tables with distances into memory at the start.
            if (kind, opponent) == (".table", adjudicated) {
                assert_eq!((ran.status, &ran.out), (Some(0), &unharmed.out));
            } else {
                assert_eq!((ran.status, &*ran.out), (Some(2), ""), "{}", ran.err);
                assert_mentions(&ran.err, &["five/", kind]);
            }
        }
    }
}

#[test]
fn a_table_that_is_replaced_after_it_was_opened_gives_its_own_values_or_an_error() {
    for (flag, kind) in [("", "table"), ("--wdl", "wdl")] {
        let scratch = Scratch::new();
        scratch.ok(&format!("solve --variant five-mens-morris {flag} --max-pieces 9 --out five"));
        let variant: millstat::Variant = "five-mens-morris".parse().unwrap();
        let spec = format!("perfect:tables={}", scratch.path("five").display());
        let perfect: millstat::EngineSpec = spec.parse().unwrap();
        let analyse = |position| perfect.analyse(&variant, variant.position(position).unwrap());
        let first = "c3,c4,c5,d3,d5/e3,e4,e5,b2/0,0/first";
        let second = "b2,d2,f4,d6,c3/b4,e4,e5,d3/0,0/first";
        let value = analyse(first).unwrap();
        let another: millstat::EngineSpec = spec.parse().unwrap();
        let afresh = another.analyse(&variant, variant.position(second).unwrap()).unwrap();

        let table = format!("five/5-4.{kind}");
        scratch.write(&table, std::fs::read(scratch.path(&format!("five/4-5.{kind}"))).unwrap());
        assert_eq!(analyse(first).unwrap(), value);
        match analyse(second) {
            Ok(value) => assert!(kind == "table" && value == afresh),
            Err(error) => assert!(kind == "wdl" && error.to_string().contains(&table), "{error}"),
        }
    }
}
