//! Playing a rating until it is precise. That is known only across cells, so all of them grow together.

use super::runner::Runner;
use super::scoreboard::GameFiles;
use crate::base::error::{OnPath, Result};
use crate::experiment::definition::{Cell, Plan};
use crate::experiment::results::{CellResult, Findings, are_settled};
use crate::run::store::{JOURNAL, Journal};
use crate::stats::ladder::looks;

impl Runner {
    /// Each look is a run with more games than the last, which goes on from it through a journal.
    pub(super) fn play_until_precise(
        &self,
        plan: &Plan,
        half_width: f64,
        cells: &[Cell],
        journal: Option<&Journal>,
        mut files: GameFiles,
    ) -> Result<Vec<CellResult>> {
        let Some(journal) = journal else {
            let scratch = tempfile::tempdir().on(&std::env::temp_dir())?;
            let journal = Journal::create(&scratch.path().join(JOURNAL), false)?;
            return self.play_until_precise(plan, half_width, cells, Some(&journal), files);
        };
        self.progress.skip(plan.games * plan.cells.len() as u64);
        let play = |games: u64, files: GameFiles| {
            let stage = plan.of_fixed_size(games);
            self.expect(&stage);
            self.play_cells(
                &stage,
                cells,
                Some(journal),
                GameFiles { skips_replays: true, ..files },
            )
        };
        let mut games = 0;
        for rounds in looks(half_width, plan.inference.confidence) {
            games = rounds.saturating_mul(2).min(plan.games);
            let before_storing = files.before_storing.as_deref_mut();
            let results = play(games, GameFiles { before_storing, ..GameFiles::default() })?;
            let findings = Findings::new(plan.clone(), results);
            if !findings.is_complete() {
                return Ok(findings.results);
            }
            if games == plan.games || are_settled(plan, &findings.standings) {
                break;
            }
        }
        play(games, files)
    }
}
