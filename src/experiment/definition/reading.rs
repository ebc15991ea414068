//! An experiment, read from its fields.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::bundle::{BUNDLED_EXPERIMENT, HEADING, bundle};
use super::cell::Cell;
use super::fields::{Field, Fields};
use super::grid::Grid;
use super::keys::{self, ADJUDICATE_PIECES};
use super::openings::{ListOptions, STANDARD};
use super::plan::Plan;
use super::rating::RatingRequest;
use super::{axes, questions};
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::{Sources, file, is_from_git, number, unknown};
use crate::engine::CustomEngine;
use crate::experiment::metrics::{Metric, StopRule};
use crate::game::Game;
use crate::stats::{Inference, Sprt};

const DEFAULT_GAMES: u64 = 1000;
/// The cap on games where a rule is meant to stop the cell first.
const DEFAULT_CAP: u64 = 1_000_000;

/// What to play and how to sum it up.
#[derive(Clone)]
pub struct Experiment {
    pub plan: Plan,
    /// In the order of `plan.cells`.
    pub cells: Vec<Cell>,
    /// What the user should know before the games begin.
    pub notes: Vec<String>,
    /// The files that a result folder keeps of it, each with its text.
    pub bundle: Vec<(String, Vec<u8>)>,
}

impl Experiment {
    /// The fields of an experiment file, which is named after the file unless it says otherwise.
    pub fn read_fields(path: &Path) -> Result<Fields> {
        let text = file::read(path, 1)?;
        let mut fields = Fields::parse(&text, &path.display().to_string())?;
        fields.may_be_old = text.starts_with(HEADING);
        // Such a copy keeps its openings even when it is taken out of its folder.
        if fields.may_be_old && fields.get(keys::FORMAT.name).is_none() {
            fields.set_flag(keys::FORMAT.name, Some(1));
        }
        fields.is_copy = std::path::absolute(path).is_ok_and(|it| {
            it.ends_with(BUNDLED_EXPERIMENT) && it.with_file_name("../manifest.json").exists()
        });
        fields.folder = path.parent().unwrap_or(Path::new("")).to_owned();
        if fields.get(keys::NAME.name).is_none() {
            let name = path.file_stem().unwrap_or_default().display();
            fields.set(keys::NAME.name, "the file's name", name);
        }
        Ok(fields)
    }

    pub fn new(fields: &Fields) -> Result<Self> {
        Self::with_custom(fields, &[])
    }

    /// `custom` are engines that the fields may name besides the built-in and the declared ones.
    pub fn with_custom(fields: &Fields, custom: &[Arc<dyn CustomEngine>]) -> Result<Self> {
        axes::check_keys_are_known(fields)?;
        let sources = sources_of(fields)?;
        // Format 1 had no standard openings, so it may mean a file, as may a copy that lists one.
        let is_standard_a_file = sources.has_moved(STANDARD)
            || fields.format()? == 1 && sources.path(STANDARD).is_file();
        let mut notes = Vec::new();
        let rating = RatingRequest::read(fields, &sources, &mut notes)?;
        let gauntlet = rating.as_ref().map(|rating| rating.gauntlet(&mut notes)).transpose()?;
        let fields = &gauntlet.as_ref().unwrap_or(fields).spelt_out()?;

        let mut plan = sampling_plan(fields, &mut notes)?;
        let list_options = ListOptions {
            sources: &sources,
            seed: plan.seed,
            reduced: fields.read(keys::SYMMETRY)?,
            is_sample: fields.read(keys::OPENINGS_ARE)?.unwrap_or(true),
            is_standard_a_file,
        };
        let grid = Grid::new(fields, list_options, custom, &mut notes)?;
        check_conditions(fields, &grid)?;
        fields
            .get(keys::BUILD.name)
            .map_or(Ok(()), |field| sources.check_build_is_used().at(&field.place))?;
        grid.lay_out(&mut plan);
        plan.rating = rating.as_ref().map(|rating| rating.plan(&grid)).transpose()?;
        questions::read(fields, &grid, &mut plan)?;

        plan.commits = sources.commits();
        notes.extend(stored_commits(fields, &plan)?);
        let bundle =
            bundle(rating.as_ref().map_or(fields, |rating| &rating.fields), sources.take_used());
        let mut experiment = Self { plan, cells: grid.cells, notes, bundle };
        if let Some(field) = fields.get(keys::ONLY) {
            experiment.keep_only(field.values()?).at(&field.place)?;
        }
        experiment.note_programs();
        Ok(experiment)
    }

