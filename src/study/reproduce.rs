//! The main job: every built-in experiment, and a verdict on every published claim.

use std::time::Instant;

use itertools::{Itertools, chain};

use super::builtin::{self, MULTIVERSE, QUESTIONS};
use super::calibration::{REPEATS, calibrate};
use super::report;
use super::sitting::{Destination, Sitting, timings, write_tables};
use crate::claims::multiverse::{self, Universe};
use crate::claims::{ExactFact, Findings, exact_facts};
use crate::engine::EngineSpec;
use crate::error::Result;
use crate::experiment::{Experiment, Plan};
use crate::report::{Format, Table, tables};
use crate::store::{JOURNAL, MANIFEST, Manifest, RunKind};
use crate::tournament::{Shard, Tournament};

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

/// What was found. It is partial if the tournament was halted, or is a shard.
#[derive(Default)]
pub struct Reproduction {
    pub exact: Vec<ExactFact>,
    pub parts: Vec<Findings>,
    pub universes: Vec<Universe>,
    pub is_complete: bool,
}

impl Programme {
    pub fn new(quick: bool, seed: Option<u64>) -> Result<Self> {
        let questions: Vec<_> =
            QUESTIONS.iter().map(|&file| builtin::load(file, quick, seed)).try_collect()?;
        let grid = builtin::load(MULTIVERSE, quick, seed)?;
        let multiverse = multiverse::experiment(&grid, &engines(&grid), &questions);
        Ok(Self { quick, questions, grid, multiverse })
    }

    pub fn experiments(&self) -> impl Iterator<Item = &Experiment> {
        self.questions.iter().chain([&self.multiverse])
    }

    pub fn run(&self, tournament: &Tournament, destination: &Destination) -> Result<Reproduction> {
        self.finish(self.begin(tournament.shard, destination)?, tournament)
    }

    pub(super) fn begin(&self, shard: Shard, destination: &Destination) -> Result<Sitting> {
        let kind = if self.quick { RunKind::ReproduceQuick } else { RunKind::Reproduce };
        let plan = Plan { name: "reproduce".into(), seed: self.grid.plan.seed, ..Plan::default() };
        let games = destination.games.map(|format| format.file_name());
        let parts = self.questions.iter().flat_map(|Experiment { plan, .. }| {
            chain!(tables::file_names(plan), games, [MANIFEST])
                .map(|name| format!("{}/{name}", plan.name))
        });
        let multiverse = tables::multiverse::FILE_NAMES.map(|name| format!("multiverse/{name}"));
        let names = chain!(
            ["claims.csv", "exact.csv", "calibration.csv", report::PAGE, JOURNAL]
                .map(str::to_owned),
            parts,
            multiverse
        );
        Sitting::begin(destination, Manifest::new(kind, plan, shard), names.collect())
    }

    pub(super) fn finish(
        &self,
        mut sitting: Sitting,
        tournament: &Tournament,
    ) -> Result<Reproduction> {
        self.experiments().for_each(|experiment| tournament.expect(&experiment.plan));
        let mut found = Reproduction { exact: exact_facts(), ..Reproduction::default() };
        for question in &self.questions {
            found.parts.push(play_part(&mut sitting, tournament, question)?);
            if tournament.resources.is_halted() {
                return Ok(found);
            }
        }
        let Some(universes) =
            play_multiverse(&sitting, tournament, &self.multiverse, &engines(&self.grid))?
        else {
            return Ok(found);
        };
        // What is fitted depends on all the games, so `merge` plays that part for the shards.
        let is_shard = tournament.shard != Shard::WHOLE;
        if !is_shard {
            let Some(fitted) = self.refit(&sitting, tournament, &universes)? else {
                return Ok(found);
            };
            let mut write = |name: &str, table: Table| {
                sitting.folder.write(name, |to| table.write(Format::Csv, to))
            };
            for (name, table) in tables::multiverse::FILE_NAMES
                .iter()
                .zip(tables::multiverse::all(&universes, &fitted))
            {
                write(&format!("multiverse/{name}"), table)?;
            }
            write("claims.csv", found.claims())?;
            write("exact.csv", tables::exact(&found.exact))?;
            if !self.quick {
                tournament.progress.set_message("calibration");
                let (seed, pool) = (self.grid.plan.seed, tournament.pool()?);
                let Some(table) = calibrate(REPEATS, seed, &pool, &tournament.resources) else {
                    return Ok(found);
                };
                write("calibration.csv", table)?;
            }
            let (stage, parts) =
                (sitting.folder.stage(), QUESTIONS.iter().map(|file| file.0).collect_vec());
            report::write(
                &mut sitting.folder,
                &stage,
                &sitting.manifest,
                &parts,
                &tournament.resources.halted_apart(),
            )?;
        }
        sitting.finish(tournament, is_shard)?;
        Ok(Reproduction { universes, is_complete: true, ..found })
    }

    /// Measures the engines that fit the most claims again, on another seed: they were picked
    /// for their results, so those results flatter them.
    fn refit(
        &self,
        sitting: &Sitting,
        tournament: &Tournament,
        universes: &[Universe],
    ) -> Result<Option<Vec<Universe>>> {
        let ranked = universes.iter().sorted_by_key(|u| std::cmp::Reverse(u.claims_fitted()));
        let best =
            ranked.take(FITTED_ENGINES).map(|universe| universe.engine.clone()).collect_vec();
        let mut afresh = multiverse::experiment(&self.grid, &best, &self.questions);
        afresh.plan.seed = afresh.plan.seed.wrapping_add(1);
        tournament.expect(&afresh.plan);
        play_multiverse(sitting, tournament, &afresh, &best)
    }
}

impl Reproduction {
    pub fn claims(&self) -> Table<'static> {
        let judged = self.parts.iter().flat_map(|part| &part.judgements).map(tables::claim_row);
        tables::claims(chain([tables::board_row(&self.exact)], judged).collect())
    }
}

fn engines(grid: &Experiment) -> Vec<EngineSpec> {
    grid.cells.iter().map(|cell| cell.a.clone()).collect()
}

/// Plays one experiment into its own folder, which gets a manifest of its own.
fn play_part(
    sitting: &mut Sitting,
    tournament: &Tournament,
    part: &Experiment,
) -> Result<Findings> {
    let (began, prefix) = (Instant::now(), format!("{}/", part.plan.name));
    tournament.progress.set_message(part.plan.name.clone());
    let findings = Findings::new(part.plan.clone(), sitting.play(tournament, part, &prefix)?);
    if findings.is_complete() {
        write_tables(&mut sitting.folder, &prefix, &findings)?;
        let mut manifest =
            Manifest::new(RunKind::ReproducePart, part.plan.clone(), tournament.shard);
        manifest.record(&findings.results);
        (manifest.timings, manifest.files) =
            (timings(tournament, began), sitting.folder.staged_in(&prefix));
        sitting.folder.write(&format!("{prefix}{MANIFEST}"), |to| {
            to.write_all(manifest.to_json().as_bytes())
        })?;
    }
    Ok(findings)
}

/// `None` if the tournament was halted.
fn play_multiverse(
    sitting: &Sitting,
    tournament: &Tournament,
    experiment: &Experiment,
    engines: &[EngineSpec],
) -> Result<Option<Vec<Universe>>> {
    tournament.progress.set_message("multiverse");
    let results =
        tournament.play(&experiment.plan, &experiment.cells, Some(&sitting.journal), None)?;
    let findings = Findings::new(experiment.plan.clone(), results);
    Ok(findings.is_complete().then(|| multiverse::universes(engines, &findings.judgements)))
}
