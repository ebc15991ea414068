//! The numbers that vary between cells, which a line can be drawn over.

use itertools::{Itertools, chain};
use rustc_hash::FxHashSet;

use crate::base::input::{Named, Spelling, split_spec};
use crate::engine::{Effort, PlayerName};
use crate::experiment::results::tables::CellColumns;
use crate::study::report::labels::{Traits, engines_last, pairing, traits, written_settings};

/// Two values make no curve.
const LEAST_VALUES: usize = 3;

pub struct NumericAxis {
    /// As in an experiment file, such as `noise` or `b_depth`.
    pub key: String,
    /// Each cell's value, if it has one.
    pub values: Vec<Option<f64>>,
}

/// The efforts of `a` come first. Axes that have the same values in every cell count as one.
pub fn numeric_axes(cells: &[&CellColumns]) -> Vec<NumericAxis> {
    let axis = |key: String, value: &dyn Fn(&CellColumns) -> Option<f64>| NumericAxis {
        key,
        values: cells.iter().map(|cell| value(cell)).collect(),
    };
    let efforts =
        Effort::all().map(|it| axis(it.name().into(), &|cell| setting(&cell.a, it.name())));
    let columns = cells.first().into_iter().flat_map(|cell| &cell.axes.0).enumerate();
    let columns = columns
        .map(|(at, (key, _))| axis(key.clone(), &|cell| number(&cell.axes.0.get(at)?.1.text())));
    let of_side = |prefix: &str, side: fn(&CellColumns) -> &PlayerName| {
        let keys =
            cells.iter().flat_map(|cell| written_settings(side(cell))).map(|it| it.0).unique();
        keys.map(|key| axis(format!("{prefix}{key}"), &|cell| setting(side(cell), &key)))
            .collect_vec()
    };
    let turns = axis("opening_turns".into(), &|cell| cell.opening_turns.map(f64::from));
    let (of_a, of_b) = (of_side("", |cell| &cell.a), of_side("b_", |cell| &cell.b));
    let all = chain!(efforts, columns, of_a, of_b, [turns]);
    let bits = |axis: &NumericAxis| axis.values.iter().map(|it| it.map(f64::to_bits)).collect_vec();
    all.filter(|axis| bits(axis).into_iter().flatten().unique().count() >= LEAST_VALUES)
        .unique_by(bits)
        .unique_by(|axis| axis.key.clone())
        .collect()
}

impl NumericAxis {
    pub fn effort(&self) -> Option<Effort> {
        Effort::from_name(self.key.strip_prefix("b_").unwrap_or(&self.key)).ok()
    }

    /// What tells each cell's line from the others: its traits, less whatever moves with this axis.
    pub fn lines(&self, cells: &[&CellColumns]) -> Vec<Traits> {
        let a = self.left_out_of(&cells.iter().map(|cell| cell.a.clone()).collect_vec());
        let b = self.left_out_of(&cells.iter().map(|cell| cell.b.clone()).collect_vec());
        let line = |(cell, (a, b)): (&&CellColumns, (String, String))| {
            let [_, _, turns, opening] = traits(cell);
            let turns = if self.key == "opening_turns" { String::new() } else { turns };
            engines_last([cell.variant.without(&[&self.key]), pairing(&a, &b), turns, opening])
        };
        cells.iter().zip(a.into_iter().zip(b)).map(line).collect()
    }

    /// An engine keeps the setting in its name if it stays put while the axis moves.
    fn left_out_of(&self, engines: &[PlayerName]) -> Vec<String> {
        let key =
            ["a_", "b_"].iter().find_map(|side| self.key.strip_prefix(side)).unwrap_or(&self.key);
        let strays = |at: &usize| {
            setting(&engines[*at], key)
                .is_some_and(|own| self.values[*at].is_some_and(|x| x != own))
        };
        let fixed: FxHashSet<_> =
            (0..engines.len()).filter(strays).map(|at| &*engines[at]).collect();
        let name = |engine: &PlayerName| {
            if fixed.contains(&**engine) { engine.to_string() } else { without(engine, key) }
        };
        engines.iter().map(name).collect()
    }
}

/// A level keeps its name, unless it is the depth that goes.
fn without(engine: &PlayerName, key: &str) -> String {
    match split_spec(engine) {
        Ok((name, settings)) if key != "depth" && engine.meaning().is_some() => {
            let others = settings.into_iter().filter(|it| it.0 != key);
            let settings = others.map(|(key, value)| (key.into(), value.into())).collect();
            Spelling { name: name.into(), settings }.to_string()
        }
        _ => engine.without(&[key]),
    }
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|it: &f64| it.is_finite())
}

/// One of our engines has a value even where its name leaves it out.
fn setting(engine: &PlayerName, key: &str) -> Option<f64> {
    match (engine.meaning(), Effort::from_name(key)) {
        (Some(spec), Ok(effort)) => spec.effort(effort).map(|it| it as f64),
        (Some(spec), Err(_)) => number(&spec.get(key)?),
        (None, _) => number(written_settings(engine).find(|it| it.0 == key)?.1),
    }
}
