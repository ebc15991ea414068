//! `manifest.json`: what a folder holds, and how it came about.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::identity::{Games, Job};
use super::programs::{ProgramTraces, successors};
use crate::experiment::metrics::Metric;

pub const MANIFEST: &str = "manifest.json";
/// The version of a result folder: its manifest, its tables and its journal.
pub const FORMAT_VERSION: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub program: String,
    pub program_version: String,
    #[serde(flatten)]
    pub job: Job,
    /// Whether doing it again gives the same bytes.
    pub reproducible: bool,
    /// It is unfinished, and was begun with leave to replace what is there.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_forced: bool,
    #[serde(flatten)]
    pub programs: ProgramTraces,
    pub timings: Timings,
    /// How many pairs, answers or the like its journal had at the end.
    #[serde(default)]
    pub steps: u64,
    /// What millstat wrote here, and so may replace. Paths start from the folder.
    pub files: Vec<String>,
    /// How many rows each table was written with, so that one that is cut short shows.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rows: BTreeMap<String, u64>,
    /// The further metrics that its report has been asked to draw.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drawn_metrics: Vec<Metric>,
    /// The jobs that have added tables to a run's, such as a review.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub additions: Vec<Manifest>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timings {
    /// Since it was last resumed, if it was.
    pub seconds: f64,
    pub threads: usize,
    pub instruction_set: String,
}

impl Manifest {
    pub fn new(job: Job) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            program: env!("CARGO_PKG_NAME").into(),
            program_version: env!("CARGO_PKG_VERSION").into(),
            reproducible: job.games().is_none_or(Games::are_reproducible),
            job,
            is_forced: false,
            programs: ProgramTraces::default(),
            timings: Timings::default(),
            steps: 0,
            files: Vec::new(),
            rows: BTreeMap::new(),
            drawn_metrics: Vec::new(),
            additions: Vec::new(),
        }
    }

    /// That format knew neither the standard openings nor all of the caveats.
    pub fn is_of_format_1(&self) -> bool {
        self.format_version == 1
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest is plain data") + "\n"
    }

    pub fn lists(&self, file: &str) -> bool {
        self.files.iter().any(|name| name == file)
    }

    /// The one of the same kind as `job`.
    pub fn addition(&self, job: &Job) -> Option<&Self> {
        self.additions.iter().find(|added| discriminant(&added.job) == discriminant(job))
    }

    /// With this one in the place of any of its kind.
    pub fn with_addition(&self, new: Self) -> Self {
        let mut run = self.clone();
        run.additions.retain(|added| discriminant(&added.job) != discriminant(&new.job));
        run.additions.push(new);
        run
    }

    /// Each of its programs by name, with that of the program which takes its place in `new`.
    pub fn successors<'a>(&'a self, new: &'a Job) -> Vec<[&'a str; 2]> {
        match self.job.games().zip(new.games()) {
            Some((old, new)) => successors(&old.experiment, &new.experiment),
            None => self.programs.contents.keys().map(|name| [&**name; 2]).collect(),
        }
    }

    /// How a program of `new` is no longer the one that played here, if so.
    pub fn changed_program(&self, new: &Self) -> Option<String> {
        self.successors(&new.job).into_iter().find_map(|[was, is]| {
            let changed = format!("the program `{is}` has changed since, and so is another engine");
            match self.programs.change(was, &new.programs, is) {
                Some(how) => Some(format!("{changed}: {how}")),
                None => (self.content_of(was)? != new.content_of(is)?).then_some(changed),
            }
        })
    }

    fn content_of(&self, program: &str) -> Option<&String> {
        let of_plan = self.job.games().map(|games| &games.experiment.contents);
        of_plan.unwrap_or(&self.programs.contents).get(program)
    }
}