    /// Tells the plan and the user which other programs play.
    fn note_programs(&mut self) {
        let engines = self.cells.iter().flat_map(|cell| [&cell.a, &cell.b]);
        let programs = engines.filter_map(|engine| engine.custom());
        for program in programs.unique_by(|program| program.name()) {
            let name = program.name();
            let declared =
                program.declaration().map(|words| format!("the engine `{name}` {words}"));
            self.plan.external.extend(declared.clone());
            self.plan.contents.extend(program.content().map(|hash| (name.into(), hash.into())));
            // The table of a history lists its versions.
            let is_listed = self.plan.rating.is_some() && is_from_git(name);
            self.notes.extend(declared.filter(|_| !is_listed));
        }
    }

    /// Keeps these claims and the cells that they need, and drops whatever is about the others.
    fn keep_only(&mut self, names: &[String]) -> Result<()> {
        let plan = &mut self.plan;
        let known = plan.claims.iter().map(|claim| &*claim.name);
        if let Some(name) = names.iter().find(|name| !known.clone().contains(name.as_str())) {
            return Err(unknown("claim", name, known));
        }
        plan.claims.retain(|claim| names.contains(&claim.name));
        let needed = plan.claims.iter().flat_map(|claim| claim.measurement.all_cells());
        let kept = needed.sorted().dedup().collect_vec();
        let measurements = plan.claims.iter_mut().map(|claim| &mut claim.measurement);
        let lists = measurements.flat_map(|it| [&mut it.cells, &mut it.minus]);
        for cells in lists.chain(plan.marks.iter_mut().map(|mark| &mut mark.cells)) {
            *cells = cells.iter().filter_map(|cell| kept.binary_search(cell).ok()).collect();
        }
        (plan.contrasts, plan.ratings, plan.has_parity) = Default::default();
        if questions::answer(&plan.answer, plan).is_err() {
            plan.answer.clear();
        }
        plan.cells = kept.iter().map(|&cell| plan.cells[cell].clone()).collect();
        self.cells = kept.iter().map(|&cell| self.cells[cell].clone()).collect();
        Ok(())
    }

    /// An experiment whose games are all in a journal, so that it needs no engines.
    pub fn played(plan: Plan, bundle: Vec<(String, Vec<u8>)>) -> Self {
        Self { plan, cells: Vec::new(), notes: Vec::new(), bundle }
    }

    /// An experiment of other cells, sampled as `like` is.
    pub fn of_cells(like: &Plan, cells: Vec<Cell>) -> Self {
        let infos = cells.iter().map(|cell| cell.info(like.games, Vec::new())).collect();
        let plan = Plan { cells: infos, axes: Vec::new(), has_parity: false, ..like.clone() };
        Self { cells, ..Self::played(plan, Vec::new()) }
    }
}

/// Refuses those that would have no effect, or that leave nothing to test.
fn check_conditions(fields: &Fields, grid: &Grid) -> Result<()> {
    let (conditions, cells) = (&grid.reader.conditions, &grid.cells);
    let [a, b] = [0, 1].map(|side| cells.iter().any(|cell| cell.clocks()[side].is_some()));
    let has_program = cells.iter().any(|cell| cell.a.is_program() || cell.b.is_program());
    let no_clock = "no engine here can use a clock: only v3, v4 and other programs can";
    let not_this_one = "that engine cannot use a clock: only v3, v4 and other programs can";
    let is_restart_idle = conditions.restarts_programs && !has_program;
    for (key, has_effect, why) in [
        (keys::CLOCK.name, a || b, no_clock),
        (keys::A_CLOCK.name, a, not_this_one),
        (keys::B_CLOCK.name, b, not_this_one),
        (keys::TIME_MARGIN_MS.name, a || b, "this has no effect without a clock"),
        (keys::RESTART_PROGRAMS.name, !is_restart_idle, "no engine here is another program"),
    ] {
        fields.get(key).filter(|_| !has_effect).map_or(Ok(()), |field| Err(field.error(why)))?;
    }
    let Some(adjudicator) = &conditions.adjudicator else { return Ok(()) };
    let Some(field) = fields.get(keys::ADJUDICATE) else { return Ok(()) };
    for cell in cells {
        adjudicator.tables.check_serve(&cell.variant).at(&field.place)?;
    }
    let is_unplayed = |cell: &Cell| {
        cell.start_positions().all(|start| {
            matches!(adjudicator.winner(&Game::from_position(cell.variant, start)), Ok(Some(_)))
        })
    };
    match fields.get(keys::SPRT).is_some() && cells.iter().any(is_unplayed) {
        true => Err(field.error(format_args!(
            "these tables would end every game before an engine has played a turn, which leaves nothing to \
             test: say with {ADJUDICATE_PIECES} where they may end games",
        ))),
        false => Ok(()),
    }
}

