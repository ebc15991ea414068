//! Playing the multiverse, and then fresh games of the engines that fit the claims best.

use itertools::chain;

use super::built_in::{MULTIVERSE, QUESTIONS};
use super::explanations::{Change, ExplanationRow};
use super::full_run;
use super::multiverse::{Fit, Multiverse, SpreadRow, write_tables};
use crate::base::error::Result;
use crate::experiment::definition::{Experiment, Shard};
use crate::experiment::results::Findings;
use crate::experiment::results::tables::ClaimRow;
use crate::run::job::OpenJob;
use crate::run::tournament::{GameFiles, Runner};

#[derive(Default)]
pub struct Fitting {
    pub spread: Vec<SpreadRow>,
    pub explanations: Vec<ExplanationRow>,
}

/// It writes the multiverse's tables. `None` if it was halted.
pub fn fit(
    grid: &Multiverse,
    is_quick: bool,
    job: &mut OpenJob,
    runner: &Runner,
) -> Result<Option<Fitting>> {
    runner.progress.begin_stage(MULTIVERSE.name);
    let play = |Experiment { plan, cells, .. }: &Experiment| -> Result<_> {
        let results = runner.play(plan, cells, Some(&job.journal), GameFiles::default())?;
        Ok(Some(Findings::new(plan.clone(), results)).filter(Findings::is_complete))
    };
    let Some(of_grid) = play(&grid.experiment)? else { return Ok(None) };
    // What is fitted depends on all the games, so `merge` plays that part for the shards.
    if runner.shard != Shard::WHOLE {
        return Ok(Some(Fitting::default()));
    }
    let universes = grid.universes(&of_grid);
    // The quick grid has only shallow engines, none of which is the one that the README reports.
    let of_full_run = full_run::fitted().filter(|_| is_quick).and_then(|row| row.fit());
    let fits = of_full_run.map_or_else(|| Fit::best_of(&universes), |fit| vec![fit]);
    let best = grid.afresh(&fits);
    let claims = QUESTIONS.iter().filter(|file| file.is_fitted);
    let explaining: Vec<_> =
        claims.filter_map(|file| grid.claim_afresh(file.name, &fits[0])).collect();
    chain([&best], &explaining).for_each(|fresh| runner.expect(&fresh.experiment.plan));

    let Some(of_best) = play(&best.experiment)? else { return Ok(None) };
    let mut explanations = Vec::new();
    for claim in explaining {
        let Some(findings) = play(&claim.experiment)? else { return Ok(None) };
        explanations.extend(
            ClaimRow::all(&findings).map(|row| ExplanationRow { row, change: Change::Fitted }),
        );
    }
    let spread =
        write_tables(&mut job.booking.folder, &universes, &best.universes(&of_best), &fits)?;
    Ok(Some(Fitting { spread, explanations }))
}
