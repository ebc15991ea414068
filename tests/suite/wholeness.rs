//! Whatever is read is whole or refused by name, and a refusal changes no byte.

use std::collections::BTreeMap;

use millstat::Dice;

use crate::keeping::snapshot;
use crate::support::*;

const SMALL: &str = "--variant five-mens-morris:pieces=4";

fn cut(scratch: &Scratch, name: &str) {
    let text = scratch.read(name);
    scratch.write(name, &text[..=text[..text.len() * 2 / 3].rfind('\n').unwrap()]);
}

#[test]
fn a_table_that_is_cut_short_is_refused_by_every_reader() {
    for (file, readers) in [
        ("turns.csv", &["report out", "export out/turns.csv"][..]),
        ("summary.csv", &["report out", "report out --pdf", "export out", "export out --rounded"]),
        (
            "games.csv",
            &[
                "analyze out/games.csv",
                "verify out/games.csv",
                "review out",
                "convert out/games.csv x.pgn",
                "export out/games.csv",
            ],
        ),
    ] {
        for has_counts in [true, false] {
            let scratch = Scratch::new();
            scratch.ok(&format!("match easy random {SMALL} --games 10 --turns --out out"));
            let mut manifest = scratch.json("out/manifest.json");
            manifest.as_object_mut().unwrap().retain(|key, _| has_counts || key != "rows");
            cut(scratch.write("out/manifest.json", manifest.to_string()), &format!("out/{file}"));
            readers.iter().for_each(|command| scratch.refused(command, &[file, "cut short"]));
        }
    }
}

