//! How one pair of games begins: a position, and fixed turns from there.

use std::fmt;

use itertools::Itertools;

use crate::base::error::{Locate, Result, bad_input};
use crate::game::{Game, Position, Rules, Turn, Variant, parse_turns};

/// The text of a line with a position is `from POSITION: TURNS`.
const FROM: &str = "from ";
const THEN: &str = ": ";
const START: &str = "start";

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct OpeningLine {
    /// `None` for the variant's own start.
    pub position: Option<Position>,
    pub turns: Vec<Turn>,
}

impl OpeningLine {
    /// Reads a position of any variant.
    pub fn at(position: &str) -> Result<Self> {
        let is_start = position.trim().eq_ignore_ascii_case(START);
        let position = (!is_start).then(|| Rules::ROOMIEST.parse_position(position)).transpose()?;
        Ok(Self { position, turns: Vec::new() })
    }

    /// Reads what `Display` wrote.
    pub fn parse(text: &str) -> Result<Self> {
        let (position, turns) = match text.strip_prefix(FROM) {
            Some(rest) => rest.split_once(THEN).unwrap_or((rest, "")),
            None => (START, text),
        };
        Ok(Self { turns: parse_turns(turns)?, ..Self::at(position)? })
    }

    /// Only a FEN holds a ban.
    pub fn position_text(&self) -> String {
        let text = |it: Position| if it.has_a_ban() { it.fen() } else { it.to_string() };
        self.position.map_or(START.into(), text)
    }

    /// Checks that it is legal in the variant of `game` and leaves something to play. It gives the
    /// line as it is played there, with any passes that were left out.
    pub fn played_in(&self, game: &mut Game) -> Result<Self> {
        let variant: Variant = *game.variant();
        let mut play = || {
            let fitted = self.position.map(|position| variant.rules.fitted(position));
            game.restart_from(fitted.unwrap_or(Ok(variant.start()))?);
            self.turns.iter().try_for_each(|&turn| game.play(turn))
        };
        match self.position {
            None => play().at(format_args!("in {variant}"))?,
            Some(position) => play().at(format_args!("in {variant} from {position}"))?,
        }
        match game.outcome() {
            None => Ok(Self { position: game.set_up_position(), turns: game.turns().to_vec() }),
            Some(over) if self.turns.is_empty() => {
                Err(bad_input!("the game is already over there ({})", over.ending))
            }
            Some(over) => Err(bad_input!("it ends the game ({})", over.ending)),
        }
    }
}

impl fmt::Display for OpeningLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&opening_from(&self.position_text(), &self.turns.iter().join(" ")))
    }
}

/// One name for a position or a file of them, and the opening that follows.
pub fn opening_from(position: &str, opening: &str) -> String {
    match (position, opening) {
        ("" | START, _) => opening.into(),
        (_, "") => format!("{FROM}{position}"),
        _ => format!("{FROM}{position}{THEN}{opening}"),
    }
}

pub fn is_set_up(opening: &str) -> bool {
    opening.starts_with(FROM)
}
