//! The experiment that a result folder holds.

use std::path::Path;

use itertools::Itertools;

use crate::base::error::{Result, bad_input};
use crate::experiment::definition::{BUNDLED_EXPERIMENT, Experiment, Fields, Plan};
use crate::run::store::Folder;

/// Refuses an experiment that no longer gives the cells of the folder's run.
pub fn fields_in(folder: &Path) -> Result<Fields> {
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
    let Plan { cells, contents, .. } = Experiment::new(&fields)?.plan;
    if let Some(program) = manifest.changed_program(&contents) {
        return Err(bad_input!(
            "`{program}` has changed since the run in {name}. To play it as it is now, name {}",
            path.display()
        ));
    }
    match manifest
        .experiment
        .cells
        .iter()
        .zip_longest(&cells)
        .all(|both| both.both().is_some_and(|(a, b)| a.cell == b.cell))
    {
        true => Ok(fields),
        false => Err(bad_input!(
            "{} or a file that it names has changed since the run in {name}. To play it as it is now, name that file",
            path.display()
        )),
    }
}
