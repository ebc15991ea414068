//! A finished run's results, worked out again from the games that its folder holds.

use std::num::NonZero;
use std::path::Path;

use super::reader::GamesReader;
use super::sorter::CellSorter;
use crate::base::error::{Locate, Result, bad_input};
use crate::engine::Resources;
use crate::experiment::results::{Caveats, Findings};
use crate::run::store::{Games, GamesFormat, JOURNAL, Journal, Manifest};
use crate::run::tournament::{GameFiles, Runner};

/// By the plan of `run`, from the journal or else from the games file.
pub fn findings_of_run(folder: &Path, run: Games) -> Result<Findings> {
    let runner = Runner::new(Some(NonZero::<usize>::MIN), Resources::default());
    let runner = Runner { shard: run.shard, ..runner };
    // At another confidence, a rating's rule would stop it at another game.
    let played = run.experiment.rating_precision().and(run.cells.first());
    let played = played.map(|cell| run.experiment.of_fixed_size(cell.games));
    let plan = played.as_ref().unwrap_or(&run.experiment);
    let replay = |journal| runner.play(plan, &[], Some(&journal), GameFiles::default());
    let replayed = Journal::open_to_read(&folder.join(JOURNAL)).and_then(replay);
    match (replayed, GamesFormat::find_in(folder)) {
        (Ok(results), _) => Ok(Findings::new(run.experiment, results)),
        (Err(_), Some(games)) => from_games_file(&games, run),
        (Err(_), None) => Err(bad_input!(
            "{} has neither its games nor a whole {JOURNAL}: run it again",
            folder.display()
        )),
    }
}

/// Those that the manifest holds. Format 1 stored fewer or none, so there they come from the games.
pub fn caveats_of(folder: &Path, manifest: &Manifest) -> Option<Caveats> {
    let stored = manifest.job.games()?.caveats.clone();
    let lacking = manifest.job.played().filter(|_| manifest.is_of_format_1() || stored.is_none());
    let found = lacking.and_then(|run| findings_of_run(folder, run.clone()).ok());
    found.map(|findings| findings.caveats).or(stored)
}

fn from_games_file(path: &Path, run: Games) -> Result<Findings> {
    let mut reader = GamesReader::of_moves(&path.into())?;
    let (mut cells, mut notes) = (CellSorter::known(run), Vec::new());
    while let Some(written) = reader.next_game()? {
        let row = written.as_row()?;
        let place = format_args!("{}:{}", path.display(), row.line);
        cells.add(&row, row.move_text(), "", &mut notes).at(place)?;
    }
    let findings = cells.finish(&mut notes)?;
    notes.first().map_or(Ok(findings), |fault| Err(bad_input!("{}: {fault}", path.display())))
}
