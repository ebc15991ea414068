//! A tuning of v3's weights, whose result is one file.

use std::path::Path;

use crate::base::disk::{check_is_new, write_new_file};
use crate::base::error::Result;
use crate::engine::v3::Tuner;
use crate::run::job::{Booking, IfOccupied, OpenJob};
use crate::run::store::{Folder, Job, Manifest, identity};
use crate::run::tournament::{Runner, Steps};

pub struct WeightsJob {
    pub tuner: Tuner,
    pub identity: identity::Weights,
    pub is_reproducible: bool,
}

impl WeightsJob {
    /// Until the file is written, the games are kept in a folder beside it. It gives `false` if it was halted.
    pub fn run(mut self, runner: &Runner, out: &Path, if_occupied: IfOccupied) -> Result<bool> {
        let folder = out.with_added_extension("unfinished");
        let was_forced = Folder::last_job(&folder).is_some_and(|earlier| earlier.is_forced);
        check_is_new(out, was_forced || if_occupied == IfOccupied::Replace)?;
        let identity::Weights { games, rounds, .. } = self.identity;
        let mut manifest = Manifest::new(Job::Weights(self.identity));
        manifest.reproducible = self.is_reproducible;
        let job = OpenJob::begin(Booking::new(&folder, if_occupied, manifest, &[])?, runner)?;

        let pool = runner.pool()?;
        runner.progress.expect(rounds * games);
        for round in 0..rounds {
            let name = format!("round {round}");
            let steps =
                Steps { name: &name, numbers: 0..games, round: None, journal: Some(&job.journal) };
            let hire = || self.tuner.player(&runner.resources);
            let play = |player: &mut _, game| {
                Ok(self.tuner.observe(player, round, game, &runner.resources))
            };
            let mut observations = Vec::new();
            let is_whole = steps.take(runner, hire, play, |of_game| {
                runner.progress.advance(1);
                observations.extend(of_game);
                Ok(())
            })?;
            if !is_whole {
                return Ok(false);
            }
            pool.install(|| self.tuner.learn(&observations));
        }
        write_new_file(
            out,
            job.booking.manifest.is_forced,
            self.tuner.weights.to_string().as_bytes(),
        )?;
        job.booking.workplace.clear()?;
        drop(job);
        let _only_if_empty = std::fs::remove_dir(folder);
        Ok(true)
    }
}
