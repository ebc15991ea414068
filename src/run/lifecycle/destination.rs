//! Where a run goes.

use std::path::PathBuf;

use crate::experiment::definition::Experiment;
use crate::experiment::results::tables::files_of;
use crate::run::store::{DetailsWriter, GamesFormat};

/// Where a run's files go.
#[derive(Clone)]
pub struct Destination {
    pub folder: PathBuf,
    pub if_occupied: IfOccupied,
    /// `None` for summaries only.
    pub games: Option<GamesFormat>,
}

impl Destination {
    /// The files that playing an experiment leads to, besides the manifest and the journal.
    pub fn files_of(&self, experiment: &Experiment) -> Vec<String> {
        let tables = files_of(&experiment.plan).map(|file| file.0);
        let names = tables
            .chain(DetailsWriter::names(&experiment.plan))
            .chain(self.games.map(GamesFormat::file_name))
            .map(str::to_owned);
        names.chain(experiment.bundle.iter().map(|file| file.0.clone())).collect()
    }
}

/// What to do about a run that is already in the folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfOccupied {
    /// Refuse, unless it is the same run.
    Refuse,
    /// Go on from it, with more games or cells if need be.
    Resume,
    Replace,
}