#[test]
fn a_folder_with_any_hole_is_refused_until_it_is_solved_again() {
    for (flag, kind) in [("", "table"), ("--wdl", "wdl")] {
        let (scratch, solve) = (Scratch::new(), format!("solve {SMALL} {flag} --out tables"));
        scratch.ok(&solve);
        scratch.ok(&format!("match easy random {SMALL} --games 2 --out out"));
        let tables = entries(scratch.path("tables"))
            .into_iter()
            .filter(|it| it.extension().unwrap() == kind);
        for path in tables {
            let (name, bytes) =
                (path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
            std::fs::remove_file(&path).unwrap();
            // Where a side flies, a solve without distances has a table of each kind.
            if !path.with_extension("table").exists() {
                scratch.refused("probe --tables tables", &[name, "missing"]);
            }
            std::fs::write(&path, bytes).unwrap();
        }
        std::fs::remove_file(scratch.path(&format!("tables/4-4.{kind}"))).unwrap();
        let readers = [
            format!("match perfect:tables=tables easy {SMALL} --games 2"),
            format!("match easy easy {SMALL} --adjudicate tables --games 2"),
            "review out --tables tables".into(),
            "blunders out --tables tables --positions 2".into(),
        ];
        readers.iter().for_each(|command| scratch.refused(command, &["4-4.", "missing"]));
        scratch.ok(&solve);
        readers.iter().for_each(|command| drop(scratch.ok(command)));
    }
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
    assert_mentions(&scratch.ok("review out --judge medium").err, &["replaces", "removed", "pdf/"]);
    assert!(
        !scratch.path("out/pdf").exists()
            && scratch.read("out/report.html").contains("the judge is medium")
    );
}

#[test]
fn a_file_with_too_many_pairings_is_reviewed_as_one_player() {
    let scratch = Scratch::new();
    let games: String = (0..100_001).map(|game| format!("a{game},b{game},first,a1\n")).collect();
    let ran = scratch
        .write("it.csv", format!("first,second,result,moves\n{games}"))
        .ok("review it.csv --judge v1:depth=1 --format csv");
    assert_mentions(&ran.err, &["100,000 pairings"]);
    find(&rows(&ran.out), "engine=all metric=lost count=100001 total=200002");
}

fn random_command(dice: &mut Dice) -> String {
    let mut pick = |choices: &[&'static str]| *dice.pick(choices);
    let (force, tables, other) = (pick(&["", "", "--force"]), pick(&["t", "u"]), pick(&["t", "u"]));
    let variant = pick(&["pieces=3", "pieces=3", "pieces=3,protection=none"]);
    let (run, games, out) = (pick(&["x", "y"]), pick(&["4", "4", "6"]), pick(&["x", "y", "z"]));
    let flags = pick(&[
        "",
        "",
        "--turns",
        "--resume",
        "--force",
        "--no-games",
        "--confidence 0.9",
        "--seed 2",
    ]);
    let judge = pick(&["easy", "v1:depth=1"]);
    match pick(&[
        "solve", "reuse", "match", "match", "match", "review", "file", "report", "pdf", "blunders",
        "analyze", "svg", "convert",
    ]) {
        "solve" => format!(
            "solve --variant five-mens-morris:{variant} {} --out {tables} {force}",
            pick(&["", "--wdl"])
        ),
        "reuse" => format!(
            "solve --variant five-mens-morris:{variant} --wdl --reuse {other} --out {tables} {force}"
        ),
        "match" => format!(
            "match easy random --variant five-mens-morris:pieces=3 --games {games} --out {run} {flags}"
        ),
        "review" => format!("review {run} --judge {judge}"),
        "file" => format!("review {run}/games.csv --judge {judge} --out {out} {force}"),
        "report" => format!("report {out}"),
        "pdf" => format!("report {out} --pdf"),
        "blunders" => format!("blunders {run} --tables {tables} --positions 2"),
        "analyze" => format!("analyze {run}/games.csv --out {out} {force}"),
        "svg" => format!(
            "show {run}/games.csv --svg {} {force}",
            pick(&["x/games.csv", "it.svg"]).replace('x', run)
        ),
        _ => format!(
            "convert {run}/games.csv {} {force}",
            pick(&["x/games.csv", "it.pgn"]).replace('x', run)
        ),
    }
}

#[test]
fn a_refusal_changes_no_byte_and_nothing_is_lost_unannounced() {
    let mut seen = BTreeMap::<_, u32>::new();
    for seed in 0..12 {
        let (scratch, mut dice, mut history) = (Scratch::new(), Dice::new(seed), Vec::new());
        for _ in 0..60 {
            let (command, before) = (random_command(&mut dice), snapshot(&scratch.path("")));
            let (ran, after) = (scratch.run(&command), snapshot(&scratch.path("")));
            history.push(format!("{command}: {:?} {}", ran.status, ran.err));
            assert!(
                ran.status == Some(0) || ran.status == Some(2) && after == before,
                "{history:#?}"
            );
            *seen.entry(if ran.status == Some(0) { "done" } else { "refused" }).or_default() += 1;
            for (path, old) in before.iter().filter(|_| !command.contains("--force")) {
                let mut names = path.rsplit(['/', '\\']);
                let (file, folder) = (names.next().unwrap(), names.next().unwrap());
                let is_announced = match after.get(path) {
                    // A page's figures come and go with it.
                    None => {
                        folder == "figures"
                            || ran.err.contains(file)
                            || ran.err.contains(&format!("{folder}/"))
                    }
                    Some(new)
                        if file == "games.csv"
                            || file.ends_with(".wdl")
                            || file.ends_with(".table") =>
                    {
                        new.starts_with(old)
                    }
                    Some(new) if file == "review.csv" => new == old || ran.err.contains("replaces"),
                    Some(_) => true,
                };
                assert!(is_announced, "{path} is lost in {history:#?}");
                *seen.entry("removed").or_default() += u32::from(!after.contains_key(path));
            }
        }
    }
    assert!(seen.len() == 3 && seen.values().all(|&count| count > 10), "{seen:?}");
}

#[test]
fn what_is_read_is_not_written_over() {
    let scratch = Scratch::new();
    for (folder, seed) in [("x", 1), ("y", 2)] {
        scratch.ok(&format!("match easy random {SMALL} --games 4 --seed {seed} --out {folder}"));
        std::fs::remove_file(scratch.path(&format!("{folder}/manifest.json"))).unwrap();
    }
    scratch.ok("review x/games.csv --judge easy");
    scratch.ok("review x/games.csv --judge medium");
    scratch.ok(&format!("solve --wdl {SMALL} --out tables"));
    let before = snapshot(&scratch.write("position", "start").path(""));
    scratch.refused("review y/games.csv --judge easy", &["holds the review of", "--force"]);
    scratch.refused("show x/games.csv --svg y/../x/games.csv --force", &["being read"]);
    scratch.refused("show --position position --svg position --force", &["being read"]);
    scratch.refused(
        &format!("solve --wdl {SMALL} --reuse tables --out tables --force"),
        &["also --out"],
    );
    scratch.refused("solve --wdl --variant six-mens-morris:protection=none --reuse tables --out tables/ --force", &["--reuse"]);
    assert!(snapshot(&scratch.path("")) == before);
    scratch.ok("review y/games.csv --judge easy --force");
}
