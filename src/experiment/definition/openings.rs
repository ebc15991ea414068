//! Fixed first turns, and files of them.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::base::dice::{Key, short_hash};
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::Sources;
use crate::base::input::pgn::{PgnFile, has_tags};
use crate::base::input::sheet::Sheet;
use crate::game::{Game, MoveText, Turn, Variant, parse_turns};

/// A comment line with these words marks a list as reduced by symmetry.
pub const REDUCED_MARK: &str = "reduced by symmetry";
const MOST_MEGABYTES: u64 = 16;
const COLUMNS: [&str; 3] = ["opening", "openings", "moves"];

#[derive(Clone)]
pub enum Opening {
    /// The same turns for every pair; none is the empty board.
    Fixed(Vec<Turn>),
    List(Arc<OpeningList>),
}

pub struct OpeningList {
    file: String,
    /// The file's name as the experiment gives it, without its folders.
    pub file_name: String,
    /// A hash of the content.
    name: String,
    /// Each opening and its line in the file, in a seeded order, so that a short run takes a fair
    /// sample of a sorted list.
    openings: Vec<(Vec<Turn>, u64)>,
    /// Each opening stands for its mirror images, so each pair plays it under a seeded symmetry.
    pub reduced: bool,
    /// It stands for openings in general, and is not itself the question.
    pub is_sample: bool,
}

/// How an experiment wants its lists read.
#[derive(Clone, Copy)]
pub struct ListOptions<'a> {
    pub sources: &'a Sources,
    pub seed: u64,
    /// `None` leaves it to the mark in the file.
    pub reduced: Option<bool>,
    pub is_sample: bool,
}

impl Opening {
    /// Reads turns, or else the file that `text` names.
    pub fn parse(text: &str, options: ListOptions, notes: &mut Vec<String>) -> Result<Self> {
        let has_extension = |(_, end): (&str, &str)| end.chars().all(char::is_alphabetic);
        let like_path =
            text.contains(['/', '\\']) || text.rsplit_once('.').is_some_and(has_extension);
        match parse_turns(text) {
            Ok(turns) => Ok(Self::Fixed(turns)),
            Err(_) if like_path || options.sources.path(text).is_file() => {
                Ok(Self::List(Arc::new(OpeningList::read(text, options, notes)?)))
            }
            Err(cause) => Err(bad_input!("expected turns or a file of openings: {cause}")),
        }
    }

    pub fn list(&self) -> Option<&OpeningList> {
        match self {
            Self::Fixed(_) => None,
            Self::List(list) => Some(list),
        }
    }

    /// The turns that a pair starts with.
    pub fn turns(&self, pair: u64) -> &[Turn] {
        match self {
            Self::Fixed(turns) => turns,
            Self::List(list) => &list.openings[(pair % list.len()) as usize].0,
        }
    }

    /// Checks that every opening is legal in `variant` and leaves a game to play.
    pub fn check(&self, variant: Variant) -> Result<()> {
        let mut game = Game::new(variant);
        let mut check = |turns: &[Turn]| {
            game.restart();
            turns.iter().try_for_each(|&turn| game.play(turn)).at(format_args!("in {variant}"))?;
            match game.outcome() {
                Some(outcome) => Err(bad_input!("it ends the game ({})", outcome.ending)),
                None => Ok(()),
            }
        };
        let Self::List(list) = self else { return check(self.turns(0)) };
        let mut by_line = list.openings.iter().sorted_by_key(|(_, line)| line);
        by_line.try_for_each(|(turns, line)| check(turns).at(format_args!("{}:{line}", list.file)))
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fixed(turns) => write!(f, "{}", turns.iter().format(" ")),
            Self::List(list) => write!(f, "list-{}", list.name),
        }
    }
}

