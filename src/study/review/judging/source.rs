//! The games of a run or of anyone's file, with who played them.

use std::fs::File;
use std::iter;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use crate::base::disk::folder_of;
use crate::base::error::{Error, Locate, OnPath, Result, bad_input};
use crate::base::input::file::TextFile;
use crate::base::input::{Named, respaced, whole};
use crate::experiment::definition::{CellInfo, UNKNOWN_PLAYER};
use crate::game::{Game, Position, Side, Turn, Variant, Winner};
use crate::run::archive::{GameRow, GameSetup, GamesReader, given, replay};
use crate::run::store::{Folder, Games, GamesFormat, read_manifest};
use crate::stats::{COMPARISON_GROUPS, Design};

pub struct GameSource {
    pub file: TextFile,
    /// The run that played them, whose folder the file lies in.
    pub run: Option<Games>,
}

pub struct PlayedGame {
    pub game: Game,
    /// Each turn, with the position before it.
    pub turns: Vec<(Position, Turn)>,
    /// `None` if it was broken off.
    pub result: Option<Winner>,
    pub origin: GameOrigin,
}

pub struct GameOrigin {
    pub cell: String,
    /// Its place among a run's cells.
    pub cell_index: usize,
    pub number: u64,
    pub players: [String; 2],
    /// How many turns were not the players' own.
    pub opening: usize,
    /// Games that may share an opening are in one group. `None` if the game has no randomness.
    pub group: Option<u64>,
}

impl PlayedGame {
    /// `game` stands where the row's turns begin.
    pub fn new(mut game: Game, row: &GameRow, origin: GameOrigin) -> Result<Self> {
        let mut turns = Vec::new();
        let stated = replay(&mut game, row, |game, turn| {
            turns.push((game.position(), turn));
            Ok(())
        })?;
        let result = stated.or(game.outcome().map(|outcome| outcome.winner));
        Ok(Self { game, turns, result, origin })
    }

    pub fn is_forfeited(&self) -> bool {
        self.game.outcome().is_some_and(|outcome| outcome.ending.is_forfeit())
    }
}

pub fn variant_of(cell: &CellInfo) -> Result<Variant> {
    let variant = cell.variant.meaning().copied();
    variant.ok_or_else(|| bad_input!("{}: the variant is not known", cell.describe()))
}

impl GameSource {
    /// A run's own games file stands for the run.
    pub fn find(named: &TextFile) -> Result<Self> {
        let path = &*named.path;
        if path.is_dir() {
            let run = Folder::finished_job(path)?.job.played().cloned();
            let file = GamesFormat::find_in(path).filter(|_| run.is_some()).ok_or_else(|| {
                bad_input!(
                    "{} holds no games.csv or games.csv.gz: name a run that has one, or a CSV or PGN file of games",
                    path.display()
                )
            })?;
            return Ok(Self { file: TextFile { path: file, ..*named }, run });
        }
        let mut source = Self { file: named.clone(), run: None };
        let folder = source.folder();
        let is_own = |file: PathBuf| file.file_name() == path.file_name();
        let manifest =
            read_manifest(folder)?.filter(|_| GamesFormat::find_in(folder).is_some_and(is_own));
        source.run = manifest.and_then(|manifest| manifest.job.played().cloned());
        Ok(source)
    }

    pub fn folder(&self) -> &Path {
        folder_of(&self.file.path)
    }

    /// Zero for a file, which must be read to tell.
    pub fn expected_games(&self) -> u64 {
        self.run.as_ref().map_or(0, Games::count)
    }

    /// A pipe can be read only once.
    pub fn is_pipe(&self) -> bool {
        self.file.path.exists() && !self.file.path.is_file()
    }

    /// `None` for a pipe.
    pub fn hash(&self) -> Result<Option<String>> {
        let path = &self.file.path;
        if self.is_pipe() {
            return Ok(None);
        }
        let mut hasher = Xxh3::new();
        File::open(path).and_then(|mut file| std::io::copy(&mut file, &mut hasher)).on(path)?;
        Ok(Some(format!("{:016x}", hasher.digest())))
    }

    /// `setup` sets up the games of a file.
    pub fn games<'a>(&'a self, setup: GameSetup, judges_placing: bool) -> Result<SourceGames<'a>> {
        let cells_of = |run: &'a Games| {
            let cell = |index| RunCell::new(run, index, judges_placing);
            let cells = (0..run.experiment.cells.len()).map(cell);
            cells.map_ok(|cell| (&*cell.info.cell, cell)).try_collect()
        };
        let cells = self.run.as_ref().map(cells_of).transpose()?;
        let (path, reader) = (&self.file.path, GamesReader::of_moves(&self.file)?);
        Ok(SourceGames { path, reader, cells, setup, count: 0, faults: 0, first_fault: None })
    }
}

