//! The types that exist only for users of the library: the built-in engines, and tournaments with
//! engines of their own. They are released, and so kept thin.

use std::fmt;
use std::num::NonZero;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::input::Named;
use crate::engine::{Analysis, CustomEngine, Engine, LoadedSpec, Resources};
use crate::experiment::definition::{Fields, check_engine_name};
use crate::experiment::metrics::Metric;
use crate::experiment::results::Findings;
use crate::game::{Game, Position, Variant};
use crate::run::job::IfOccupied;
use crate::run::lifecycle::{Destination, experiment_for, run};
use crate::run::store::GamesFormat;
use crate::run::tournament::Runner;
use crate::study::report::write_findings;

/// An engine's name and settings, from which any number of players can be made. Parsing one also
/// reads the weights or tables that it names.
///
/// ```
/// use millstat::{EngineSpec, Variant};
///
/// let medium: EngineSpec = "medium".parse()?;
/// assert_eq!(medium.to_string(), "v2:depth=4");
///
/// let morabaraba = Variant::default();
/// let analysis = medium.analyse(&morabaraba, morabaraba.start())?;
/// assert_eq!(analysis.best[0].to_string(), "b2");
/// # Ok::<(), millstat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct EngineSpec(pub(crate) LoadedSpec);

impl EngineSpec {
    /// A player for games of `variant`. With no tables for it, `perfect` plays as its fallback.
    pub fn engine(&self, variant: &Variant) -> Box<dyn Engine> {
        self.0.build(variant, &Resources::default())
    }

    /// The score and the best turns of a position, for an engine that scores positions.
    pub fn analyse(&self, variant: &Variant, position: Position) -> Result<Analysis> {
        let resources = Resources::from_environment()?.for_one_search();
        self.0.analyse(&Game::from_position(*variant, position), &resources)
    }
}

impl FromStr for EngineSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        LoadedSpec::open(text).map(Self)
    }
}

impl fmt::Display for EngineSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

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
    custom: Vec<Arc<dyn CustomEngine>>,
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
        Self { experiment: experiment.into(), custom: Vec::new(), threads: None, out: None }
    }

    /// Lets the experiment name an engine. `make` is called for each thread and cell.
    #[must_use]
    pub fn enter<E: Engine + 'static>(
        mut self,
        name: &str,
        make: impl Fn() -> E + Send + Sync + 'static,
    ) -> Self {
        self.custom.push(Arc::new(RustEngine { name: name.to_owned(), make }));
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
        self.custom.iter().try_for_each(|engine| check_engine_name(engine.name()))?;
        let fields = Fields::parse(&self.experiment, "experiment")?;
        let runner = Runner::new(self.threads, Resources::from_environment()?);
        let destination = self.out.map(|folder| Destination {
            folder,
            if_occupied: IfOccupied::RefuseWithNoResumeFlag,
            games: Some(GamesFormat::Csv),
        });
        let experiment = experiment_for(fields, &self.custom, destination.as_ref())?;
        run(&experiment, &runner, destination.as_ref()).map(Results)
    }
}

struct RustEngine<F> {
    name: String,
    make: F,
}

impl<E: Engine + 'static, F: Fn() -> E + Send + Sync> CustomEngine for RustEngine<F> {
    fn name(&self) -> &str {
        &self.name
    }

    fn build(self: Arc<Self>, _: &Variant, _: &Resources) -> Box<dyn Engine> {
        Box::new((self.make)())
    }
}

impl Results {
    /// A metric of `summary.csv` for the cell with this index, if there is one and it is defined.
    pub fn estimate(&self, cell: usize, metric: &str) -> Option<Estimate> {
        let Findings { results, plan, .. } = &self.0;
        let metric = Metric::from_name(metric).ok()?;
        let estimate = results.get(cell)?.tally.estimate(metric, plan.inference);
        let value = estimate.value?;
        let (low, high) =
            estimate.interval.map_or((value, value), |interval| (interval.low, interval.high));
        Some(Estimate { value, low, high })
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = Vec::new();
        write_findings(&self.0, &mut text).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
