//! Lists as axes, and the cell that one value of each makes.

use std::sync::LazyLock;

use itertools::{Itertools, chain};

use super::cell::Cell;
use super::conditions::Conditions;
use super::declarations::Declarations;
use super::fields::{Field, Fields};
use super::keys;
use super::opening_file::Listed;
use super::openings::{ListOptions, Opening};
use crate::base::error::{Locate, Result};
use crate::base::input::{Settings, Spec, Stated, boolean, plain_key, split_spec};
use crate::engine::program::is_program_name;
use crate::engine::{LoadedSpec, PlayerSpec};
use crate::game::{Rules, Variant};

pub const MOST_CELLS: usize = 100_000;

/// Engines and programs have settings of these names too, which a number or a switch is meant for.
const SHARED_KEYS: [&str; 3] = ["mill", "centre", "position"];
/// The axes that the fixed columns of a summary already show.
const SHOWN: [&str; 8] =
    ["variant", "a", "b", "engines", "depth", "a_depth", "b_depth", "opening_turns"];

/// The other columns of the tables that have a column for each axis.
const COLUMNS: [&str; 14] = [
    "cell",
    "metric",
    "count",
    "total",
    "estimate",
    "low",
    "high",
    "confidence",
    "method",
    "games",
    "rough",
    "turn",
    "a_name",
    "b_name",
];

/// Every key that cannot be an axis.
fn single_keys<'a>() -> impl Iterator<Item = &'a str> {
    chain(keys::EXPERIMENT_KEYS, keys::REFEREEING_KEYS).copied()
}

/// Every key that shapes the cells.
fn axis_keys() -> Vec<String> {
    let sided = |prefix| PlayerSpec::axis_keys().map(move |key| format!("{prefix}{key}"));
    let plain = keys::CELL_KEYS.iter().copied().chain(Rules::keys()).map(str::to_owned);
    plain.chain(["", "a_", "b_"].into_iter().flat_map(sided)).collect()
}

pub fn check_keys_are_known(fields: &Fields) -> Result<()> {
    let axes = [axis_keys(), program_keys(fields)].concat();
    fields.allow_only(single_keys().chain(axes.iter().map(String::as_str)))
}

/// The keys that are no typing slips but lists for a program's setting, if a path names a program.
pub fn program_keys(fields: &Fields) -> Vec<String> {
    let naming = [keys::A, keys::B, keys::ENGINES].into_iter().filter_map(|key| fields.get(key));
    let mut engines = naming.flat_map(|field| field.list().unwrap_or_default());
    if !engines.any(|text| split_spec(text).is_ok_and(|(name, _)| is_program_name(name))) {
        return Vec::new();
    }
    let mut ours = axis_keys();
    ours.extend(single_keys().chain(COLUMNS).map(str::to_owned));
    // Ours is never a list.
    ours.retain(|key| key != keys::BUILD.name);
    ours.retain(|key| !SHARED_KEYS.contains(&&**key) || PlayerSpec::axis_keys().contains(&**key));
    let is_slip = |key: &str| {
        let most_edits = usize::from(key.len() > 5);
        ours.iter().any(|known| strsim::damerau_levenshtein(key, known) <= most_edits)
    };
    let lists = fields.iter().filter(|field| field.is_list && field.list().is_ok());
    let is_of_the_game = |field: &&Field| {
        SHARED_KEYS.contains(&&*field.key)
            && !field.list().unwrap_or_default().iter().all(|it| is_for_engines(it))
    };
    let lists = lists.filter(|field| !is_of_the_game(field));
    lists.map(|field| field.key.clone()).filter(|key| !is_slip(key)).collect()
}

fn is_for_engines(value: &str) -> bool {
    value.parse::<f64>().is_ok() || boolean(value).is_ok()
}

/// Whether a column of a summary is that of a further axis.
pub fn has_own_column(key: &str) -> bool {
    static FURTHER: LazyLock<Vec<String>> = LazyLock::new(axis_keys);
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
    Positions(Opening),
    Opening(Opening),
    OpeningTurns(u32),
    /// A rule option, to be applied from its text.
    Rule,
    /// The same for a setting of an engine or a program.
    Setting,
}

