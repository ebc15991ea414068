//! The cells of an experiment, as the product of its axes.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::axes::{Axis, AxisReader, cell_at, program_keys};
use super::cell::Cell;
use super::conditions::Conditions;
use super::declarations::Declarations;
use super::fields::Fields;
use super::keys;
use super::openings::{ListOptions, Opening};
use super::plan::Plan;
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::{quoted, split_spec, unknown};
use crate::engine::{CustomEngine, LEVELS, LoadedSpec};
use crate::render::table::counted_with;

/// The cells of an experiment, and the points of the axes that lead to each.
pub struct Grid<'a> {
    axes: Vec<Axis<'a>>,
    pub reader: AxisReader<'a>,
    /// An index into each axis, and the cell there. Points that differ only in a setting that
    /// their engines do not take share a cell.
    points: Vec<(Vec<usize>, usize)>,
    /// For each cell, its values of the further axes.
    labels: Vec<Vec<String>>,
    pub cells: Vec<Cell>,
    /// It is a round robin or a gauntlet, or one list of engines meets another.
    pub is_league: bool,
}

impl<'a> Grid<'a> {
    pub fn new(
        fields: &'a Fields,
        list_options: ListOptions<'a>,
        custom: &[Arc<dyn CustomEngine>],
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        fields.exclude(keys::ENGINES, keys::A)?;
        fields.exclude(keys::ENGINES, keys::B)?;
        if fields.get(keys::A).or(fields.get(keys::ENGINES)).is_none() {
            let advice = "add a line such as a = \"medium\", or a list `engines`";
            return Err(bad_input!("{}: no engine is named: {advice}", fields.place));
        }
        let sources = list_options.sources;
        let reader = AxisReader {
            list_options,
            declarations: Declarations::read(fields, sources, custom)?,
            conditions: Conditions::read(fields, sources)?,
            program_keys: program_keys(fields),
        };
        let (axes, (points, labels, cells)) = (reader.axes(fields, notes)?, Default::default());
        let mut grid = Self { axes, reader, points, labels, cells, is_league: false };
        grid.expand(notes)?;
        // An engine that is rated twice keeps both its rows, and is placed in no league.
        if fields.get(keys::RATING_SCALE.name).is_some() {
            return Ok(grid);
        }
        if let repeats @ 1.. = grid.points.len() - grid.cells.len() {
            let verbs = ["repeats another, and is left out", "repeat another, and are left out"];
            notes.push(counted_with(repeats, "combination", verbs));
        }
        grid.check_random_turns()?;
        let length = |key| grid.axes.iter().find(|axis| axis.key == key).map(|a| a.values.len());
        grid.is_league = match (length("a"), length("b")) {
            (Some(2..), Some(2..)) => true,
            (Some(1), Some(2..)) | (Some(2..), Some(1)) => grid.cells.iter().all(|it| it.a != it.b),
            _ => false,
        };
        Ok(grid)
    }

