//! Judging every turn of a run's games that the tables reach.

use std::path::Path;

use super::course::CourseRow;
use super::judged_game::{Extras, JudgedGame, Ratio};
use super::rates::{BlunderRow, BlunderSample, Rate, STAKES};
use crate::base::error::Result;
use crate::experiment::definition::CellInfo;
use crate::game::{Side, Variant};
use crate::run::store::{GamesFormat, Manifest};
use crate::solve::Tablebase;
use crate::stats::{COMPARISON_GROUPS, Design, Inference, Moments, Quantity, Sample};
use crate::study::review::played::{PlayedGame, each_game_of_run};
use crate::study::review::trial::counting_draws_note;

struct CellCounts<'a> {
    info: &'a CellInfo,
    tables: &'a Tablebase,
    extras: Extras,
    /// Each ratio's sums, by group.
    sums: Vec<(Ratio, Vec<Moments>)>,
    /// A pair is one unit of the sample, as the turns of its games are not independent.
    open_pair: Option<(u64, Vec<[u64; 2]>)>,
}

/// `games` has the variant and the tables of each cell.
pub fn judge(
    folder: &Path,
    manifest: &Manifest,
    games: &[(Variant, &Tablebase)],
    extras: Extras,
    notes: &mut Vec<String>,
) -> Result<(Vec<Rate>, Vec<CourseRow>)> {
    let Some(path) = GamesFormat::find_in(folder) else {
        notes.push("the run kept no games, so its engines are only set endgames".into());
        return Ok(Default::default());
    };
    let plan = &manifest.experiment;
    let counts =
        plan.cells.iter().zip(games).map(|(info, game)| CellCounts::new(info, game.1, extras));
    let mut cells: Vec<_> = counts.collect();
    let judges_placing = games.iter().any(|(_, tables)| tables.has_placing());
    each_game_of_run(&path, manifest, judges_placing, |cell, game| cells[cell].add(&game))?;
    notes.extend(counting_draws_note(games.iter().map(|game| game.0)));
    let (mut rates, mut course) = (Vec::new(), Vec::new());
    cells.into_iter().for_each(|counts| counts.finish(plan.inference, &mut rates, &mut course));
    Ok((rates, course))
}

impl<'a> CellCounts<'a> {
    fn new(info: &'a CellInfo, tables: &'a Tablebase, extras: Extras) -> Self {
        let sums = extras.ratios().into_iter().map(|ratio| (ratio, Vec::new())).collect();
        Self { info, tables, extras, sums, open_pair: None }
    }

    fn add(&mut self, played: &PlayedGame) -> Result<()> {
        let number = played.number;
        if self.open_pair.as_ref().is_some_and(|(pair, _)| *pair != number / 2) {
            self.close_pair();
        }
        let side_of_b = (self.info.a != self.info.b).then(|| !Side::of_game(number));
        let judged = JudgedGame::new(played, side_of_b, self.tables, self.extras)?;
        let (_, counts) =
            self.open_pair.get_or_insert_with(|| (number / 2, vec![[0; 2]; self.sums.len()]));
        for (sum, &(ratio, _)) in counts.iter_mut().zip(&self.sums) {
            let [x, m] = judged.counts(ratio);
            *sum = [sum[0] + x, sum[1] + m];
        }
        Ok(())
    }

    fn close_pair(&mut self) {
        let Some((pair, counts)) = self.open_pair.take() else { return };
        let groups = self.info.openings.unwrap_or(COMPARISON_GROUPS);
        for ((_, sums), [x, m]) in self.sums.iter_mut().zip(counts) {
            sums.resize(groups as usize, Moments::default());
            sums[(pair % groups) as usize].add(x, m, 1);
        }
    }

    /// Adds a row for each ratio that counted anything.
    fn finish(mut self, inference: Inference, rates: &mut Vec<Rate>, course: &mut Vec<CourseRow>) {
        self.close_pair();
        let CellInfo { cell, variant, a, b, design, opening, opening_turns, .. } = self.info;
        let design = if *design == Design::Independent { Design::Paired } else { *design };
        for (ratio, groups) in self.sums.into_iter().filter(|it| it.1.iter().any(|g| g.m > 0)) {
            let mut sample = Sample { quantity: Quantity::Rate, design, groups };
            let ([engine, opponent], source, metric) = match ratio {
                Ratio::Blunders { is_b, stake, source } => {
                    (if is_b { [b, a] } else { [a, b] }, source, STAKES[stake])
                }
                Ratio::Opening(metric) => ([a, b], BlunderSample::Games, metric),
                Ratio::Course(milestone) => {
                    sample.quantity = milestone.0.quantity();
                    let estimate = sample.estimate(inference);
                    course.push(CourseRow::new(
                        self.info,
                        milestone,
                        estimate,
                        inference.confidence,
                    ));
                    continue;
                }
            };
            let names = BlunderRow {
                variant: variant.clone(),
                engine: engine.clone(),
                sample: source,
                cell: cell.clone(),
                opening_turns: *opening_turns,
                metric,
                opponent: opponent.clone(),
                opening: opening.clone(),
                ..BlunderRow::default()
            };
            rates.push(Rate::new(names, sample.estimate(inference), sample, inference.confidence));
        }
    }
}
