//! Whatever shows a result shows its caveats, and a verdict has those that could overturn it.

use serde_json::Value;

use crate::support::*;

const SMALL: &str = "--variant five-mens-morris:pieces=4";

fn with_tables() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&format!("solve {SMALL} --out tables"));
    scratch
}

fn kinds(caveats: &Value) -> Vec<&str> {
    caveats.as_array().unwrap().iter().map(|it| it["kind"].as_str().unwrap()).collect()
}

/// Plays into `out`, and holds the terminal, the page and JSON to the manifest's list.
#[track_caller]
fn shown_everywhere(scratch: &Scratch, command: &str) -> (String, Value) {
    let ran = scratch.ok(&format!("{command} --out out"));
    // A program that fails after its trial is to pass this one too.
    let _only_such_a_program_has_it = std::fs::remove_file(scratch.path("tried"));
    let json = scratch.ok(&format!("{command} --out out --resume --format json"));
    let (exported, compared) = (scratch.ok("export out"), scratch.ok("compare out out"));
    scratch.ok("report out");
    let (stored, page) =
        (scratch.json("out/manifest.json")["caveats"].take(), scratch.read("out/report.html"));
    let rows: Vec<Value> = serde_json::from_str(&json.out).unwrap();
    for caveat in stored.as_array().unwrap() {
        for shown in [&(ran.out.clone() + &ran.err), &page, &exported.err, &compared.err] {
            assert_mentions(shown, &[caveat["text"].as_str().unwrap()]);
        }
        assert!(rows.iter().all(|row| row["caveats"].as_array().unwrap().contains(caveat)));
    }
    (ran.out, stored)
}

#[test]
fn games_that_repeat_are_counted_on_the_page() {
    let scratch = Scratch::new();
    let (_, caveats) =
        shown_everywhere(&scratch, "match v1:depth=3 v1:depth=2 --opening-turns 0 --games 100");
    assert_eq!((kinds(&caveats), &caveats[0]["games"]), (vec!["no-randomness"], &2.into()));
    assert_mentions(
        &scratch.read("out/report.html"),
        &["100 games, of which 2 are distinct", ", but with no randomness that proves nothing"],
    );
}

#[test]
fn a_test_has_its_state_and_its_few_distinct_games_in_one_sentence() {
    let scratch = Scratch::new();
    let (out, caveats) =
        shown_everywhere(&scratch, "match v1:depth=4 v1:depth=1 --opening-turns 1 --sprt 0,20");
    assert!(kinds(&caveats).contains(&"test"));
    assert_mentions(&out, &["The test is void, as only 21 of 53 pairs are distinct"]);
}

