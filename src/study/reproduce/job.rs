//! All that `reproduce` plays, and the files that come of it.

use std::time::Instant;

use itertools::{Itertools, chain};

use super::built_in::{BuiltIn, MULTIVERSE, QUESTIONS, Sizing};
use super::calibration::{CalibrationRow, REPEATS, calibrate};
use super::catalogue::{CALIBRATION, checked_names};
use super::exact::{BOARD, ExactFact, board_claim, exact_facts};
use super::explanations::{Change, ExplanationRow};
use super::full_run::{self, FullRun};
use super::multiverse::{self, Fit, Multiverse, SpreadRow};
use super::page::page;
use crate::base::error::Result;
use crate::experiment::definition::{Experiment, Plan, Shard};
use crate::experiment::results::Findings;
use crate::experiment::results::tables::ClaimRow;
use crate::render::table::FileRow;
use crate::run::lifecycle::{Destination, OpenRun, Shards, timings};
use crate::run::store::{JOURNAL, MANIFEST, Manifest, RunKind, Selection};
use crate::run::tournament::Runner;
use crate::study::report::PAGE;

/// The claim that is measured again with the best-fitting engine.
const FITTED_CLAIM: &str = "first-move";

pub struct ReproduceJob {
    quick: bool,
    seed: u64,
    selection: Selection,
    questions: Vec<(BuiltIn, Experiment)>,
    multiverse: Option<Multiverse>,
}

/// What was found. It is partial if the runner was halted, or plays a shard.
#[derive(Default)]
pub struct Reproduction {
    pub claims: Vec<ClaimRow>,
    pub explanations: Vec<ExplanationRow>,
    pub exact: Vec<ExactFact>,
    pub parts: Vec<Findings>,
    pub spread: Vec<SpreadRow>,
    pub calibration: Vec<CalibrationRow>,
    /// What to hold the verdicts against, unless this is the full run itself.
    pub full_run: Option<FullRun>,
    pub is_selection: bool,
    pub is_complete: bool,
}

impl ReproduceJob {
    /// With no names in the selection, it has everything.
    pub fn new(quick: bool, seed: Option<u64>, selection: &Selection) -> Result<Self> {
        let sizing = Sizing { quick, seed, games: selection.games };
        let selection = Selection { names: checked_names(&selection.names)?, ..*selection };
        let all: Vec<_> = QUESTIONS
            .iter()
            .map(|&file| Ok((file, file.load(sizing, Vec::new())?)))
            .collect::<Result<_>>()?;
        let grid = MULTIVERSE.load(sizing, Vec::new())?;
        let mut job = Self {
            quick,
            seed: grid.plan.seed,
            selection,
            questions: Vec::new(),
            multiverse: None,
        };
        for (file, experiment) in &all {
            let claims = experiment.plan.claims.iter().map(|claim| claim.name.clone());
            let named = claims.filter(|claim| job.selection.names.contains(claim)).collect_vec();
            if job.includes(file.name) {
                job.questions.push((*file, experiment.clone()));
            } else if !named.is_empty() {
                job.questions.push((*file, file.load(sizing, named)?));
            }
        }
        job.multiverse = job.includes(MULTIVERSE.name).then(|| Multiverse::new(&grid, &all));
        Ok(job)
    }

    fn includes(&self, name: &str) -> bool {
        self.selection.names.is_empty() || self.selection.names.iter().any(|named| named == name)
    }

    fn calibrates(&self) -> bool {
        self.includes(CALIBRATION) && !(self.quick && self.selection.names.is_empty())
    }

    pub fn experiments(&self) -> impl Iterator<Item = &Experiment> {
        chain(
            self.questions.iter().map(|it| &it.1),
            self.multiverse.iter().map(|it| &it.experiment),
        )
    }

    pub fn run(&self, runner: &Runner, destination: &Destination) -> Result<Reproduction> {
        self.finish(self.begin(runner.shard, destination)?, runner)
    }

    /// Joins the shards of a reproduction.
    pub fn merge(shards: &Shards, runner: &Runner) -> Result<Reproduction> {
        let Manifest { kind, experiment, selection, .. } = &shards.manifest;
        let job = Self::new(*kind == RunKind::ReproduceQuick, Some(experiment.seed), selection)?;
        job.finish(shards.fill(job.begin(Shard::WHOLE, &shards.destination)?)?, runner)
    }

    fn begin(&self, shard: Shard, destination: &Destination) -> Result<OpenRun> {
        let kind = if self.quick { RunKind::ReproduceQuick } else { RunKind::Reproduce };
        let plan = Plan { name: "reproduce".into(), seed: self.seed, ..Plan::default() };
        let parts = self.questions.iter().flat_map(|(file, experiment)| {
            chain(destination.files_of(experiment), [MANIFEST.into()])
                .map(|name| format!("{}/{name}", file.name))
        });
        let own = [
            ClaimRow::FILE,
            ExplanationRow::FILE,
            ExactFact::FILE,
            CalibrationRow::FILE,
            PAGE,
            JOURNAL,
        ];
        let names = chain(own, multiverse::FILES).map(str::to_owned).chain(parts);
        let manifest =
            Manifest { selection: self.selection.clone(), ..Manifest::new(kind, plan, shard) };
        OpenRun::begin(destination, manifest, names.collect())
    }

