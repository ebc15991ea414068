//! Games in PGN as rows: each tag is a column.

use itertools::{Itertools, iproduct};

use super::row::{GameRow, KNOWN, NamedValue};
use crate::base::error::Result;
use crate::base::input::file::ByteSource;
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
    file: PgnFile<ByteSource>,
    name: String,
    /// The last `Variant` tag, and our name for it.
    variant: (String, String),
    pub notes: Vec<String>,
}

pub struct TaggedGame {
    /// Its tags have the names of columns.
    pub game: PgnGame,
    /// Our name for what its `Variant` tag names.
    variant: Option<String>,
}

/// `WhiteElo` is `white_elo`, and `UTCDate` is `utc_date`.
pub fn column_of_tag(tag: &str) -> String {
    let (mut name, mut follows_small) = (String::with_capacity(tag.len() + 4), false);
    let mut letters = tag.chars();
    while let Some(letter) = letters.next() {
        if letter.is_uppercase() {
            let starts_word = follows_small || letters.as_str().starts_with(char::is_lowercase);
            name.extend((starts_word && !name.is_empty() && !name.ends_with('_')).then_some('_'));
        }
        match letter.is_ascii() {
            true => name.push(letter.to_ascii_lowercase()),
            false => name.extend(letter.to_lowercase()),
        }
        follows_small = letter.is_lowercase();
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
    pub fn new(source: ByteSource, name: &str) -> Self {
        let file = PgnFile::new(source, name);
        Self { file, name: name.to_owned(), variant: Default::default(), notes: Vec::new() }
    }

    pub fn next_game(&mut self) -> Result<Option<TaggedGame>> {
        let Some(mut game) = self.next_but_prose()? else { return Ok(None) };
        game.tags.iter_mut().for_each(|tag| tag.name = column_of_tag(&tag.name));
        let game = TaggedGame { game, variant: None };
        let variant = game.tag("variant").map(|title| self.our_name_for(title));
        Ok(Some(TaggedGame { variant, ..game }))
    }

    fn our_name_for(&mut self, title: &str) -> String {
        if title != self.variant.0 {
            let name = Variant::from_any_name(title).map_or(title.to_owned(), |it| it.to_string());
            self.variant = (title.to_owned(), name);
        }
        self.variant.1.clone()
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
}

impl TaggedGame {
    pub fn as_row(&self) -> GameRow<'_> {
        let row = GameRow::new(self.game.line, KNOWN.map(|column| self.value(column)), None);
        GameRow { is_pgn: true, fault: self.clash(), ..row }
    }

    fn clash(&self) -> Option<String> {
        let tells = |tag: &&Tag| !["", UNKNOWN, "*"].contains(&&*tag.value);
        let tags = self.game.tags.iter().filter(|tag| KNOWN.contains(&&*tag.name));
        let known = tags.filter(tells).collect_vec();
        let clashes = |(a, b): &(&&Tag, &&Tag)| a.name == b.name && a.value != b.value;
        let (one, other) = iproduct!(&known, &known).find(clashes)?;
        let values = format!("{} and {}", quoted(&one.value), quoted(&other.value));
        Some(format!("lines {} and {} give one tag two values, {values}", one.line, other.line))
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
            ("variant", Some(_)) => self.variant.as_deref(),
            ("variant", None) => is_play_ok().then_some("nine-mens-morris"),
            ("ending", None) => self
                .tag("termination")
                .filter(|text| Ending::parse(text).is_ok_and(Ending::is_early)),
            (_, value) => value,
        }
    }

    pub fn other_fields(&self) -> Vec<NamedValue<'_>> {
        let is_other = |tag: &&Tag| {
            !KNOWN.contains(&&*tag.name) && ![UNKNOWN, UNKNOWN_DATE].contains(&&*tag.value)
        };
        self.game.tags.iter().filter(is_other).map(field_of).collect()
    }
}

/// A column whose name no tag can have stands before its value.
fn field_of(Tag { name, value, .. }: &Tag) -> NamedValue<'_> {
    let is_numbered = name.strip_prefix("column").is_some_and(|it| it.parse::<u32>().is_ok());
    let parts = || value.split_once(": ").or(value.strip_suffix(':').map(|name| (name, "")));
    match is_numbered.then(parts).flatten().filter(|(name, _)| *name == column_name(name)) {
        Some((name, value)) => (name.into(), value.trim_start().into()),
        None => (name.into(), value.into()),
    }
}
