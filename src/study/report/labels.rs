//! Names for cells, as short as they can be.

use itertools::Itertools;

use crate::base::input::{plain_key, split_spec};
use crate::engine::PlayerName;
use crate::experiment::results::tables::{CellColumns, SummaryRow};
use crate::render::table::counted;

/// What tells cells apart. Rule options and engine settings show in the names.
pub type Traits = [String; 4];
const ENGINES: usize = 1;

/// A cell's variant, engines, opening turns and opening.
pub fn traits(cell: &CellColumns) -> Traits {
    let (variant, engines) = (cell.variant.to_string(), pairing(&cell.a, &cell.b));
    [variant, engines, opening_turns(cell.opening_turns), cell.opening()]
}

pub fn pairing(a: &str, b: &str) -> String {
    [a, b].into_iter().dedup().join(" v ")
}

pub fn opening_turns(turns: Option<u32>) -> String {
    turns.map(|turns| counted(turns, "opening turn")).unwrap_or_default()
}

/// The same with the engines last, so that they make the lines of a figure.
pub fn engines_last(mut traits: Traits) -> Traits {
    traits[ENGINES..].rotate_left(1);
    traits
}

/// The traits in which cells differ.
pub fn varying(cells: &[Traits]) -> Vec<usize> {
    (0..4).filter(|&index| !cells.iter().map(|cell| &cell[index]).all_equal()).collect()
}

pub fn label(cell: &Traits, shown: &[usize]) -> String {
    shown.iter().map(|&index| &cell[index]).filter(|text| !text.is_empty()).join(", ")
}

/// A label for each row's cell, from what differs between them.
pub fn cell_labels(rows: &[&SummaryRow]) -> Vec<String> {
    let cells = rows.iter().map(|row| traits(&row.cell)).collect_vec();
    let shown = Some(varying(&cells)).filter(|shown| !shown.is_empty()).unwrap_or(vec![ENGINES]);
    cells.iter().map(|cell| label(cell, &shown)).collect()
}

/// Names for engines that stand side by side.
#[derive(Default)]
pub struct EngineLabels {
    /// Where they differ in one setting alone: the rest of their name, and that setting.
    pub shared: String,
    pub key: String,
    /// That setting's values, or else the whole names.
    pub values: Vec<String>,
}

impl EngineLabels {
    pub fn of(engines: &[PlayerName]) -> Self {
        let by_key = |key: String| {
            let shared = engines.iter().map(|it| it.without(&[&key])).all_equal_value().ok()?;
            let value = |engine: &PlayerName| {
                let written = written_settings(engine).find(|setting| setting.0 == key);
                written.map(|setting| setting.1.to_owned()).or_else(|| engine.meaning()?.get(&key))
            };
            let values = engines.iter().map(value).collect::<Option<_>>()?;
            Some(Self { shared, key, values })
        };
        let keys = engines.iter().flat_map(written_settings).map(|setting| setting.0).unique();
        let whole = || Self {
            values: engines.iter().map(ToString::to_string).collect(),
            ..Self::default()
        };
        keys.filter(|_| engines.len() > 1).filter_map(by_key).next().unwrap_or_else(whole)
    }
}

pub fn written_settings(engine: &PlayerName) -> impl Iterator<Item = (String, &str)> {
    let settings = split_spec(engine).map(|it| it.1).unwrap_or_default();
    settings.into_iter().map(|(key, value)| (plain_key(key).replace(' ', "_"), value))
}
