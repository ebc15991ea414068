//! A run never destroys another, nor anything that millstat did not write.

use crate::support::*;

const SMALL: &str = "--variant five-mens-morris:pieces=4";
const MATCH: &str = "match random random --games 20 --out out";

#[test]
fn a_different_run_is_refused_until_it_is_forced() {
    let scratch = Scratch::new();
    scratch.ok(MATCH);
    let before = scratch.write("out/notes.txt", "mine").csv_files("out");
    scratch.ok(MATCH);
    for (words, difference) in [
        (format!("{MATCH} --seed 2"), "seed is 1, not 2"),
        (MATCH.replace("20", "40"), "20 games"),
        (format!("{MATCH} --opening-turns 1"), "random against random"),
        (format!("{MATCH} --precision 0.1"), "stopping rule"),
        ("reproduce --quick --out out".into(), "`run` or `match`"),
    ] {
        scratch.refused(&words, &["different run", difference, "--force"]);
        assert_eq!(scratch.csv_files("out"), before);
    }
    scratch.ok(&format!("{MATCH} --seed 2 --force --no-games"));
    assert!(!scratch.path("out/games.csv").exists() && !scratch.path("out/.millstat").exists());
    assert_eq!(scratch.read("out/notes.txt"), "mine");
}

#[test]
fn the_same_run_without_games_keeps_those_that_were_written() {
    let scratch = Scratch::new();
    scratch.ok(MATCH);
    scratch.ok(&format!("{MATCH} --no-games"));
    scratch.ok("verify out/games.csv");
}

#[test]
fn someone_elses_file_is_never_replaced() {
    for name in ["summary.csv", "games.csv", "manifest.json"] {
        let scratch = Scratch::new();
        scratch
            .write(&format!("out/{name}"), "{}")
            .refused(&format!("{MATCH} --force"), &[name, "left alone"]);
        assert_eq!(scratch.read(&format!("out/{name}")), "{}");
    }
}

#[test]
fn a_manifest_cannot_make_millstat_remove_a_file_outside_its_folder() {
    let scratch = Scratch::new();
    scratch.write("mine.txt", "mine").ok(MATCH);
    scratch.write(
        "out/manifest.json",
        scratch.read("out/manifest.json").replace("games.csv", "../mine.txt"),
    );
    scratch.ok(&format!("{MATCH} --seed 2 --force --no-games"));
    assert_eq!(scratch.read("mine.txt"), "mine");
}

#[test]
fn a_folder_from_a_later_release_is_refused_by_its_format() {
    let scratch = Scratch::new();
    scratch.ok(MATCH);
    scratch.write(
        "out/manifest.json",
        scratch
            .read("out/manifest.json")
            .replace("\"format_version\": 2", "\"format_version\": 99"),
    );
    scratch.refused(MATCH, &["format 99", "update millstat"]);
}

#[test]
fn an_experiments_name_cannot_lead_out_of_the_runs_folder() {
    let scratch = Scratch::new();
    scratch.write("it.toml", "name = '../../a b'\na = 'random'\ngames = 2").ok("run it.toml");
    assert!(scratch.path("runs/a-b/summary.csv").exists());
}

#[test]
fn what_is_read_is_not_written_over() {
    let scratch = Scratch::new();
    for (folder, seed) in [("x", 1), ("y", 2)] {
        scratch.ok(&format!("match easy random {SMALL} --games 4 --seed {seed} --out {folder}"));
        std::fs::remove_file(scratch.path(&format!("{folder}/manifest.json"))).unwrap();
    }
    scratch.ok("review x/games.csv --judge easy");
    scratch.ok(&format!("solve --wdl {SMALL} --out tables"));
    let before = snapshot(&scratch.write("position", "start").path(""));
    scratch.refused("review y/games.csv --judge easy", &["it is of other games", "--force"]);
    scratch.refused("show x/games.csv --svg y/../x/games.csv --force", &["being read"]);
    scratch.refused("show --position position --svg position --force", &["being read"]);
    scratch.refused("solve --wdl --variant six-mens-morris:protection=none --reuse tables --out tables/ --force", &["--reuse"]);
    assert!(snapshot(&scratch.path("")) == before);
    scratch.ok("review y/games.csv --judge easy --force");

    scratch.ok("reproduce first-move --games 2 --games-format csv --out whole");
    scratch.refused("review whole/first-move --judge easy --out whole --force", &["would be lost"]);
}
