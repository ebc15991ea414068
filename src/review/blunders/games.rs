//! Judging every turn of a run's games that the tables reach.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::course::CourseRow;
use super::judged_game::{Extras, JudgedGame, PlayedGame, Ratio};
use super::rates::{BlunderRow, Rate, Source};
use super::trial::STAKES;
use crate::archive::{GameRow, GamesReader, replay};
use crate::error::{Locate, Result, bad_input};
use crate::experiment::{CellInfo, Plan};
use crate::game::{Game, Side, Variant};
use crate::input::whole;
use crate::solve::Tables;
use crate::stats::{COMPARISON_GROUPS, Design, Inference, Moments, Quantity, Sample};
use crate::store::{Folder, GamesFormat};

struct CellCounts<'a> {
    info: &'a CellInfo,
    variant: Variant,
    tables: &'a Tables,
    /// For each pair in turn.
    opening_lengths: Vec<usize>,
    extras: Extras,
    /// Each ratio's sums, by group.
    sums: Vec<(Ratio, Vec<Moments>)>,
    /// A pair is one unit of the sample, as the turns of its games are not independent.
    open_pair: Option<(u64, Vec<[u64; 2]>)>,
}

/// `games` has the variant and the tables of each cell.
pub fn judge(
    folder: &Path,
    plan: &Plan,
    games: &[(Variant, &Tables)],
    extras: Extras,
    notes: &mut Vec<String>,
) -> Result<(Vec<Rate>, Vec<CourseRow>)> {
    let Some(path) = GamesFormat::find_in(folder) else {
        notes.push("the run kept no games, so its engines are only set endgames".into());
        return Ok(Default::default());
    };
    let cell = |(info, game)| {
        CellCounts::new(plan, info, game, extras).map(|counts| (&*counts.info.cell, counts))
    };
    let mut cells: FxHashMap<_, _> =
        plan.cells.iter().zip(games).map(cell).collect::<Result<_>>()?;
    let (mut reader, mut count) = (GamesReader::of_moves(&path)?, 0);
    while let Some(row) = reader.next_game()? {
        count += 1;
        let cell = cells.get_mut(row.cell.unwrap_or_default());
        let added = cell.ok_or_else(|| bad_input!("this game is not of this run"));
        added.and_then(|cell| cell.add(&row)).at(format_args!(
            "{}:{}",
            path.display(),
            row.line
        ))?;
    }
    let played: u64 = Folder::finished_run(folder)?.cells.iter().map(|cell| cell.games).sum();
    if count < played {
        return Err(bad_input!(
            "{} is cut short: it holds {count} of the run's {played} games",
            path.display()
        ));
    }
    let rules = games.iter().map(|(variant, _)| variant.rules);
    if rules.into_iter().any(|rules| rules.three_piece_limit > 0 || rules.quiet_limit > 0) {
        notes.push(
            "the tables ignore the counting draws, which can cut a won game short: \
             three_piece_limit = 0 and quiet_limit = 0 turn them off"
                .into(),
        );
    }
    let counted = plan.cells.iter().filter_map(|info| cells.remove(&*info.cell));
    let (mut rates, mut course) = (Vec::new(), Vec::new());
    counted.for_each(|counts| counts.finish(plan.inference, &mut rates, &mut course));
    Ok((rates, course))
}

impl<'a> CellCounts<'a> {
    fn new(
        plan: &Plan,
        info: &'a CellInfo,
        &(variant, tables): &(Variant, &'a Tables),
        extras: Extras,
    ) -> Result<Self> {
        let opening_lengths = match plan.opening_lengths(info) {
            Some(lengths) => lengths,
            None if tables
                .sectors()
                .iter()
                .chain(&tables.wdl.sectors())
                .all(|sector| sector.in_hand() == 0) =>
            {
                vec![info.opening_turns.unwrap_or(0) as usize]
            }
            None => {
                return Err(bad_input!(
                    "the manifest does not tell where an opening from a file ends, so its turns \
                     would be held against the engines: repeat the run with --resume first"
                ));
            }
        };
        Ok(Self {
            info,
            variant,
            tables,
            opening_lengths,
            extras,
            sums: extras.ratios().into_iter().map(|ratio| (ratio, Vec::new())).collect(),
            open_pair: None,
        })
    }

    fn add(&mut self, row: &GameRow) -> Result<()> {
        let number = whole(row.game.unwrap_or_default(), 0..=u64::MAX).at("`game`")?;
        if self.open_pair.as_ref().is_some_and(|(pair, _)| *pair != number / 2) {
            self.close_pair();
        }
        let (mut game, mut turns) = (Game::new(self.variant), Vec::new());
        replay(&mut game, row, |game, turn| {
            turns.push((game.position(), turn));
            Ok(())
        })?;
        let played = PlayedGame {
            turns,
            end: game.position(),
            opening: self.opening_lengths[(number / 2) as usize % self.opening_lengths.len()],
            winner: row.winner()?,
            side_of_b: (self.info.a != self.info.b).then(|| !Side::of_game(number)),
        };
        let judged = JudgedGame::new(&played, self.tables, self.extras)?;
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
                Ratio::Opening(metric) => ([a, b], Source::Games, metric),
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
