//! Games in PGN as rows: each tag is a column.

use std::io::Read;

use super::row::{GameRow, KNOWN};
use crate::base::error::Result;
use crate::base::input::pgn::{PgnFile, PgnGame, Tag};
use crate::base::input::quoted;
use crate::base::input::sheet::column_name;
use crate::experiment::definition::UNKNOWN_PLAYER;
use crate::game::{Ending, MoveText, Variant, is_fen};

/// What PGN puts where it does not know.
pub const UNKNOWN: &str = UNKNOWN_PLAYER;
pub const UNKNOWN_DATE: &str = "????.??.??";

const MOST_NOTES: usize = 10;

pub struct PgnGames {
    file: PgnFile<Box<dyn Read>>,
    name: String,
    /// Its tags have the names of columns.
    game: PgnGame,
    /// The last `Variant` tag, and our name for it.
    variant: (String, String),
    /// Why the game cannot be trusted.
    fault: Option<String>,
    pub notes: Vec<String>,
}

/// `WhiteElo` is `white_elo`, and `UTCDate` is `utc_date`.
pub fn column_of_tag(tag: &str) -> String {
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
        let file = PgnFile::new(source, name);
        Self { file, name: name.to_owned(), game, variant, fault: None, notes: Vec::new() }
    }

    pub fn next_game(&mut self) -> Result<Option<GameRow<'_>>> {
        let Some(mut game) = self.next_but_prose()? else { return Ok(None) };
        game.tags.iter_mut().for_each(|tag| tag.name = column_of_tag(&tag.name));
        let known = game.tags.iter().filter(|tag| {
            KNOWN.contains(&&*tag.name) && !["", UNKNOWN, "*"].contains(&&*tag.value)
        });
        let clash = known.clone().find_map(|tag| {
            Some((tag, known.clone().find(|it| it.name == tag.name && it.value != tag.value)?))
        });
        self.fault = clash.map(|(one, other)| {
            let values = format!("{} and {}", quoted(&one.value), quoted(&other.value));
            format!("lines {} and {} give one tag two values, {values}", one.line, other.line)
        });
        self.game = game;
        if let Some(title) = self.tag("variant").filter(|title| *title != self.variant.0) {
            let name = Variant::from_any_name(title)
                .map_or(title.to_owned(), |variant| variant.to_string());
            self.variant = (title.to_owned(), name);
        }
        let row = GameRow::new(self.game.line, KNOWN.map(|column| self.value(column)), None);
        Ok(Some(GameRow { is_pgn: true, fault: self.fault.as_deref(), ..row }))
    }

    /// Passes over text between games, such as a title or the `TXT` that PlayOK ends with.
    fn next_but_prose(&mut self) -> Result<Option<PgnGame>> {
        while let Some(mut game) = self.file.next_game()? {
            let text = game.moves.trim();
            if game.tags.is_empty() && is_fen(text) {
                let value = std::mem::take(&mut game.moves).trim().into();
                game.tags.push(Tag {
                    name: "FEN".into(),
                    value,
                    line: game.line,
                    is_set_apart: false,
                });
                return Ok(Some(game));
            }
            let is_prose = game.tags.is_empty()
                && game.result.is_none()
                && !text.starts_with("1.")
                && MoveText::parse(text).is_err();
            let place = format_args!("{}:{}", self.name, game.line);
            let note = is_prose.then(|| {
                let start = quoted(text.lines().next().unwrap_or_default());
                format!("{place}: the text {start} is no game, and is passed over")
            });
            let room = MOST_NOTES - self.notes.len();
            self.notes.extend(game.notes.drain(..).chain(note).take(room));
            if !is_prose {
                return Ok(Some(game));
            }
        }
        Ok(None)
    }

    fn tag(&self, column: &str) -> Option<&str> {
        let tags = self.game.tags.iter().filter(|tag| tag.name == column);
        tags.map(|tag| &*tag.value).find(|value| !["", UNKNOWN].contains(value))
    }

    fn value(&self, column: &str) -> Option<&str> {
        let is_play_ok = || match self.tag("game_type") {
            Some(kind) => kind.starts_with("70,") || kind == "70",
            None => self.tag("site") == Some("PlayOK"),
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
        let field = |Tag { name, value, .. }: &Tag| {
            // A column whose name no tag can have stands before its value.
            let is_numbered =
                name.strip_prefix("column").is_some_and(|number| number.parse::<u32>().is_ok());
            let own = value
                .split_once(": ")
                .or(value.strip_suffix(':').map(|name| (name, "")))
                .filter(|(name, _)| is_numbered && *name == column_name(name));
            own.map_or((name.clone(), value.clone()), |(name, value)| {
                (name.into(), value.trim_start().into())
            })
        };
        let is_other = |tag: &&Tag| {
            !KNOWN.contains(&&*tag.name) && ![UNKNOWN, UNKNOWN_DATE].contains(&&*tag.value)
        };
        self.game.tags.iter().filter(is_other).map(field).collect()
    }
}
