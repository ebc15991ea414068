//! All that `reproduce` plays, and the files that come of it.

use std::time::Instant;

use itertools::{Itertools, chain};

use super::built_in::{BuiltIn, MULTIVERSE, QUESTIONS, Sizing};
use super::calibration::{CalibrationRow, REPEATS, calibrate};
use super::catalogue::{CALIBRATION, checked_names};
use super::exact::{BOARD, ExactFact, board_claim, exact_facts};
use super::explanations::{Change, ExplanationRow};
use super::fitting::fit;
use super::full_run::FullRun;
use super::methods::methods;
use super::multiverse::{self, Multiverse, SpreadRow};
use super::page::page;
use crate::base::error::Result;
use crate::experiment::definition::{Experiment, Shard};
use crate::experiment::results::Findings;
use crate::experiment::results::tables::ClaimRow;
use crate::render::table::FileRow;
use crate::run::job::{OpenJob, timings};
use crate::run::lifecycle::{Destination, OpenRun, Shards};
use crate::run::store::{Games, Job, Keep, MANIFEST, Manifest, identity, read_manifest};
use crate::run::tournament::Runner;
use crate::study::report::PAGE;

pub struct ReproduceJob {
    wanted: identity::Reproduction,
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
    /// With no `names`, it has everything.
    pub fn new(sizing: Sizing, names: &[String]) -> Result<Self> {
        let load = |&file: &BuiltIn| Ok((file, file.load(sizing, Vec::new())?));
        let all: Vec<_> = QUESTIONS.iter().map(load).collect::<Result<_>>()?;
        let grid = MULTIVERSE.load(sizing, Vec::new())?;
        let wanted = identity::Reproduction {
            quick: sizing.quick,
            seed: grid.plan.seed,
            shard: Shard::WHOLE,
            names: checked_names(names)?,
            games: sizing.games,
        };
        let mut job = Self { wanted, questions: Vec::new(), multiverse: None };
        for (file, experiment) in &all {
            let claims = experiment.plan.claims.iter().map(|claim| claim.name.clone());
            let named = claims.filter(|claim| job.wanted.names.contains(claim)).collect_vec();
            if job.includes(file.name) {
                job.questions.push((*file, experiment.clone()));
            } else if !named.is_empty() {
                job.questions.push((*file, file.load(sizing, named)?));
            }
        }
        job.multiverse = job.includes(MULTIVERSE.name).then(|| Multiverse::new(&grid, &all));
        Ok(job)
    }

    fn is_selection(&self) -> bool {
        !self.wanted.names.is_empty()
    }

    fn includes(&self, name: &str) -> bool {
        !self.is_selection() || self.wanted.names.iter().any(|named| named == name)
    }

    /// A quick run does so only if it is asked to.
    fn calibrates(&self) -> bool {
        self.includes(CALIBRATION) && (self.is_selection() || !self.wanted.quick)
    }

    pub fn experiments(&self) -> impl Iterator<Item = &Experiment> {
        let questions = self.questions.iter().map(|(_, experiment)| experiment);
        questions.chain(self.multiverse.iter().map(|grid| &grid.experiment))
    }

    pub fn run(&self, runner: &Runner, destination: &Destination) -> Result<Reproduction> {
        self.play(self.begin(runner, destination)?, runner)
    }

    /// Joins the shards of the reproduction `of`.
    pub fn merge(
        of: &identity::Reproduction,
        shards: &Shards,
        runner: &Runner,
    ) -> Result<Reproduction> {
        let job =
            Self::new(Sizing { quick: of.quick, seed: Some(of.seed), games: of.games }, &of.names)?;
        job.play(shards.fill(job.begin(runner, &shards.destination)?)?, runner)
    }

    fn begin(&self, runner: &Runner, destination: &Destination) -> Result<OpenRun> {
        let parts = self.questions.iter().flat_map(|(file, experiment)| {
            let names = chain(destination.files_of(experiment), [MANIFEST.into()]);
            names.map(|name| format!("{}/{name}", file.name))
        });
        let own =
            [ClaimRow::FILE, ExplanationRow::FILE, ExactFact::FILE, CalibrationRow::FILE, PAGE];
        let names = chain(own, multiverse::FILES).map(str::to_owned).chain(parts).collect_vec();
        let job =
            Job::Reproduce(identity::Reproduction { shard: runner.shard, ..self.wanted.clone() });
        OpenRun::begin(destination, Manifest::new(job), &names, runner)
    }

