//! The experiment that a result folder holds, and the openings that it was played with.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::destination::{Destination, IfOccupied};
use super::same_programs::{check_play_as_before, traces_of};
use crate::base::error::{Result, bad_input};
use crate::engine::{CustomEngine, Resources};
use crate::experiment::definition::{BUNDLED_EXPERIMENT, CellInfo, Experiment, Fields, Shard};
use crate::run::store::{Folder, JOURNAL, Manifest, RunKind};

/// The experiment of some fields. If they name no openings and go on from a run that was played from
/// the empty board, so is it.
pub fn experiment_for(
    mut fields: Fields,
    custom: &[Arc<dyn CustomEngine>],
    destination: Option<&Destination>,
) -> Result<Experiment> {
    let kept = destination
        .filter(|it| fields.defaults_to_standard_openings() && goes_on_from_the_empty_board(it));
    if kept.is_some() {
        fields.set_flag("opening_turns", Some(0));
    }
    let mut experiment = Experiment::with_custom(&fields, custom)?;
    experiment.notes.extend(kept.map(|it| {
        format!(
            "the run in {} was played from the empty board, so this one is too. For the standard \
             openings, choose another --out",
            it.folder.display()
        )
    }));
    Ok(experiment)
}

fn goes_on_from_the_empty_board(destination: &Destination) -> bool {
    let Some((run, _)) = Folder::last_run(&destination.folder) else { return false };
    let goes_on = match destination.if_occupied {
        IfOccupied::Resume => true,
        // Its own command need not have named the empty board.
        IfOccupied::Refuse => run.is_of_format_1(),
        IfOccupied::Replace => false,
    };
    let cells = &run.experiment.cells;
    goes_on && run.kind == RunKind::Run && cells.iter().all(CellInfo::is_from_the_empty_board)
}

/// Refuses an experiment that no longer gives the cells of the folder's run, or its programs' games.
pub fn fields_in(folder: &Path, resources: &Resources) -> Result<Fields> {
    let (manifest, name, path) =
        (Folder::finished_run(folder)?, folder.display(), folder.join(BUNDLED_EXPERIMENT));
    if manifest.kind.is_reproduction() {
        return Err(bad_input!(
            "{name} holds many experiments: name the folder of one, or use `millstat reproduce`"
        ));
    }
    if !manifest.kind.played_its_games() {
        let kind = manifest.kind.description();
        return Err(bad_input!("{name} is {kind}, which has no experiment to repeat"));
    }
    if !path.is_file() {
        return Err(bad_input!(
            "{name} has no {BUNDLED_EXPERIMENT}: run the file or the match that it came from"
        ));
    }
    let fields = Experiment::read_fields(&path)?;
    let experiment = Experiment::new(&fields)?;
    let programs = traces_of(&experiment, Shard::WHOLE, Some(&manifest), resources);
    let now = Manifest {
        programs,
        ..Manifest::new(manifest.kind, experiment.plan.clone(), manifest.shard)
    };
    let play_again =
        || check_play_as_before(&manifest, &folder.join(JOURNAL), &experiment, resources);
    if let Some(change) =
        manifest.changed_program(&now).or_else(|| Some(play_again().err()?.to_string()))
    {
        return Err(bad_input!(
            "cannot repeat the run in {name}: {change}. To play it as it is now, name {}",
            path.display()
        ));
    }
    match manifest
        .experiment
        .cells
        .iter()
        .zip_longest(&now.experiment.cells)
        .all(|both| both.both().is_some_and(|(a, b)| a.cell == b.cell))
    {
        true => Ok(fields),
        false => Err(bad_input!(
            "{} or a file that it names has changed since the run in {name}. To play it as it is now, name that file",
            path.display()
        )),
    }
}
