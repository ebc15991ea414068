//! A tuning in the terminal and in a report.

use std::path::Path;

use itertools::Itertools;

use super::last_match::{MATCH, is_match_of};
use super::spsa::PathRow;
use crate::base::error::Result;
use crate::engine::Resources;
use crate::experiment::definition::STANDARD;
use crate::experiment::metrics::Metric;
use crate::experiment::results::Severity;
use crate::render::charts::ChartAxis;
use crate::render::table::{Bounds, Table, Unit, counted, read_rows, row};
use crate::run::store::{Job, Manifest, check_tables, identity, read_manifest};
use crate::study::report::figures::{Dot, Figure, LineChart};
use crate::study::report::{Presented, Rounding, Section, SectionTable};

/// A setting that ends within this share of its range from a bound may want to go further.
const NEAR_A_BOUND: f64 = 0.05;
pub const KEEPS_THE_GIVEN: &str =
    "The tuned engine lost its match, so best.txt keeps the one that was given";
const METHOD: &str = "A path wanders even where a setting does not matter, so only the match says whether the \
    engine has gained. Its games had no part in the tuning.";

/// Each setting's rows, in the order of the games.
fn paths(rows: &[PathRow]) -> impl Iterator<Item = Vec<&PathRow>> {
    let names = rows.iter().map(|row| &row.parameter).unique();
    names.map(|name| rows.iter().filter(|row| row.parameter == *name).collect())
}

/// Where each setting began and ended, and a warning for each that ended at a bound.
pub fn digest(rows: &[PathRow]) -> (Table<'static>, Vec<String>) {
    let ends = paths(rows).map(|path| (path[0], path[path.len() - 1])).collect_vec();
    let lines = ends.iter().map(|(first, last)| {
        row![&first.parameter, first.least, first.most, first.setting, last.setting]
    });
    let warning = |(_, last): &(_, &PathRow)| {
        let is_near = |it: &f64| (last.value - it).abs() < NEAR_A_BOUND * (last.most - last.least);
        let bound = [last.least, last.most].into_iter().find(is_near)?;
        let name = &last.parameter;
        Some(format!("`{name}` ended near its bound of {bound}, so its best value may lie beyond"))
    };
    let table =
        Table::with_columns(["setting", "least", "most", "start", "end"], lines.collect_vec());
    (table, ends.iter().filter_map(warning).collect())
}

impl Presented for PathRow {
    const ROUNDING: Rounding = Rounding::Digest(|job| Ok(digest(&job.stored.rows()?).0));
    const IS_MAIN: bool = true;

    fn is_on_page_of(job: &Job) -> bool {
        matches!(job, Job::Tuning(_))
    }

    /// The tuning, and then its match if that is finished.
    fn sections(folder: &Path, manifest: &Manifest) -> Result<Vec<Section>> {
        let Job::Tuning(tuning) = &manifest.job else { return Ok(Vec::new()) };
        let rows: Vec<PathRow> = read_rows(folder)?;
        let (table, warnings) = digest(&rows);
        let played = match_section(&folder.join(MATCH), tuning, &manifest.drawn_metrics)?;
        let keeps_the_given = tuning.last_match.as_ref().is_some_and(|last| last.keeps_the_given);
        let stored = counted(rows.last().map_or(0, |row| row.games), "game");
        let answer = match played.as_ref().map(|played| &played.answer) {
            Some(answer) if keeps_the_given => {
                format!("{answer} These were fresh games. {KEEPS_THE_GIVEN}.")
            }
            Some(answer) => format!("{answer} These were fresh games."),
            None => format!(
                "There is no verdict yet. It has stored {stored} of tuning, and its match is not finished: \
                 repeat its command with --resume."
            ),
        };
        let own = Section {
            name: "tuning".into(),
            question: "Has tuning made the engine stronger?".into(),
            answer,
            caveats: warnings.into_iter().map(|it| (Severity::Warning, it)).collect(),
            figures: paths(&rows).filter_map(|path| figure(&path)).collect(),
            lead: Some(SectionTable::of::<PathRow>("Settings", table)),
            paragraphs: vec![in_words(tuning), METHOD.into()],
            ..Section::default()
        };
        Ok([own].into_iter().chain(played).collect())
    }
}

fn match_section(
    folder: &Path,
    tuning: &identity::Tuning,
    asked: &[Metric],
) -> Result<Option<Section>> {
    let Some(run) = read_manifest(folder)?.filter(|run| is_match_of(run, tuning)) else {
        return Ok(None);
    };
    check_tables(folder, &run)?;
    Ok(Section::of_run(folder, &run, asked, &Resources::default())?.map(|mut section| {
        section.files().flatten().for_each(|name| name.insert_str(0, &format!("{MATCH}/")));
        Section { name: MATCH.into(), ..section }
    }))
}

impl identity::Tuning {
    pub fn openings_in_words(&self) -> String {
        let turns = counted(self.opening_turns, "opening turn");
        match (&*self.opening, self.opening_turns) {
            ("", _) => turns,
            (STANDARD, 0) => "the standard openings".into(),
            (opening, _) => format!("the opening {opening}, {turns}"),
        }
    }
}

fn in_words(tuning: &identity::Tuning) -> String {
    let identity::Tuning { engine, variant, seed, .. } = tuning;
    let openings = tuning.openings_in_words();
    let (parameters, games) = (tuning.parameters.join(", "), counted(tuning.games, "game"));
    let starts = tuning.announced.iter().map(|setting| format!(", from {setting}")).join("");
    format!(
        "This is a tuning of {parameters} of {engine} in {variant}, over {games} with {openings} and seed {seed}{starts}."
    )
}

fn figure(path: &[&PathRow]) -> Option<Figure> {
    let PathRow { parameter, least, most, .. } = path[0];
    let y = ChartAxis::new(parameter, Unit::Plain).guided([*least, *most], "its bounds");
    let chart = LineChart {
        name: format!("tuning-{parameter}"),
        title: format!("The path of {parameter}"),
        caption: "A path that still climbs or falls at its end needs more games.",
        ..LineChart::new("games", y, String::new())
    };
    let dot =
        |row: &&PathRow| Dot::new(Default::default(), row.games as f64, Bounds::bare(row.value));
    chart.figure(&path.iter().map(dot).collect_vec())
}
