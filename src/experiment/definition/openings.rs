//! How a cell's games begin: from the standard openings, from one line, or from each of a list in turn.

use std::fmt;
use std::sync::Arc;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

use super::keys::OPENING_TURNS;
use super::line::{OpeningLine, opening_from};
use super::opening_file::{Listed, ListedLines, is_marked_as_reduced};
use super::starts::Starts;
use crate::base::dice::{Key, short_hash};
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::Sources;
use crate::game::{Game, Variant, parse_turns};

pub const STANDARD: &str = "standard";
const MOST_MEGABYTES: u64 = 16;
/// Of positions and openings multiplied.
const MOST_COMBINATIONS: u64 = 1_000_000;

#[derive(Clone)]
pub enum Opening {
    /// Random turns from the empty board, after which both games of a pair have the same luck.
    Standard,
    Fixed(OpeningLine),
    List(Arc<OpeningList>),
}

pub struct OpeningList {
    file: String,
    /// What people call it: the file's name as the experiment gives it, without its folders.
    pub label: String,
    /// Those that the file says it was written for.
    games: Vec<Variant>,
    needs_a_game: bool,
    /// A hash of the content.
    name: String,
    /// Each with its line in the file, in a seeded order, so that a short run takes a fair sample
    /// of a sorted list.
    lines: Vec<(OpeningLine, u64)>,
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
    pub is_standard_a_file: bool,
}

impl Default for Opening {
    /// The empty board.
    fn default() -> Self {
        Self::Fixed(OpeningLine::default())
    }
}

impl Opening {
    /// Reads turns or a position, or else the file that `text` names.
    pub fn parse(
        listed: Listed,
        text: &str,
        options: ListOptions,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let is_standard = text.trim().eq_ignore_ascii_case(STANDARD) && !options.is_standard_a_file;
        if listed == Listed::Openings && is_standard {
            return Ok(Self::Standard);
        }
        let has_extension = |(_, end): (&str, &str)| end.chars().all(char::is_alphabetic);
        let like_path = text.rsplit_once('.').is_some_and(has_extension)
            || listed == Listed::Openings && text.contains(['/', '\\']);
        let line = match listed {
            Listed::Positions => OpeningLine::at(text),
            Listed::Openings => {
                parse_turns(text).map(|turns| OpeningLine { position: None, turns }).map_err(
                    |cause| bad_input!("expected `standard`, turns or a file of openings: {cause}"),
                )
            }
        };
        match line {
            Err(_) if listed == Listed::Openings && OpeningLine::at(text).is_ok() && like_path => {
                Err(bad_input!(
                    "this is a position: give it with --position (`position` in a file)"
                ))
            }
            Err(_) if like_path || options.sources.path(text).is_file() => {
                Ok(Self::List(Arc::new(OpeningList::read(listed, text, options, notes)?)))
            }
            line => line.map(Self::Fixed),
        }
    }

    pub fn list(&self) -> Option<&OpeningList> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    pub fn is_standard(&self) -> bool {
        matches!(self, Self::Standard)
    }

    /// The one that its file was written for, if it says. That of an exam must not be guessed.
    pub fn game(&self) -> Result<Option<Variant>> {
        match self.list() {
            Some(OpeningList { games, needs_a_game: true, file, .. }) if games.is_empty() => Err(
                bad_input!("{file}: no column `variant` names its game: name it with --variant"),
            ),
            list => Ok(list.and_then(|list| list.games.first().copied())),
        }
    }