    fn finish(&self, mut open: OpenRun, runner: &Runner) -> Result<Reproduction> {
        self.experiments().for_each(|experiment| runner.expect(&experiment.plan));
        let mut found = Reproduction {
            full_run: FullRun::beside(&open.manifest),
            is_selection: !self.selection.names.is_empty(),
            ..Reproduction::default()
        };
        if self.includes(BOARD) {
            found.exact = exact_facts();
            found.claims.push(board_claim(&found.exact));
        }
        let is_shard = runner.shard != Shard::WHOLE;
        found.is_complete = self.play_questions(&mut open, runner, &mut found)?
            && self.play_multiverse(&mut open, runner, &mut found)?
            && (is_shard || self.sum_up(&mut open, runner, &mut found)?);
        if found.is_complete {
            open.finish(runner, is_shard)?;
        }
        Ok(found)
    }

    /// Like the two steps after it, this gives `false` if the runner was halted.
    fn play_questions(
        &self,
        open: &mut OpenRun,
        runner: &Runner,
        found: &mut Reproduction,
    ) -> Result<bool> {
        for (file, experiment) in &self.questions {
            let findings = play_part(open, runner, experiment)?;
            // A name that is both an experiment's and a claim's asks for that claim alone.
            let is_namesake = |row: &ClaimRow| row.claim == file.name;
            let rows = ClaimRow::all(&findings).collect_vec();
            let has_namesake = rows.iter().any(is_namesake);
            let rows = rows.into_iter().filter(|row| !has_namesake || self.includes(&row.claim));
            match file.has_slip {
                true => found
                    .explanations
                    .extend(rows.map(|row| ExplanationRow { row, change: Change::V0 })),
                false => found.claims.extend(rows),
            }
            found.parts.push(findings);
            if runner.resources.is_halted() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn play_multiverse(
        &self,
        open: &mut OpenRun,
        runner: &Runner,
        found: &mut Reproduction,
    ) -> Result<bool> {
        let Some(grid) = &self.multiverse else { return Ok(true) };
        runner.progress.begin_stage(MULTIVERSE.name);
        let play = |Multiverse { experiment: Experiment { plan, cells, .. }, .. }: &Multiverse| {
            let results = runner.play(plan, cells, Some(&open.journal), None);
            results.map(|results| {
                Some(Findings::new(plan.clone(), results)).filter(Findings::is_complete)
            })
        };
        let Some(findings) = play(grid)? else { return Ok(false) };
        // What is fitted depends on all the games, so `merge` plays that part for the shards.
        if runner.shard != Shard::WHOLE {
            return Ok(true);
        }
        let universes = grid.universes(&findings);
        // The quick grid has only shallow engines, none of which is the one that the README reports.
        let of_full_run = full_run::fitted().filter(|_| self.quick).and_then(|row| row.fit());
        let fits = of_full_run.map_or_else(|| Fit::best_of(&universes), |fit| vec![fit]);
        let (best, explaining) = (grid.afresh(&fits), grid.claim_afresh(FITTED_CLAIM, &fits[0]));
        chain([&best], &explaining).for_each(|it| runner.expect(&it.experiment.plan));
        let Some(afresh) = play(&best)? else { return Ok(false) };
        let fitted = best.universes(&afresh);
        found.spread = multiverse::write_tables(&mut open.folder, &universes, &fitted, &fits)?;
        if let Some(explaining) = explaining {
            let Some(findings) = play(&explaining)? else { return Ok(false) };
            let rows = ClaimRow::all(&findings);
            found
                .explanations
                .extend(rows.map(|row| ExplanationRow { row, change: Change::Fitted }));
        }
        Ok(true)
    }

    fn sum_up(
        &self,
        open: &mut OpenRun,
        runner: &Runner,
        found: &mut Reproduction,
    ) -> Result<bool> {
        let folder = &mut open.folder;
        if self.calibrates() {
            runner.progress.begin_stage(CALIBRATION);
            let Some(rows) = calibrate(REPEATS, self.seed, &runner.pool()?, &runner.resources)
            else {
                return Ok(false);
            };
            folder.write_rows(rows.clone())?;
            found.calibration = rows;
        }
        if let Some(full_run) = &found.full_run {
            full_run.annotate(&mut found.claims, &mut found.explanations);
        }
        folder.write_rows(found.claims.clone())?;
        folder.write_rows(found.explanations.clone())?;
        if !found.exact.is_empty() {
            folder.write_rows(found.exact.clone())?;
        }
        let resources = runner.resources.halted_apart();
        page(&folder.stage(), &open.manifest, &folder.staged_in(""), &resources)?.write(folder)?;
        Ok(true)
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
        manifest.record(&findings);
        manifest.timings = timings(runner, began);
        open.folder.list_in(&prefix, &mut manifest);
        open.folder.write(&format!("{prefix}{MANIFEST}"), |to| {
            to.write_all(manifest.to_json().as_bytes())
        })?;
    }
    Ok(findings)
}
