//! Building an experiment in the light of a result folder: one that goes on from it, or repeats it.

use std::path::Path;
use std::sync::Arc;

use super::open_run::Destination;
use super::same_programs::{check_play_as_before, traces_of};
use crate::base::error::{Result, bad_input};
use crate::engine::{CustomEngine, Resources};
use crate::experiment::definition::{BUNDLED_EXPERIMENT, CellInfo, Experiment, Fields, Shard};
use crate::run::job::IfOccupied;
use crate::run::store::{Folder, Games, JOURNAL, Job, Manifest};

/// Builds the experiment of a command. If it names no openings, and goes on from a run that was played
/// from the empty board, it starts there too.
pub fn experiment_for(
    mut fields: Fields,
    custom: &[Arc<dyn CustomEngine>],
    destination: Option<&Destination>,
) -> Result<Experiment> {
    let empty_board_run = destination
        .filter(|it| fields.defaults_to_standard_openings() && goes_on_from_the_empty_board(it));
    if empty_board_run.is_some() {
        fields.set_flag("opening_turns", Some(0));
    }
    let mut experiment = Experiment::with_custom(&fields, custom)?;
    experiment.notes.extend(empty_board_run.map(|it| {
        format!(
            "the run in {} was played from the empty board, so this one is too. For the standard \
             openings, choose another --out",
            it.folder.display()
        )
    }));
    Ok(experiment)
}

fn goes_on_from_the_empty_board(destination: &Destination) -> bool {
    let Some(run) = Folder::last_job(&destination.folder) else { return false };
    let goes_on = match destination.if_occupied {
        IfOccupied::Resume => true,
        // Its own command need not have named the empty board.
        IfOccupied::Refuse | IfOccupied::RefuseWithNoResumeFlag => run.is_of_format_1(),
        IfOccupied::Replace => false,
    };
    let Job::Run(games) = run.job else { return false };
    goes_on && games.experiment.cells.iter().all(CellInfo::is_from_the_empty_board)
}

/// Refuses an experiment that no longer gives the cells of the folder's run, or its programs' games.
pub fn fields_in(folder: &Path, resources: &Resources) -> Result<Fields> {
    let manifest = Folder::finished_job(folder)?;
    let (name, path) = (folder.display(), folder.join(BUNDLED_EXPERIMENT));
    let games = manifest.job.played().ok_or_else(|| match &manifest.job {
        Job::Reproduce(_) => bad_input!(
            "{name} holds many experiments: name the folder of one, or use `millstat reproduce`"
        ),
        other => bad_input!("{name} is {}, which has no experiment to repeat", other.description()),
    })?;
    if !path.is_file() {
        return Err(bad_input!(
            "{name} has no {BUNDLED_EXPERIMENT}: run the file or the match that it came from"
        ));
    }
    let fields = Experiment::read_fields(&path)?;
    let experiment = Experiment::new(&fields)?;
    let mut now =
        Manifest::new(Job::Run(Games::to_be_played(experiment.plan.clone(), Shard::WHOLE)));
    now.programs = traces_of(&experiment, &now.job, Some(&manifest), resources);
    let play_again = || check_play_as_before(games, &folder.join(JOURNAL), &experiment, resources);
    if let Some(change) =
        manifest.changed_program(&now).or_else(|| Some(play_again().err()?.to_string()))
    {
        return Err(bad_input!(
            "cannot repeat the run in {name}: {change}. To play it as it is now, name {}",
            path.display()
        ));
    }
    let [then, now] =
        [&games.experiment, &experiment.plan].map(|plan| plan.cells.iter().map(|cell| &cell.cell));
    match then.eq(now) {
        true => Ok(fields),
        false => Err(bad_input!(
            "{} or a file that it names has changed since the run in {name}. To play it as it is now, name that file",
            path.display()
        )),
    }
}
