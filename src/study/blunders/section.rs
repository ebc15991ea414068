//! Blunders in a report.

use std::path::Path;

use itertools::Itertools;

use super::figures::figures;
use super::parity::{self, ParityRow};
use super::rates::{BlunderRow, BlunderSample, labelled, overview};
use crate::base::error::Result;
use crate::experiment::definition::Plan;
use crate::render::table::{Unit, read_rows};
use crate::run::store::Manifest;
use crate::study::report::{Presented, Rounding, Section};
use crate::study::review::judging::BlunderMetric;

impl Presented for BlunderRow {
    const ROUNDING: Rounding =
        Rounding::Digest(|job| Ok(overview(&labelled(job.stored.rows()?, job.plan))));

    fn sections(folder: &Path, manifest: &Manifest) -> Result<Vec<Section>> {
        let section = section_of(read_rows(folder)?, &read_rows(folder)?, &manifest.job.plan());
        Ok(Vec::from_iter(section))
    }
}

/// `None` where a run has not been judged.
pub fn section_of(rows: Vec<BlunderRow>, parity: &[ParityRow], plan: &Plan) -> Option<Section> {
    let rows = labelled(rows, plan);
    let mut section = Section {
        name: "blunders".into(),
        question: "How often do the engines throw away a win or a draw?".into(),
        answer: answer(&rows),
        figures: figures(&rows),
        ..Section::default()
    };
    section.fold("Blunders", &rows, overview);

    section.fold("Blunders at even depths less those at odd ones", parity, parity::digest);
    (!rows.is_empty()).then_some(section)
}

fn answer(rows: &[BlunderRow]) -> String {
    let sentence = |(sample, place): (BlunderSample, &str)| {
        let parts = [(BlunderMetric::WinThrown, "a win"), (BlunderMetric::DrawThrown, "a draw")];
        let parts = parts.into_iter().filter_map(|(metric, what)| {
            let rates = rows.iter().filter(|row| (row.sample, row.metric) == (sample, metric));
            let bounds = rates.map(|row| row.bounds).filter(|it| it.estimate.is_some());
            let (least, greatest) = bounds.minmax_by_key(|it| it.estimate).into_option()?;
            let range =
                [least, greatest].map(|it| Unit::Percent.round(it)).iter().dedup().join(" up to ");
            Some(format!("{what} in {range} of their chances"))
        });
        let parts = parts.collect_vec();
        (!parts.is_empty()).then(|| format!("In {place} they throw away {}.", parts.join(", and ")))
    };
    let sentences =
        [(BlunderSample::Games, "their games"), (BlunderSample::Endgames, "random endgames")]
            .map(sentence);
    match sentences.into_iter().flatten().join(" ") {
        none if none.is_empty() => {
            "No turn that the tables reach could have been a blunder.".into()
        }
        text => text,
    }
}
