//! Playing one experiment into a folder.

use super::open_run::{Destination, OpenRun};
use super::same_programs::{check_play_as_before, traces_of};
use crate::base::error::{Locate, Result, bad_input};
use crate::experiment::definition::{Experiment, Shard};
use crate::experiment::results::Findings;
use crate::run::job::IfOccupied;
use crate::run::store::{Games, JOURNAL, Job, Manifest, Relation, Workplace, read_manifest};
use crate::run::tournament::{GameFiles, Runner};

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
        let results = runner.play(plan, &experiment.cells, None, GameFiles::default())?;
        return Ok(Findings::new(plan.clone(), results));
    };
    let mut manifest = Manifest::new(Job::Run(Games::to_be_played(plan.clone(), runner.shard)));
    record_and_check_programs(&mut manifest, experiment, runner, destination)?;
    let open = OpenRun::begin(destination, manifest, &destination.files_of(experiment), runner)?;
    play_to_the_end(open, experiment, runner)
}

/// Adds what is known of its programs. It refuses those that play otherwise than in the run that it goes
/// on from, which only playing can show.
fn record_and_check_programs(
    manifest: &mut Manifest,
    experiment: &Experiment,
    runner: &Runner,
    Destination { folder, if_occupied, .. }: &Destination,
) -> Result<()> {
    let workplace = Workplace::of(folder);
    let unfinished = workplace.unfinished().ok().flatten().map(|run| (run, workplace.journal()));
    let finished = || Some((read_manifest(folder).ok()??, folder.join(JOURNAL)));
    let earlier = match if_occupied {
        IfOccupied::Replace => None,
        IfOccupied::Resume => unfinished.or_else(finished),
        IfOccupied::Refuse | IfOccupied::RefuseWithNoResumeFlag => unfinished,
    };
    let earlier_run = earlier.as_ref().map(|(run, _)| run);
    manifest.programs = traces_of(experiment, &manifest.job, earlier_run, &runner.resources);
    let Some((run, journal)) = earlier else { return Ok(()) };
    let place = folder.display();
    // Another run altogether is left for the booking to refuse, whichever of its cells were begun.
    if matches!(run.relation_as_far_as(&|_, _| false, manifest), Relation::Different(_)) {
        return Ok(());
    }
    let Some(games) = run.job.played() else { return Ok(()) };
    if !games.experiment.external.is_empty() && games.experiment.contents.is_empty() {
        runner.progress.warn(&format!(
            "the run in {place} has no hash of its programs, so it is not known whether they have changed since"
        ));
    }
    check_play_as_before(games, &journal, experiment, &runner.resources)
        .at(format_args!("cannot resume the run in {place}"))
}

pub(super) fn play_to_the_end(
    mut open: OpenRun,
    experiment: &Experiment,
    runner: &Runner,
) -> Result<Findings> {
    runner.expect(&experiment.plan);
    let findings = open.play(runner, experiment, "")?;
    if findings.is_complete() {
        open.job.booking.manifest.job = Job::Run(Games::found(&findings, runner.shard));
        open.job.finish(runner)?;
    }
    Ok(findings)
}
