//! Playing one experiment into a folder.

use super::destination::Destination;
use super::open_run::OpenRun;
use crate::error::{Result, bad_input};
use crate::experiment::{Experiment, Plan, Shard};
use crate::results::Findings;
use crate::results::tables::files_of;
use crate::store::{JOURNAL, Manifest, RunKind};
use crate::tournament::Runner;

/// Plays an experiment, and writes its files if there is somewhere to put them. If the
/// runner is halted, the findings are partial and the folder is left to be resumed.
pub fn run(
    experiment: &Experiment,
    runner: &Runner,
    destination: Option<&Destination>,
) -> Result<Findings> {
    let plan = &experiment.plan;
    if plan.stop.is_some() && runner.shard != Shard::WHOLE {
        return Err(bad_input!(
            "--shard: a run that stops early cannot be sharded, as no shard sees the whole score"
        ));
    }
    experiment.custom_engines().try_for_each(|engine| engine.try_out(&runner.resources))?;
    let Some(destination) = destination else {
        runner.expect(plan);
        return Ok(Findings::new(plan.clone(), runner.play(plan, &experiment.cells, None, None)?));
    };
    let open = begin(plan, runner.shard, destination)?;
    finish(open, experiment, runner)
}

pub(super) fn begin(plan: &Plan, shard: Shard, destination: &Destination) -> Result<OpenRun> {
    let games = destination.games.map(|format| format.file_name());
    let names = files_of(plan)
        .map(|file| file.0)
        .chain(games)
        .chain([JOURNAL])
        .map(str::to_owned)
        .collect();
    OpenRun::begin(destination, Manifest::new(RunKind::Run, plan.clone(), shard), names)
}

pub(super) fn finish(
    mut open: OpenRun,
    experiment: &Experiment,
    runner: &Runner,
) -> Result<Findings> {
    runner.expect(&experiment.plan);
    let findings = Findings::new(experiment.plan.clone(), open.play(runner, experiment, "")?);
    if findings.is_complete() {
        open.manifest.record(&findings.results);
        open.folder.write_findings("", &findings)?;
        open.finish(runner, true)?;
    }
    Ok(findings)
}
