//! A finished run's results, worked out again from the games that its folder holds.

use std::num::NonZero;
use std::path::Path;

use super::reader::GamesReader;
use super::sorter::CellSorter;
use crate::base::error::{Locate, Result, bad_input};
use crate::engine::Resources;
use crate::experiment::results::{Caveats, Findings};
use crate::run::store::{GamesFormat, JOURNAL, Journal, Manifest};
use crate::run::tournament::Runner;

/// By the plan of this manifest, from the journal or else from the games file.
pub fn findings_of_run(folder: &Path, manifest: Manifest) -> Result<Findings> {
    let replayed = Journal::open(&folder.join(JOURNAL), false).and_then(|journal| {
        let runner = Runner::new(Some(NonZero::<usize>::MIN), Resources::default());
        Runner { shard: manifest.shard, ..runner }.play(
            &manifest.experiment,
            &[],
            Some(&journal),
            None,
        )
    });
    match (replayed, GamesFormat::find_in(folder)) {
        (Ok(results), _) => Ok(Findings::new(manifest.experiment, results)),
        (Err(_), Some(games)) => from_games_file(&games, manifest),
        (Err(_), None) => Err(bad_input!(
            "{} has neither its games nor a whole {JOURNAL}: run it again",
            folder.display()
        )),
    }
}

/// Those that the manifest holds. Format 1 stored fewer or none, so there they come from the games.
pub fn caveats_of(folder: &Path, manifest: &Manifest) -> Option<Caveats> {
    let from_games = || findings_of_run(folder, manifest.clone()).ok().map(|it| it.caveats);
    let is_lacking = manifest.is_of_format_1() || manifest.caveats.is_none();
    let found = (is_lacking && manifest.kind.played_its_games()).then(from_games).flatten();
    found.or_else(|| manifest.caveats.clone())
}

fn from_games_file(path: &Path, manifest: Manifest) -> Result<Findings> {
    let (mut reader, mut cells, mut notes) =
        (GamesReader::of_moves(&path.into())?, CellSorter::known(manifest), Vec::new());
    while let Some(row) = reader.next_game()? {
        cells.add(&row, "", &mut notes).at(format_args!("{}:{}", path.display(), row.line))?;
    }
    let findings = cells.finish(&mut notes)?;
    notes.first().map_or(Ok(findings), |fault| Err(bad_input!("{}: {fault}", path.display())))
}
