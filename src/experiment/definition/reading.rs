//! An experiment, read from its fields.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::bundle::{BUNDLED_EXPERIMENT, HEADING, bundle};
use super::cell::Cell;
use super::fields::Fields;
use super::grid::Grid;
use super::openings::{ListOptions, STANDARD};
use super::plan::{Plan, Ratings};
use super::{axes, questions};
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::{Named, Sources, boolean, file, number, unknown, whole};
use crate::engine::CustomEngine;
use crate::experiment::metrics::{Metric, StopRule};
use crate::game::Variant;
use crate::stats::{EloScale, Inference, RateInterval, Sprt};

pub const MOST_GAMES: u64 = 1_000_000_000_000;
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
        // Such a copy keeps its openings even when it is taken out of its folder.
        if text.starts_with(HEADING) && fields.get("format").is_none() {
            fields.set_flag("format", Some(1));
        }
        fields.is_copy = std::path::absolute(path).is_ok_and(|it| {
            it.ends_with(BUNDLED_EXPERIMENT) && it.with_file_name("../manifest.json").exists()
        });
        fields.folder = path.parent().unwrap_or(Path::new("")).to_owned();
        if fields.get("name").is_none() {
            fields.set("name", "the file's name", path.file_stem().unwrap_or_default().display());
        }
        Ok(fields)
    }

    pub fn new(fields: &Fields) -> Result<Self> {
        Self::with_custom(fields, &[])
    }

    /// `custom` are engines that the fields may name besides the built-in and the declared ones.
    pub fn with_custom(fields: &Fields, custom: &[Arc<dyn CustomEngine>]) -> Result<Self> {
        let axis_keys = [axes::keys(), axes::program_keys(fields)].concat();
        fields.allow_only(axes::single_keys().chain(axis_keys.iter().map(String::as_str)))?;
        let sources = Sources::new(&fields.folder, moved_files(fields)?, fields.is_copy);
        // Format 1 had no standard openings, so it may mean a file, as may a copy that lists one.
        let is_standard_a_file = sources.has_moved(STANDARD)
            || fields.format()? == 1 && sources.path(STANDARD).is_file();
        let fields = &fields.spelt_out()?;
        let mut notes = Vec::new();
        let stop = stop_rule(fields)?;
        let default_games = if stop.is_some() { DEFAULT_CAP } else { DEFAULT_GAMES };
        let asked = fields.one("games", |text| whole(text, 1..=MOST_GAMES))?;
        let games = asked.unwrap_or(default_games).next_multiple_of(2);
        if asked.is_some_and(|asked| asked != games) {
            notes.push(format!("games come in pairs, so {} is rounded up to {games}", games - 1));
        }
        let seed = fields.one("seed", |text| whole(text, 0..=u64::MAX))?.unwrap_or(1);
        let inference = Inference {
            confidence: fields.one("confidence", str::parse)?.unwrap_or_default(),
            interval: fields.one("interval", RateInterval::from_name)?.unwrap_or_default(),
            sequential: stop.is_some(),
        };

        let list_options = ListOptions::read(fields, &sources, seed, is_standard_a_file)?;
        let grid = Grid::new(fields, list_options, custom, &mut notes)?;
        let text = |key| fields.one(key, |text| Ok(text.to_owned()));
        let lists = grid
            .cells
            .iter()
            .filter_map(|cell| Some((cell.opening.to_string(), cell.opening.list()?)));
        let (lists, conditions) =
            (lists.unique_by(|list| list.0.clone()).collect_vec(), &grid.reader.conditions);
        check_conditions(fields, &grid)?;
        let mut plan = Plan {
            name: text("name")?.unwrap_or_else(|| "experiment".into()),
            description: text("description")?.unwrap_or_default(),
            question: text("question")?.unwrap_or_default(),
            metric: fields.one("metric", Metric::from_name)?,
            seed,
            games,
            inference,
            stop,
            branching: fields.one("branching", boolean)?.unwrap_or(false),
            ratings: ratings(fields, &grid)?,
            claims: questions::claims(fields, &grid)?,
            contrasts: questions::contrasts(fields, &grid)?,
            levels: Some(grid.levels()),
            opening_lengths: lists
                .iter()
                .map(|(name, list)| (name.clone(), list.lengths()))
                .collect(),
            opening_lists: lists.iter().map(|(name, list)| (name.clone(), list.texts())).collect(),
            mirrored_lists: (grid.cells.iter().map(|cell| &cell.opening))
                .unique_by(ToString::to_string)
                .filter(|opening| opening.is_reduced() && opening.is_set_up())
                .map(ToString::to_string)
                .collect(),
            opening_files: (grid.openings())
                .filter_map(|opening| Some((opening.to_string(), opening.list()?.label.clone())))
                .collect(),
            refereeing: conditions.refereeing(),
            notes_turns: conditions.notes_turns,
            axes: grid.columns(),
            cells: grid.infos(games),
            ..Plan::default()
        };
        plan.marks = questions::marks(fields, &grid, plan.main_metric())?;
        plan.answer =
            fields.one("answer", |text| questions::answer(text, &plan))?.unwrap_or_default();
        let bundle = bundle(fields, sources.take_used());
        let mut experiment = Self { plan, cells: grid.cells, notes, bundle };
        if let Some(field) = fields.get("only") {
            experiment.keep_only(field.values()?).at(&field.place)?;
        }
        let describe = |engine: &dyn CustomEngine| {
            Some(format!("the engine `{}` {}", engine.name(), engine.declaration()?))
        };
        let engines = experiment
            .custom_engines()
            .map(|(engine, _)| engine)
            .unique_by(|it| it.name())
            .collect_vec();
        let declared = engines.iter().copied().filter_map(describe).collect_vec();
        let contents =
            engines.iter().filter_map(|it| Some((it.name().to_owned(), it.content()?.to_owned())));
        experiment.plan.contents = contents.collect();
        experiment.plan.external.clone_from(&declared);
        experiment.notes.extend(declared);
        Ok(experiment)
    }

    /// Keeps these claims and the cells that they need, and drops whatever is about the others.
    fn keep_only(&mut self, names: &[String]) -> Result<()> {
        let plan = &mut self.plan;
        let known = plan.claims.iter().map(|claim| &*claim.name);
        if let Some(name) = names.iter().find(|name| !known.clone().contains(name.as_str())) {
            return Err(unknown("claim", name, known));
        }
        plan.claims.retain(|claim| names.contains(&claim.name));
        let kept = plan
            .claims
            .iter()
            .flat_map(|it| it.measurement.all_cells())
            .sorted()
            .dedup()
            .collect_vec();
        let measurements = plan.claims.iter_mut().map(|claim| &mut claim.measurement);
        let lists = measurements.flat_map(|it| [&mut it.cells, &mut it.minus]);
        for cells in lists.chain(plan.marks.iter_mut().map(|mark| &mut mark.cells)) {
            *cells = cells.iter().filter_map(|cell| kept.binary_search(cell).ok()).collect();
        }
        (plan.contrasts, plan.ratings) = Default::default();
        if questions::answer(&plan.answer, plan).is_err() {
            plan.answer.clear();
        }
        plan.cells = kept.iter().map(|&cell| plan.cells[cell].clone()).collect();
        self.cells = kept.iter().map(|&cell| self.cells[cell].clone()).collect();
        Ok(())
    }

    /// Each with a variant that it plays.
    pub fn custom_engines(&self) -> impl Iterator<Item = (&dyn CustomEngine, &Variant)> {
        let engines = self
            .cells
            .iter()
            .flat_map(|cell| [&cell.a, &cell.b].map(|it| (it.custom(), &cell.variant)));
        let custom = engines.filter_map(|(engine, variant)| Some((engine?, variant)));
        custom.unique_by(|(engine, variant)| (engine.name(), engine.settings(), *variant))
    }

    /// An experiment whose games are all in a journal, so that it needs no engines.
    pub fn played(plan: Plan, bundle: Vec<(String, Vec<u8>)>) -> Self {
        Self { plan, cells: Vec::new(), notes: Vec::new(), bundle }
    }

    /// An experiment of other cells, sampled as `like` is.
    pub fn of_cells(like: &Plan, cells: Vec<Cell>) -> Self {
        let infos = cells.iter().map(|cell| cell.info(like.games, Vec::new())).collect();
        let plan = Plan { cells: infos, axes: Vec::new(), ..like.clone() };
        Self { plan, cells, notes: Vec::new(), bundle: Vec::new() }
    }
}