impl OpeningList {
    fn read(name: &str, options: ListOptions, notes: &mut Vec<String>) -> Result<Self> {
        let (file, text) = options.sources.read(name, MOST_MEGABYTES)?;
        let mut openings = Vec::new();
        for (line, opening) in entries(&text, &file)? {
            let turns = parse_turns(&opening)
                .map_err(|cause| bad_input!("{cause}. A line that is no opening must start with #"))
                .at(format_args!("{file}:{line}"))?;
            openings.extend((!turns.is_empty()).then_some((turns, line)));
        }
        let marked = text.lines().any(|line| {
            line.trim_start_matches([' ', '\t', '"']).starts_with('#')
                && line.to_lowercase().contains(REDUCED_MARK)
        });
        let options = ListOptions { reduced: options.reduced.or(Some(marked)), ..options };
        let file_name = name.rsplit(['/', '\\']).next().unwrap_or(name).to_owned();
        Ok(Self { file_name, ..Self::new(file, openings, options, notes)? })
    }

    /// `openings` are the turns and the line of each.
    pub fn new(
        file: String,
        mut openings: Vec<(Vec<Turn>, u64)>,
        options: ListOptions,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let mut seen = FxHashSet::default();
        let repeated = openings.extract_if(.., |(turns, _)| !seen.insert(turns.clone()));
        if let [(_, line), others @ ..] = &repeated.collect_vec()[..] {
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(", as are {} more", others.len())
            };
            notes.push(format!("{file}:{line}: this opening is a duplicate and is left out{more}"));
        }
        if openings.is_empty() {
            return Err(bad_input!("{file} holds no opening: write one on each line, as in d2 d6"));
        }
        let reduced = options.reduced.unwrap_or(false);
        let content = openings.iter().map(|(turns, _)| turns.iter().join(" ")).join("\n");
        let name = short_hash(&format!("reduced={reduced}\n{content}"));
        Key::new(options.seed, "order of openings").stream(0).shuffle(&mut openings);
        Ok(Self {
            file_name: file.clone(),
            file,
            name,
            openings,
            reduced,
            is_sample: options.is_sample,
        })
    }

    /// In the order of play, or only one if they are all alike.
    pub fn lengths(&self) -> Vec<u32> {
        let lengths = self.openings.iter().map(|(turns, _)| turns.len() as u32);
        lengths.clone().all_equal_value().map_or_else(|_| lengths.collect(), |length| vec![length])
    }

    /// In the order of play.
    pub fn texts(&self) -> Vec<String> {
        self.openings.iter().map(|(turns, _)| turns.iter().join(" ")).collect()
    }

    pub fn len(&self) -> u64 {
        self.openings.len() as u64
    }
}

/// Each opening's line and text: one on each line, in one column of a table, or as a game of PGN.
fn entries(text: &str, file: &str) -> Result<Vec<(u64, String)>> {
    let is_column = |name: &str| COLUMNS.contains(&name);
    let mut entries = Vec::new();
    if has_tags(text) {
        let mut games = PgnFile::new(text.as_bytes(), file);
        while let Some(game) = games.next_game()? {
            let place = format!("{file}:{}", game.line);
            if game.tags.iter().any(|tag| tag.name.eq_ignore_ascii_case("FEN")) {
                return Err(bad_input!(
                    "{place}: an opening must start from the empty board, not from a FEN"
                ));
            }
            entries
                .push((game.line, MoveText::parse(&game.moves).at(place)?.turns.iter().join(" ")));
        }
    } else if let Some(mut sheet) =
        Sheet::find(text.as_bytes(), file, |names| names.iter().any(|n| is_column(n)))?
    {
        let column = sheet.column(&COLUMNS)?.expect("the header was found by this column");
        while let Some(row) = sheet.next_row()? {
            entries.push((row.line, row.get(column).to_owned()));
        }
    } else {
        // A spreadsheet pads a line with separators, and may put it in quotes.
        let bare = |line: &str| line.trim_matches([' ', '\t', ',', ';', '"']).to_owned();
        entries.extend((1..).zip(text.lines().map(bare)));
    }
    for (_, entry) in &mut entries {
        entry.truncate(entry.find('#').unwrap_or(entry.len()));
    }
    Ok(entries)
}