    fn expand(&mut self, notes: &mut Vec<String>) -> Result<()> {
        let round_robin = self.axes.iter().position(|axis| axis.field.key == keys::ENGINES);
        let (mut numbers, mut namesakes) = (FxHashMap::default(), FxHashMap::<_, u32>::default());
        let mut played: FxHashMap<_, Opening> = FxHashMap::default();
        let beginning = self.first_of([keys::OPENING, keys::POSITION]).map(|axis| axis.field);
        let mut ever_used = vec![false; self.axes.len()];
        let shown = self.further_axes().collect_vec();
        for point in self.axes.iter().map(|axis| 0..axis.values.len()).multi_cartesian_product() {
            if round_robin.is_some_and(|a| point[a] >= point[a + 1]) {
                continue;
            }
            let (mut cell, positions, used) = cell_at(&self.axes, &point, &self.reader.conditions)?;
            if let Some(field) = beginning {
                let key = (cell.variant, positions.to_string(), cell.opening.to_string());
                if !played.contains_key(&key) {
                    let options = self.reader.list_options;
                    let opening =
                        cell.opening.played_from(&positions, cell.variant, options, notes);
                    played.insert(key.clone(), opening.at(&field.place)?);
                }
                cell.opening = played[&key].clone();
            }
            ever_used.iter_mut().zip(&used).for_each(|(ever, used)| *ever |= used);
            let files = [&cell.a, &cell.b].map(|it| Some(it.custom()?.own_file()?.to_owned()));
            let is_of_programs = files != [None, None];
            let number = *numbers.entry((cell.canonical(), files)).or_insert(self.cells.len());
            if number == self.cells.len() {
                if is_of_programs {
                    let count = namesakes.entry(cell.canonical()).or_default();
                    (cell.namesakes, *count) = (*count, *count + 1);
                }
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
        Ok(())
    }

    /// Refuses openings that would be drawn again for ever.
    fn check_random_turns(&self) -> Result<()> {
        let beginning = |cell: &&Cell| (cell.variant, cell.opening.to_string(), cell.opening_turns);
        let Some(axis) = self.first_of([keys::OPENING_TURNS.name, keys::OPENING]) else {
            return Ok(());
        };
        let cells = self.cells.iter().filter(|cell| cell.random_turns().count() > 0);
        cells.unique_by(beginning).try_for_each(Cell::check_can_open).at(&axis.field.place)
    }

    fn first_of(&self, keys: [&str; 2]) -> Option<&Axis<'a>> {
        keys.iter().find_map(|key| self.axes.iter().find(|axis| axis.key == *key))
    }

    fn further_axes(&self) -> impl Iterator<Item = usize> {
        self.axes.iter().positions(Axis::needs_column)
    }

    /// Writes its cells, their openings and their refereeing into a plan.
    pub fn lay_out(&self, plan: &mut Plan) {
        let labelled = self.cells.iter().zip(&self.labels);
        plan.cells = labelled.map(|(cell, labels)| cell.info(plan.games, labels.clone())).collect();
        plan.axes = self.further_axes().map(|index| self.axes[index].key.clone()).collect();
        plan.levels = Some(self.levels());
        plan.refereeing = self.reader.conditions.refereeing();
        plan.notes_turns = self.reader.conditions.notes_turns;

        let played = self.cells.iter().map(|cell| &cell.opening);
        for opening in played.clone().unique_by(ToString::to_string) {
            let Some(list) = opening.list() else { continue };
            let lines = opening.lines().map(ToString::to_string).collect();
            plan.opening_lengths.insert(opening.to_string(), list.lengths());
            plan.opening_lists.insert(opening.to_string(), lines);
            if list.reduced && opening.is_set_up() {
                plan.mirrored_lists.push(opening.to_string());
            }
        }
        let named = self.axes.iter().flat_map(Axis::openings);
        let file_of =
            |opening: &Opening| Some((opening.to_string(), opening.list()?.label.clone()));
        plan.opening_files = named.chain(played).filter_map(file_of).collect();
    }

    /// Each engine of `a`, with the first cell that it plays in.
    pub fn first_cells_of_a(&self) -> impl Iterator<Item = (&LoadedSpec, usize)> {
        let a = self.axes.iter().position(|axis| axis.key == keys::A).expect("every grid has it");
        let firsts = self.points.iter().unique_by(move |(point, _)| point[a]);
        self.axes[a].engines().zip(firsts.map(|(_, cell)| *cell))
    }

    /// The levels that are called by name.
    fn levels(&self) -> Vec<String> {
        let engines = self.axes.iter().filter(|axis| ["a", "b"].contains(&&*axis.key));
        let written = engines.flat_map(|axis| axis.field.list().unwrap_or_default());
        let names = written.filter_map(|text| Some(split_spec(text).ok()?.0.to_lowercase()));
        names.filter(|name| LEVELS.iter().any(|level| level.0 == name)).unique().collect()
    }

    /// The cells where each key of `selector` has one of the values given for it.
    pub fn select(&self, selector: &Fields) -> Result<Vec<usize>> {
        let mut conditions = Vec::new();
        for field in selector.iter() {
            let keys = self.axes.iter().map(|axis| &*axis.key);
            let axis = keys.clone().position(|key| key == field.key);
            let axis = axis.ok_or_else(|| unknown("axis", &field.key, keys)).at(&field.place)?;
            let values = &self.axes[axis].values;
            let mut wanted = Vec::new();
            for text in field.values()? {
                let spelt = match self.axes[axis].program {
                    Some(_) => text.clone(),
                    None => {
                        self.reader.value(&field.key, text, &mut Vec::new()).at(&field.place)?.text
                    }
                };
                let found = values.iter().positions(|known| known.text == spelt).collect_vec();
                if found.is_empty() {
                    let known = values.iter().map(|known| &known.text).take(20).join(", ");
                    let message = format!("no cell has {}, only: {known}", quoted(text));
                    return Err(field.error(message));
                }
                wanted.extend(found);
            }
            conditions.push((axis, wanted));
        }
        let fits =
            |point: &[usize]| conditions.iter().all(|(i, wanted)| wanted.contains(&point[*i]));
        let cells = self.points.iter().filter(|(point, _)| fits(point)).map(|(_, cell)| *cell);
        let cells = cells.unique().collect_vec();
        if cells.is_empty() {
            let hint = "In a round robin, `a` is the engine that is listed first";
            return Err(bad_input!("{}: no cell fits. {hint}", selector.place));
        }
        Ok(cells)
    }
}
