//! Lists as axes, and the cell that one value of each makes.

use std::sync::LazyLock;

use itertools::Itertools;

use super::cell::Cell;
use super::declarations::Declarations;
use super::fields::{Field, Fields};
use super::openings::{ListOptions, Opening};
use crate::engine::{LoadedSpec, PlayerSpec};
use crate::error::{Locate, Result};
use crate::game::{Rules, Variant};
use crate::input::{Settings, Stated, whole};

pub const MOST_CELLS: usize = 100_000;

const KEYS: [&str; 8] =
    ["variant", "a", "b", "engines", "opening", "opening_turns", "openings_are", "symmetry"];
/// The axes that the fixed columns of a summary already show.
const SHOWN: [&str; 8] =
    ["variant", "a", "b", "engines", "depth", "a_depth", "b_depth", "opening_turns"];

/// Every key that shapes the cells.
pub fn keys() -> Vec<String> {
    let sided = |prefix| PlayerSpec::axis_keys().map(move |key| format!("{prefix}{key}"));
    let plain = KEYS.into_iter().chain(Rules::keys()).map(str::to_owned);
    plain.chain(["", "a_", "b_"].into_iter().flat_map(sided)).collect()
}

/// Whether a column of a summary is that of a further axis.
pub fn has_own_column(key: &str) -> bool {
    static FURTHER: LazyLock<Vec<String>> = LazyLock::new(keys);
    FURTHER.iter().any(|known| known == key) && !SHOWN.contains(&key)
}

/// One value of an axis.
#[derive(Clone)]
pub struct AxisValue {
    /// Its canonical spelling.
    pub text: String,
    meaning: Meaning,
}

#[derive(Clone)]
enum Meaning {
    Variant(Stated<Variant>),
    Engine(Stated<LoadedSpec>),
    Opening(Opening),
    OpeningTurns(u32),
    /// A rule option or an engine setting, to be applied from its text.
    Setting,
}

pub struct Axis<'a> {
    pub key: &'a str,
    pub field: &'a Field,
    pub values: Vec<AxisValue>,
}

/// What the text of a value may refer to.
pub struct AxisReader<'a> {
    pub list_options: ListOptions<'a>,
    pub declarations: Declarations<'a>,
}

impl Axis<'_> {
    /// Whether a summary needs a column of its own for it.
    pub fn needs_column(&self) -> bool {
        (self.field.is_list() || self.key == "opening") && has_own_column(self.key)
    }
}

impl<'a> AxisReader<'a> {
    pub fn axes(&self, fields: &'a Fields, notes: &mut Vec<String>) -> Result<Vec<Axis<'a>>> {
        let (keys, mut axes) = (keys(), Vec::new());
        let is_axis = |field: &&Field| {
            keys.contains(&field.key) && !["openings_are", "symmetry"].contains(&&*field.key)
        };
        let mut size: u128 = 1;
        for field in fields.iter().filter(is_axis) {
            let length = field.values()?.len() as u128;
            size *= if field.key == "engines" { length * (length - 1) / 2 } else { length };
            if size == 0 {
                return Err(field.error("a round robin needs a list of at least two engines"));
            }
            if size > MOST_CELLS as u128 {
                return Err(field.error(format_args!(
                    "with this list the experiment has {size} cells or more, and the limit is 100,000"
                )));
            }
        }
        for field in fields.iter().filter(is_axis) {
            let read = |text: &String| self.value(&field.key, text, notes).at(&field.place);
            let values: Vec<AxisValue> = field.values()?.iter().map(read).try_collect()?;
            if field.key == "engines" {
                axes.push(Axis { key: "a", field, values: values.clone() });
                axes.push(Axis { key: "b", field, values });
            } else {
                axes.push(Axis { key: &field.key, field, values });
            }
        }
        Ok(axes)
    }

    pub fn value(&self, key: &str, text: &str, notes: &mut Vec<String>) -> Result<AxisValue> {
        let (text, meaning) = match key {
            "variant" => {
                let variant = self.declarations.variant(text)?;
                (variant.spec.to_string(), Meaning::Variant(variant))
            }
            "a" | "b" | "engines" => {
                let engine = self.declarations.engine(text)?;
                (engine.spec.to_string(), Meaning::Engine(engine))
            }
            "opening" => {
                let opening = Opening::parse(text, self.list_options, notes)?;
                (opening.to_string(), Meaning::Opening(opening))
            }
            "opening_turns" => {
                let turns = whole(text, 0..=1000)?;
                (turns.to_string(), Meaning::OpeningTurns(turns))
            }
            _ if Rules::keys().contains(key) => {
                (Variant::default().rules.canonical_value(key, text)?, Meaning::Setting)
            }
            _ => (PlayerSpec::canonical_value(split_side(key).1, text)?, Meaning::Setting),
        };
        Ok(AxisValue { text, meaning })
    }
}

/// The cell at a point, and whether each axis had a say in it.
pub fn cell_at(axes: &[Axis], point: &[usize]) -> Result<(Cell, Vec<bool>)> {
    let values = || axes.iter().zip(point).map(|(axis, &i)| (axis.key, &axis.values[i]));
    let mut variant = Stated::<Variant>::default();
    let (mut opening, mut opening_turns) = (Opening::Fixed(Vec::new()), 0);
    let mut engines = [None, None];
    for (key, value) in values() {
        match &value.meaning {
            Meaning::Variant(chosen) => variant = chosen.clone(),
            Meaning::Engine(engine) => engines[usize::from(key == "b")] = Some(engine.clone()),
            Meaning::Opening(chosen) => opening = chosen.clone(),
            Meaning::OpeningTurns(turns) => opening_turns = *turns,
            Meaning::Setting => {}
        }
    }
    let [a, b] = engines;
    let a = a.expect("an experiment names `a` or `engines`");
    let mut engines = [a.clone(), b.unwrap_or(a)];

    let mut used = values().map(|(_, v)| !matches!(v.meaning, Meaning::Setting)).collect_vec();
    let settings = values().enumerate().filter(|(_, (_, v))| matches!(v.meaning, Meaning::Setting));
    // A setting for one side goes before one for both.
    for (index, (key, value)) in settings.sorted_by_key(|(_, (key, _))| split_side(key).0.len()) {
        let (sides, key) = split_side(key);
        if Rules::keys().contains(key) && !variant.states(key) {
            variant.spec.rules.set(key, &value.text)?;
            used[index] = true;
        }
        for engine in &mut engines[sides] {
            if engine.spec.get(key).is_some() && !engine.states(key) {
                engine.spec.set(key, &value.text).at(&axes[index].field.place)?;
                engine.keys.push(key.to_owned());
                used[index] = true;
            }
        }
    }
    let (variant, [a, b]) = (variant.spec, engines.map(|engine| engine.spec));
    for (key, engine) in [("a", &a), ("b", &b)] {
        let axis = axes.iter().find(|axis| axis.key == key);
        axis.map_or(Ok(()), |axis| engine.check(&variant).at(&axis.field.place))?;
    }
    Ok((Cell { variant, a, b, opening, opening_turns }, used))
}

/// Which of the engines `a` and `b` a key is for, and the key without its prefix.
fn split_side(key: &str) -> (std::ops::Range<usize>, &str) {
    match key.split_at_checked(2) {
        Some(("a_", key)) => (0..1, key),
        Some(("b_", key)) => (1..2, key),
        _ => (0..2, key),
    }
}
