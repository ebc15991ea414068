//! Lists as axes, and cells as their product.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cell::Cell;
use super::declarations::Declarations;
use super::fields::{Field, Fields};
use super::openings::{ListOptions, Opening};
use super::plan::CellInfo;
use crate::engine::EngineSpec;
use crate::error::{Locate, Result, bad_input};
use crate::game::{Rules, Variant};
use crate::input::{Settings, boolean, choose, quoted, unknown, whole};

pub const MOST_CELLS: usize = 100_000;

const KEYS: [&str; 8] =
    ["variant", "a", "b", "engines", "opening", "opening_turns", "openings_are", "symmetry"];
/// The axes that the fixed columns of a summary already show.
const SHOWN: [&str; 8] =
    ["variant", "a", "b", "engines", "depth", "a_depth", "b_depth", "opening_turns"];

/// Every key that shapes the cells.
pub fn keys() -> Vec<String> {
    let sided = |prefix| EngineSpec::all_keys().map(move |key| format!("{prefix}{key}"));
    let plain = KEYS.into_iter().chain(Rules::keys()).map(str::to_owned);
    plain.chain(["", "a_", "b_"].into_iter().flat_map(sided)).collect()
}

/// One value of an axis.
#[derive(Clone)]
struct Value {
    /// Its canonical spelling.
    text: String,
    meaning: Meaning,
}

#[derive(Clone)]
enum Meaning {
    /// With the options that its spec names, which no axis changes.
    Variant(Variant, Vec<String>),
    /// With the settings that its spec names, likewise.
    Engine(EngineSpec, Vec<String>),
    Opening(Opening),
    OpeningTurns(u32),
    /// A rule option or an engine setting, to be applied from its text.
    Setting,
}

struct Axis<'a> {
    key: &'a str,
    field: &'a Field,
    values: Vec<Value>,
}

/// The cells of an experiment, and the points of the axes that lead to each.
pub struct Grid<'a> {
    axes: Vec<Axis<'a>>,
    list_options: ListOptions<'a>,
    pub declarations: Declarations<'a>,
    /// An index into each axis, and the cell there. Points that differ only in a setting that
    /// their engines do not take share a cell.
    points: Vec<(Vec<usize>, usize)>,
    /// For each cell, its values of the further axes.
    labels: Vec<Vec<String>>,
    pub cells: Vec<Cell>,
    /// It is a round robin or a gauntlet.
    pub is_league: bool,
}

impl<'a> Grid<'a> {
    pub fn new(
        fields: &'a Fields,
        guests: &[EngineSpec],
        seed: u64,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        fields.exclude("engines", "a")?;
        fields.exclude("engines", "b")?;
        fields.require_for("opening", &["openings_are", "symmetry"])?;
        if fields.get("a").or(fields.get("engines")).is_none() {
            return Err(bad_input!(
                "{}: no engine is named: add a line such as a = \"medium\", or a list `engines`",
                fields.place
            ));
        }
        let stands_for =
            |text: &str| choose("value", text, &[("sample", true), ("fixed", false)]).copied();
        let list_options = ListOptions {
            folder: &fields.folder,
            seed,
            reduced: fields.one("symmetry", boolean)?,
            is_sample: fields.one("openings_are", stands_for)?.unwrap_or(true),
        };
        let (axes, points, labels, cells) = Default::default();
        let declarations = Declarations::read(fields, guests)?;
        let mut grid =
            Self { axes, list_options, declarations, points, labels, cells, is_league: false };
        grid.read_axes(fields, notes)?;
        grid.expand(notes)?;
        let length = |key| grid.axes.iter().find(|axis| axis.key == key).map(|a| a.values.len());
        let is_gauntlet =
            matches!((length("a"), length("b")), (Some(1), Some(2..)) | (Some(2..), Some(1)));
        grid.is_league = is_gauntlet && grid.cells.iter().all(|cell| cell.a != cell.b)
            || fields.get("engines").is_some();
        Ok(grid)
    }