    /// What a pair starts with, before it is mirrored and before any random turns.
    pub fn line(&self, pair: u64) -> &OpeningLine {
        static EMPTY_BOARD: OpeningLine = OpeningLine { position: None, turns: Vec::new() };
        match self {
            Self::Standard => &EMPTY_BOARD,
            Self::Fixed(line) => line,
            Self::List(list) => &list.lines[(pair % list.len()) as usize].0,
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = &OpeningLine> {
        (0..self.list().map_or(1, OpeningList::len)).map(|pair| self.line(pair))
    }

    pub fn is_set_up(&self) -> bool {
        self.lines().any(|line| line.position.is_some())
    }

    pub fn is_reduced(&self) -> bool {
        self.list().is_some_and(|list| list.reduced)
    }

    pub fn starts(&self, variant: &Variant, seed: u64) -> Starts {
        Starts::new(variant, self.lines().map(|line| line.position), self.is_reduced(), seed)
    }

    /// As a value of the axis `position`.
    pub fn position_text(&self) -> String {
        self.list().map_or_else(|| self.line(0).position_text(), |_| self.to_string())
    }

    /// Each of these openings from each of the `positions`, checked and spelt out for a variant.
    pub fn played_from(
        &self,
        positions: &Self,
        variant: Variant,
        options: ListOptions,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        // A result folder is repeated as it was played.
        for list in [self, positions].into_iter().filter_map(Self::list) {
            let mut games = list.games.iter().filter(|_| !options.sources.is_copy);
            games.try_for_each(|game| game.check_is_played_as(&variant)).at(&list.file)?;
        }
        if self.is_standard() {
            return match positions.is_set_up() {
                true => Err(bad_input!(
                    "the standard openings begin on the empty board: from a position, ask for random \
                     turns with {OPENING_TURNS}"
                )),
                false => Ok(Self::Standard),
            };
        }
        if positions.is_set_up() && self.is_set_up() {
            let advice = "leave `position` out";
            return Err(bad_input!("these openings have positions of their own: {advice}"));
        }
        if (positions.lines().count() * self.lines().count()) as u64 > MOST_COMBINATIONS {
            return Err(bad_input!(
                "the positions and the openings make over 1,000,000 combinations"
            ));
        }
        let mut game = Game::new(variant);
        let mut play = |from: &OpeningLine, then: &OpeningLine| {
            let position = then.position.or(from.position);
            OpeningLine { position, turns: then.turns.clone() }.played_in(&mut game)
        };
        let Some(list) = self.list().or(positions.list()) else {
            return play(positions.line(0), self.line(0)).map(Self::Fixed);
        };
        let mut lines = Vec::new();
        for (from, then) in iproduct!(positions.as_in_the_file(), self.as_in_the_file()) {
            let line = if self.list().is_some() { then.1 } else { from.1 };
            lines.push((play(from.0, then.0).at(format_args!("{}:{line}", list.file))?, line));
        }
        let is_same = |given: &&Self| {
            given.list().is_some()
                && given.as_in_the_file().iter().map(|it| it.0).eq(lines.iter().map(|it| &it.0))
        };
        if let Some(unchanged) = [self, positions].into_iter().find(is_same) {
            return Ok(unchanged.clone());
        }
        let label = match positions.is_set_up() {
            false => format!("{} in {variant}", list.label),
            true => opening_from(
                &positions.list().map_or(positions.position_text(), |list| list.label.clone()),
                &self.list().map_or(self.to_string(), |list| list.label.clone()),
            ),
        };
        let options =
            ListOptions { reduced: Some(self.is_reduced() || positions.is_reduced()), ..options };
        Ok(Self::List(Arc::new(OpeningList::new(list.file.clone(), label, lines, options, notes))))
    }

    fn as_in_the_file(&self) -> Vec<(&OpeningLine, u64)> {
        let Self::List(list) = self else { return vec![(self.line(0), 0)] };
        list.lines.iter().map(|(opening, line)| (opening, *line)).sorted_by_key(|it| it.1).collect()
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Standard => f.write_str(STANDARD),
            Self::Fixed(line) => line.fmt(f),
            Self::List(list) => write!(f, "list-{}", list.name),
        }
    }
}

impl OpeningList {
    fn read(
        listed: Listed,
        name: &str,
        options: ListOptions,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let (file, text) = options.sources.read(name, MOST_MEGABYTES)?;
        let ListedLines { lines, games, is_exam } = listed.read(&text, &file)?;
        let reduced = options.reduced.or_else(|| Some(is_marked_as_reduced(&text)));
        let label = name.rsplit(['/', '\\']).next().unwrap_or(name).to_owned();
        let list = Self::new(file, label, lines, ListOptions { reduced, ..options }, notes);
        Ok(Self { games, needs_a_game: is_exam && !options.sources.is_copy, ..list })
    }

    fn new(
        file: String,
        label: String,
        mut lines: Vec<(OpeningLine, u64)>,
        options: ListOptions,
        notes: &mut Vec<String>,
    ) -> Self {
        let mut seen = FxHashSet::default();
        let repeated = lines.extract_if(.., |(opening, _)| !seen.insert(opening.clone()));
        if let [(_, line), others @ ..] = &repeated.collect_vec()[..] {
            let more = match others.len() {
                0 => String::new(),
                count => format!(", as are {count} more"),
            };
            notes.push(format!("{file}:{line}: this opening is a duplicate and is left out{more}"));
        }
        let reduced = options.reduced.unwrap_or(false);
        let content = lines.iter().map(|(opening, _)| opening).join("\n");
        let name = short_hash(&format!("reduced={reduced}\n{content}"));
        let ListOptions { seed, is_sample, .. } = options;
        Key::new(seed, "order of openings").stream(0).shuffle(&mut lines);
        Self { file, label, games: vec![], needs_a_game: false, name, lines, reduced, is_sample }
    }

    /// In the order of play, or only one if they are all alike.
    pub fn lengths(&self) -> Vec<u32> {
        let lengths = self.lines.iter().map(|(opening, _)| opening.turns.len() as u32);
        lengths.clone().all_equal_value().map_or_else(|_| lengths.collect(), |length| vec![length])
    }

    pub fn len(&self) -> u64 {
        self.lines.len() as u64
    }
}
