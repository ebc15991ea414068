//! A file that is cut short or missing is refused by name.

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
fn a_cut_is_seen_wherever_it_is_and_whatever_the_line_ends() {
    let scratch = Scratch::new();
    scratch
        .write(
            "it.toml",
            "engines = ['random', 'easy', 'v1:depth=1']\nopening_turns = 2\ngames = 10",
        )
        .ok("run it.toml --out out");
    let cut = |name: &str, bytes: usize| {
        let (path, whole) = (format!("out/{name}"), scratch.read(&format!("out/{name}")));
        scratch
            .write(&path, &whole[..whole.len() - bytes])
            .refused("report out", &[name, "cut short"]);
        scratch.write(&path, whole.replace('\n', "\r\n"));
    };
    [("summary.csv", 3000), ("summary.csv", 20), ("ratings.csv", 120)]
        .into_iter()
        .for_each(|(name, bytes)| cut(name, bytes));
    // As in a folder of the first release.
    let mut manifest = scratch.json("out/manifest.json");
    manifest.as_object_mut().unwrap().remove("rows").unwrap();
    scratch.write("out/manifest.json", manifest.to_string());
    cut("summary.csv", 300);
}