/// The games of a source, each played through.
pub struct SourceGames<'a> {
    path: &'a Path,
    reader: GamesReader,
    /// By their names, if the games are a run's.
    cells: Option<FxHashMap<&'a str, RunCell<'a>>>,
    setup: GameSetup,
    count: u64,
    faults: u64,
    first_fault: Option<Error>,
}

impl SourceGames<'_> {
    /// So many more, or all that are left.
    pub fn take(&mut self, most: usize) -> Result<Vec<PlayedGame>> {
        iter::from_fn(|| self.next().transpose()).take(most).collect()
    }

    /// A game of a file that breaks the rules is passed over.
    fn next(&mut self) -> Result<Option<PlayedGame>> {
        while let Some(written) = self.reader.next_game()? {
            let row = written.as_row()?;
            let place = format_args!("{}:{}", self.path.display(), row.line);
            self.count += 1;
            if let Some(cells) = &self.cells {
                let cell = cells.get(row.cell.unwrap_or_default());
                let cell = cell.ok_or_else(|| bad_input!("this game is not of this run"));
                return cell.and_then(|cell| cell.game(&row)).at(place).map(Some);
            }
            match game_of_file(&row, self.count - 1, &mut self.setup).at(place) {
                Ok(mut game) => {
                    game.origin.opening = written.opening_length();
                    return Ok(Some(game));
                }
                Err(fault) => {
                    self.faults += 1;
                    self.first_fault.get_or_insert(fault);
                }
            }
        }
        Ok(None)
    }

    /// Gives notes on what was passed over, which is an error if it was all.
    pub fn finish(self) -> Result<Vec<String>> {
        let Self { path, reader, cells, count, faults, first_fault, .. } = self;
        let mut notes = reader.notes();
        match first_fault {
            None if count == 0 && cells.is_none() => {
                Err(bad_input!("{} holds no game", path.display()))
            }
            None => Ok(notes),
            Some(fault) if faults < count => {
                let verb = if faults == 1 { "is" } else { "are" };
                notes.push(format!(
                    "{faults} of {count} games cannot be played through, and {verb} left out. The first is {fault}"
                ));
                Ok(notes)
            }
            Some(fault) if fault.to_string().contains("--variant") => Err(fault),
            Some(fault) => Err(bad_input!(
                "{fault}. If the games are of another variant, name it with --variant"
            )),
        }
    }
}

/// What a run's manifest tells of the games of one cell.
struct RunCell<'a> {
    index: usize,
    info: &'a CellInfo,
    variant: Variant,
    /// For each pair in turn, and then over again.
    opening_lengths: Vec<usize>,
    design: Design,
}

impl<'a> RunCell<'a> {
    fn new(run: &'a Games, index: usize, judges_placing: bool) -> Result<Self> {
        let info = &run.experiment.cells[index];
        // Where placing is not judged, it does not matter where an opening ends.
        let guessed = (!judges_placing).then(|| vec![info.opening_turns.unwrap_or(0) as usize]);
        let opening_lengths =
            run.experiment.opening_lengths(info).or(guessed).ok_or_else(|| {
                bad_input!(
                    "the manifest does not tell where an opening from a file ends, so its turns \
                 would be held against the engines: repeat the run with --resume first"
                )
            })?;
        Ok(Self {
            index,
            info,
            variant: variant_of(info)?,
            opening_lengths,
            design: run.design_of(info),
        })
    }

    fn game(&self, row: &GameRow) -> Result<PlayedGame> {
        let number = whole(row.game.unwrap_or_default(), 0..=u64::MAX).at("`game`")?;
        let pair = number / 2;
        let mut players = [&self.info.a, &self.info.b].map(ToString::to_string);
        players.rotate_left(Side::of_game(number) as usize);
        let group = pair % self.info.openings.unwrap_or(COMPARISON_GROUPS);
        let origin = GameOrigin {
            cell: self.info.cell.clone(),
            cell_index: self.index,
            number,
            players,
            opening: self.opening_lengths[pair as usize % self.opening_lengths.len()],
            group: (self.design != Design::Deterministic).then_some(group),
        };
        row.winner()?;
        let start = Game::from_position(self.variant, row.start_in(&self.variant)?);
        PlayedGame::new(start, row, origin)
    }
}

fn game_of_file(row: &GameRow, count: u64, setup: &mut GameSetup) -> Result<PlayedGame> {
    let number_in = |text: Option<&str>| text.and_then(|text| text.parse().ok()).unwrap_or(count);
    let players = [(row.first, Side::First), (row.second, Side::Second)];
    let name_or_side = |(name, side): (Option<&str>, Side)| {
        let known = given(name).filter(|name| *name != UNKNOWN_PLAYER);
        respaced(known.unwrap_or(side.name())).into_owned()
    };
    let origin = GameOrigin {
        cell: row.cell.unwrap_or_default().to_owned(),
        cell_index: 0,
        number: number_in(row.game),
        players: players.map(name_or_side),
        opening: 0,
        group: Some(number_in(row.pair) % COMPARISON_GROUPS),
    };
    PlayedGame::new(setup.set_up(row)?.clone(), row, origin)
}
