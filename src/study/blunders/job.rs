//! Judging a finished run, and adding the tables to its folder.

use std::path::Path;

use itertools::{Itertools, chain, iproduct};

use super::course::CourseRow;
use super::endgames::Endgames;
use super::games::CellSums;
use super::parity::{ParityRow, parity};
use super::rates::{BlunderRow, Rate};
use crate::base::error::{Locate, Result, bad_input};
use crate::engine::{LoadedSpec, PlayerName};
use crate::experiment::definition::{CellInfo, Plan};
use crate::experiment::results::Caveat;
use crate::game::Variant;
use crate::render::table::FileRow;
use crate::run::archive::caveats_of;
use crate::run::job::{Booking, IfOccupied, OpenJob};
use crate::run::store::{Folder, GamesFormat, Job, Journal, Manifest, identity};
use crate::run::tournament::Runner;
use crate::solve::Tablebase;
use crate::study::review::judging::{GameSource, Judge, STAKES, tables_for, variant_of};

pub struct BlunderJob<'a> {
    pub tables: &'a [Tablebase],
    /// How many won endgames each engine is set, and as many drawn ones.
    pub positions: u64,
    pub by_phase: bool,
    pub follows_course: bool,
    /// Engines that cannot be made from their names, such as programs.
    pub custom: Vec<(String, LoadedSpec)>,
    pub if_occupied: IfOccupied,
}

pub struct Blunders {
    pub rows: Vec<BlunderRow>,
    pub plan: Plan,
    pub notes: Vec<String>,
}