pub struct Axis<'a> {
    pub key: String,
    /// For a list among a program's options, that program's name.
    pub program: Option<&'a str>,
    pub field: &'a Field,
    pub values: Vec<AxisValue>,
}

/// What the text of a value may refer to.
pub struct AxisReader<'a> {
    pub list_options: ListOptions<'a>,
    pub declarations: Declarations<'a>,
    pub conditions: Conditions,
    pub program_keys: Vec<String>,
}

impl Axis<'_> {
    /// Whether a summary needs a column of its own for it.
    pub fn needs_column(&self) -> bool {
        // The default adds no column, which would move the released ones.
        let begins_games = self.openings().any(|opening| !opening.is_standard());
        (self.field.is_list || begins_games) && !SHOWN.contains(&&*self.key)
    }

    pub fn engines(&self) -> impl Iterator<Item = &LoadedSpec> {
        self.values.iter().filter_map(|value| match &value.meaning {
            Meaning::Engine(engine) => Some(&engine.spec),
            _ => None,
        })
    }

    /// Its values that are openings or positions.
    pub fn openings(&self) -> impl Iterator<Item = &Opening> {
        self.values.iter().filter_map(|value| match &value.meaning {
            Meaning::Opening(opening) | Meaning::Positions(opening) => Some(opening),
            _ => None,
        })
    }
}

