//! A test as an exit status.

use crate::support::*;

#[test]
fn only_a_test_that_has_passed_opens_the_gate() {
    let scratch = Scratch::new();
    for (words, test, status) in [
        ("easy random --sprt 0,100", "passed", 0),
        ("random easy --sprt 0,100", "failed", 3),
        ("easy easy --sprt 0,5 --games 10", "undecided", 3),
    ] {
        assert_eq!(&scratch.csv(&format!("match {words}"))[0]["test"], test);
        let ran = scratch.run(&format!("match {words} --gate --format json --out {test}"));
        assert_eq!(ran.status, Some(status), "{}", ran.err);
        assert_eq!(serde_json::from_str::<serde_json::Value>(&ran.out).unwrap()[0]["test"], test);
        let resumed = scratch.run(&format!("match {words} --gate --out {test} --resume"));
        assert_eq!(resumed.status, Some(status));
    }
    assert_mentions(&scratch.ok("match random easy --games 2 --gate").err, &["checks only"]);
    scratch.refused("match easy easy --gate --shard 1/2 --out shard", &["--shard"]);
}

#[test]
fn every_claim_must_be_consistent() {
    let scratch = Scratch::new();
    for (bound, status) in [("above", 0), ("below", 3)] {
        let claim = format!("[[claim]]\nname = 'better'\nmetric = 'a_score'\n{bound} = 0.5");
        scratch.write("it.toml", format!("a = 'easy'\nb = 'random'\ngames = 100\n{claim}"));
        scratch.ok("run it.toml --force");
        let ran = scratch.run("run it.toml --force --gate");
        assert_eq!((ran.status, ran.err.contains("claim better")), (Some(status), status == 3));
    }
}

#[cfg(unix)]
#[test]
fn a_forfeit_closes_the_gate_even_on_the_side_that_loses() {
    let scratch = crate::programs::program(r#"case $line in *'"history":["a1"'*) exit 1;; esac"#);
    let ran = scratch.run("match easy ./mine --sprt 0,20 --opening-turns 1 --gate");
    assert_eq!(ran.status, Some(3));
    assert_mentions(&ran.err, &["forfeited", "gate: not passed"]);
}