impl BlunderJob<'_> {
    /// `None` if it was halted.
    pub fn run(&self, path: &Path, runner: &Runner) -> Result<Option<Blunders>> {
        let manifest = Folder::finished_job(path)?;
        let run = manifest.job.games().ok_or_else(|| {
            bad_input!(
                "{} is {}: name the folder of a run",
                path.display(),
                manifest.job.description()
            )
        })?;
        let plan = &run.experiment;
        let variants: Vec<_> =
            plan.cells.iter().map(|cell| self.variant_in_reach(cell)).try_collect()?;
        let source = GamesFormat::find_in(path)
            .map(|file| GameSource { file: file.as_path().into(), run: Some(run.clone()) });
        source.iter().try_for_each(|source| self.judge().try_out(source, None))?;
        let mut job = OpenJob::begin(self.book(path, plan, source.as_ref())?, runner)?;

        let mut cells = plan.cells.iter().map(|cell| CellSums::new(cell, run)).collect_vec();
        let mut notes = Vec::new();
        if let Some(source) = &source {
            let judged = job.attempt(|journal| {
                self.judge().judge_all(source, None, runner, Some(journal), |game| {
                    cells[game.played.origin.cell_index].add(&game)
                })
            })?;
            if judged.is_none() {
                return Ok(None);
            }
        } else {
            notes.push("the run kept no games, so its engines are only set endgames".into());
        }
        let caveats = caveats_of(path, &manifest).unwrap_or_default().only(Caveat::spoils_results);
        notes.extend(caveats.lines(plan).into_iter().map(|(_, line)| line));

        let mut rates = cells.iter_mut().flat_map(|cell| cell.rates(self.by_phase)).collect_vec();
        for variant in variants.into_iter().unique() {
            let set = |journal: &_| self.set_endgames(plan, variant, runner, journal, &mut notes);
            let Some(in_endgames) = job.attempt(set)? else { return Ok(None) };
            rates.extend(in_endgames);
        }
        let parity = parity(&rates, plan.inference.confidence);
        if parity.is_empty() {
            let name = ParityRow::FILE;
            notes.push(format!(
                "{name} has no rows: it needs an engine at four or more depths in a row"
            ));
        }
        let rows = rates.into_iter().map(|rate| rate.row).collect_vec();
        let folder = &mut job.booking.folder;
        folder.write_rows(rows.iter().cloned())?;
        folder.write_rows(parity)?;
        if self.follows_course {
            folder.write_rows(cells.iter_mut().flat_map(CellSums::course))?;
        }
        job.finish(runner)?;
        Ok(Some(Blunders { rows, plan: plan.clone(), notes }))
    }

    fn judge(&self) -> Judge<'_> {
        Judge::Tables { all: self.tables, follows_course: self.follows_course }
    }

    fn book(&self, path: &Path, plan: &Plan, source: Option<&GameSource>) -> Result<Booking> {
        let names = engines_of(plan.cells.iter()).filter(|_| self.positions > 0);
        let engines =
            names.filter_map(|name| Some((name, self.engine_named(name, plan)?))).collect_vec();
        let mut manifest = Manifest::new(Job::Blunders(identity::Blunders {
            tables: self.judge().identity(),
            games_hash: source.map_or(Ok(None), GameSource::hash)?,
            positions: self.positions,
            engines: engines.iter().map(|(name, _)| name.to_string()).collect(),
            by_phase: self.by_phase,
            course: self.follows_course,
        }));
        manifest.reproducible = engines.iter().all(|(_, engine)| engine.is_reproducible());
        let course = self.follows_course.then_some(CourseRow::FILE);
        let tables = chain([BlunderRow::FILE, ParityRow::FILE], course).collect_vec();
        Booking::new(path, self.if_occupied, manifest, &tables)
    }

    /// Refuses a cell that the tables do not serve.
    fn variant_in_reach(&self, cell: &CellInfo) -> Result<Variant> {
        let variant = variant_of(cell)?;
        let tables = tables_for(self.tables, &variant)?;
        if self.follows_course && tables.value(variant.start())?.is_none() {
            return Err(tables.out_of_reach(variant.start())).at("--course");
        }
        Ok(variant)
    }

    fn engine_named(&self, name: &PlayerName, plan: &Plan) -> Option<LoadedSpec> {
        if let Some((_, engine)) = self.custom.iter().find(|(custom, _)| **custom == **name) {
            return Some(engine.clone());
        }
        // A stored run's program may be called `v4`.
        let is_program = plan.contents.contains_key(&name.bare());
        name.meaning().filter(|spec| spec.to_string() == **name && !is_program)?.without_files()
    }

    /// Sets every engine of a variant the same endgames. `None` if it was halted.
    fn set_endgames(
        &self,
        plan: &Plan,
        variant: Variant,
        runner: &Runner,
        journal: &Journal,
        notes: &mut Vec<String>,
    ) -> Result<Option<Vec<Rate>>> {
        let tables = tables_for(self.tables, &variant)?;
        let draw = |stake| Endgames::draw(variant, tables, stake, self.positions, plan.seed);
        let samples: Vec<_> = STAKES.into_iter().map(draw).try_collect()?;
        let count: usize = samples.iter().map(|endgames| endgames.questions.len()).sum();
        let cells = plan.cells.iter().filter(|cell| cell.variant.meaning() == Some(&variant));
        let mut engines = Vec::new();
        for name in engines_of(cells).filter(|_| count > 0) {
            match self.engine_named(name, plan) {
                Some(engine) => engines.push((name, engine)),
                None => notes.push(format!(
                    "`{name}` cannot be made from its name, so it is set no endgames without --programs"
                )),
            }
        }
        runner.progress.expect((engines.len() * count) as u64);
        let mut rates = Vec::new();
        for ((name, engine), endgames) in iproduct!(&engines, &samples) {
            runner.progress.begin_stage(name);
            let Some(sample) = endgames.blunders_of(name, engine, runner, journal)? else {
                return Ok(None);
            };
            rates.push(Rate::in_endgames(variant, name, endgames.stake, sample, plan.inference));
        }
        Ok(Some(rates))
    }
}

fn engines_of<'a>(
    cells: impl Iterator<Item = &'a CellInfo>,
) -> impl Iterator<Item = &'a PlayerName> {
    cells.flat_map(|cell| [&cell.a, &cell.b]).unique_by(|name| &***name)
}
