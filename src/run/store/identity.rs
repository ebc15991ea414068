//! What a job is: all that tells it from another, as plain data for its manifest.

use serde::{Deserialize, Serialize};

use crate::experiment::definition::{CellInfo, Plan, Refereeing, Shard};
use crate::experiment::metrics::{Examples, Stopped};
use crate::experiment::results::{Caveats, CellResult, Findings};
use crate::stats::{Design, Inference};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Job {
    Run(Games),
    Analysis(Games),
    /// One experiment's folder within the output of `reproduce`.
    ReproducePart(Games),
    Reproduce(Reproduction),
    Exam(Exam),
    Review(Review),
    Blunders(Blunders),
    Tuning(Tuning),
    Weights(Weights),
    Solve {
        variant: String,
    },
}

/// The games of an experiment, or of a file that is summed up as one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Games {
    pub shard: Shard,
    pub experiment: Plan,
    /// Empty until they are all there.
    pub cells: Vec<CellOutcome>,
    /// `None` until then, and in the folders of releases that stored none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caveats: Option<Caveats>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellOutcome {
    pub cell: String,
    pub games: u64,
    pub stopped: Stopped,
    pub examples: Examples,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reproduction {
    pub quick: bool,
    pub seed: u64,
    pub shard: Shard,
    /// The claims and experiments that were asked for. With none, it has them all.
    pub names: Vec<String>,
    /// In each cell, in place of each experiment's own number.
    pub games: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exam {
    pub variant: String,
    pub positions_hash: String,
    pub seed: u64,
    pub engines: Vec<String>,
    pub inference: Inference,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Review {
    /// What its page is called.
    pub name: String,
    pub is_in_its_runs_folder: bool,
    /// `None` for games from a pipe, and for a review of format 1.
    pub games_hash: Option<String>,
    /// That of a file's games, whatever they say.
    pub variant: Option<String>,
    /// An engine, or solved tables by their content. `None` leaves it to the game.
    pub judge: Option<String>,
    pub threshold: Option<i32>,
    pub inference: Inference,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Blunders {
    /// By their content. `None` in format 1.
    pub tables: Option<String>,
    /// `None` if the run kept no games.
    pub games_hash: Option<String>,
    pub positions: u64,
    /// Those that are set the positions.
    pub engines: Vec<String>,
    pub by_phase: bool,
    pub course: bool,
}

/// Of an engine's settings.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tuning {
    pub engine: String,
    /// How it is run, if it is a program.
    pub declarations: Vec<String>,
    /// Each with its range.
    pub parameters: Vec<String>,
    /// The settings that start from what the program has announced.
    pub announced: Vec<String>,
    pub variant: String,
    pub opening: String,
    pub opening_turns: u32,
    pub games: u64,
    pub seed: u64,
    #[serde(flatten)]
    pub refereeing: Refereeing,
    /// Format 1 read a command line in another way, and the tuning goes on as it was begun.
    pub began_in_format_1: bool,
    /// Once that is played.
    pub last_match: Option<LastMatch>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LastMatch {
    pub cell: String,
    pub keeps_the_given: bool,
}

/// A tuning of v3's weights.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Weights {
    pub engine: String,
    pub variant: String,
    pub games: u64,
    pub seed: u64,
    pub rounds: u64,
}

impl Job {
    /// The games that its tables sum up.
    pub fn games(&self) -> Option<&Games> {
        if let Self::Analysis(games) = self { Some(games) } else { self.played() }
    }

    /// The games that were played into its folder.
    pub fn played(&self) -> Option<&Games> {
        if let Self::Run(games) | Self::ReproducePart(games) = self { Some(games) } else { None }
    }

    /// That of its games, which names their engines and openings, or else an empty one.
    pub fn plan(&self) -> Plan {
        self.games().map(|games| games.experiment.clone()).unwrap_or_default()
    }

    /// Whether a finished one may be taken further, merged or compared, which all need its journal.
    pub fn keeps_its_journal(&self) -> bool {
        match self {
            Self::Run(_) | Self::Exam(_) | Self::Tuning(_) => true,
            Self::Reproduce(reproduction) => reproduction.shard != Shard::WHOLE,
            _ => false,
        }
    }

    /// Whether it adds tables to the folder of a run, and has none of its own.
    pub fn is_addition(&self) -> bool {
        matches!(self, Self::Blunders(_) | Self::Review(Review { is_in_its_runs_folder: true, .. }))
    }

    /// Whether too little is stored to tell it from another job, except by the tables that come out.
    pub fn is_known_only_by_its_tables(&self) -> bool {
        match self {
            Self::Analysis(_) => true,
            Self::Review(review) => review.games_hash.is_none(),
            Self::Blunders(blunders) => blunders.tables.is_none(),
            _ => false,
        }
    }

    /// What messages call one.
    pub fn noun(&self) -> &'static str {
        self.names().0
    }

    pub fn description(&self) -> String {
        let part = if let Self::ReproducePart(_) = self { "part of " } else { "" };
        format!("{part}the output of {}", self.names().1)
    }

    /// A noun, and the commands.
    fn names(&self) -> (&'static str, &'static str) {
        match self {
            Self::Run(_) => ("run", "`run` or `match`"),
            Self::Analysis(_) => ("run", "`analyze`"),
            Self::Reproduce(_) | Self::ReproducePart(_) => ("run", "`reproduce`"),
            Self::Exam(_) => ("exam", "`exam`"),
            Self::Review(_) => ("review", "`review`"),
            Self::Blunders(_) => ("count of blunders", "`blunders`"),
            Self::Tuning(_) | Self::Weights(_) => ("tuning", "`tune`"),
            Self::Solve { .. } => ("solve", "`solve`"),
        }
    }
}

impl Games {
    pub fn to_be_played(experiment: Plan, shard: Shard) -> Self {
        Self { shard, experiment, cells: Vec::new(), caveats: None }
    }

    pub fn found(findings: &Findings, shard: Shard) -> Self {
        let outcome = |(cell, result): (&CellInfo, &CellResult)| CellOutcome {
            cell: cell.cell.clone(),
            games: result.tally.games,
            stopped: result.stopped,
            examples: result.examples,
        };
        Self {
            shard,
            experiment: findings.plan.clone(),
            cells: findings.plan.cells.iter().zip(&findings.results).map(outcome).collect(),
            caveats: Some(findings.caveats.clone()),
        }
    }

    pub fn count(&self) -> u64 {
        self.cells.iter().map(|cell| cell.games).sum()
    }

    pub fn are_reproducible(&self) -> bool {
        self.experiment.cells.iter().all(|cell| !cell.unrepeatable)
    }

    /// That of a cell, unless its games have turned out only to repeat.
    pub fn design_of(&self, cell: &CellInfo) -> Design {
        self.caveats.as_ref().map_or(cell.design, |caveats| caveats.design_of(cell))
    }
}
