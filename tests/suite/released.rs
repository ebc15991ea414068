//! What an earlier release wrote opens whole in this one.

use std::path::Path;

use crate::reports::figures;
use crate::support::*;

/// Each folder, and the command that made it.
fn runs(release: &str) -> [(&'static str, &'static str); 4] {
    let sprt = match release {
        "2431e81" => "match v2:depth=2 v2:depth=1 --opening-turns 4 --sprt 0,50 --seed 7",
        _ => "match v2:depth=3 easy --opening-turns 4 --sprt 0,40",
    };
    let endings = "match random random --games 200 --variant morabaraba:quiet_limit=30,turn_limit=110 --seed 8";
    [
        ("finished", "run sweep.toml"),
        ("league", "run league.toml"),
        ("sprt", sprt),
        ("endings", endings),
    ]
}

/// The game that its solved tables serve.
const UNLIMITED: &str = "--variant five-mens-morris:pieces=4,three_piece_limit=0";
const RELEASES: [&str; 2] = ["2431e81", "7b45f0b"];

fn released(release: &str) -> Scratch {
    fn copy(from: &Path, to: &Path) {
        std::fs::create_dir_all(to).unwrap();
        for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
            match entry.path().is_dir() {
                true => copy(&entry.path(), &to.join(entry.file_name())),
                false => _ = std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
            }
        }
    }
    let scratch = Scratch::new();
    copy(&data_file("released").join(release), &scratch.path(""));
    scratch
}

#[track_caller]
fn assert_has_tables_of(release: &str, scratch: &Scratch, folder: &str, run: &str, left_out: &str) {
    let (new, mut old) = (scratch.csv_files(folder), released(release).csv_files(run));
    old.retain(|name, _| name != left_out && !name.starts_with("experiment/"));
    assert!(old.contains_key("summary.csv"));
    // The rule for verdicts no longer asks a claim with a threshold for a sample of 200.
    let revised =
        |text: &str| text.replace("240,,,inconclusive,true,0.5", "240,,,consistent,true,0.5");
    if let Some(ratings) = old.remove("ratings.csv") {
        // The intervals of ratings were too narrow, and are the only values that are corrected.
        let without_intervals = |text: &str| {
            let columns =
                ["variant", "engine", "elo", "games", "first_move_elo", "league", "opening"];
            rows(text)
                .iter()
                .map(|row| columns.map(|column| row[column].to_owned()))
                .collect::<Vec<_>>()
        };
        assert_eq!(without_intervals(&new["ratings.csv"]), without_intervals(&ratings));
    }
    old.iter().for_each(|(name, text)| assert_extends(&new[name], &revised(text)));
}

fn games_file(run: &str) -> String {
    format!("{run}/games.csv{}", if run == "league" { ".gz" } else { "" })
}

#[test]
fn its_experiments_play_the_same_games_to_the_same_tables() {
    for release in RELEASES {
        let scratch = released(release);
        for (run, command) in runs(release) {
            scratch.ok(&format!("{command} --out new-{run}"));
            assert_has_tables_of(release, &scratch, &format!("new-{run}"), run, "");
        }
    }
}

#[test]
fn its_finished_runs_are_resumed_from_their_journals() {
    for release in RELEASES {
        let scratch = released(release);
        for (run, command) in runs(release) {
            std::fs::remove_file(scratch.path(&games_file(run))).unwrap();
            let journal = || std::fs::read(scratch.path(&format!("{run}/journal.bin"))).unwrap();
            let before = journal();
            scratch.ok(&format!("{command} --out {run} --resume"));
            assert!(journal() == before, "{run} was played again");
            assert_has_tables_of(release, &scratch, run, run, "");
        }
    }
}

#[test]
fn its_killed_run_goes_on_to_the_tables_of_an_unbroken_one() {
    for release in RELEASES {
        let (scratch, command) = (released(release), "match hard hard --games 200 --seed 9");
        let kept = std::fs::read(scratch.path("killed/.millstat/journal.bin")).unwrap();
        scratch.ok(&format!("{command} --out killed --resume"));
        assert!(std::fs::read(scratch.path("killed/journal.bin")).unwrap().starts_with(&kept));
        scratch.ok(&format!("{command} --out whole"));
        scratch.assert_same_tables("killed", "whole");
    }
}

#[test]
fn its_runs_are_extended() {
    for release in RELEASES {
        let scratch = released(release);
        for (run, command) in &runs(release)[..2] {
            scratch.ok(&format!("{command} --games 100 --out {run} --resume"));
            scratch.ok(&format!("{command} --games 100 --out whole-{run}"));
            scratch.assert_same_tables(run, &format!("whole-{run}"));
        }
    }
}

#[test]
fn its_shards_are_merged_with_each_other_and_with_new_ones() {
    for release in RELEASES {
        let scratch = released(release);
        scratch.ok("run sweep.toml --shard 2/2 --out new");
        for other in ["shard2", "new"] {
            scratch.ok(&format!("merge shard1 {other} --out with-{other}"));
            assert_has_tables_of(release, &scratch, &format!("with-{other}"), "finished", "");
        }
    }
}

