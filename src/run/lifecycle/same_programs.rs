//! Making sure that the programs of a job are those whose work it is joined to.
//!
//! A program in Python tells which files it loads. Any other shows an edit only in its play, so a few of
//! its games are played again, or else its sample turns are compared.

use std::path::Path;
use std::time::Instant;

use itertools::Itertools;

use super::sample_turns::{SAMPLE_TIME, Sitting, sample_turns};
use crate::base::error::{Result, bad_input};
use crate::engine::{CustomEngine, LoadedSpec, Resources};
use crate::experiment::definition::{Cell, CellInfo, Experiment, Shard};
use crate::experiment::metrics::Record;
use crate::game::Side;
use crate::run::store::{CellKey, Folder, Games, Job, Journal, Manifest, ProgramTraces};
use crate::run::tournament::Players;

/// One pair is played again, and then more while there is time, up to so many.
const MOST_PAIRS: u64 = 10;

/// A game's number and the hash of its turns.
type SampleGame = (u64, u64);

/// Those of a job, each once whatever its settings.
pub struct Programs<'a>(Vec<&'a dyn CustomEngine>);

pub fn programs_of(experiment: &Experiment) -> Programs<'_> {
    Programs::among(experiment.cells.iter().flat_map(|cell| [&cell.a, &cell.b]))
}

impl<'a> Programs<'a> {
    pub fn among(engines: impl IntoIterator<Item = &'a LoadedSpec>) -> Self {
        let programs = engines.into_iter().filter_map(|engine| engine.custom());
        Self(programs.unique_by(|program| program.name()).collect())
    }

    /// The files that they have loaded so far.
    pub fn loaded(&self) -> ProgramTraces {
        let loaded = self.0.iter().map(|program| (program.name().to_owned(), program.loaded()));
        let loaded = loaded.filter(|(_, files)| !files.is_empty()).collect();
        ProgramTraces { loaded, ..ProgramTraces::default() }
    }

    /// What a `job` with no cells must know of them to be told from the last one in its `folder`.
    pub fn traces(
        &self,
        job: &Job,
        folder: &Path,
        sittings: impl Iterator<Item = Sitting<'a>>,
        resources: &Resources,
    ) -> ProgramTraces {
        Folder::last_job(folder).inspect(|earlier| self.recall_files(earlier, job));
        let mut traces = sample_turns(sittings, resources);
        traces.add(self.loaded());
        let content = |it: &&dyn CustomEngine| Some((it.name().into(), it.content()?.into()));
        ProgramTraces { contents: self.0.iter().filter_map(content).collect(), ..traces }
    }

    /// Has them look at the files that they loaded in an earlier job, as they may not have yet.
    fn recall_files(&self, earlier: &Manifest, job: &Job) {
        for [was, is] in earlier.successors(job) {
            let Some(program) = self.0.iter().find(|program| program.name() == is) else {
                continue;
            };
            let files = earlier.programs.loaded.get(was).into_iter().flat_map(|files| files.keys());
            files.for_each(|file| program.look_at(file));
        }
    }
}

/// What a `run` must know of its programs to be told from an `earlier` one, or from a later.
pub fn traces_of(
    experiment: &Experiment,
    run: &Job,
    earlier: Option<&Manifest>,
    resources: &Resources,
) -> ProgramTraces {
    let programs = programs_of(experiment);
    earlier.inspect(|earlier| programs.recall_files(earlier, run));
    // Shards have no game in common that could be played again.
    let wants_all = run.games().is_some_and(|games| games.shard != Shard::WHOLE)
        || earlier.is_some_and(|earlier| !earlier.programs.sample_turns.is_empty());
    let replayable = telling_cells(experiment, |_| true);
    let is_wanted = |program: &dyn CustomEngine| {
        wants_all || !program.is_watched() && replayable.iter().all(|it| it.0 != program.name())
    };
    let sittings = experiment.cells.iter().flat_map(Sitting::both_in);
    let wanted = sittings.filter(|sitting| sitting.spec.custom().is_some_and(is_wanted));
    let mut traces = sample_turns(wanted, resources);
    traces.add(programs.loaded());
    traces
}

