//! Playing a row's turns again.

use super::reader::GameRow;
use crate::error::{Locate, Result, bad_input};
use crate::game::{Ending, Game, Turn, Variant, parse_turns};

/// A game that is set up afresh for each row, in the row's variant.
pub struct Referee {
    game: Game,
    /// The variant as the last row spelt it, or `None` if the user has chosen one for all.
    spelling: Option<String>,
}

impl Referee {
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

/// Plays a row's turns, and its forfeit if it ends in one. `visit` sees each legal turn first.
pub fn replay(
    game: &mut Game,
    row: &GameRow,
    mut visit: impl FnMut(&Game, Turn) -> Result<()>,
) -> Result<()> {
    for (number, turn) in (1..).zip(parse_turns(row.moves.unwrap_or_default())?) {
        game.check(turn).at(format_args!("turn {number}"))?;
        visit(game, turn)?;
        game.play_legal(turn);
    }
    if game.outcome().is_none()
        && let Some(Ok(ending)) = row.ending.map(Ending::parse)
        && ending.is_forfeit()
    {
        game.forfeit(ending);
    }
    Ok(())
}
