//! Perfect play from solved tables, and another engine's where they do not reach.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::minimax::{MinimaxSpec, Version, WIN};
use super::{Analysis, Engine, EngineSpec, Forfeit, Kind};
use crate::dice::Dice;
use crate::error::{Result, bad_input};
use crate::game::{Game, Turn, Variant};
use crate::input::{Setting, Settings};
use crate::solve::Tables;

#[derive(Clone, Default)]
pub struct PerfectSpec {
    tables: Option<Arc<Tables>>,
    /// `None` for `medium`.
    fallback: Option<Arc<EngineSpec>>,
}

impl PerfectSpec {
    pub const DEFAULT: Self = Self { tables: None, fallback: None };

    pub fn fallback(&self) -> EngineSpec {
        let medium = EngineSpec(Kind::Minimax(MinimaxSpec::new(Version::V2, 4)));
        self.fallback.as_deref().cloned().unwrap_or(medium)
    }

    pub fn check(&self, variant: &Variant) -> Result<()> {
        let tables = self.tables.as_ref().ok_or_else(|| {
            bad_input!(
                "`perfect` needs tables: make them with `solve`, and write perfect:tables=DIR"
            )
        })?;
        tables.check_serve(variant)
    }

    /// The true score and all turns that keep it, where the tables reach.
    pub fn analyse(&self, game: &Game) -> Option<Analysis> {
        let tables = self.tables.as_ref().filter(|tables| tables.serve(game.rules()))?;
        let turns = tables.turns(game.position()).expect("they were checked on opening")?;
        let value = turns.first()?.1;
        let best = turns.iter().take_while(|turn| turn.1 == value).map(|turn| turn.0).collect();
        let size = value.distance().map_or(0, |turns| WIN - i32::from(turns));
        Some(Analysis { score: value.result() as i32 * size, best })
    }

    pub fn canonical(&self) -> String {
        self.spell("perfect", &Self::DEFAULT, &[])
    }
}

impl Settings for PerfectSpec {
    const KIND: &'static str = "setting of `perfect`";
    const SETTINGS: &'static [Setting<Self>] = &[
        Setting {
            key: "tables",
            get: |spec| spec.tables.as_ref().map(|tables| tables.name()).unwrap_or_default(),
            set: |spec, text| {
                Tables::open_whole(Path::new(text)).map(|it| spec.tables = Some(Arc::new(it)))
            },
        },
        // A comma would end the setting, so semicolons stand between those of the fallback.
        Setting {
            key: "fallback",
            get: |spec| spec.fallback().to_string().replace(',', ";"),
            set: |spec, text| {
                if text.to_lowercase().starts_with("perfect") {
                    return Err(bad_input!("name an engine that needs no tables"));
                }
                text.replace(';', ",").parse().map(|it| spec.fallback = Some(Arc::new(it)))
            },
        },
    ];
}

impl fmt::Debug for PerfectSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.canonical())
    }
}

impl PartialEq for PerfectSpec {
    fn eq(&self, other: &Self) -> bool {
        self.canonical() == other.canonical()
    }
}

pub struct Perfect {
    pub spec: PerfectSpec,
    pub fallback: Box<dyn Engine>,
}

impl Engine for Perfect {
    fn new_game(&mut self) {
        self.fallback.new_game();
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        match self.spec.analyse(game) {
            Some(analysis) => Ok(*dice.pick(&analysis.best)),
            None => self.fallback.choose(game, dice),
        }
    }
}
