//! A run keeps its finished games, and no file that they have outdated.

use std::time::Duration;

use millstat::Dice;

use crate::every_job::kill_at_work;
use crate::support::*;

const MATCH: &str = "match random random --games 20 --out out";
const SMALL: &str = "--variant five-mens-morris:pieces=4";
const TIMED: &str =
    "match v3:ms=1,depth=1 random --variant morabaraba:pieces=4 --games 6 --out out";

/// Starts a long run in `out`, and kills it once it has begun.
fn kill(scratch: &Scratch, command: &str) {
    let mut child = scratch.command(command).spawn().unwrap();
    wait_until(|| scratch.path("out/.millstat/manifest.json").exists());
    child.kill().and_then(|()| child.wait()).unwrap();
}

#[test]
fn no_sequence_of_commands_loses_a_game_unasked() {
    let (mut refusals, mut kills, mut kept) = (0, 0, 0);
    for seed in 0..30 {
        let (scratch, mut dice, mut history) = (Scratch::new(), Dice::new(seed), Vec::new());
        // The second is limited by time, so its games cannot be played again.
        let engines = *dice.pick(&["random", "v3:ms=1"]);
        let (mut games, mut promised) = (2, String::new());
        for _ in 0..14 {
            games += 2 * dice.below(2);
            let run = format!(
                "match {engines} random --variant morabaraba:pieces=3,turn_limit=10 --games {games} --out out --seed {} {} {}",
                dice.pick(&[1, 1, 1, 1, 2]),
                dice.pick(&["", "--resume", "--resume", "--resume", "--force"]),
                dice.pick(&["", "", "--no-games"]),
            );
            let others = [
                "report out",
                "analyze out/games.csv --out out",
                "analyze out/games.csv --out out --confidence 0.8",
            ];
            let command = if dice.chance(0.7) { &run } else { *dice.pick(&others) };
            let before = snapshot(&scratch.path("out"));
            let mut child = scratch.command(command).spawn().unwrap();
            if dice.chance(0.25) {
                std::thread::sleep(Duration::from_micros(dice.below(20_000).into()));
                child.kill().unwrap();
            }
            let ran = Ran::from(child.wait_with_output().unwrap());
            history.push(format!("{command}: {:?} {}", ran.status, ran.err));
            assert!([None, Some(0), Some(2)].contains(&ran.status), "{history:#?}");
            assert!(
                ran.status != Some(2) || snapshot(&scratch.path("out")) == before,
                "{history:#?}"
            );
            (refusals, kills) = (
                refusals + u32::from(ran.status == Some(2)),
                kills + u32::from(ran.status.is_none()),
            );

            let now = std::fs::read_to_string(scratch.path("out/games.csv")).unwrap_or_default();
            // A forced run keeps its leave to replace the games until it has finished.
            let is_under_way = scratch.path("out/.millstat/manifest.json").exists()
                || scratch.path("out/.millstat/owned.txt").exists();
            if command.contains("--force") && ran.status != Some(2) {
                promised.clear();
            }
            assert!(now.starts_with(&promised), "{history:#?}");
            kept += u32::from(!promised.is_empty());
            if !is_under_way {
                promised = now;
            }
        }
    }
    assert!(refusals > 30 && kept > 100 && kills > 0, "{refusals} {kept} {kills}");
}

#[test]
fn games_that_cannot_be_played_again_are_replaced_only_by_force() {
    let scratch = Scratch::new();
    scratch.ok(TIMED);
    let games = scratch.read("out/games.csv");
    scratch.refused(TIMED, &["cannot be played again", "--resume", "--force"]);
    scratch.ok(&format!("{TIMED} --resume"));
    assert_eq!(scratch.read("out/games.csv"), games);
    scratch.write("out/journal.bin", "millstat journal 1 turns=1\nthe rest is lost");
    scratch.refused(
        &format!("{} --resume", TIMED.replace("games 6", "games 8")),
        &["journal.bin does not hold them"],
    );
    scratch.ok(&format!("{TIMED} --force"));
}

#[test]
fn a_refused_force_keeps_the_unfinished_run() {
    let (scratch, command) = (Scratch::new(), "match easy easy --games 1e9 --out out");
    kill(&scratch, command);
    let before = snapshot(&scratch.write("out/summary.csv", "mine").path("out"));
    scratch.refused(&format!("{command} --force"), &["summary.csv is in the way"]);
    assert!(snapshot(&scratch.path("out")) == before);
}

