//! Playing one experiment into a folder.

use super::sitting::{Destination, Sitting, write_tables};
use crate::claims::Findings;
use crate::error::{Result, bad_input};
use crate::experiment::{Experiment, Plan};
use crate::report::tables;
use crate::store::{JOURNAL, Manifest, RunKind};
use crate::tournament::{Shard, Tournament};

/// Plays an experiment, and writes its files if there is somewhere to put them. If the
/// tournament is halted, the findings are partial and the folder is left to be resumed.
pub fn run(
    experiment: &Experiment,
    tournament: &Tournament,
    destination: Option<&Destination>,
) -> Result<Findings> {
    let plan = &experiment.plan;
    if plan.stop.is_some() && tournament.shard != Shard::WHOLE {
        return Err(bad_input!(
            "--shard: a run that stops early cannot be sharded, as no shard sees the whole score"
        ));
    }
    experiment.programs().try_for_each(|program| program.try_out(&tournament.resources))?;
    let Some(destination) = destination else {
        tournament.expect(plan);
        return Ok(Findings::new(
            plan.clone(),
            tournament.play(plan, &experiment.cells, None, None)?,
        ));
    };
    let sitting = begin(plan, tournament.shard, destination)?;
    finish(sitting, experiment, tournament)
}

pub(super) fn begin(plan: &Plan, shard: Shard, destination: &Destination) -> Result<Sitting> {
    let games = destination.games.map(|format| format.file_name());
    let names = tables::file_names(plan).chain(games).chain([JOURNAL]).map(str::to_owned).collect();
    Sitting::begin(destination, Manifest::new(RunKind::Run, plan.clone(), shard), names)
}

pub(super) fn finish(
    mut sitting: Sitting,
    experiment: &Experiment,
    tournament: &Tournament,
) -> Result<Findings> {
    tournament.expect(&experiment.plan);
    let findings =
        Findings::new(experiment.plan.clone(), sitting.play(tournament, experiment, "")?);
    if findings.is_complete() {
        sitting.manifest.record(&findings.results);
        write_tables(&mut sitting.folder, "", &findings)?;
        sitting.finish(tournament, true)?;
    }
    Ok(findings)
}
