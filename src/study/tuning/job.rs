//! A tuning from its flags to its last match.

use std::path::Path;

use itertools::{Itertools, chain};

use super::parameter::Parameter;
use super::spsa::Spsa;
use super::store::{PathRow, TuningFolder, is_a_loss};
use super::workers::Workers;
use crate::base::dice::Key;
use crate::base::error::{Error, Locate, Result, bad_input};
use crate::base::input::{Spelling, plain_key, split_spec};
use crate::engine::{LoadedSpec, Resources};
use crate::experiment::definition::{Cell, Experiment, Fields, Plan, STANDARD, Shard};
use crate::experiment::metrics::Metric;
use crate::experiment::results::Findings;
use crate::render::table::counted;
use crate::run::lifecycle::{
    Destination, IfOccupied, loaded_by, programs_of, recall_files, run, sample_turns,
};
use crate::run::store::{Folder, GamesFormat, Manifest, ProgramTraces, RunKind};
use crate::run::tournament::{Players, Runner};

/// So many games of tuning come to one of the match, which has at least as many as this.
const GAMES_FOR_ONE_OF_THE_MATCH: u64 = 5;
const LEAST_MATCH: u64 = 100;

pub struct Tuning {
    /// Those of a match of the engine against itself, with the seed and the games of the tuning.
    fields: Fields,
    experiment: Experiment,
    /// As the user wrote it.
    engine: String,
    parameters: Vec<Parameter>,
    start: Vec<f64>,
    /// The settings that start from what the program has announced.
    announced: Vec<(String, String)>,
    pub notes: Vec<String>,
}

pub struct TuningEnd {
    pub path: Vec<PathRow>,
    /// `None` if it was halted.
    pub result: Option<TuningResult>,
}