/// Refuses to go on from a journal whose first games the programs now play otherwise.
pub fn check_play_as_before(
    earlier: &Games,
    journal: &Path,
    experiment: &Experiment,
    resources: &Resources,
) -> Result<()> {
    let (plan, seed) = (&earlier.experiment, experiment.plan.seed);
    if experiment.plan.contents.is_empty() {
        return Ok(());
    }
    let Ok(journal) = Journal::open_to_read(journal) else { return Ok(()) };
    let pairs_held = |info: &CellInfo| journal.pairs(CellKey::new(plan, info));
    let cells = telling_cells(experiment, |info| pairs_held(info) > 0);
    for (_, cell, info) in cells.into_iter().unique_by(|(.., info)| &info.cell) {
        let pairs = 0..pairs_held(info).min(MOST_PAIRS);
        let mut recorded = Vec::new();
        for nth in pairs.clone() {
            let (batch, pair) =
                (journal.read(CellKey::new(plan, info), nth..nth + 1)?, earlier.shard.pair(nth));
            let records = batch.pairs().flat_map(|pair| *pair.records);
            recorded.extend(
                (2 * pair..).zip(records).filter_map(|(number, game)| sample_game(number, game)),
            );
        }
        let games = play_pairs(cell, seed, pairs.map(|nth| earlier.shard.pair(nth)), resources);
        let differs = |now: &SampleGame| recorded.iter().any(|then| then.0 == now.0 && then != now);
        // Twice, as a program with little randomness of its own may repeat itself by luck.
        if games.iter().any(differs) && (0..2).all(|_| are_repeated(&games, cell, seed, resources))
        {
            return Err(bad_input!(
                "a program has changed since, and so is another engine: {} gives other games from the same seed",
                info.describe()
            ));
        }
    }
    Ok(())
}

/// For each program, the first cell in which nothing is known to keep its games from repeating.
fn telling_cells(
    experiment: &Experiment,
    is_usable: impl Fn(&CellInfo) -> bool,
) -> Vec<(&str, &Cell, &CellInfo)> {
    let may_repeat =
        |it: &LoadedSpec| it.custom().map_or(it.is_reproducible(), |it| !it.is_timed());
    let cells = experiment.cells.iter().zip(&experiment.plan.cells);
    let usable = cells.filter(|(cell, info)| {
        !cell.is_clocked() && may_repeat(&cell.a) && may_repeat(&cell.b) && is_usable(info)
    });
    let by_program = usable.flat_map(|(cell, info)| {
        let programs = [&cell.a, &cell.b].into_iter().filter(|it| it.is_program());
        programs.filter_map(move |it| Some((it.custom()?.name(), cell, info)))
    });
    by_program.unique_by(|(program, ..)| *program).collect()
}

/// A forfeit may be an accident, and so tells nothing.
fn sample_game(number: u64, record: Record) -> Option<SampleGame> {
    Some((number, record.fingerprint?))
        .filter(|_| record.kind.ending.is_some_and(|it| !it.is_forfeit()))
}

fn play(players: &mut Players, number: u64) -> Option<SampleGame> {
    let game = players.play_game(number);
    sample_game(number, Record::new(Side::of_game(number), game.outcome()?, game.turns()))
}

/// It ends at the first game that tells nothing.
fn play_pairs(
    cell: &Cell,
    seed: u64,
    pairs: impl Iterator<Item = u64>,
    resources: &Resources,
) -> Vec<SampleGame> {
    let (mut players, began) = (Players::new(cell, seed, resources), Instant::now());
    let in_time =
        pairs.enumerate().take_while(|(nth, _)| *nth == 0 || began.elapsed() < SAMPLE_TIME);
    let numbers = in_time.flat_map(|(_, pair)| [2 * pair, 2 * pair + 1]);
    numbers.map_while(|number| play(&mut players, number)).collect()
}

/// In a new process, in another order, and while the programs are held up as on a slower machine.
fn are_repeated(games: &[SampleGame], cell: &Cell, seed: u64, resources: &Resources) -> bool {
    let mut players = Players::new(cell, seed, &resources.holding_programs_up());
    games.len() > 1 && games.iter().rev().all(|&game| play(&mut players, game.0) == Some(game))
}
