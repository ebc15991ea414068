//! Replaying the games of a file against the rules.

use std::path::Path;

use crate::error::{Locate, Result, bad_input};
use crate::game::{Ending, Game, Side, Variant, parse_turns};
use crate::input::{Named, quoted, whole};
use crate::store::{GameRow, GamesReader};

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
    let mut board = Board::new(variant);
    while let Some(row) = reader.next_game()? {
        let game = board.set_up(&row).at(format_args!("{}:{}", path.display(), row.line))?;
        verified.games += 1;
        if let Err(fault) = replay(game, &row).and_then(|()| check_claims(game, &row)) {
            verified.wrong += 1;
            report(row.line, fault.to_string());
        }
    }
    match verified.games {
        0 => Err(bad_input!("{} holds no game", path.display())),
        _ => Ok(verified),
    }
}

/// A game that is set up afresh for each row, in the row's variant.
pub struct Board {
    game: Game,
    /// The variant as the last row spelt it, or `None` if the user has chosen one for all.
    spelling: Option<String>,
}

impl Board {
    pub fn new(variant: Option<Variant>) -> Self {
        let spelling = variant.is_none().then(String::new);
        Self { game: Game::new(variant.unwrap_or_default()), spelling }
    }

    pub fn set_up(&mut self, row: &GameRow) -> Result<&mut Game> {
        if let Some(spelling) = &mut self.spelling {
            let named = row.variant.filter(|name| !name.is_empty());
            let named = named
                .ok_or_else(|| bad_input!("no `variant` is given: name one with --variant"))?;
            if spelling != named {
                (self.game, *spelling) = (Game::new(named.parse()?), named.to_owned());
            }
        }
        self.game.restart();
        Ok(&mut self.game)
    }
}

/// Plays a row's turns, and its forfeit if it ends in one.
pub fn replay(game: &mut Game, row: &GameRow) -> Result<()> {
    let turns = parse_turns(row.moves.unwrap_or_default())?;
    (1..)
        .zip(turns)
        .try_for_each(|(number, turn)| game.play(turn).at(format_args!("turn {number}")))?;
    if game.outcome().is_none()
        && let Some(Ok(ending)) = row.ending.map(Ending::parse)
        && ending.is_forfeit()
    {
        game.forfeit(ending);
    }
    Ok(())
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