#[test]
fn its_games_are_analysed_and_verified() {
    for release in RELEASES {
        let scratch = released(release);
        let sprt = if release == "2431e81" { 62 } else { 78 };
        for (run, games) in [("finished", 240), ("league", 240), ("sprt", sprt), ("endings", 200)] {
            let file = games_file(run);
            assert_eq!(
                scratch.ok(&format!("verify {file}")).out,
                format!("All {games} games are right.\n")
            );
            scratch.ok(&format!("analyze {file} --out again-{run}"));
            assert_has_tables_of(release, &scratch, &format!("again-{run}"), run, "games.csv");
        }
    }
}

#[test]
fn its_runs_are_reported() {
    for release in RELEASES {
        let scratch = released(release);
        for (run, figure) in [
            ("finished", "branching"),
            ("league", "ratings"),
            ("sprt", "sprt"),
            ("endings", "endings"),
        ] {
            scratch.ok(&format!("report {run}"));
            assert!(figures(&scratch, run).contains(&figure.to_owned()), "{run}");
            assert_mentions(&scratch.read(&format!("{run}/report.html")), &["The shortest game"]);
            let tables = scratch.csv_files(run);
            assert!(
                released(release).csv_files(run).iter().all(|(name, text)| tables[name] == *text)
            );
        }
    }
}

#[test]
fn its_tables_are_probed_checked_and_played_from() {
    for release in RELEASES {
        let (scratch, variant) = (released(release), UNLIMITED);
        let values = scratch.csv("probe --tables tables --position b2,b4,d6/c5,d5,f2/0,0/first");
        find(&values, "turn=d6-b6xf2 value=win distance=1");
        let ran = scratch.ok(&format!("solve {variant} --out tables --check"));
        assert_mentions(&ran.err, &[" 0 tables to solve", "follow from their successors"]);
        assert_extends(
            &scratch.read("tables/endgames.csv"),
            &released(release).read("tables/endgames.csv"),
        );

        scratch.ok(&format!("solve {variant} --out new"));
        let [old, new] = ["tables", "new"].map(|folder| {
            scratch.csv(&format!("match perfect:tables={folder} easy {variant} --games 20"))
        });
        assert_eq!(old, new);
    }
}

#[test]
fn its_tables_without_distances_are_checked_and_give_the_same_values() {
    let (scratch, position) = (released("7b45f0b"), "b2,b4,d6/c5,d5,f2/0,0/first");
    let ran = scratch.ok(&format!("solve --wdl {UNLIMITED} --out wdl --check"));
    assert_mentions(
        &ran.err,
        &[" 0 tables to solve", "follow from their successors", "cannot show"],
    );
    find(
        &scratch.csv(&format!("probe --tables wdl {UNLIMITED} --position {position}")),
        "turn=d6-b6xf2 value=win",
    );
}

#[test]
fn under_a_limit_its_tables_give_no_verdict_that_may_fall_and_name_the_solve_that_renews_them() {
    let (game, won) = ("--variant five-mens-morris:pieces=4", "b2,b4,d6,f6/c5,d5,f2,e3/0,0/first");
    for (release, folder, flag) in [("2431e81", "tables", ""), ("24bdfa7", "wdl", " --wdl")] {
        let scratch = released(release);
        let solve = format!("solve {game}{flag} --out {folder}");
        let advice = [format!("`millstat solve {game}{flag} --out "), format!("{folder} --force`")];
        let before = snapshot(&scratch.path(folder));
        for command in [
            format!("probe --tables {folder} --variant five-mens-morris:pieces=4 --line"),
            format!("match perfect:tables={folder} easy {game}"),
            format!("match easy easy {game} --adjudicate {folder}"),
        ] {
            scratch.refused(&command, &["three_piece_limit=0", &advice[0], &advice[1]]);
        }
        scratch.refused(&solve, &["three_piece_limit=0", "again with --force"]);
        let short = "--variant five-mens-morris:three_piece_limit=1";
        scratch.refused(
            &format!("probe --tables {folder} {short} --position {won}"),
            &["earlier release"],
        );
        let values =
            scratch.csv(&format!("probe --tables {folder} {short} --position b2/d2/3,3/first"));
        assert!(values.iter().all(|row| ["draw", ""].contains(&&row["value"])), "{values:?}");
        assert!(before == snapshot(&scratch.path(folder)));

        scratch.ok(&format!("{solve} --force"));
        assert_mentions(
            &scratch.ok(&format!("{solve} --check")).err,
            &[" 0 tables to solve", "makes progress"],
        );
        find(&scratch.csv(&format!("probe --tables {folder} --position {won}")), "turn= value=win");
    }
}

