//! The games of a run or of anyone's file, with who played them.

use std::path::{Path, PathBuf};

use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::Named;
use crate::game::Side;
use crate::run::archive::{GameRow, GameSetup, GamesReader, given};
use crate::run::store::{Folder, GamesFormat, Manifest};
use crate::stats::{COMPARISON_GROUPS, Design};
use crate::study::review::played::{PlayedGame, each_game_of_run};

pub struct GameSource {
    pub file: PathBuf,
    /// The run that played them, and its folder.
    pub run: Option<(Manifest, PathBuf)>,
}

pub struct NamedGame {
    pub played: PlayedGame,
    pub cell: String,
    pub players: [String; 2],
    /// Games that may share an opening are in one group. `None` if the game has no randomness.
    pub group: Option<usize>,
}

impl GameSource {
    /// A run's own games file stands for the run.
    pub fn find(path: &Path) -> Result<Self> {
        if path.is_dir() {
            let manifest = Folder::finished_run(path)?;
            let file = GamesFormat::find_in(path).filter(|_| manifest.kind.played_its_games());
            let file = file.ok_or_else(|| {
                bad_input!(
                    "{} holds no games.csv: name a run that kept its games, or a file of games",
                    path.display()
                )
            })?;
            return Ok(Self { file, run: Some((manifest, path.to_owned())) });
        }
        let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        let is_own =
            GamesFormat::find_in(folder).is_some_and(|it| it.file_name() == path.file_name());
        let run = Manifest::read(folder)?.filter(|run| is_own && run.kind.played_its_games());
        Ok(Self { file: path.to_owned(), run: run.map(|run| (run, folder.to_owned())) })
    }

    /// `setup` sets up the games of a file. One that breaks the rules is passed over with a note.
    pub fn each_game(
        &self,
        mut setup: GameSetup,
        judges_placing: bool,
        notes: &mut Vec<String>,
        mut visit: impl FnMut(NamedGame) -> Result<()>,
    ) -> Result<()> {
        if let Some((manifest, _)) = &self.run {
            return each_game_of_run(&self.file, manifest, judges_placing, |cell, played| {
                let cell = &manifest.experiment.cells[cell];
                let mut players = [&cell.a, &cell.b].map(ToString::to_string);
                players.rotate_left(Side::of_game(played.number) as usize);
                let group = played.number / 2 % cell.openings.unwrap_or(COMPARISON_GROUPS);
                let group = (cell.design != Design::Deterministic).then_some(group as usize);
                visit(NamedGame { played, cell: cell.cell.clone(), players, group })
            });
        }
        let (mut reader, mut count, mut faults) =
            (GamesReader::of_moves(&self.file)?, 0, Vec::new());
        while let Some(row) = reader.next_game()? {
            let place = format_args!("{}:{}", self.file.display(), row.line);
            match named(&row, count, &mut setup).at(place) {
                Ok(mut game) => {
                    game.played.opening = reader.opening_length();
                    visit(game)?;
                }
                Err(fault) => faults.push(fault),
            }
            count += 1;
        }
        notes.extend(reader.note());
        match faults.first() {
            None if count == 0 => return Err(bad_input!("{} holds no game", self.file.display())),
            Some(fault) if faults.len() as u64 == count => {
                return Err(bad_input!("{fault}. If the games are of another variant, name it with --variant"));
            }
            Some(fault) => notes.push(format!(
                "{} of {count} games cannot be played through, and are left out. The first is {fault}",
                faults.len()
            )),
            None => {}
        }
        Ok(())
    }
}

fn named(row: &GameRow, count: u64, setup: &mut GameSetup) -> Result<NamedGame> {
    let number_in = |text: Option<&str>| text.and_then(|text| text.parse::<u64>().ok());
    let number = number_in(row.game).unwrap_or(count);
    let players = [(row.first, Side::First), (row.second, Side::Second)];
    Ok(NamedGame {
        played: PlayedGame::new(setup.set_up(row)?.clone(), row, number, 0)?,
        cell: row.cell.unwrap_or_default().to_owned(),
        players: players.map(|(name, side)| given(name).unwrap_or(side.name()).to_owned()),
        group: Some((number_in(row.pair).unwrap_or(count) % COMPARISON_GROUPS) as usize),
    })
}
