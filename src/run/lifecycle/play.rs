//! Playing one experiment into a folder.

use super::destination::Destination;
use super::open_run::OpenRun;
use crate::base::error::{Result, bad_input};
use crate::experiment::definition::{Experiment, Shard};
use crate::experiment::results::Findings;
use crate::run::store::{JOURNAL, Manifest, RunKind};
use crate::run::tournament::Runner;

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
    runner.try_out(experiment)?;
    let Some(destination) = destination else {
        runner.expect(plan);
        return Ok(Findings::new(plan.clone(), runner.play(plan, &experiment.cells, None, None)?));
    };
    let open = begin(experiment, runner.shard, destination)?;
    finish(open, experiment, runner)
}

pub(super) fn begin(
    experiment: &Experiment,
    shard: Shard,
    destination: &Destination,
) -> Result<OpenRun> {
    let names = [destination.files_of(experiment), vec![JOURNAL.into()]].concat();
    OpenRun::begin(destination, Manifest::new(RunKind::Run, experiment.plan.clone(), shard), names)
}

pub(super) fn finish(
    mut open: OpenRun,
    experiment: &Experiment,
    runner: &Runner,
) -> Result<Findings> {
    runner.expect(&experiment.plan);
    let findings = Findings::new(experiment.plan.clone(), open.play(runner, experiment, "")?);
    if findings.is_complete() {
        open.manifest.record(&findings);
        open.folder.write_findings("", &findings)?;
        open.finish(runner, true)?;
    }
    Ok(findings)
}
