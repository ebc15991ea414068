//! Replaying the games of a file against the rules.

use std::path::Path;

use super::reader::{GameRow, GamesReader};
use super::replay::{Referee, replay};
use crate::error::{Locate, Result, bad_input};
use crate::game::{Ending, Game, Side, Variant};
use crate::input::{Named, quoted, whole};

#[derive(Default, serde::Serialize)]
pub struct Verified {
    pub games: u64,
    pub wrong: u64,
}

/// Checks every game, and tells `report` the line and the fault of each wrong one. `variant`
/// stands in place of the file's own column.
pub fn verify(
    path: &Path,
    variant: Option<Variant>,
    mut report: impl FnMut(u64, String),
) -> Result<Verified> {
    let mut reader = GamesReader::of_moves(path)?;
    let mut verified = Verified { games: 0, wrong: 0 };
    let mut referee = Referee::new(variant);
    while let Some(row) = reader.next_game()? {
        let game = referee.set_up(&row).at(format_args!("{}:{}", path.display(), row.line))?;
        verified.games += 1;
        if let Err(fault) =
            replay(game, &row, |_, _| Ok(())).and_then(|()| check_claims(game, &row))
        {
            verified.wrong += 1;
            report(row.line, fault.to_string());
        }
    }
    match verified.games {
        0 => Err(bad_input!("{} holds no game", path.display())),
        _ => Ok(verified),
    }
}

/// Checks what a row says of a game that has been replayed.
fn check_claims(game: &Game, row: &GameRow) -> Result<()> {
    let (length, given) = (game.turns().len(), |text: &&str| !text.is_empty());
    let ending = row.ending.filter(given).map(Ending::parse).transpose()?;
    let outcome = game
        .outcome()
        .ok_or_else(|| bad_input!("the game is not over after its {length} turns"))?;
    if row.result.is_some() && row.winner()? != outcome.winner {
        let said = row.winner()?.map_or("draw", Side::name);
        return Err(bad_input!("the result is `{}`, not `{said}`", outcome.result()));
    }
    if let Some(said) = ending.filter(|&ending| ending != outcome.ending) {
        return Err(bad_input!("the ending is `{}`, not `{said}`", outcome.ending));
    }
    match row.turns.filter(given) {
        Some(said) if whole(said, 0..=usize::MAX).ok() != Some(length) => {
            Err(bad_input!("the game has {length} turns, not {}", quoted(said)))
        }
        _ => Ok(()),
    }
}
