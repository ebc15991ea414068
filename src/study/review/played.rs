//! The games that are judged, as they were played.

use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::whole;
use crate::experiment::definition::{CellInfo, Plan};
use crate::game::{Game, Position, Turn, Variant, Winner};
use crate::run::archive::{GameRow, GamesReader, replay};
use crate::run::store::Manifest;

pub struct PlayedGame {
    pub game: Game,
    pub number: u64,
    /// Each turn, with the position before it.
    pub turns: Vec<(Position, Turn)>,
    /// How many of them were not the players' own.
    pub opening: usize,
    /// `None` if it was broken off.
    pub result: Option<Winner>,
}

impl PlayedGame {
    /// `game` stands where the row's turns begin.
    pub fn new(mut game: Game, row: &GameRow, number: u64, opening: usize) -> Result<Self> {
        let mut turns = Vec::new();
        let stated = replay(&mut game, row, |game, turn| {
            turns.push((game.position(), turn));
            Ok(())
        })?;
        let result = stated.or(game.outcome().map(|outcome| outcome.winner));
        Ok(Self { game, number, turns, opening, result })
    }

    pub fn own_turns(&self) -> &[(Position, Turn)] {
        self.turns.get(self.opening..).unwrap_or_default()
    }
}

pub fn variant_of(cell: &CellInfo) -> Result<Variant> {
    let variant = cell.variant.meaning().copied();
    variant.ok_or_else(|| bad_input!("{}: the variant is not known", cell.describe()))
}

/// For each pair in turn.
fn opening_lengths(plan: &Plan, cell: &CellInfo, judges_placing: bool) -> Result<Vec<usize>> {
    let random = (!judges_placing).then(|| vec![cell.opening_turns.unwrap_or(0) as usize]);
    plan.opening_lengths(cell).or(random).ok_or_else(|| {
        bad_input!(
            "the manifest does not tell where an opening from a file ends, so its turns \
             would be held against the engines: repeat the run with --resume first"
        )
    })
}

/// Visits every game of a run's games file, with the number of its cell.
pub fn each_game_of_run(
    path: &Path,
    manifest: &Manifest,
    judges_placing: bool,
    mut visit: impl FnMut(usize, PlayedGame) -> Result<()>,
) -> Result<()> {
    let plan = &manifest.experiment;
    let known = |(index, cell)| -> Result<_> {
        let lengths = opening_lengths(plan, cell, judges_placing)?;
        Ok((&*cell.cell, (index, variant_of(cell)?, lengths)))
    };
    let cells: FxHashMap<_, _> = plan.cells.iter().enumerate().map(known).try_collect()?;
    let read = |row: &GameRow| {
        let cell = cells.get(row.cell.unwrap_or_default());
        let (index, variant, lengths) =
            cell.ok_or_else(|| bad_input!("this game is not of this run"))?;
        let number = whole(row.game.unwrap_or_default(), 0..=u64::MAX).at("`game`")?;
        let opening = lengths[(number / 2) as usize % lengths.len()];
        row.winner()?;
        Ok((*index, PlayedGame::new(Game::new(*variant), row, number, opening)?))
    };
    let (mut reader, mut count) = (GamesReader::of_moves(path)?, 0);
    while let Some(row) = reader.next_game()? {
        let (cell, game) = read(&row).at(format_args!("{}:{}", path.display(), row.line))?;
        visit(cell, game)?;
        count += 1;
    }
    match manifest.cells.iter().map(|cell| cell.games).sum::<u64>() {
        played if count < played => Err(bad_input!(
            "{} is cut short: it holds {count} of the run's {played} games",
            path.display()
        )),
        _ => Ok(()),
    }
}
