//! An experiment that rates its engines: each of `a` plays every rung of a scale's ladder.

use super::cell::Cell;
use super::fields::Fields;
use super::grid::Grid;
use super::keys::{self, NEWEST_FORMAT};
use super::scales::{Entrant, RatingPlan, RatingScale};
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::{Named, Sources, number};
use crate::engine::program::History;
use crate::engine::{LoadedSpec, PlayerName};
use crate::experiment::metrics::Metric;
use crate::render::table::thousands;

/// For each engine. They give about ±30.
const DEFAULT_GAMES: u64 = 2000;
const DEFAULT_CAP: u64 = 1_000_000;

/// Any other would change the ladder or its games, and so the meaning of the numbers.
pub const RATING_KEYS: [&str; 20] = [
    keys::FORMAT.name,
    keys::NAME.name,
    keys::DESCRIPTION.name,
    keys::QUESTION.name,
    keys::RATING_SCALE.name,
    keys::A,
    keys::SEED.name,
    keys::GAMES.name,
    keys::PRECISION,
    keys::CONFIDENCE.name,
    keys::INTERVAL.name,
    keys::CLOCK.name,
    keys::TIME_MARGIN_MS.name,
    keys::RESTART_PROGRAMS.name,
    keys::TURNS.name,
    keys::LOG.name,
    keys::BUILD.name,
    keys::EXTERNAL,
    keys::FILES,
    keys::QUICK,
];

/// The fields of a rating, before its ladder is added.
pub struct RatingRequest {
    pub fields: Fields,
    scale: RatingScale,
}

impl RatingRequest {
    /// `None` for an experiment that names no scale. A history becomes the list of its versions.
    pub fn read(
        fields: &Fields,
        sources: &Sources,
        notes: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let Some(scale) = fields.read(keys::RATING_SCALE)? else { return Ok(None) };
        if let Some(field) = fields.iter().find(|field| !RATING_KEYS.contains(&&*field.key)) {
            return Err(field.error(format_args!(
                "a rating does not take this, as its scale fixes the game, the opponents and the \
                 openings. It takes {}",
                RATING_KEYS.join(", ")
            )));
        }
        let given = fields.get(keys::A).ok_or_else(|| {
            bad_input!(
                "{}: name the engines to rate, as in a = [\"easy\", \"./mine.py\"]",
                fields.place
            )
        })?;
        let mut engines = Vec::new();
        for engine in given.values()? {
            match History::of(engine, sources).at(&given.place)? {
                Some(history) => {
                    engines.extend(history.engines);
                    notes.extend(history.note);
                }
                None => engines.push(engine.clone()),
            }
        }
        let mut asked = fields.clone();
        asked.set_list(keys::A, &given.place, engines);
        asked.set_flag(keys::FORMAT.name, Some(NEWEST_FORMAT));
        Ok(Some(Self { fields: asked, scale }))
    }

    /// The gauntlet that it comes to.
    pub fn gauntlet(&self, notes: &mut Vec<String>) -> Result<Fields> {
        let RatingScale { name, variant, rungs } = &self.scale;
        let mut fields = self.fields.clone();
        fields.set_list(keys::B, name, rungs.iter().map(|rung| rung.engine.clone()).collect());
        fields.set(keys::VARIANT, name, variant);
        fields.set_standard_openings();
        // The rungs keep to their own limits.
        fields.rename(keys::CLOCK.name, keys::A_CLOCK.name);

        let precision = fields.one(keys::PRECISION, |text| {
            number(text, 1.0..=1000.0)
                .map_err(|cause| bad_input!("{cause}: it is in Elo, such as 20"))
        })?;
        if precision.is_some() {
            fields.set(keys::PRECISION_METRIC.name, name, Metric::Elo.name());
        }
        let usual = if precision.is_some() { DEFAULT_CAP } else { DEFAULT_GAMES };
        let asked = fields.read(keys::GAMES)?.unwrap_or(usual);
        let round = 2 * rungs.len() as u64;
        let games = asked.next_multiple_of(round);
        if games != asked {
            let [asked, games] = [asked, games].map(thousands);
            notes.push(format!(
                "each rung is played from both sides, so {asked} is rounded up to {games} games"
            ));
        }
        fields.set(keys::GAMES.name, name, games / rungs.len() as u64);
        Ok(fields)
    }

    /// `grid` is that of the gauntlet.
    pub fn plan(&self, grid: &Grid) -> Result<RatingPlan> {
        if let Some((_, list)) = grid.reader.declarations.option_lists.first() {
            return Err(list.error("a rating has no axes: name each engine with its settings"));
        }
        let entrant = |(engine, first_cell): (&LoadedSpec, usize)| {
            let cell = Cell { a: engine.clone(), ..grid.cells[first_cell].clone() };
            let [engine, _] = cell.engines();
            let program = engine.custom();
            let is_timed = program.map_or(!engine.is_reproducible(), |program| program.is_timed());
            Entrant {
                engine: PlayerName::new(engine.name_in(cell.start_positions())),
                subject: program.and_then(|program| program.subject()).unwrap_or_default().into(),
                is_timed: is_timed || cell.is_clocked(),
                cells: first_cell..first_cell + self.scale.rungs.len(),
            }
        };
        Ok(RatingPlan {
            scale: self.scale.clone(),
            entrants: grid.first_cells_of_a().map(entrant).collect(),
        })
    }
}