#[test]
fn games_outlast_a_kill_while_the_new_files_are_moved_into_place() {
    let scratch = Scratch::new();
    scratch.ok(MATCH);
    let games = scratch.read("out/games.csv");
    // Such a kill leaves no manifest but the working one, and a list of the run's files.
    let files: Vec<String> =
        serde_json::from_value(scratch.json("out/manifest.json")["files"].clone()).unwrap();
    scratch.write("out/.millstat/owned.txt", files.join("\n") + "\nmanifest.json\n");
    for name in ["manifest.json", "journal.bin"] {
        let [from, to] = ["out", "out/.millstat"].map(|folder| scratch.path(folder).join(name));
        std::fs::rename(from, to).unwrap();
    }
    scratch.ok(&format!("{MATCH} --resume --no-games"));
    assert_eq!(scratch.read("out/games.csv"), games);
}

#[test]
fn a_run_that_has_its_games_goes_on_writing_them() {
    let scratch = Scratch::new();
    scratch.ok(MATCH);
    scratch.ok(&format!("{MATCH} --no-games"));
    let ran = scratch.ok("match random random --games 40 --out out --resume --no-games");
    assert_mentions(&ran.err, &["despite --no-games"]);
    scratch.ok("match random random --games 40 --out whole");
    scratch.assert_same_tables("out", "whole");
}

#[test]
fn a_report_stays_while_it_is_true_and_is_named_when_it_goes() {
    let scratch = Scratch::new();
    for command in [MATCH, "report out", MATCH, "analyze out/games.csv --out out"] {
        assert!(!scratch.ok(command).err.contains("removed"));
    }
    for command in [
        "analyze out/games.csv --out out --confidence 0.8",
        "match random random --games 40 --out out --resume",
    ] {
        assert!(scratch.path("out/report.html").exists());
        assert_mentions(
            &scratch.ok(command).err,
            &["removed from out", "figures/, methods.md, report.html"],
        );
        assert!(
            !scratch.path("out/report.html").exists() && scratch.path("out/journal.bin").exists()
        );
        scratch.ok("report out");
    }
}

#[test]
fn a_refusal_offers_resume_only_where_that_works() {
    let scratch = Scratch::new();
    kill_at_work(&scratch, "match easy random --games 1e9", "out");
    scratch.refused("export out", &["unfinished", "--resume"]);
    let ran = scratch.run("match medium random --games 1e9 --out out");
    assert!(ran.status == Some(2) && !ran.err.contains("--resume"), "{}", ran.err);
}

#[test]
fn there_is_a_way_back_from_a_forced_run_that_did_not_finish() {
    let scratch = Scratch::new();
    scratch.ok(MATCH);
    kill(&scratch, "match easy easy --games 1e9 --out out --force");
    scratch.refused(MATCH, &["unfinished", "go back", "--resume"]);
    assert_mentions(
        &scratch.ok("match random random --games 40 --out out --resume").err,
        &["given up"],
    );
    assert_eq!(scratch.table("out/games.csv").len(), 40);

    kill(&scratch, "match random random --games 1e9 --out out --force");
    assert_mentions(
        &scratch.ok("match random random --games 40 --out out --resume").err,
        &["given up"],
    );

    kill(&scratch, "match v3:ms=5 easy --games 1e9 --out out --force");
    scratch.refused(
        "match random random --games 40 --out out --resume",
        &["cannot be played again", "delete", ".millstat"],
    );
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_written_through() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    let target = scratch.write("sub/target.toml", "old").path("sub/target.toml");
    std::fs::set_permissions(&target, PermissionsExt::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("target.toml", scratch.path("sub/link.toml")).unwrap();
    scratch.ok("init sub/link.toml --force");
    assert!(
        scratch.path("sub/link.toml").is_symlink()
            && scratch.read("sub/target.toml").contains("games")
    );
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_review_and_a_report_outlast_a_repeat_and_stale_pdfs_do_not() {
    let (scratch, command) =
        (Scratch::new(), format!("match easy random {SMALL} --games 10 --out out"));
    for command in
        [&format!("{command} --turns"), "review out --judge easy", "report out", "report out --pdf"]
    {
        scratch.ok(command);
    }
    let before = entries(scratch.path("out")).len();
    assert!(
        !scratch.ok(&command).err.contains("removed")
            && entries(scratch.path("out")).len() == before
    );
    assert!(!scratch.ok("review out --judge easy").err.contains("removed"));
    assert_mentions(&scratch.ok("review out --judge medium --force").err, &["removed", "pdf/"]);
    assert!(
        !scratch.path("out/pdf").exists()
            && scratch.read("out/report.html").contains("the judge is medium")
    );
}