/// Refuses those that would have no effect, or that leave nothing to test.
fn check_conditions(fields: &Fields, grid: &Grid) -> Result<()> {
    let (conditions, cells) = (&grid.reader.conditions, &grid.cells);
    let [a, b] = [0, 1].map(|side| cells.iter().any(|cell| cell.clocks()[side].is_some()));
    let has_program = cells.iter().any(|cell| cell.a.is_program() || cell.b.is_program());
    let no_clock = "no engine here can use a clock: only v3, v4 and other programs can";
    let not_this_one = "that engine cannot use a clock: only v3, v4 and other programs can";
    for (key, has_effect, why) in [
        ("clock", a || b, no_clock),
        ("a_clock", a, not_this_one),
        ("b_clock", b, not_this_one),
        ("time_margin_ms", a || b, "this has no effect without a clock"),
        (
            "restart_programs",
            has_program || !conditions.restarts_programs,
            "no engine here is another program",
        ),
    ] {
        fields.get(key).filter(|_| !has_effect).map_or(Ok(()), |field| Err(field.error(why)))?;
    }
    let Some((adjudicator, field)) = conditions.adjudicator.as_ref().zip(fields.get("adjudicate"))
    else {
        return Ok(());
    };
    cells
        .iter()
        .try_for_each(|cell| adjudicator.tables.check_serve(&cell.variant))
        .at(&field.place)?;
    let is_unplayed = |cell: &Cell| {
        cell.start_positions().all(|start| matches!(adjudicator.winner(start), Ok(Some(_))))
    };
    match fields.get("sprt").is_some() && cells.iter().any(is_unplayed) {
        true => Err(field.error(
            "these tables would end every game before an engine has played a turn, which leaves nothing to \
             test: say with --adjudicate-pieces (`adjudicate_pieces` in a file) where they may end games",
        )),
        false => Ok(()),
    }
}