#[cfg(unix)]
#[test]
fn a_verdict_names_its_forfeits_and_there_is_none_from_forfeits_alone() {
    use crate::programs::{after_trial, program};

    let scratch = program(r#"case $line in *'"seed":1'*) exit 1;; esac"#);
    let (out, caveats) =
        shown_everywhere(&scratch, "match easy ./mine --opening-turns 4 --sprt 0,50");
    let forfeits = scratch.table("out/forfeits.csv").len();
    assert_eq!((&caveats[0]["engine"], &caveats[0]["games"]), (&"./mine".into(), &forfeits.into()));
    let clause = format!(", but ./mine forfeited {forfeits} of ");
    assert_eq!(out.lines().filter(|line| line.contains(&clause)).count(), 1, "{out}");
    assert_mentions(&out, &[&format!("The test is void, as ./mine forfeited {forfeits} of ")]);
    assert_mentions(&scratch.read("out/report.html"), &[&clause]);

    let scratch = program(&after_trial("exit 1"));
    let (out, _) = shown_everywhere(&scratch, "match easy ./mine --opening-turns 4 --sprt 0,50");
    assert_mentions(&out, &["There is no verdict, as ./mine forfeited all", "The test is void"]);
    assert_mentions(&scratch.ok("review out").err, &["games were forfeited"]);
    assert!(
        scratch
            .table("out/review.csv")
            .iter()
            .all(|row| &row["metric"] != "lost_by_crash" || &row["phase"] == "all")
    );
    assert!(scratch.table("out/mistakes.csv").iter().all(|row| &row["deciding"] == "false"));
    let page = scratch.read("out/report.html");
    assert_mentions(&page, &["There is no verdict"]);
    assert!(page.contains("forfeits (crash)") && !page.contains("is unfinished"));
}

#[test]
fn tables_that_end_every_game_at_once_leave_no_verdict() {
    let (scratch, command) =
        (with_tables(), format!("match easy random {SMALL} --games 40 --adjudicate tables"));
    let (out, caveats) = shown_everywhere(&scratch, &format!("{command} --opening-turns 2"));
    assert_mentions(&out, &["There is no verdict, as tables ended all 40 games"]);
    scratch.ok("report out");
    assert_mentions(&scratch.read("out/report.html"), &["tables ended all 40 games"]);
    assert_eq!(kinds(&caveats)[..2], ["refereeing", "unplayed"]);
    scratch.refused(&format!("{command} --sprt 0,50"), &["--adjudicate-pieces"]);

    let ran = scratch.ok(&format!("{command} --adjudicate-pieces 7 --out late"));
    assert_mentions(&ran.out, &["adjudicated and not played out"]);
    for game in
        scratch.table("late/games.csv").iter().filter(|game| &game["ending"] == "adjudicated")
    {
        assert!(
            game["moves"].rsplit(' ').next().unwrap().contains('x')
                && game["moves"].matches('x').count() == 1
        );
    }
}

#[test]
fn claims_and_the_cells_of_a_sweep_are_marked() {
    let scratch = with_tables();
    let claim = "[[claim]]\nname = 'even'\nmetric = 'a_score'\nabove = 0.4";
    let keys = "variant = 'five-mens-morris:pieces=4'\na = ['easy', 'v1']\nb = 'random'\ngames = 200\nadjudicate = 'tables'";
    let ran = scratch.write("it.toml", format!("{keys}\n{claim}")).ok("run it.toml --out out");
    assert_eq!(
        ran.out.lines().filter(|line| line.ends_with(" unplayed")).count(),
        3,
        "{}",
        ran.out
    );
    assert_mentions(
        &scratch.table("out/claims.csv")[0]["reason"],
        &["tables ended 400 games in 2 cells"],
    );
}

#[test]
fn a_comparison_names_every_setting_that_differs() {
    let (scratch, command) =
        (with_tables(), format!("match v3:depth=1 easy {SMALL} --opening-turns 2"));
    scratch.ok(&format!("{command} --games 20 --clock 100+1 --out before"));
    scratch.ok(&format!("{command} --games 30 --clock 200+1 --time-margin-ms 5 --adjudicate tables --seed 2 --out after"));
    let ran = scratch.ok("compare before after");
    assert_mentions(
        &ran.err,
        &[
            "`clock` is 100+1 before and 200+1 after",
            "`time_margin_ms`",
            "`adjudicate`",
            "`seed`",
            "`games`",
        ],
    );
    assert_mentions(&ran.out, &["2 opening turns, but `clock` is 100+1 before"]);
    let rows: Vec<Value> =
        serde_json::from_str(&scratch.ok("compare before after --format json").out).unwrap();
    assert!(kinds(&rows[0]["caveats"]).contains(&"settings"));
}

#[test]
fn shards_and_folders_that_store_none_have_the_same_caveats() {
    let (scratch, command) =
        (Scratch::new(), "match v1:depth=2 v1:depth=1 --opening-turns 1 --games 100");
    for flags in ["--out whole", "--shard 1/2 --out 1", "--shard 2/2 --out 2"] {
        scratch.ok(&format!("{command} {flags}"));
    }
    scratch.ok("merge 1 2 --out merged");
    scratch.ok("analyze whole/games.csv --out analysed");
    let mut manifest = scratch.json("whole/manifest.json");
    let caveats = manifest.as_object_mut().unwrap().remove("caveats").unwrap();
    assert!(kinds(&caveats).contains(&"few-distinct"));
    for folder in ["merged", "analysed"] {
        assert_eq!(scratch.json(&format!("{folder}/manifest.json"))["caveats"], caveats);
    }
    scratch.write("whole/manifest.json", manifest.to_string()).ok("report whole");
    assert_mentions(&scratch.read("whole/report.html"), &[caveats[0]["text"].as_str().unwrap()]);
}
