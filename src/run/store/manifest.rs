//! `manifest.json`: what a folder holds, and how it came about.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::programs::{ProgramTraces, successors};
use crate::base::error::{Result, bad_input};
use crate::experiment::definition::{CellInfo, Labels, Plan, Shard};
use crate::experiment::metrics::{Examples, Stopped};
use crate::experiment::results::{CaveatKind, Caveats, CellResult, Findings};
use crate::stats::Design;

pub const MANIFEST: &str = "manifest.json";
/// The version of a result folder: its manifest, its tables and its journal. Format 1 knew neither
/// the standard openings nor what programs load.
const FORMAT_VERSION: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub program: String,
    pub program_version: String,
    pub kind: RunKind,
    #[serde(default, skip_serializing_if = "Selection::is_whole")]
    pub selection: Selection,
    pub shard: Shard,
    /// Whether playing it again gives the same bytes.
    pub reproducible: bool,
    pub experiment: Plan,
    #[serde(flatten)]
    pub programs: ProgramTraces,
    pub cells: Vec<CellOutcome>,
    /// `None` where no games are summed up, and in the folders of releases that stored none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caveats: Option<Caveats>,
    /// For a review in a folder of its own, the file of games.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reviewed: Option<String>,
    pub timings: Timings,
    /// What millstat wrote here, and so may replace. Paths start from the folder.
    pub files: Vec<String>,
    /// How many rows each table was written with, so that one that is cut short shows.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rows: BTreeMap<String, u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RunKind {
    Run,
    Analysis,
    Reproduce,
    ReproduceQuick,
    /// One experiment's folder within the output of `reproduce`.
    ReproducePart,
    /// The output of `review` for a file of games.
    Review,
    Exam,
    Tuning,
}

/// What `reproduce` was asked for, in place of all claims at their usual sizes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub names: Vec<String>,
    pub games: Option<u64>,
}