fn moved_files(fields: &Fields) -> Result<Vec<(String, String)>> {
    let files = fields.tables("files")?.iter().flat_map(Fields::iter);
    files.map(|file| Ok((file.written.clone(), file.values()?[0].clone()))).collect()
}

fn stop_rule(fields: &Fields) -> Result<Option<StopRule>> {
    fields.require_for("sprt", &["sprt_scale", "alpha", "beta"])?;
    fields.require_for("precision", &["precision_metric"])?;
    fields.exclude("sprt", "precision")?;
    if let Some(mut sprt) = fields.joined("sprt", str::parse::<Sprt>)? {
        sprt.scale = fields.one("sprt_scale", EloScale::from_name)?.unwrap_or(sprt.scale);
        sprt.alpha = fields.one("alpha", Sprt::parse_error_rate)?.unwrap_or(sprt.alpha);
        sprt.beta = fields.one("beta", Sprt::parse_error_rate)?.unwrap_or(sprt.beta);
        return Ok(Some(StopRule::Sprt(sprt)));
    }
    let named = |key| fields.one(key, Metric::from_name);
    let metric = named("precision_metric")?.or(named("metric")?).unwrap_or(Metric::AScore);
    let half_width = fields.one("precision", |text| match metric.is_share() {
        true => number(text, 1e-6..=0.5)
            .map_err(|cause| bad_input!("{cause}: it is a fraction, so ±1 point is 0.01")),
        false => number(text, 1e-6..=1e6),
    })?;
    Ok(half_width.map(|half_width| StopRule::Precision { half_width, metric }))
}

fn ratings(fields: &Fields, grid: &Grid) -> Result<Option<Ratings>> {
    let anchor = fields.one("anchor", |text| {
        let anchor = grid.reader.declarations.engine(text)?.spec;
        let name_in = |cell: &Cell| {
            let seat = [&cell.a, &cell.b].iter().position(|engine| **engine == anchor)?;
            cell.names().into_iter().nth(seat)
        };
        let name = grid.cells.iter().find_map(name_in).filter(|_| grid.is_league);
        name.ok_or_else(|| bad_input!("`{anchor}` is not among the engines that this file rates"))
    })?;
    Ok(grid.is_league.then_some(Ratings { anchor }))
}
