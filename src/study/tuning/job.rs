//! A tuning from its first game to its files.

use std::path::Path;
use std::sync::Mutex;

use itertools::Itertools;

use super::last_match::{MATCH, TuningResult, check_is_its_own};
use super::spsa::{PathRow, Spsa};
use super::subject::Tuning;
use crate::base::dice::Key;
use crate::base::error::{Error, Result};
use crate::experiment::definition::{Cell, Experiment};
use crate::game::Side;
use crate::render::table::{FileRow, counted};
use crate::run::job::{Booking, IfOccupied, OpenJob};
use crate::run::lifecycle::{Sitting, programs_of};
use crate::run::store::{Folder, Job, Manifest, TUNING_JOURNAL, identity, points_of_tuning};
use crate::run::tournament::{Players, Runner, Steps};

pub const TUNED: &str = "best.txt";

pub struct TuningEnd {
    pub path: Vec<PathRow>,
    /// `None` if it was halted.
    pub result: Option<TuningResult>,
}

impl Tuning {
    pub fn run(&self, runner: &Runner, out: &Path, if_occupied: IfOccupied) -> Result<TuningEnd> {
        let given = self.try_out(&runner.resources)?;
        let mut job = self.begin(runner, out, if_occupied)?;
        let plan = &self.experiment.plan;
        let mut spsa = Spsa::new(&self.parameters, self.start.clone(), plan.games / 2, plan.seed);
        let played = self.play_pairs(&mut spsa, &mut job, runner);
        let tuned = self.spelling(&spsa.values)?;
        let is_tuned = played.map_err(|cause| match cause {
            Error::Failed(cause) => {
                let games = counted(2 * spsa.pairs_learnt, "game");
                Error::Failed(format!("{cause}\nAfter {games}, the tuning had come to {tuned}"))
            }
            other => other,
        })?;
        let result = match is_tuned {
            true => self.play_last_match(tuned, given, &job.booking, runner)?,
            false => None,
        };
        if let Some(result) = &result {
            let Booking { folder, manifest, .. } = &mut job.booking;
            folder.write_rows(spsa.path.clone())?;
            folder.write(TUNED, |to| writeln!(to, "{}", result.best))?;
            let last_match = Some(result.as_stored());
            manifest.job = Job::Tuning(identity::Tuning { last_match, ..self.identity() });
            job.finish(runner)?;
        }
        Ok(TuningEnd { path: spsa.path, result })
    }

    fn begin(&self, runner: &Runner, out: &Path, if_occupied: IfOccupied) -> Result<OpenJob> {
        let at_start =
            Experiment::of_cells(&self.experiment.plan, vec![self.cell_at(&self.start)?]);
        let mut manifest = Manifest::new(Job::Tuning(self.identity()));
        manifest.reproducible = !at_start.plan.cells[0].unrepeatable;
        let sittings = Sitting::both_in(&at_start.cells[0]);
        manifest.programs =
            programs_of(&self.experiment).traces(&manifest.job, out, sittings, &runner.resources);

        let booking = Booking::new(out, if_occupied, manifest, &[PathRow::FILE, TUNED])?;
        // The match is a run with a manifest of its own, and so is on no list of the tuning's files.
        match Folder::last_job(out).map(|earlier| earlier.job) {
            Some(Job::Tuning(_)) if booking.manifest.is_forced => {}
            Some(Job::Tuning(earlier)) => check_is_its_own(&out.join(MATCH), &earlier)?,
            _ => booking.folder.reserve([MATCH])?,
        }
        OpenJob::begin(booking, runner)
    }

    /// The journal has the half points of `a` in each pair. All else follows from those and the seed, so
    /// going on is learning from them again. It gives `false` if it was halted.
    fn play_pairs(&self, spsa: &mut Spsa, job: &mut OpenJob, runner: &Runner) -> Result<bool> {
        let plan = &self.experiment.plan;
        let of_format_1 = match job.booking.predecessor() {
            Some(old) if old.lists(TUNING_JOURNAL) && !job.booking.manifest.is_forced => {
                points_of_tuning(&job.booking.folder.path().join(TUNING_JOURNAL))?
            }
            _ => Vec::new(),
        };
        // Its openings are not those of any match, whatever seed a user gives that.
        let mut dice = Key::new(plan.seed, "tuning").stream(0);
        let seed = u64::from(dice.below(u32::MAX)) << 32 | u64::from(dice.below(u32::MAX));
        let cell = self.cell_at(&self.start)?;
        let round = Some(spsa.pairs_in_a_step());
        let steps = Steps {
            name: "tuning",
            numbers: 0..plan.games / 2,
            round,
            journal: Some(&job.journal),
        };
        runner.progress.expect(plan.games);

        let spsa = Mutex::new(spsa);
        let spsa = || spsa.lock().expect("no thread panics with the lock");
        let hire = || Players::new(&cell, seed, &runner.resources);
        let play = |players: &mut Players, pair| match of_format_1.get(pair as usize) {
            Some(&points) => Ok(points),
            None => {
                let settings = spsa().settings(pair);
                play_pair(players, &cell, pair, &settings)
            }
        };
        let programs = programs_of(&self.experiment);
        let Booking { workplace, manifest, .. } = &mut job.booking;
        steps.take(runner, hire, play, |points| {
            runner.progress.advance(2);
            let mut spsa = spsa();
            if spsa.add(points) {
                let settings = self.settings(&spsa.values);
                runner.progress.begin_stage(&settings.iter().map(|(_, value)| value).join(" "));
            }
            workplace.note_loaded(manifest, programs.loaded())
        })
    }
}

/// A forfeit is an error, as it would teach what makes the engine fail and not what makes it strong.
fn play_pair(
    players: &mut Players,
    cell: &Cell,
    pair: u64,
    settings: &[Vec<(String, String)>; 2],
) -> Result<u8> {
    (0..2).try_for_each(|seat| players.change_settings(seat, &settings[seat]))?;
    let batch = players.play(std::iter::once(pair), false);
    if let Some((engine, why)) = &batch.failure {
        return Err(why.as_error(engine));
    }
    // A halted pair has no games, and its points are never used.
    let games = batch.pairs().flat_map(|played| played.records.iter().zip(played.details));
    let mut points = 0;
    for (number, (record, details)) in (2 * pair..).zip(games) {
        let own = record.kind.points(Side::of_game(number)) as u8;
        if let Some(reason) = details.and_then(|details| details.forfeit.as_ref()) {
            let loser = cell.a.with(&settings[usize::from(own > 0)])?;
            return Err(Error::Failed(format!("`{loser}` forfeits game {number}: {reason}")));
        }
        points += own;
    }
    Ok(points)
}
