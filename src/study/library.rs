//! Tournaments for users of the library, with engines of their own.

use std::fmt;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Destination, IfOccupied};
use crate::claims::Findings;
use crate::engine::{Engine, EngineSpec, Guest, Kind, Resources};
use crate::error::Result;
use crate::experiment::{Experiment, Fields, check_engine_name};
use crate::input::Named;
use crate::measure::Metric;
use crate::report::Format;
use crate::report::readable::write_findings;
use crate::store::GamesFormat;

/// An experiment, in which engines written in Rust can take part.
///
/// ```
/// let results = millstat::Tournament::new("a = 'easy' \n b = 'random' \n games = 40").run()?;
/// assert!(results.estimate(0, "a_score").unwrap().low > 0.5);
/// # Ok::<(), millstat::Error>(())
/// ```
#[derive(Debug)]
pub struct Tournament {
    experiment: String,
    guests: Vec<EngineSpec>,
    threads: Option<NonZero<usize>>,
    out: Option<PathBuf>,
}

/// What a [`Tournament`] found. It prints as the command's table does.
pub struct Results(Findings);

/// A measured value and its interval, whose ends equal it if there is no interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The value.
    pub value: f64,
    /// The lower end of its interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Tournament {
    /// From the text of an experiment file.
    pub fn new(experiment: impl Into<String>) -> Self {
        Self { experiment: experiment.into(), guests: Vec::new(), threads: None, out: None }
    }

    /// Lets the experiment name an engine. `make` is called for each thread and cell.
    #[must_use]
    pub fn enter<E: Engine + 'static>(
        mut self,
        name: &str,
        make: impl Fn() -> E + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(move || Box::new(make()) as Box<dyn Engine>);
        self.guests.push(EngineSpec(Kind::Guest(Guest { name: name.to_owned(), make })));
        self
    }

    /// Uses this many threads, in place of all cores.
    #[must_use]
    pub fn threads(self, threads: NonZero<usize>) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Also writes the games and tables to a folder, as `millstat run --out` does.
    #[must_use]
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { out: Some(folder.into()), ..self }
    }

    /// Plays every game.
    pub fn run(self) -> Result<Results> {
        self.guests.iter().try_for_each(|guest| check_engine_name(&guest.to_string()))?;
        let experiment =
            Experiment::with_guests(&Fields::parse(&self.experiment, "experiment")?, &self.guests)?;
        let tournament = crate::tournament::Tournament::new(self.threads, Resources::default());
        let destination = self.out.map(|folder| Destination {
            folder,
            if_occupied: IfOccupied::Refuse,
            games: Some(GamesFormat::Csv),
        });
        super::run::run(&experiment, &tournament, destination.as_ref()).map(Results)
    }
}

impl Results {
    /// A metric of `summary.csv` for the cell with this index, if there is one and it is defined.
    pub fn estimate(&self, cell: usize, metric: &str) -> Option<Estimate> {
        let estimate = self
            .0
            .results
            .get(cell)?
            .tally
            .estimate(Metric::from_name(metric).ok()?, self.0.plan.inference);
        let value = estimate.value?;
        let (low, high) =
            estimate.interval.map_or((value, value), |interval| (interval.low, interval.high));
        Some(Estimate { value, low, high })
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = Vec::new();
        write_findings(&self.0, Format::Table, &mut text).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
