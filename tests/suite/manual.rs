//! The manual tells the truth.

use crate::support::*;

/// Every column of every table in a folder is in the data dictionary, under its file's heading.
#[track_caller]
pub fn assert_documented(scratch: &Scratch, folder: &str) {
    let sections: Vec<_> = include_str!("../../docs/columns.md").split("\n## ").collect();
    let (tables, shared) = (scratch.csv_files(folder), sections[1]);
    let tables = tables
        .iter()
        .filter(|(path, _)| !["figures/", "experiment/"].iter().any(|it| path.contains(it)));
    assert!(tables.clone().count() > 0);
    for (path, text) in tables {
        let file = format!("{}`", path.rsplit('/').next().unwrap());
        let own = sections.iter().find(|it| {
            [format!("`{file}"), format!("/{file}")]
                .iter()
                .any(|name| it.lines().next().unwrap().contains(name))
        });
        let own = own.unwrap_or_else(|| panic!("{path} has no section"));
        let columns: Vec<_> = text.lines().next().unwrap().split(',').collect();
        // The further axes stand between these two, and are named by the experiment.
        let is_axis = |index: usize| {
            columns[..index].contains(&"b_depth") && columns[index..].contains(&"metric")
        };
        for (_, column) in columns
            .iter()
            .enumerate()
            .filter(|(index, _)| !is_axis(*index) || columns[*index] == "metric")
        {
            let is_in = |section: &str| {
                section
                    .lines()
                    .filter_map(|line| line.split('|').nth(1))
                    .any(|names| names.contains(&format!("`{column}`")))
            };
            assert!(is_in(own) || is_in(shared), "`{column}` of {path} is not explained");
        }
    }
}

#[test]
fn every_column_is_in_the_data_dictionary() {
    let scratch = Scratch::new();
    scratch.ok("match easy random --sprt 0,100 --out out/sprt");
    scratch
        .write("book.txt", "a1\nd2\n")
        .ok("match easy random --games 4 --opening book.txt --turns --out out/book");
    scratch.ok("review out/book --judge easy");
    scratch.ok("rate easy --games 20 --out out/rate");
    scratch.write("it.toml", "a = 'v1'\na_depth = [1, 2, 3, 4]\nb_depth = [1, 2]\ngames = 2");
    scratch.ok("run it.toml --out out/sweep");
    scratch.ok("solve --variant five-mens-morris:pieces=3 --out out/tables");
    scratch.write("out/calibration.csv", scratch.ok("calibrate --repeats 1 --format csv").out);
    assert_documented(&scratch, "out");
}

/// Each `sh` block is run, and a plain block after it is what it prints. tests/test_tutorial.py runs the Python.
#[test]
fn the_worked_sweep_prints_what_the_tutorial_shows() {
    let (scratch, mut printed, mut compared) = (Scratch::new(), None, 0);
    let run = |line: &str| match (line.split_once(' ').unwrap(), line.split_once(" > ")) {
        (("cat", file), _) => scratch.read(file),
        (_, Some((command, file))) => {
            scratch.write(file, scratch.ok(command.strip_prefix("millstat ").unwrap()).out);
            String::new()
        }
        ((_, words), None) => scratch.ok(words).out,
    };
    for block in include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2) {
        match (block.split_once('\n').unwrap(), printed.take()) {
            (("toml", text), _) => _ = scratch.write("depths.toml", text),
            (("sh", lines), _) => printed = Some(lines.lines().map(run).collect::<String>()),
            (("", text), Some(printed)) => {
                assert_eq!(printed, text);
                compared += 1;
            }
            (("latex", text), _) => {
                let files = text
                    .split(['{', '}'])
                    .filter(|it| it.ends_with(".pdf") || it.ends_with(".tex"));
                assert_eq!(files.filter(|file| scratch.path(file).exists()).count(), 2);
            }
            _ => {}
        }
    }
    assert_eq!(compared, 1);
    let figure = scratch.read("runs/depths/figures/head-to-head-first_score.svg");
    assert!(figure == include_str!("../../docs/tutorial.svg"));
    assert_eq!(scratch.table("tidy.csv").len(), 12_800);
    assert_eq!(scratch.read("runs/again/parity.csv"), scratch.read("runs/depths/parity.csv"));
}

const README: &str = include_str!("../../README.md");

