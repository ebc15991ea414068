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
    scratch.ok("solve --variant five-mens-morris:pieces=3 --out out/tables");
    scratch.write("out/calibration.csv", scratch.ok("calibrate --repeats 1 --format csv").out);
    assert_documented(&scratch, "out");
}

/// Each `sh` block is run, and the plain block after it is what it prints.
#[test]
fn the_worked_experiment_prints_what_the_tutorial_shows() {
    let (scratch, mut printed, mut compared) = (Scratch::new(), String::new(), 0);
    for block in include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("toml", text) => _ = scratch.write("horizon.toml", text),
            ("sh", lines) => {
                printed = lines
                    .lines()
                    .map(|line| scratch.ok(line.strip_prefix("millstat ").unwrap()).out)
                    .collect()
            }
            (_, text) => {
                assert_eq!(printed, text);
                compared += 1;
            }
        }
    }
    assert!(compared >= 2);
    assert!(
        scratch.read("runs/horizon/figures/by-depth.svg")
            == include_str!("../../docs/tutorial.svg")
    );
}