pub struct TuningResult {
    /// Those of the match between the tuned engine and the one that was given.
    pub findings: Findings,
    pub has_lost: bool,
    /// The tuned engine, unless it has lost.
    pub best: String,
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
        let [cell] = &experiment.cells[..] else {
            return Err(bad_input!(
                "--declarations: give each key and option one value, and not a list"
            ));
        };
        if let Some(twice) = parameters.iter().duplicates_by(|it| plain_key(&it.name)).next() {
            return Err(bad_input!("--parameter: `{}` is named twice", twice.name));
        }
        let (mut notes, mut start) = (experiment.notes.clone(), Vec::new());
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
        Ok(Self { fields, experiment, engine: engine.into(), parameters, start, announced, notes })
    }

    /// Whatever stops it, the folder has the games and the path so far.
    pub fn run(&self, runner: &Runner, out: &Path, if_occupied: IfOccupied) -> Result<TuningEnd> {
        let opponent = self.try_out(runner)?;
        let earlier = Folder::last_run(out).filter(|_| if_occupied != IfOccupied::Replace);
        earlier.iter().for_each(|(run, _)| recall_files(run, &self.experiment));
        let mut folder = TuningFolder::open(out, self.manifest(runner)?, if_occupied)?;
        folder.notes.iter().for_each(|note| runner.progress.warn(note));
        let Plan { games, seed, .. } = self.experiment.plan;
        let mut spsa = Spsa::new(&self.parameters, self.start.clone(), games / 2, seed);
        let mut path = self.rows(&spsa);
        let tuned = self.take_steps(&mut spsa, &mut path, &mut folder, runner);
        let (engine, is_tuned) = (self.spelling(&spsa.values)?, spsa.next_pairs().is_empty());
        let findings = tuned.map_err(|cause| {
            let games = counted(2 * spsa.pairs_played, "game");
            Error::Failed(format!("{cause}\nAfter {games}, the tuning had come to {engine}"))
        });
        let findings = findings.and_then(|()| {
            let play = || self.play_match([&engine, &opponent], &folder.match_folder(), runner);
            is_tuned.then(play).transpose()
        });
        let result = findings.map(|findings| {
            let findings = findings.filter(Findings::is_complete)?;
            let score = findings.results[0].tally.estimate(Metric::AScore, findings.plan.inference);
            let has_lost = is_a_loss(score.value);
            Some(TuningResult {
                findings,
                has_lost,
                best: if has_lost { opponent } else { engine },
            })
        });
        let (best, played) = match &result {
            Ok(Some(result)) => {
                (Some(&*result.best), Folder::finished_run(&folder.match_folder())?.cells)
            }
            _ => (None, Vec::new()),
        };
        folder.close(path.clone(), best, played, self.loaded())?;
        Ok(TuningEnd { path, result: result? })
    }

    fn take_steps(
        &self,
        spsa: &mut Spsa,
        path: &mut Vec<PathRow>,
        folder: &mut TuningFolder,
        runner: &Runner,
    ) -> Result<()> {
        for points in &folder.steps {
            spsa.learn(points);
            path.extend(self.rows(spsa));
        }
        runner.progress.expect(self.experiment.plan.games.saturating_sub(2 * spsa.pairs_played));
        // Its openings are not those of any match, whatever seed a user gives that.
        let mut dice = Key::new(self.experiment.plan.seed, "tuning").stream(0);
        let seed = u64::from(dice.below(u32::MAX)) << 32 | u64::from(dice.below(u32::MAX));
        Workers::with(&self.cell_at(&self.start)?, seed, runner, |workers| {
            while !spsa.next_pairs().is_empty()
                && let Some(points) = workers.play(spsa)?
            {
                spsa.learn(&points);
                path.extend(self.rows(spsa));
                folder.add_step(points, self.loaded())?;
                let settings = self.settings(&spsa.values).into_iter();
                runner.progress.begin_stage(&settings.map(|(_, value)| value).join(" "));
            }
            Ok(())
        })
    }

    /// Refuses a program that cannot play all over the ranges. It gives the engine that the gain is
    /// measured against: the user's own, unless that cannot play without the settings.
    fn try_out(&self, runner: &Runner) -> Result<String> {
        let trial = |cell: &Cell| Players::new(cell, 0, &runner.resources).try_out(0);
        let samples = (0..3).map(|at| self.parameters.iter().map(|it| it.samples()[at]).collect());
        for values in chain([self.start.clone()], samples) {
            let cell = self.cell_at(&values)?;
            cell.a.check(&cell.variant).and_then(|()| trial(&cell)).at(self.spelling(&values)?)?;
        }
        trial(&self.experiment.cells[0])
            .map(|()| self.engine.clone())
            .or_else(|_| self.spelling(&self.start))
    }

    fn play_match(&self, [a, b]: [&str; 2], folder: &Path, runner: &Runner) -> Result<Findings> {
        let (mut fields, plan) = (self.fields.clone(), &self.experiment.plan);
        let games = (plan.games / GAMES_FOR_ONE_OF_THE_MATCH).max(LEAST_MATCH.min(plan.games));
        fields.set("a", "--engine", a);
        fields.set("b", "--engine", b);
        fields.set("games", "--games", games.next_multiple_of(2));
        fields.set("seed", "--seed", plan.seed.wrapping_add(1));
        let experiment = Experiment::new(&fields)?;
        // Any other match there is that of a tuning which this one has replaced.
        let new = Manifest::new(RunKind::Run, experiment.plan.clone(), Shard::WHOLE);
        let last =
            Folder::open(folder).map(|mut it| it.unfinished.take().or(it.finished.take()))?;
        let if_occupied = match last.and_then(|old| old.difference(&new)) {
            Some(_) => IfOccupied::Replace,
            None => IfOccupied::Resume,
        };
        runner.progress.begin_stage("match");
        let games = Some(GamesFormat::Csv);
        run(&experiment, runner, Some(&Destination { folder: folder.into(), if_occupied, games }))
    }

    /// All that tells it from another tuning. The description is compared, and so is released.
    pub fn plan(&self) -> Plan {
        let (plan, cell) = (&self.experiment.plan, &self.experiment.cells[0]);
        let turns = counted(cell.opening_turns, "opening turn");
        let openings = match (&*plan.cells[0].opening, cell.opening_turns) {
            ("", _) => turns,
            (STANDARD, 0) => "the standard openings".into(),
            (opening, _) => format!("the opening {opening}, {turns}"),
        };
        let mut description = format!(
            "{} of {} in {}, over {} with {openings} and seed {}",
            self.parameters.iter().join(", "),
            cell.a,
            cell.variant,
            counted(plan.games, "game"),
            plan.seed
        );
        description
            .extend(self.announced.iter().map(|(key, value)| format!(", from {key}={value}")));
        Plan { description, cells: Vec::new(), ..plan.clone() }
    }

    fn manifest(&self, runner: &Runner) -> Result<Manifest> {
        let at_start =
            Experiment::of_cells(&self.experiment.plan, vec![self.cell_at(&self.start)?]);
        let mut manifest = Manifest::new(RunKind::Tuning, self.plan(), Shard::WHOLE);
        manifest.reproducible = !at_start.plan.cells[0].unrepeatable;
        manifest.programs = sample_turns(&at_start, &runner.resources, |_| true);
        manifest.programs.add(self.loaded());
        Ok(manifest)
    }

    fn loaded(&self) -> ProgramTraces {
        loaded_by(&programs_of(&self.experiment))
    }

    fn settings(&self, values: &[f64]) -> Vec<(String, String)> {
        self.parameters.iter().zip(values).map(|(it, &value)| it.setting(value)).collect()
    }

    fn cell_at(&self, values: &[f64]) -> Result<Cell> {
        let cell = &self.experiment.cells[0];
        let engine: LoadedSpec = cell.a.with(&self.settings(values))?;
        Ok(Cell { a: engine.clone(), b: engine, ..cell.clone() })
    }

    /// The engine as the user would write it with these values, and so with the paths of its files.
    fn spelling(&self, values: &[f64]) -> Result<String> {
        let ((name, own), tuned) = (split_spec(&self.engine)?, self.settings(values));
        let is_kept = |key: &str| tuned.iter().all(|it| plain_key(&it.0) != plain_key(key));
        let kept = own.into_iter().filter(|it| is_kept(it.0)).map(|it| (it.0.into(), it.1.into()));
        let settings = chain(kept, tuned.iter().cloned()).collect();
        Ok(Spelling { name: name.into(), settings }.to_string())
    }

    fn rows(&self, spsa: &Spsa) -> Vec<PathRow> {
        let row = |(parameter, &value): (&Parameter, &f64)| PathRow {
            games: 2 * spsa.pairs_played,
            parameter: parameter.name.clone(),
            value,
            least: parameter.least,
            most: parameter.most,
            setting: parameter.rounded(value),
        };
        self.parameters.iter().zip(&spsa.values).map(row).collect()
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
