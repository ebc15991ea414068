//! All that `reproduce` plays, and the files that come of it.

use std::time::Instant;

use itertools::{Itertools, chain};

use super::built_in::{self, MULTIVERSE, QUESTIONS};
use super::calibration::{CalibrationRow, REPEATS, calibrate};
use super::exact::{ExactFact, board_claim, exact_facts};
use super::multiverse::{self, SpreadRow, Universe, engines};
use super::page::page;
use crate::engine::minimax::MinimaxSpec;
use crate::error::Result;
use crate::experiment::{Experiment, Plan, Shard};
use crate::report::PAGE;
use crate::results::Findings;
use crate::results::tables::{ClaimRow, files_of};
use crate::run::{Destination, OpenRun, Shards, timings};
use crate::store::{JOURNAL, MANIFEST, Manifest, RunKind};
use crate::table::FileRow;
use crate::tournament::Runner;

/// How many of the best-fitting engines are measured again.
const FITTED_ENGINES: usize = 3;

/// All that is to be played.
pub struct Programme {
    quick: bool,
    pub questions: Vec<Experiment>,
    /// Its cells' engines are those of the multiverse.
    grid: Experiment,
    pub multiverse: Experiment,
}

/// What was found. It is partial if the runner was halted, or is a shard.
#[derive(Default)]
pub struct Reproduction {
    pub exact: Vec<ExactFact>,
    pub parts: Vec<Findings>,
    pub spread: Vec<SpreadRow>,
    pub is_complete: bool,
}

impl Programme {
    pub fn new(quick: bool, seed: Option<u64>) -> Result<Self> {
        let questions: Vec<_> =
            QUESTIONS.iter().map(|&file| built_in::load(file, quick, seed)).try_collect()?;
        let grid = built_in::load(MULTIVERSE, quick, seed)?;
        let multiverse = multiverse::experiment(&grid, &engines(&grid), &questions);
        Ok(Self { quick, questions, grid, multiverse })
    }

    pub fn experiments(&self) -> impl Iterator<Item = &Experiment> {
        self.questions.iter().chain([&self.multiverse])
    }

    pub fn run(&self, runner: &Runner, destination: &Destination) -> Result<Reproduction> {
        self.finish(self.begin(runner.shard, destination)?, runner)
    }

    /// Joins the shards of a reproduction.
    pub fn merge(shards: &Shards, runner: &Runner) -> Result<Reproduction> {
        let Manifest { kind, experiment, .. } = &shards.manifest;
        let programme = Self::new(*kind == RunKind::ReproduceQuick, Some(experiment.seed))?;
        programme.finish(shards.fill(programme.begin(Shard::WHOLE, &shards.destination)?)?, runner)
    }

    fn begin(&self, shard: Shard, destination: &Destination) -> Result<OpenRun> {
        let kind = if self.quick { RunKind::ReproduceQuick } else { RunKind::Reproduce };
        let plan = Plan { name: "reproduce".into(), seed: self.grid.plan.seed, ..Plan::default() };
        let games = destination.games.map(|format| format.file_name());
        let parts = self.questions.iter().flat_map(|Experiment { plan, .. }| {
            chain!(files_of(plan).map(|file| file.0), games, [MANIFEST])
                .map(|name| format!("{}/{name}", plan.name))
        });
        let own = [ClaimRow::FILE, ExactFact::FILE, CalibrationRow::FILE, PAGE, JOURNAL];
        let names = chain(own, multiverse::FILES).map(str::to_owned).chain(parts);
        OpenRun::begin(destination, Manifest::new(kind, plan, shard), names.collect())
    }

    fn finish(&self, mut open: OpenRun, runner: &Runner) -> Result<Reproduction> {
        self.experiments().for_each(|experiment| runner.expect(&experiment.plan));
        let mut found = Reproduction { exact: exact_facts(), ..Reproduction::default() };
        for question in &self.questions {
            found.parts.push(play_part(&mut open, runner, question)?);
            if runner.resources.is_halted() {
                return Ok(found);
            }
        }
        let Some(universes) =
            play_multiverse(&open, runner, &self.multiverse, &engines(&self.grid))?
        else {
            return Ok(found);
        };
        // What is fitted depends on all the games, so `merge` plays that part for the shards.
        let is_shard = runner.shard != Shard::WHOLE;
        if !is_shard {
            let Some(fitted) = self.refit(&open, runner, &universes)? else {
                return Ok(found);
            };
            found.spread = multiverse::write_tables(&mut open.folder, &universes, &fitted)?;
            open.folder.write_rows(found.claims())?;
            open.folder.write_rows(found.exact.clone())?;
            if !self.quick {
                runner.progress.begin_stage("calibration");
                let (seed, pool) = (self.grid.plan.seed, runner.pool()?);
                let Some(rows) = calibrate(REPEATS, seed, &pool, &runner.resources) else {
                    return Ok(found);
                };
                open.folder.write_rows(rows)?;
            }
            page(&open.folder.stage(), &open.manifest, &runner.resources.halted_apart())?
                .write(&mut open.folder)?;
        }
        open.finish(runner, is_shard)?;
        Ok(Reproduction { is_complete: true, ..found })
    }

    /// Measures the engines that fit the most claims again, on another seed: they were picked
    /// for their results, so those results flatter them.
    fn refit(
        &self,
        open: &OpenRun,
        runner: &Runner,
        universes: &[Universe],
    ) -> Result<Option<Vec<Universe>>> {
        let ranked = universes.iter().sorted_by_key(|u| std::cmp::Reverse(u.claims_fitted()));
        let best = ranked.take(FITTED_ENGINES).map(|universe| universe.engine).collect_vec();
        let mut afresh = multiverse::experiment(&self.grid, &best, &self.questions);
        afresh.plan.seed = afresh.plan.seed.wrapping_add(1);
        runner.expect(&afresh.plan);
        play_multiverse(open, runner, &afresh, &best)
    }
}

impl Reproduction {
    pub fn claims(&self) -> Vec<ClaimRow> {
        chain([board_claim(&self.exact)], self.parts.iter().flat_map(ClaimRow::all)).collect()
    }
}

/// Plays one experiment into its own folder, which gets a manifest of its own.
fn play_part(open: &mut OpenRun, runner: &Runner, part: &Experiment) -> Result<Findings> {
    let (began, prefix) = (Instant::now(), format!("{}/", part.plan.name));
    runner.progress.begin_stage(&part.plan.name);
    let findings = Findings::new(part.plan.clone(), open.play(runner, part, &prefix)?);
    if findings.is_complete() {
        open.folder.write_findings(&prefix, &findings)?;
        let mut manifest = Manifest::new(RunKind::ReproducePart, part.plan.clone(), runner.shard);
        manifest.record(&findings.results);
        (manifest.timings, manifest.files) =
            (timings(runner, began), open.folder.staged_in(&prefix));
        open.folder.write(&format!("{prefix}{MANIFEST}"), |to| {
            to.write_all(manifest.to_json().as_bytes())
        })?;
    }
    Ok(findings)
}

/// `None` if the runner was halted.
fn play_multiverse(
    open: &OpenRun,
    runner: &Runner,
    experiment: &Experiment,
    engines: &[MinimaxSpec],
) -> Result<Option<Vec<Universe>>> {
    runner.progress.begin_stage("multiverse");
    let results = runner.play(&experiment.plan, &experiment.cells, Some(&open.journal), None)?;
    let findings = Findings::new(experiment.plan.clone(), results);
    Ok(findings.is_complete().then(|| multiverse::universes(engines, &findings.judgements)))
}
