//! A games file that grows by one game at a time, in whatever form it was last saved.

use std::fmt;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;

use crate::base::disk::{check_has_folder, open_atomically};
use crate::base::error::{OnPath, Result, bad_input};
use crate::base::input::sheet::Sheet;
use crate::base::input::{Named, file, is_same_name};
use crate::game::Game;
use crate::render::table::Value;
use crate::run::archive::clear_result;
use crate::run::store::{Manifest, read_manifest};

const NEEDED: [&str; 5] = ["variant", "first", "second", "result", "moves"];
const COLUMNS: &str = "game,variant,first,second,result,ending,turns,moves,hints,undos,fen,hurried";

pub struct SavedGames {
    path: PathBuf,
    /// The file is read again only if somebody else has changed this.
    stamp: Option<(u64, SystemTime)>,
    header: Vec<String>,
    separator: u8,
    encode: fn(&str) -> Vec<u8>,
    line_end: &'static str,
    /// What the file lacks before a row can follow.
    lead: String,
    games: u64,
}

impl SavedGames {
    /// Checks that a game can be added, and changes nothing.
    pub fn open(path: &Path) -> Result<Self> {
        let (name, folder) = (path.display().to_string(), path.parent().unwrap_or(Path::new("")));
        let fresh = Self {
            path: path.to_owned(),
            stamp: stamp(path),
            header: COLUMNS.split(',').map(str::to_owned).collect(),
            separator: b',',
            encode: |text| text.into(),
            line_end: "\n",
            lead: format!("{COLUMNS}\n"),
            games: 0,
        };
        check_has_folder(path)?;
        if !path.exists() {
            // A file that is never committed shows that the folder will take one.
            open_atomically(path).map_err(|error| bad_input!("cannot create {error}"))?;
            return Ok(fresh);
        }
        let is_listed = |run: Manifest| run.files.iter().any(|file| path.ends_with(file));
        if read_manifest(folder)?.is_some_and(is_listed) {
            return Err(bad_input!("{name} belongs to the run beside it: name a file of your own"));
        }
        let old = File::options().append(true).open(path).and_then(|_| fs::read(path));
        let old = old.map_err(|cause| bad_input!("cannot add to {name}: {cause}"))?;
        if old.is_empty() {
            return Ok(fresh);
        }
        let is_header =
            |header: &[String]| NEEDED.iter().all(|it| header.contains(&it.to_string()));
        let mut sheet = Sheet::find(file::open(path)?, &name, is_header)?.ok_or_else(|| {
            bad_input!("{name} is no games file: it needs the columns {}", NEEDED.join(", "))
        })?;
        let encode = match old[..] {
            _ if old.starts_with(&file::GZIP) => {
                return Err(bad_input!("{name} is compressed: unpack it, or name another file"));
            }
            [0xff, 0xfe, ..] => {
                |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            [0xfe, 0xff, ..] => {
                |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            _ => fresh.encode,
        };
        let has = |text: &&str| memchr::memmem::find(&old, &encode(text)).is_some();
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(has).unwrap_or("\n");
        let lead = if old.ends_with(&encode(line_end)) { "" } else { line_end }.into();
        let mut games = 0;
        while sheet.next_row()?.is_some() {
            games += 1;
        }
        let header = sheet.header().to_vec();
        Ok(Self { header, separator: sheet.separator, encode, line_end, lead, games, ..fresh })
    }

    /// Checks that the file has a place for where a game starts, if it needs one.
    pub fn check_takes(&self, entry: &SavedGame) -> Result<()> {
        let has_column = self.header.iter().any(|column| column == "fen");
        if has_column || entry.game.set_up_position().is_none() {
            return Ok(());
        }
        Err(bad_input!(
            "{} has no column `fen` for the starting position: add one, or name another file",
            self.path.display()
        ))
    }

    /// Adds a row, and gives its number.
    pub fn append(&mut self, entry: &SavedGame) -> Result<u64> {
        if stamp(&self.path) != self.stamp {
            *self = Self::open(&self.path)?;
        }
        self.check_takes(entry)?;
        let mut writer =
            csv::WriterBuilder::new().delimiter(self.separator).from_writer(Vec::new());
        let fields =
            self.header.iter().map(|column| entry.column(column, self.games).into_csv_text());
        writer.write_record(fields).expect("memory takes any record");
        let row = String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default();
        let added = format!("{}{}{}", self.lead, row.trim_end_matches('\n'), self.line_end);
        let mut file = File::options().create(true).append(true).open(&self.path).on(&self.path)?;
        let length = file.metadata().on(&self.path)?.len();
        // Half a row would spoil the file.
        let written = file.write_all(&(self.encode)(&added));
        written.inspect_err(|_| drop(file.set_len(length))).on(&self.path)?;
        drop(file);
        (self.stamp, self.lead, self.games) = (stamp(&self.path), String::new(), self.games + 1);
        Ok(self.games - 1)
    }
}

/// The length of a file, and when it was last changed.
fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?))).ok()
}

/// The name of whoever gives none.
pub const PERSON: &str = "human";
const GUEST: &str = "guest";

/// The names of a host and a guest. One who has given none never gets the other's.
pub fn names_of(given: [Option<&str>; 2]) -> [&str; 2] {
    let is_given = |usual| given.iter().flatten().any(|name| is_same_name(name, usual));
    let host = given[0].unwrap_or(if is_given(PERSON) { GUEST } else { PERSON });
    [host, given[1].unwrap_or(if is_given(GUEST) { PERSON } else { GUEST })]
}

/// A game that people played, as a row of a games file.
pub struct SavedGame {
    pub game: Game,
    /// First's name, and second's.
    pub players: [String; 2],
    pub hints: u32,
    pub undos: u32,
    /// How many of the computer's turns the easiest level chose, as its time had run out.
    pub hurried: u32,
}

impl SavedGame {
    /// A game that was broken off before its first turn is not.
    pub fn is_worth_keeping(&self) -> bool {
        !self.game.turns().is_empty() || self.game.outcome().is_some_and(|it| !it.is_abandoned())
    }

    /// What belongs in a column of a games file.
    fn column(&self, name: &str, number: u64) -> Value {
        let (game, outcome) = (&self.game, self.game.outcome());
        let players = self.players.each_ref().map(String::as_str);
        let decided = outcome.filter(|outcome| !outcome.is_abandoned());
        match name {
            "game" => number.into(),
            "variant" => game.variant().to_string().into(),
            "first" => players[0].into(),
            "second" => players[1].into(),
            "result" => decided.map(|outcome| clear_result(outcome.winner, players)).into(),
            "ending" => outcome.map(|outcome| outcome.ending.name()).into(),
            "turns" => game.turns().len().into(),
            "moves" => game.turns().iter().join(" ").into(),
            "hints" => self.hints.into(),
            "undos" => self.undos.into(),
            "hurried" => self.hurried.into(),
            "fen" => game.set_up_position().map(|start| start.to_string()).into(),
            _ => Value::Empty,
        }
    }
}

/// Enough to write the game down by hand, where it cannot be saved.
impl fmt::Display for SavedGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let columns = ["variant", "first", "second", "result", "ending", "fen", "moves"];
        let values = columns.map(|name| (name, self.column(name, 0).text().into_owned()));
        let given = values.iter().filter(|(_, value)| !value.is_empty());
        given.map(|(name, value)| format!("{name}: {value}")).format("; ").fmt(f)
    }
}
