//! The built-in engines, for users of the library.

use std::fmt;
use std::str::FromStr;

use crate::base::error::{Error, Result};
use crate::engine::{Analysis, Engine, LoadedSpec, Resources};
use crate::game::{Game, Position, Variant};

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