pub fn result(name: &str) -> Vec<Row> {
    let path = format!("{}/results/{name}", env!("CARGO_MANIFEST_DIR"));
    rows(&std::fs::read_to_string(path).unwrap())
}

/// Each number of a text must be the one beside it, rounded to its own digits.
#[track_caller]
fn assert_rounds_from(text: &str, shares: &[f64]) {
    let numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.').filter(|it| !it.is_empty());
    assert_eq!(numbers.clone().count(), shares.len(), "{text}");
    for (number, share) in numbers.zip(shares) {
        let digits = number.split_once('.').map_or(0, |(_, digits)| digits.len());
        let half_a_step = 0.5 * 0.1_f64.powi(digits as i32);
        assert_near(number.parse().unwrap(), 100.0 * share, half_a_step + 1e-9);
    }
}

#[test]
fn the_tables_of_the_readme_are_those_of_the_results() {
    let lines = README
        .lines()
        .map(|line| line.trim_matches('|').split('|').map(str::trim).collect::<Vec<_>>());
    let has_verdict = |cells: &Vec<&str>| {
        ["consistent", "differs", "inconclusive"]
            .iter()
            .any(|it| cells.len() > 3 && cells[cells.len() - 1].starts_with(it))
    };
    let (shown, due) = (
        lines.filter(has_verdict).collect::<Vec<_>>(),
        [result("claims.csv"), result("explanations.csv")].concat(),
    );
    assert_eq!(shown.len(), due.len());
    for (cells, row) in shown.iter().zip(&due) {
        let [.., published, measured, predicted, verdict] = cells[..] else { unreachable!() };
        assert!(verdict.starts_with(&row["verdict"]), "{cells:?}");
        if &row["method"] != "exact" {
            assert_rounds_from(measured, &["estimate", "low", "high"].map(|it| row.number(it)));
            assert_rounds_from(published, row["published"].parse().ok().as_slice());
            let range = ["predicted_low", "predicted_high"].map(|it| row[it].parse().ok());
            assert_rounds_from(predicted, &range.into_iter().flatten().collect::<Vec<_>>());
        }
    }
}

#[test]
fn the_figures_in_the_prose_of_the_readme_are_those_of_the_results() {
    let prose = README.replace('\n', " ");
    let before = |words: &str| prose.split_once(words).unwrap().0.rsplit(' ').next().unwrap();
    let consistent =
        result("claims.csv").iter().filter(|it| it["verdict"] == *"consistent").count();
    assert_eq!(before(" come out again."), consistent.to_string());
    let course = result("solved/course/course.csv");
    let games = find(&course, "metric=value_changes").number("total");
    let thrown = find(&course, "metric=first_throw_turn").number("total");
    assert_rounds_from(before(" of games."), &[thrown / games]);
    for (variant, words) in
        [("morabaraba", " against Sanmill"), ("nine-mens-morris", " in Nine Men's Morris. ")]
    {
        let summary = result(&format!("studies/sanmill-{variant}/summary.csv"));
        let score = find(&summary, "a=v4:ms=50 metric=a_score").number("estimate");
        assert_rounds_from(before(words), &[score]);
    }
    assert_mentions(&prose, &["with them the first player wins with any of 9 to 12 pieces"]);
    let starts = result("solved/starts.csv");
    assert_eq!(starts.len(), 16);
    starts.iter().for_each(|row| assert_eq!(&row["value"] == "win", &row["diagonals"] == "true"));
}

#[test]
fn every_link_to_a_file_leads_to_one() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = entries(root.join("docs")).into_iter().chain([root.join("README.md")]);
    for page in pages.filter(|page| page.extension().unwrap() == "md") {
        for link in std::fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let target = link.split([')', '#']).next().unwrap();
            let is_there = target.contains("://") || page.parent().unwrap().join(target).exists();
            assert!(is_there, "{target} in {page:?}");
        }
    }
}

#[test]
fn every_study_has_an_experiment_file() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    for kind in ["", "studies", "solved"] {
        let runs = entries(root.join("results").join(kind)).into_iter();
        for run in runs.filter(|run| run.join("summary.csv").exists()) {
            let file = root.join("experiments").join(kind).join(run.file_name().unwrap());
            assert!(file.with_extension("toml").exists(), "{run:?}");
        }
    }
}
