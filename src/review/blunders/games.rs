//! Judging every turn of a run's games that the tables reach.

use std::cmp::Ordering;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::rates::{BlunderMetric, BlunderRow, Rate, Source};
use super::trial::{STAKES, Trial};
use crate::archive::{GameRow, GamesReader, replay};
use crate::error::{Locate, Result, bad_input};
use crate::experiment::{CellInfo, Plan};
use crate::game::{Game, Side, Variant};
use crate::input::whole;
use crate::solve::Tables;
use crate::stats::{COMPARISON_GROUPS, Design, Inference, Moments, Quantity, Sample};
use crate::store::{Folder, GamesFormat};

/// What is counted once a game, where the tables hold the position after its opening.
const OF_GAMES: [BlunderMetric; 4] = [
    BlunderMetric::TrueFirstWin,
    BlunderMetric::TrueDraw,
    BlunderMetric::TrueSecondWin,
    BlunderMetric::WrongResult,
];

/// The top and bottom of each ratio: the `STAKES` of `a`, those of `b`, and then `OF_GAMES`.
type Counts = [[u64; 2]; 8];

struct CellCounts<'a> {
    info: &'a CellInfo,
    variant: Variant,
    tables: &'a Tables,
    /// For each pair in turn.
    opening_lengths: Vec<usize>,
    /// For each ratio, by group.
    sums: [Vec<Moments>; 8],
    /// A pair is one unit of the sample, as the turns of its games are not independent.
    open_pair: Option<(u64, Counts)>,
}

/// `games` has the variant and the tables of each cell.
pub fn judge(
    folder: &Path,
    plan: &Plan,
    games: &[(Variant, &Tables)],
    notes: &mut Vec<String>,
) -> Result<Vec<Rate>> {
    let Some(path) = GamesFormat::find_in(folder) else {
        notes.push("the run kept no games, so its engines are only set endgames".into());
        return Ok(Vec::new());
    };
    let cell =
        |(info, game)| CellCounts::new(plan, info, game).map(|counts| (&*counts.info.cell, counts));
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
    Ok(counted.flat_map(|counts| counts.finish(plan.inference)).collect())
}

impl<'a> CellCounts<'a> {
    fn new(
        plan: &Plan,
        info: &'a CellInfo,
        &(variant, tables): &(Variant, &'a Tables),
    ) -> Result<Self> {
        let opening_lengths = match plan.opening_lengths(info) {
            Some(lengths) => lengths,
            None if tables.sectors().iter().all(|sector| sector.in_hand() == 0) => {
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
            sums: Default::default(),
            open_pair: None,
        })
    }

    fn add(&mut self, row: &GameRow) -> Result<()> {
        let number = whole(row.game.unwrap_or_default(), 0..=u64::MAX).at("`game`")?;
        if self.open_pair.is_some_and(|(pair, _)| pair != number / 2) {
            self.close_pair();
        }
        let opening_length =
            self.opening_lengths[(number / 2) as usize % self.opening_lengths.len()];
        let mut counts = self.open_pair.map_or_else(Counts::default, |(_, counts)| counts);
        let mut count = |ratio: usize, is_so: bool| {
            counts[ratio] = [counts[ratio][0] + u64::from(is_so), counts[ratio][1] + 1];
        };
        replay(&mut Game::new(self.variant), row, |game, turn| {
            let (index, position) = (game.turns().len(), game.position());
            let mover = position.side_to_move();
            if index == opening_length
                && let Some(value) = self.tables.value(position)?
            {
                let winner = match value.result() {
                    Ordering::Greater => Some(mover),
                    Ordering::Equal => None,
                    Ordering::Less => Some(!mover),
                };
                let results = [Some(Side::First), None, Some(Side::Second)];
                (4..).zip(results).for_each(|(ratio, result)| count(ratio, winner == result));
                count(7, winner != row.winner()?);
            }
            if index >= opening_length
                && let Some(trial) = Trial::at(self.tables, position)?
            {
                let is_b = self.info.a != self.info.b && mover != Side::of_game(number);
                count(2 * usize::from(is_b) + trial.stake, trial.blunders.contains(&turn));
            }
            Ok(())
        })?;
        self.open_pair = Some((number / 2, counts));
        Ok(())
    }

    fn close_pair(&mut self) {
        let Some((pair, counts)) = self.open_pair.take() else { return };
        let groups = self.info.openings.unwrap_or(COMPARISON_GROUPS);
        for (sums, [x, m]) in self.sums.iter_mut().zip(counts) {
            sums.resize(groups as usize, Moments::default());
            sums[(pair % groups) as usize].add(x, m, 1);
        }
    }

    /// The rate of each ratio that counted anything.
    fn finish(mut self, inference: Inference) -> impl Iterator<Item = Rate> {
        self.close_pair();
        let CellInfo { cell, variant, a, b, design, opening, opening_turns, .. } = self.info;
        let design = if *design == Design::Independent { Design::Paired } else { *design };
        let of_turns =
            [[a, b], [b, a]].into_iter().flat_map(|players| STAKES.map(|metric| (players, metric)));
        let names = of_turns.chain(OF_GAMES.map(|metric| ([a, b], metric)));
        let counted = names.zip(self.sums).filter(|(_, groups)| groups.iter().any(|g| g.m > 0));
        counted.map(move |(([engine, opponent], metric), groups)| {
            let names = BlunderRow {
                variant: variant.clone(),
                engine: engine.clone(),
                sample: Source::Games,
                cell: cell.clone(),
                opening_turns: *opening_turns,
                metric,
                opponent: opponent.clone(),
                opening: opening.clone(),
                ..BlunderRow::default()
            };
            let sample = Sample { quantity: Quantity::Rate, design, groups };
            Rate::new(names, sample.estimate(inference), sample, inference.confidence)
        })
    }
}