/// Tells of each revision that `[files]` holds to a commit, as it may stand for another one now.
fn stored_commits(fields: &Fields, plan: &Plan) -> Result<Vec<String>> {
    let note = |stored: &Field| {
        let (revision, commit) = plan.commits.get_key_value(&stored.written)?;
        Some(format!(
            "{revision} stands for commit {commit:.7}, as it did when the experiment was stored"
        ))
    };
    Ok(fields.entries(keys::FILES)?.filter_map(note).collect())
}

fn sources_of(fields: &Fields) -> Result<Sources> {
    let mut moved = Vec::from_iter(fields.commits.clone());
    for file in fields.entries(keys::FILES)? {
        moved.push((file.written.clone(), file.values()?[0].clone()));
    }
    let is_a_setting = axes::program_keys(fields).iter().any(|key| key == keys::BUILD.name);
    let build = if is_a_setting { None } else { fields.read(keys::BUILD)? };
    Ok(Sources::new(&fields.folder, moved, fields.is_copy).building_with(build))
}

/// A plan that tells only how each cell is sampled.
fn sampling_plan(fields: &Fields, notes: &mut Vec<String>) -> Result<Plan> {
    let stop = stop_rule(fields)?;
    let default_games = if stop.is_some() { DEFAULT_CAP } else { DEFAULT_GAMES };
    let asked = fields.read(keys::GAMES)?.unwrap_or(default_games);
    let games = asked.next_multiple_of(2);
    if games != asked {
        notes.push(format!("games come in pairs, so {asked} is rounded up to {games}"));
    }
    let seed = fields.read(keys::SEED)?.unwrap_or(1);
    let inference = Inference {
        confidence: fields.read(keys::CONFIDENCE)?.unwrap_or_default(),
        interval: fields.read(keys::INTERVAL)?.unwrap_or_default(),
        sequential: stop.is_some(),
    };
    Ok(Plan { seed, games, inference, stop, ..Plan::default() })
}

fn stop_rule(fields: &Fields) -> Result<Option<StopRule>> {
    fields.require_for(keys::SPRT, &[keys::SPRT_SCALE.name, keys::ALPHA.name, keys::BETA.name])?;
    fields.require_for(keys::PRECISION, &[keys::PRECISION_METRIC.name])?;
    fields.exclude(keys::SPRT, keys::PRECISION)?;
    if let Some(mut sprt) = fields.joined(keys::SPRT, str::parse::<Sprt>)? {
        sprt.scale = fields.read(keys::SPRT_SCALE)?.unwrap_or(sprt.scale);
        sprt.alpha = fields.read(keys::ALPHA)?.unwrap_or(sprt.alpha);
        sprt.beta = fields.read(keys::BETA)?.unwrap_or(sprt.beta);
        return Ok(Some(StopRule::Sprt(sprt)));
    }
    let named = fields.read(keys::PRECISION_METRIC)?.or(fields.read(keys::METRIC)?);
    let metric = named.unwrap_or(Metric::AScore);
    let half_width = fields.one(keys::PRECISION, |text| match metric.is_share() {
        true => number(text, 1e-6..=0.5)
            .map_err(|cause| bad_input!("{cause}: it is a fraction, so ±1 point is 0.01")),
        false => number(text, 1e-6..=1e6),
    })?;
    Ok(half_width.map(|half_width| StopRule::Precision { half_width, metric }))
}
