//! Games in PGN as rows: each tag is a column.

use std::io::Read;

use super::row::{GameRow, KNOWN};
use crate::base::error::Result;
use crate::base::input::pgn::{PgnFile, PgnGame};
use crate::game::{Ending, MoveText, Variant, is_fen};

/// What PGN puts where it does not know.
pub const UNKNOWN: &str = "?";
pub const UNKNOWN_DATE: &str = "????.??.??";

pub struct PgnGames {
    file: PgnFile<Box<dyn Read>>,
    name: String,
    /// Its tags have the names of columns.
    game: PgnGame,
    /// The last `Variant` tag, and our name for it.
    variant: (String, String),
    is_first: bool,
    pub note: Option<String>,
}

/// `WhiteElo` is `white_elo`, and `UTCDate` is `utc_date`.
fn column_of_tag(tag: &str) -> String {
    let letters: Vec<char> = tag.chars().collect();
    let mut name = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let starts_word = at > 0
            && (letters[at - 1].is_lowercase()
                || letters.get(at + 1).is_some_and(|next| next.is_lowercase()));
        name.extend((letter.is_uppercase() && starts_word && !name.ends_with('_')).then_some('_'));
        name.extend(letter.to_lowercase());
    }
    match &*name {
        "white" => "first".into(),
        "black" => "second".into(),
        // These would pass for the columns of those names.
        "first" | "second" | "moves" => name + "_tag",
        _ => name,
    }
}

impl PgnGames {
    pub fn new(source: Box<dyn Read>, name: &str) -> Self {
        let (game, variant) = Default::default();
        Self {
            file: PgnFile::new(source, name),
            name: name.to_owned(),
            game,
            variant,
            is_first: true,
            note: None,
        }
    }

    pub fn next_game(&mut self) -> Result<Option<GameRow<'_>>> {
        let Some(mut game) = self.file.next_game()? else { return Ok(None) };
        if game.tags.is_empty() && is_fen(&game.moves) {
            game.tags.push(("FEN".into(), std::mem::take(&mut game.moves).trim().to_owned()));
        }
        let is_prose = || {
            game.tags.is_empty()
                && game.result.is_none()
                && !game.moves.contains("1.")
                && MoveText::parse(&game.moves).is_err()
        };
        if std::mem::take(&mut self.is_first) && is_prose() {
            self.note = Some(format!(
                "{}:{}: the text before the first tag is no game, and is passed over",
                self.name, game.line
            ));
            return self.next_game();
        }
        game.tags.iter_mut().for_each(|tag| tag.0 = column_of_tag(&tag.0));
        self.game = game;
        if let Some(title) = self.tag("variant").filter(|title| *title != self.variant.0) {
            let name = Variant::from_any_name(title)
                .map_or(title.to_owned(), |variant| variant.to_string());
            self.variant = (title.to_owned(), name);
        }
        Ok(Some(GameRow::new(self.game.line, KNOWN.map(|column| self.value(column)), None)))
    }

    fn tag(&self, column: &str) -> Option<&str> {
        let tag = self.game.tags.iter().find(|tag| tag.0 == column);
        tag.map(|tag| &*tag.1).filter(|value| !["", UNKNOWN].contains(value))
    }

    fn value(&self, column: &str) -> Option<&str> {
        let is_play_ok = || {
            self.tag("game_type").map_or(self.tag("site") == Some("PlayOK"), |kind| {
                kind.starts_with("70,") || kind == "70"
            })
        };
        match (column, self.tag(column)) {
            ("moves", _) => Some(self.game.moves.trim()),
            ("first" | "second", None) => Some(UNKNOWN),
            ("result", None | Some("*")) => self.game.result,
            ("variant", Some(_)) => Some(&self.variant.1),
            ("variant", None) => is_play_ok().then_some("nine-mens-morris"),
            ("ending", None) => self
                .tag("termination")
                .filter(|text| Ending::parse(text).is_ok_and(Ending::is_early)),
            (_, value) => value,
        }
    }

    pub fn other_fields(&self) -> Vec<(String, String)> {
        let is_other = |(name, value): &&(String, String)| {
            !KNOWN.contains(&&**name) && ![UNKNOWN, UNKNOWN_DATE].contains(&&**value)
        };
        self.game.tags.iter().filter(is_other).cloned().collect()
    }
}