    /// At a halt it gives what it has found so far.
    fn play(&self, mut open: OpenRun, runner: &Runner) -> Result<Reproduction> {
        self.experiments().for_each(|experiment| runner.expect(&experiment.plan));
        let mut found = self.found_by_counting();
        for (file, experiment) in &self.questions {
            let findings = play_part(&mut open, runner, experiment)?;
            self.add_verdicts(&mut found, file, findings);
            if runner.resources.is_halted() {
                return Ok(found);
            }
        }
        let mut job = open.job;
        if let Some(grid) = &self.multiverse {
            let Some(fitting) = fit(grid, self.wanted.quick, &mut job, runner)? else {
                return Ok(found);
            };
            found.spread = fitting.spread;
            found.explanations.extend(fitting.explanations);
        }
        if runner.shard == Shard::WHOLE {
            if self.calibrates() {
                runner.progress.begin_stage(CALIBRATION);
                let rows = calibrate(REPEATS, self.wanted.seed, &runner.pool()?, &runner.resources);
                let Some(rows) = rows else { return Ok(found) };
                found.calibration = rows;
            }
            if let Some(full_run) = &found.full_run {
                full_run.annotate(&mut found.claims, &mut found.explanations);
            }
            found.write(&mut job, runner)?;
        }
        job.finish(runner)?;
        Ok(Reproduction { is_complete: true, ..found })
    }

    fn found_by_counting(&self) -> Reproduction {
        let exact = if self.includes(BOARD) { exact_facts() } else { Vec::new() };
        Reproduction {
            claims: (!exact.is_empty()).then(|| board_claim(&exact)).into_iter().collect(),
            exact,
            full_run: FullRun::beside(&self.wanted),
            is_selection: self.is_selection(),
            ..Reproduction::default()
        }
    }

    fn add_verdicts(&self, found: &mut Reproduction, file: &BuiltIn, findings: Findings) {
        let mut rows = ClaimRow::all(&findings).collect_vec();
        // A name that is both an experiment's and a claim's asks for that claim alone.
        if rows.iter().any(|row| row.claim == file.name) {
            rows.retain(|row| self.includes(&row.claim));
        }
        let as_explanation = |row| ExplanationRow { row, change: Change::V0 };
        match file.has_slip {
            true => found.explanations.extend(rows.into_iter().map(as_explanation)),
            false => found.claims.extend(rows),
        }
        found.parts.push(findings);
    }
}

impl Reproduction {
    /// Its own tables, and the page that is drawn from those and the experiments'.
    fn write(&self, job: &mut OpenJob, runner: &Runner) -> Result<()> {
        let folder = &mut job.booking.folder;
        folder.write_rows(self.claims.clone())?;
        folder.write_rows(self.explanations.clone())?;
        if !self.exact.is_empty() {
            folder.write_rows(self.exact.clone())?;
        }
        if !self.calibration.is_empty() {
            folder.write_rows(self.calibration.clone())?;
        }
        let manifest = Manifest { files: folder.staged_in(""), ..job.booking.manifest.clone() };
        let Job::Reproduce(run) = &manifest.job else { return Ok(()) };
        let page = page(&folder.stage(), &manifest, &runner.resources.halted_apart())?;
        page.write(&methods(&manifest, run), folder)
    }
}

/// Plays one experiment into its own folder, which gets a manifest of its own.
fn play_part(open: &mut OpenRun, runner: &Runner, part: &Experiment) -> Result<Findings> {
    let began = Instant::now();
    let prefix = format!("{}/", part.plan.name);
    runner.progress.begin_stage(&part.plan.name);
    let findings = open.play(runner, part, &prefix)?;
    if !findings.is_complete() {
        return Ok(findings);
    }
    let mut manifest = Manifest::new(Job::ReproducePart(Games::found(&findings, runner.shard)));
    manifest.timings = timings(runner, began);
    let keeps_earlier_files = open.job.what_stays() != Keep::Nothing;
    let folder = &mut open.job.booking.folder;
    // Such as a review that was made in it since.
    if let Some(earlier) =
        read_manifest(&folder.path().join(&prefix))?.filter(|_| keeps_earlier_files)
    {
        manifest = Manifest {
            files: earlier.files,
            rows: earlier.rows,
            additions: earlier.additions,
            ..manifest
        };
    }
    folder.list_in(&prefix, &mut manifest);
    folder
        .write(&format!("{prefix}{MANIFEST}"), |to| to.write_all(manifest.to_json().as_bytes()))?;
    Ok(findings)
}