    fn read_axes(&mut self, fields: &'a Fields, notes: &mut Vec<String>) -> Result<()> {
        let keys = keys();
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
            let values: Vec<Value> = field.values()?.iter().map(read).try_collect()?;
            if field.key == "engines" {
                self.axes.push(Axis { key: "a", field, values: values.clone() });
                self.axes.push(Axis { key: "b", field, values });
            } else {
                self.axes.push(Axis { key: &field.key, field, values });
            }
        }
        Ok(())
    }

    fn value(&self, key: &str, text: &str, notes: &mut Vec<String>) -> Result<Value> {
        let (text, meaning) = match key {
            "variant" => {
                let (variant, named) = self.declarations.variant(text)?;
                (variant.to_string(), Meaning::Variant(variant, named))
            }
            "a" | "b" | "engines" => {
                let (engine, named) = self.declarations.engine(text)?;
                (engine.to_string(), Meaning::Engine(engine, named))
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
            _ => (EngineSpec::canonical_value(split_side(key).1, text)?, Meaning::Setting),
        };
        Ok(Value { text, meaning })
    }

    fn expand(&mut self, notes: &mut Vec<String>) -> Result<()> {
        let round_robin = self.axes.iter().position(|axis| axis.field.key == "engines");
        let mut numbers = FxHashMap::default();
        let mut checked = FxHashSet::default();
        let mut ever_used = vec![false; self.axes.len()];
        let shown = self.further_axes().collect_vec();
        for point in self.axes.iter().map(|axis| 0..axis.values.len()).multi_cartesian_product() {
            if round_robin.is_some_and(|a| point[a] >= point[a + 1]) {
                continue;
            }
            let (cell, used) = self.cell_at(&point)?;
            if let Some(axis) = self.axes.iter().find(|axis| axis.key == "opening")
                && checked.insert((cell.variant, cell.opening.to_string()))
            {
                cell.opening.check(cell.variant).at(&axis.field.place)?;
            }
            ever_used.iter_mut().zip(&used).for_each(|(ever, used)| *ever |= used);
            let number = *numbers.entry(cell.canonical()).or_insert(self.cells.len());
            if number == self.cells.len() {
                let label = |&i: &usize| match used[i] {
                    true => self.axes[i].values[point[i]].text.clone(),
                    false => String::new(),
                };
                self.labels.push(shown.iter().map(label).collect());
                self.cells.push(cell);
            }
            self.points.push((point, number));
        }
        for (axis, _) in self.axes.iter().zip(ever_used).filter(|(_, used)| !used) {
            let message =
                "this has no effect: every engine or variant names its own, or takes none";
            notes.push(axis.field.error(message).to_string());
        }
        if let repeats @ 1.. = self.points.len() - self.cells.len() {
            notes.push(format!("{repeats} of the combinations repeat another, and are left out"));
        }
        Ok(())
    }

    /// The cell at a point, and whether each axis had a say in it.
    fn cell_at(&self, point: &[usize]) -> Result<(Cell, Vec<bool>)> {
        let values = || self.axes.iter().zip(point).map(|(axis, &i)| (axis.key, &axis.values[i]));
        let (mut variant, mut named_options) = (Variant::default(), &[][..]);
        let (mut opening, mut opening_turns) = (Opening::Fixed(Vec::new()), 0);
        let mut engines = [None, None];
        for (key, value) in values() {
            match &value.meaning {
                Meaning::Variant(chosen, named) => (variant, named_options) = (*chosen, named),
                Meaning::Engine(engine, named) => {
                    engines[usize::from(key == "b")] = Some((engine.clone(), named.clone()));
                }
                Meaning::Opening(chosen) => opening = chosen.clone(),
                Meaning::OpeningTurns(turns) => opening_turns = *turns,
                Meaning::Setting => {}
            }
        }
        let [a, b] = engines;
        let a = a.expect("an experiment names `a` or `engines`");
        let mut engines = [a.clone(), b.unwrap_or(a)];

        let mut used = values().map(|(_, v)| !matches!(v.meaning, Meaning::Setting)).collect_vec();
        let settings =
            values().enumerate().filter(|(_, (_, v))| matches!(v.meaning, Meaning::Setting));
        // A setting for one side goes before one for both.
        for (index, (key, value)) in settings.sorted_by_key(|(_, (key, _))| split_side(key).0.len())
        {
            let (sides, key) = split_side(key);
            if Rules::keys().contains(key) && !named_options.iter().any(|named| named == key) {
                variant.rules.set(key, &value.text)?;
                used[index] = true;
            }
            for (engine, named) in &mut engines[sides] {
                if engine.get(key).is_some() && !named.iter().any(|named| named == key) {
                    engine.set(key, &value.text).at(&self.axes[index].field.place)?;
                    named.push(key.to_owned());
                    used[index] = true;
                }
            }
        }
        let [(a, _), (b, _)] = engines;
        for (key, engine) in [("a", &a), ("b", &b)] {
            let axis = self.axes.iter().find(|axis| axis.key == key);
            axis.map_or(Ok(()), |axis| engine.check(&variant).at(&axis.field.place))?;
        }
        Ok((Cell { variant, a, b, opening, opening_turns }, used))
    }

    fn further_axes(&self) -> impl Iterator<Item = usize> {
        self.axes.iter().positions(|axis| {
            (axis.field.is_list() || axis.key == "opening") && !SHOWN.contains(&axis.key)
        })
    }

    pub fn columns(&self) -> Vec<String> {
        self.further_axes().map(|index| self.axes[index].key.to_owned()).collect()
    }

    pub fn infos(&self, games: u64) -> Vec<CellInfo> {
        let labelled = self.cells.iter().zip(&self.labels);
        labelled.map(|(cell, labels)| cell.info(games, labels.clone())).collect()
    }

    /// The cells where each key of `selector` has one of the values given for it.
    pub fn select(&self, selector: &Fields) -> Result<Vec<usize>> {
        let mut conditions = Vec::new();
        for field in selector.iter() {
            let keys = self.axes.iter().map(|axis| axis.key);
            let axis = keys.clone().position(|key| key == field.key);
            let axis = axis.ok_or_else(|| unknown("axis", &field.key, keys)).at(&field.place)?;
            let values = &self.axes[axis].values;
            let mut wanted = Vec::new();
            for text in field.values()? {
                let value = self.value(&field.key, text, &mut Vec::new()).at(&field.place)?;
                let found = values.iter().positions(|known| known.text == value.text).collect_vec();
                if found.is_empty() {
                    let known = values.iter().map(|known| &known.text).take(20).join(", ");
                    return Err(
                        field.error(format_args!("no cell has {}, only: {known}", quoted(text)))
                    );
                }
                wanted.extend(found);
            }
            conditions.push((axis, wanted));
        }
        let fits =
            |point: &[usize]| conditions.iter().all(|(i, wanted)| wanted.contains(&point[*i]));
        let cells = self.points.iter().filter(|(point, _)| fits(point)).map(|(_, cell)| *cell);
        match cells.unique().collect_vec() {
            none if none.is_empty() => Err(bad_input!(
                "{}: no cell fits. In a round robin, `a` is the engine that is listed first",
                selector.place
            )),
            cells => Ok(cells),
        }
    }
}

/// Which of the engines `a` and `b` a key is for, and the key without its prefix.
fn split_side(key: &str) -> (std::ops::Range<usize>, &str) {
    match key.split_at_checked(2) {
        Some(("a_", key)) => (0..1, key),
        Some(("b_", key)) => (1..2, key),
        _ => (0..2, key),
    }
}