#[test]
fn its_review_is_reported_and_made_again_to_the_same_tables() {
    let scratch = released("7b45f0b");
    let before = scratch.csv_files("reviewed");
    scratch.ok("report reviewed");
    assert_mentions(
        &scratch.read("reviewed/report.html"),
        &["Why do they lose?", "throw away a win"],
    );
    scratch.ok("solve --wdl --variant five-mens-morris:pieces=4 --out wdl --force");
    scratch.ok("review reviewed --tables wdl");
    // Its games repeat positions, and that release did not count a repetition as a chance to blunder.
    let blunders = "blunders reviewed --tables wdl --positions 20";
    scratch.refused(blunders, &["--force"]);
    for (name, text) in &before {
        // That release did not count this.
        let now = scratch.read(&format!("reviewed/{name}"));
        let now = now.split_inclusive('\n').filter(|row| !row.contains(",lost_from_opening,"));
        assert_extends(&now.collect::<String>(), text);
    }
    scratch.ok(&format!("{blunders} --force"));
    let [old, new] = [rows(&before["blunders.csv"]), scratch.table("reviewed/blunders.csv")];
    let counts = |rows: Vec<Row>| rows.iter().map(|row| row.number("count")).collect::<Vec<_>>();
    assert_eq!(counts(old), counts(new));
}

#[cfg(unix)]
#[test]
fn its_run_with_a_program_is_resumed_and_reported() {
    let scratch = released("7b45f0b");
    let before = scratch.csv_files("program");
    scratch
        .ok("match ./last.py random --games 20 --turns --opening-turns 2 --out program --resume");
    before
        .iter()
        .for_each(|(name, text)| assert_extends(&scratch.read(&format!("program/{name}")), text));
    scratch.ok("report program");
}

#[test]
fn its_saved_and_converted_games_are_read() {
    let scratch = released("7b45f0b");
    assert_eq!(scratch.ok("verify sprt.pgn").out, "All 78 games are right.\n");
    scratch.ok("verify played.csv");
    scratch.ok("analyze played.csv");
}

#[test]
fn its_runs_from_the_empty_board_keep_it_however_they_go_on() {
    let (release, scratch) = ("24bdfa7", released("24bdfa7"));
    scratch.write("elsewhere.toml", scratch.read("empty-board/experiment/experiment.toml"));
    for (command, folder) in [
        ("run pair-format-1.toml", "stated"),
        ("run elsewhere.toml", "copied"),
        ("run empty-board", "repeated"),
        ("run repeated", "twice"),
        ("run pair.toml", "empty-board"),
        ("run pair.toml --resume", "empty-board"),
    ] {
        scratch.ok(&format!("{command} --out {folder}"));
        assert_has_tables_of(release, &scratch, folder, "empty-board", "");
    }
    assert_mentions(&scratch.ok("run pair.toml --out new").out, &["standard openings"]);
    for run in ["set-up", "sesotho"] {
        scratch.ok(&format!("report {run}"));
        scratch.ok(&format!("run {run} --out new-{run}"));
        assert_eq!(
            scratch.read(&format!("new-{run}/games.csv")),
            scratch.read(&format!("{run}/games.csv"))
        );
    }

    let command = "match hard v2:depth=5 --games 400 --seed 9";
    let kept = std::fs::read(scratch.path("killed/.millstat/journal.bin")).unwrap();
    assert_mentions(
        &scratch.ok(&format!("{command} --out killed --resume")).out,
        &["from the empty board"],
    );
    assert!(std::fs::read(scratch.path("killed/journal.bin")).unwrap().starts_with(&kept));
}

#[test]
fn its_page_says_that_a_run_was_from_the_empty_board() {
    let scratch = released("24bdfa7");
    scratch.ok("report empty-board");
    let page = scratch.read("empty-board/report.html");
    assert!(page.contains("from the empty board") && !page.contains("stronger"));
}

#[test]
fn its_tunings_go_on_with_their_openings() {
    let scratch = released("24bdfa7");
    for _ in 0..2 {
        scratch
            .ok("tune --engine v2:depth=2 --parameter two=0..40 --games 400 --out tuning --resume");
        let before = released("24bdfa7").csv_files("tuning");
        before.iter().for_each(|(name, text)| {
            assert_extends(&scratch.read(&format!("tuning/{name}")), text)
        });
    }
    scratch.ok("tune --engine v2:depth=3 --parameter guard=-50..50 --games 12000 --out tuning-killed --resume");
    find(&scratch.table("tuning-killed/tuning.csv"), "games=12000 setting=3");
}

#[test]
fn its_exam_is_reported_and_set_again() {
    let scratch = released("24bdfa7");
    let (before, command) =
        (scratch.csv_files("exam"), "exam v2:depth=2 v3:nodes=200 --positions questions.csv");
    scratch.ok("report exam");
    scratch.refused(command, &["--variant"]);
    scratch.refused("match easy random --position questions.csv", &["--variant"]);
    scratch.ok("match easy random --position questions.csv --variant five-mens-morris:pieces=4");
    scratch.ok(&format!("{command} --variant five-mens-morris:pieces=4 --out exam"));
    before
        .iter()
        .for_each(|(name, text)| assert_extends(&scratch.read(&format!("exam/{name}")), text));
    assert_mentions(
        &scratch.ok(&format!("solve --wdl {UNLIMITED} --out wdl --check")).err,
        &[" 0 tables to solve"],
    );
}