impl Selection {
    pub fn is_whole(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellOutcome {
    pub cell: String,
    pub games: u64,
    pub stopped: Stopped,
    pub examples: Examples,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timings {
    /// Since it was last resumed, if it was.
    pub seconds: f64,
    pub threads: usize,
    pub instruction_set: String,
}

impl Manifest {
    pub fn new(kind: RunKind, experiment: Plan, shard: Shard) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            program: env!("CARGO_PKG_NAME").into(),
            program_version: env!("CARGO_PKG_VERSION").into(),
            kind,
            selection: Selection::default(),
            shard,
            reproducible: experiment.cells.iter().all(|cell| !cell.unrepeatable),
            experiment,
            programs: ProgramTraces::default(),
            cells: Vec::new(),
            caveats: None,
            reviewed: None,
            timings: Timings::default(),
            files: Vec::new(),
            rows: BTreeMap::new(),
        }
    }

    pub fn record(&mut self, findings: &Findings) {
        let outcome = |(cell, result): (&CellInfo, &CellResult)| CellOutcome {
            cell: cell.cell.clone(),
            games: result.tally.games,
            stopped: result.stopped,
            examples: result.examples,
        };
        self.cells = self.experiment.cells.iter().zip(&findings.results).map(outcome).collect();
        self.caveats = Some(findings.caveats.clone());
    }

    /// The manifest in a folder, or `None` if there is none or it is some other program's.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Origin {
            program: String,
            format_version: u32,
        }
        let path = folder.join(MANIFEST);
        let text = match std::fs::read(&path) {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            read => read.map_err(|cause| bad_input!("cannot read {}: {cause}", path.display()))?,
        };
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        let damaged =
            |cause: &dyn std::fmt::Display| bad_input!("{} is damaged: {cause}", path.display());
        match serde_json::from_slice::<Origin>(text) {
            Err(cause) if String::from_utf8_lossy(text).contains("\"millstat\"") => {
                Err(damaged(&cause))
            }
            Err(_) => Ok(None),
            Ok(origin) if origin.program != env!("CARGO_PKG_NAME") => Ok(None),
            Ok(origin) if origin.format_version > FORMAT_VERSION => Err(bad_input!(
                "{} has format {}, and this release reads up to {FORMAT_VERSION}: update millstat",
                path.display(),
                origin.format_version
            )),
            Ok(_) => {
                let manifest: Self =
                    serde_json::from_slice(text).map_err(|cause| damaged(&cause))?;
                manifest.experiment.check().map_err(|cause| damaged(&cause))?;
                Ok(Some(manifest))
            }
        }
    }

    /// That of a cell, unless its games have turned out only to repeat.
    pub fn design_of(&self, cell: &CellInfo) -> Design {
        let caveats = self.caveats.as_ref().map(|all| all.of(&[&cell.cell])).unwrap_or_default();
        let repeats = caveats.iter().any(|it| it.kind == CaveatKind::NoRandomness);
        if repeats { Design::Deterministic } else { cell.design }
    }

    pub fn is_of_format_1(&self) -> bool {
        self.format_version == 1
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest is plain data") + "\n"
    }

    /// How this run differs from `new`, or `None` if they are the same run.
    pub fn difference(&self, new: &Self) -> Option<String> {
        let (old_plan, new_plan) = (&self.experiment, &new.experiment);
        self.obstacle(new, |_| true).or_else(|| {
            if self.selection != new.selection {
                return Some("it is of other claims or sizes".into());
            }
            if old_plan.games != new_plan.games {
                return Some(format!(
                    "it has {} games in a cell, not {}",
                    old_plan.games, new_plan.games
                ));
            }
            missing(new_plan, old_plan, |_| true)
                .map(|cell| format!("it has no cell for {}", Labels::of(new_plan).describe(cell)))
        })
    }

    /// How a program of `new` is no longer the one that played here, if so.
    pub fn changed_program(&self, new: &Self) -> Option<String> {
        let (old_plan, new_plan) = (&self.experiment, &new.experiment);
        successors(old_plan, new_plan).into_iter().find_map(|[was, is]| {
            let changed = format!("the program `{is}` has changed since, and so is another engine");
            match self.programs.change(was, &new.programs, is) {
                Some(how) => Some(format!("{changed}: {how}")),
                None => (old_plan.contents[was] != new_plan.contents[is]).then_some(changed),
            }
        })
    }

    /// Why `new` cannot go on from this run, given the cells that it has played.
    pub fn obstacle(&self, new: &Self, was_played: impl Fn(&CellInfo) -> bool) -> Option<String> {
        let (old_plan, new_plan) = (&self.experiment, &new.experiment);
        Some(
            if self.kind != new.kind
                && !(self.kind.played_its_games() && new.kind == RunKind::Analysis)
            {
                format!("it is {}", self.kind.description())
            } else if self.selection.is_whole() != new.selection.is_whole() {
                format!(
                    "it is of {} claims and sizes",
                    if self.selection.is_whole() { "all the usual" } else { "chosen" }
                )
            } else if old_plan.seed != new_plan.seed {
                format!("its seed is {}, not {}", old_plan.seed, new_plan.seed)
            } else if self.shard != new.shard {
                format!("it is shard {}, not {}", self.shard, new.shard)
            } else if let Some(change) = self.changed_program(new) {
                change
            } else if old_plan.refereeing != new_plan.refereeing {
                let [old, new] =
                    [old_plan, new_plan].map(|plan| plan.refereeing.given().join(", "));
                let [old, new] = [&*old, &*new]
                    .map(|it| if it.is_empty() { "no clock or adjudication" } else { it });
                format!("it is refereed with {old}, and this one with {new}")
            } else if !self.reproducible && old_plan.needs_turns() != new_plan.needs_turns() {
                "`--turns` or `branching` is set otherwise, and its games cannot be played again"
                    .into()
            } else if old_plan.stop != new_plan.stop {
                "its stopping rule is another".into()
            } else if let Some(cell) = missing(old_plan, new_plan, was_played) {
                format!(
                    "its cell {} ({}) is not in this experiment",
                    cell.cell,
                    Labels::of(old_plan).describe(cell)
                )
            } else if old_plan.games > new_plan.games {
                format!("it has {} games in a cell, more than {}", old_plan.games, new_plan.games)
            } else {
                return None;
            },
        )
    }
}

/// The first of the cells of `plan` that count and that `other` lacks.
fn missing<'a>(
    plan: &'a Plan,
    other: &Plan,
    counts: impl Fn(&CellInfo) -> bool,
) -> Option<&'a CellInfo> {
    let known: FxHashSet<_> = other.cells.iter().map(|cell| &cell.cell).collect();
    plan.cells.iter().find(|cell| !known.contains(&cell.cell) && counts(cell))
}

impl RunKind {
    /// Whether the manifest describes the cells of games that were played into its folder.
    pub fn played_its_games(self) -> bool {
        matches!(self, Self::Run | Self::ReproducePart)
    }

    pub fn is_reproduction(self) -> bool {
        matches!(self, Self::Reproduce | Self::ReproduceQuick)
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Run => "the output of `run` or `match`",
            Self::Analysis => "the output of `analyze`",
            Self::Review => "the output of `review`",
            Self::Exam => "the output of `exam`",
            Self::Tuning => "the output of `tune`",
            Self::Reproduce => "the output of the full `reproduce`",
            Self::ReproduceQuick => "the output of `reproduce --quick`",
            Self::ReproducePart => "part of the output of `reproduce`",
        }
    }
}
