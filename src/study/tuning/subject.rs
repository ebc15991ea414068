//! What is tuned: an engine, its settings and where they start, and how its games are played.

use itertools::{Itertools, chain};

use super::parameter::Parameter;
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::{Spelling, is_from_git, plain_key, split_name, split_spec};
use crate::engine::Resources;
use crate::experiment::definition::{Cell, Experiment, Fields};
use crate::run::store::identity;
use crate::run::tournament::Players;

pub struct Tuning {
    /// Those of a match of the engine against itself, with the seed and the games of the tuning.
    pub(super) fields: Fields,
    pub(super) experiment: Experiment,
    /// As the user wrote it, but with the commit of a program from git.
    engine: String,
    pub(super) parameters: Vec<Parameter>,
    pub(super) start: Vec<f64>,
    /// The settings that start from what the program has announced.
    announced: Vec<(String, String)>,
    pub(super) began_in_format_1: bool,
    pub notes: Vec<String>,
}

impl Tuning {
    /// `fields` have all of a match but its engines. With `resources`, a program is started to hear its defaults.
    pub fn new(
        mut fields: Fields,
        engine: &str,
        mut parameters: Vec<Parameter>,
        resources: Option<&Resources>,
    ) -> Result<Self> {
        if let Some(odds) = fields.get("a_clock").or(fields.get("b_clock")) {
            return Err(
                odds.error("both sides of a tuning are one engine, so give them one `clock`")
            );
        }
        fields.set("name", "tune", "tuned");
        ["a", "b"].iter().for_each(|key| fields.set(key, "--engine", engine));
        let experiment = Experiment::new(&fields)?;
        // The last match must have the same program, wherever its branch has moved by then.
        fields.commits.clone_from(&experiment.plan.commits);
        let [cell] = &experiment.cells[..] else {
            return Err(bad_input!(
                "--declarations: give each key and option one value, and not a list"
            ));
        };
        if let Some(twice) = parameters.iter().duplicates_by(|it| plain_key(&it.name)).next() {
            return Err(bad_input!("--parameter: `{}` is named twice", twice.name));
        }
        let mut notes = experiment.notes.clone();
        let mut start = Vec::new();
        let announced =
            resources.map(|it| announced_defaults(cell, &parameters, it)).unwrap_or_default();
        let with_defaults = cell.a.with(&announced)?;
        for parameter in &mut parameters {
            let own = parameter.fit_to(&with_defaults).at("--parameter")?;
            let middle = parameter.rounded(parameter.least.midpoint(parameter.most));
            start.push(own.unwrap_or(middle));
            notes.extend(own.is_none().then(|| {
                let name = &parameter.name;
                format!("--engine gives `{name}` no value, so it starts from the middle, {middle}")
            }));
        }
        let engine = match cell.a.custom().filter(|_| is_from_git(engine)) {
            Some(version) => engine.replacen(split_name(engine).0, version.name(), 1),
            None => engine.into(),
        };
        Ok(Self {
            fields,
            experiment,
            engine,
            parameters,
            start,
            announced,
            began_in_format_1: false,
            notes,
        })
    }

    /// Refuses a program that cannot play all over the ranges. It gives the engine that the gain is
    /// measured against: the user's own, unless that cannot play without the settings.
    pub(super) fn try_out(&self, resources: &Resources) -> Result<String> {
        let trial = |cell: &Cell| Players::new(cell, 0, resources).try_out(0);
        let samples = (0..3).map(|at| self.parameters.iter().map(|it| it.samples()[at]).collect());
        for values in chain([self.start.clone()], samples) {
            let cell = self.cell_at(&values)?;
            cell.a.check(&cell.variant).and_then(|()| trial(&cell)).at(self.spelling(&values)?)?;
        }
        trial(&self.experiment.cells[0])
            .map(|()| self.engine.clone())
            .or_else(|_| self.spelling(&self.start))
    }

    pub(super) fn identity(&self) -> identity::Tuning {
        let (plan, cell) = (&self.experiment.plan, &self.experiment.cells[0]);
        identity::Tuning {
            engine: cell.a.to_string(),
            declarations: plan.external.clone(),
            parameters: self.parameters.iter().map(ToString::to_string).collect(),
            announced: self.announced.iter().map(|(key, value)| format!("{key}={value}")).collect(),
            variant: cell.variant.to_string(),
            opening: plan.cells[0].opening.clone(),
            opening_turns: cell.opening_turns,
            games: plan.games,
            seed: plan.seed,
            refereeing: plan.refereeing.clone(),
            began_in_format_1: self.began_in_format_1,
            last_match: None,
        }
    }

    pub(super) fn settings(&self, values: &[f64]) -> Vec<(String, String)> {
        self.parameters.iter().zip(values).map(|(it, &value)| it.setting(value)).collect()
    }

    pub(super) fn cell_at(&self, values: &[f64]) -> Result<Cell> {
        let cell = &self.experiment.cells[0];
        let engine = cell.a.with(&self.settings(values))?;
        Ok(Cell { a: engine.clone(), b: engine, ..cell.clone() })
    }

    /// The engine as the user would write it with these values, and so with the paths of its files.
    pub(super) fn spelling(&self, values: &[f64]) -> Result<String> {
        let ((name, own), tuned) = (split_spec(&self.engine)?, self.settings(values));
        let is_kept = |key: &str| tuned.iter().all(|it| plain_key(&it.0) != plain_key(key));
        let kept = own.into_iter().filter(|it| is_kept(it.0)).map(|it| (it.0.into(), it.1.into()));
        let settings = chain(kept, tuned.iter().cloned()).collect();
        Ok(Spelling { name: name.into(), settings }.to_string())
    }
}

/// Those that a program announces, for the settings that it is given no value for.
fn announced_defaults(
    cell: &Cell,
    parameters: &[Parameter],
    resources: &Resources,
) -> Vec<(String, String)> {
    let names = parameters.iter().map(|it| &*it.name);
    let unset = names.filter(|name| cell.a.get(name).is_none()).collect_vec();
    let Some(program) = cell.a.custom().filter(|_| !unset.is_empty()) else { return Vec::new() };
    let defaults = unset.iter().zip(program.defaults_of(&unset, &cell.variant, resources));
    let numbers = defaults.filter_map(|(&name, default)| Some((name.to_owned(), default?)));
    numbers.filter(|(_, default)| default.parse::<f64>().is_ok()).collect()
}
