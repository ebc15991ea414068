//! Playing one experiment into a folder.

use super::destination::{Destination, IfOccupied};
use super::open_run::OpenRun;
use super::same_programs::{check_play_as_before, traces_of};
use crate::base::error::{Locate, Result, bad_input};
use crate::experiment::definition::{Experiment, Shard};
use crate::experiment::results::Findings;
use crate::run::store::{Folder, JOURNAL, Manifest, RunKind};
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
    let manifest = manifest_of(experiment, runner, destination)?;
    finish(begin(experiment, manifest, destination)?, experiment, runner)
}

/// With what is known of its programs. It refuses those that play otherwise than in the run that it goes
/// on from, which only playing can show.
fn manifest_of(
    experiment: &Experiment,
    runner: &Runner,
    destination: &Destination,
) -> Result<Manifest> {
    let mut manifest = Manifest::new(RunKind::Run, experiment.plan.clone(), runner.shard);
    let (folder, if_occupied) = (&destination.folder, destination.if_occupied);
    let goes_on = if_occupied == IfOccupied::Resume
        || if_occupied == IfOccupied::Refuse && Folder::is_unfinished(folder);
    let earlier = goes_on.then(|| Folder::last_run(folder)).flatten();
    let earlier_run = earlier.as_ref().map(|(run, _)| run);
    manifest.programs = traces_of(experiment, runner.shard, earlier_run, &runner.resources);
    if let Some((run, journal)) =
        earlier.filter(|(run, _)| run.obstacle(&manifest, |_| false).is_none())
    {
        check_play_as_before(&run, &journal, experiment, &runner.resources)
            .at(format_args!("cannot resume the run in {}", folder.display()))?;
    }
    Ok(manifest)
}

pub(super) fn begin(
    experiment: &Experiment,
    manifest: Manifest,
    destination: &Destination,
) -> Result<OpenRun> {
    let names = [destination.files_of(experiment), vec![JOURNAL.into()]].concat();
    OpenRun::begin(destination, manifest, names)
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