impl<'a> AxisReader<'a> {
    pub fn axes(&self, fields: &'a Fields, notes: &mut Vec<String>) -> Result<Vec<Axis<'a>>> {
        let mut known = [axis_keys(), self.program_keys.clone()].concat();
        known.retain(|key| key != keys::OPENINGS_ARE.name && key != keys::SYMMETRY.name);
        let is_axis = |field: &&Field| known.contains(&field.key);
        let mut axes = Vec::new();
        let lists = &self.declarations.option_lists;
        let mut size: u128 = 1;
        for field in fields.iter().filter(is_axis).chain(lists.iter().map(|list| list.1)) {
            let length = field.values()?.len() as u128;
            size *= if field.key == keys::ENGINES { length * (length - 1) / 2 } else { length };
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
            if field.key == keys::ENGINES {
                axes.push(Axis { key: "a".into(), program: None, field, values: values.clone() });
                axes.push(Axis { key: "b".into(), program: None, field, values });
            } else {
                axes.push(Axis { key: field.key.clone(), program: None, field, values });
            }
        }
        for &(program, field) in lists {
            let mut ours = chain!(keys::CELL_KEYS.iter().copied(), Rules::keys(), COLUMNS);
            let is_taken = axes.iter().any(|axis| axis.key == field.key)
                || ours.any(|key| key == field.key && !SHARED_KEYS.contains(&key));
            let key = match is_taken {
                true => plain_key(&format!("{program}_{}", field.key)),
                false => field.key.clone(),
            };
            let value = |text: &String| AxisValue { text: text.clone(), meaning: Meaning::Setting };
            let values = field.values()?.iter().map(value).collect();
            axes.push(Axis { key: key.replace(' ', "_"), program: Some(program), field, values });
        }
        Ok(axes)
    }

    pub fn value(&self, key: &str, text: &str, notes: &mut Vec<String>) -> Result<AxisValue> {
        let engines_take =
            self.program_keys.iter().any(|it| it == key) || PlayerSpec::axis_keys().contains(key);
        let is_of_the_game = !(SHARED_KEYS.contains(&key) && engines_take && is_for_engines(text));
        let (text, meaning) = match key {
            keys::VARIANT => {
                let variant = self.declarations.variant(text)?;
                (variant.spec.to_string(), Meaning::Variant(variant))
            }
            keys::A | keys::B | keys::ENGINES => {
                let engine = self.declarations.engine(text)?;
                (engine.spec.to_string(), Meaning::Engine(engine))
            }
            keys::POSITION if is_of_the_game => {
                let positions = Opening::parse(Listed::Positions, text, self.list_options, notes)?;
                (positions.position_text(), Meaning::Positions(positions))
            }
            keys::OPENING => {
                let opening = Opening::parse(Listed::Openings, text, self.list_options, notes)?;
                (opening.to_string(), Meaning::Opening(opening))
            }
            _ if key == keys::OPENING_TURNS.name => {
                let turns = (keys::OPENING_TURNS.read)(text)?;
                (turns.to_string(), Meaning::OpeningTurns(turns))
            }
            _ if Rules::keys().contains(key) && is_of_the_game => {
                (Rules::canonical_option(key, text)?, Meaning::Rule)
            }
            _ if PlayerSpec::axis_keys().contains(split_side(key).1) => {
                (PlayerSpec::canonical_value(split_side(key).1, text)?, Meaning::Setting)
            }
            _ => (text.to_owned(), Meaning::Setting),
        };
        Ok(AxisValue { text, meaning })
    }
}

/// The cell at a point, the positions that its opening has yet to be played from, and whether each
/// axis had a say in it.
pub fn cell_at(
    axes: &[Axis],
    point: &[usize],
    conditions: &Conditions,
) -> Result<(Cell, Opening, Vec<bool>)> {
    let values = || axes.iter().zip(point).map(|(axis, &i)| (&*axis.key, &axis.values[i]));
    let (mut variant, mut opening_turns) = (None, 0);
    let (mut positions, mut opening) = (Opening::default(), Opening::default());
    let mut engines = [None, None];
    for (key, value) in values() {
        match &value.meaning {
            Meaning::Variant(chosen) => variant = Some(chosen.clone()),
            Meaning::Engine(engine) => engines[usize::from(key == "b")] = Some(engine.clone()),
            Meaning::Positions(chosen) => positions = chosen.clone(),
            Meaning::Opening(chosen) => opening = chosen.clone(),
            Meaning::OpeningTurns(turns) => opening_turns = *turns,
            Meaning::Rule | Meaning::Setting => {}
        }
    }
    let mut variant = match variant {
        Some(stated) => stated,
        None => {
            let spec = opening.game()?.map_or_else(|| positions.game(), |it| Ok(Some(it)))?;
            Stated { spec: spec.unwrap_or_default(), keys: Vec::new() }
        }
    };
    let [a, b] = engines;
    let a = a.expect("an experiment names `a` or `engines`");
    let mut engines = [a.clone(), b.unwrap_or(a)];

    let is_setting = |value: &AxisValue| matches!(value.meaning, Meaning::Rule | Meaning::Setting);
    let mut used = values().map(|(_, value)| !is_setting(value)).collect_vec();
    let settings = values().enumerate().filter(|(_, (_, value))| is_setting(value));
    // A setting for one side goes before one for both.
    for (index, (key, value)) in settings.sorted_by_key(|(_, (key, _))| split_side(key).0.len()) {
        let Axis { program, field, .. } = axes[index];
        let (sides, key) = if program.is_some() { (0..2, &*field.key) } else { split_side(key) };
        if let Meaning::Rule = value.meaning {
            used[index] = !variant.states(key);
            if used[index] {
                variant.spec.rules.set(key, &value.text).at(&field.place)?;
            }
            continue;
        }
        // What a program takes is not known, so it gets what no engine beside it is known to take.
        let is_spare =
            engines[sides.clone()].iter().all(|it| it.spec.get(key).is_none() || it.states(key));
        for engine in &mut engines[sides] {
            let takes_it = match program {
                Some(name) => engine.spec.custom().is_some_and(|engine| engine.name() == name),
                None if engine.spec.get(key).is_some() => true,
                None => is_spare && is_program_name(&engine.spec.spelling().name),
            };
            if takes_it && !engine.states(key) {
                engine.spec.set(key, &value.text).at(&field.place)?;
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
    let conditions = conditions.clone();
    let cell = Cell { variant, a, b, opening, opening_turns, conditions, namesakes: 0 };
    Ok((cell, positions, used))
}

/// Which of the engines `a` and `b` a key is for, and the key without its prefix.
fn split_side(key: &str) -> (std::ops::Range<usize>, &str) {
    match key.split_at_checked(2) {
        Some(("a_", key)) => (0..1, key),
        Some(("b_", key)) => (1..2, key),
        _ => (0..2, key),
    }
}
