//! The games of a run or of anyone's file, with who played them.

use std::fs::File;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use crate::base::disk::folder_of;
use crate::base::error::{Locate, OnPath, Result, bad_input};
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

    /// `setup` sets up the games of a file. One that breaks the rules is passed over with a note.
    pub fn each_game(
        &self,
        mut setup: GameSetup,
        judges_placing: bool,
        notes: &mut Vec<String>,
        mut visit: impl FnMut(PlayedGame) -> Result<()>,
    ) -> Result<()> {
        if let Some(run) = &self.run {
            return self.each_game_of_run(run, judges_placing, visit);
        }
        let name = self.file.path.display();
        let mut reader = GamesReader::of_moves(&self.file)?;
        let (mut count, mut faults) = (0, 0);
        let mut first_fault = None;
        while let Some(row) = reader.next_game()? {
            match game_of_file(&row, count, &mut setup).at(format_args!("{name}:{}", row.line)) {
                Ok(mut game) => {
                    game.origin.opening = reader.opening_length();
                    visit(game)?;
                }
                Err(fault) => {
                    faults += 1;
                    first_fault.get_or_insert(fault);
                }
            }
            count += 1;
        }
        notes.extend(reader.notes());
        match first_fault {
            None if count == 0 => Err(bad_input!("{name} holds no game")),
            None => Ok(()),
            Some(fault) if faults < count => {
                let verb = if faults == 1 { "is" } else { "are" };
                notes.push(format!(
                    "{faults} of {count} games cannot be played through, and {verb} left out. The first is {fault}"
                ));
                Ok(())
            }
            Some(fault) if fault.to_string().contains("--variant") => Err(fault),
            Some(fault) => Err(bad_input!(
                "{fault}. If the games are of another variant, name it with --variant"
            )),
        }
    }

    fn each_game_of_run(
        &self,
        run: &Games,
        judges_placing: bool,
        mut visit: impl FnMut(PlayedGame) -> Result<()>,
    ) -> Result<()> {
        let cells =
            (0..run.experiment.cells.len()).map(|index| RunCell::new(run, index, judges_placing));
        let cells: FxHashMap<&str, RunCell> =
            cells.map_ok(|cell| (&*cell.info.cell, cell)).try_collect()?;
        let mut reader = GamesReader::of_moves(&self.file)?;
        while let Some(row) = reader.next_game()? {
            let cell = cells.get(row.cell.unwrap_or_default());
            let game = cell.ok_or_else(|| bad_input!("this game is not of this run"));
            let place = format_args!("{}:{}", self.file.path.display(), row.line);
            visit(game.and_then(|cell| cell.game(&row)).at(place)?)?;
        }
        Ok(())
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
