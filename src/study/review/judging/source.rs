//! The games of a run or of anyone's file, with who played them.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::played::{GameOrigin, PlayedGame};
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::file::TextFile;
use crate::base::input::{Named, respaced, whole};
use crate::experiment::definition::CellInfo;
use crate::game::{Game, Side, Variant};
use crate::run::archive::{GameRow, GameSetup, GamesReader, given};
use crate::run::store::{Folder, GamesFormat, Manifest};
use crate::stats::{COMPARISON_GROUPS, Design};

pub struct GameSource {
    pub file: TextFile,
    /// The run that played them, and its folder.
    pub run: Option<(Manifest, PathBuf)>,
}

pub fn variant_of(cell: &CellInfo) -> Result<Variant> {
    let variant = cell.variant.meaning().copied();
    variant.ok_or_else(|| bad_input!("{}: the variant is not known", cell.describe()))
}

impl GameSource {
    /// A run's own games file stands for the run.
    pub fn find(named: &TextFile) -> Result<Self> {
        let (path, encoding) = (&*named.path, named.encoding);
        if path.is_dir() {
            let manifest = Folder::finished_run(path)?;
            let file = GamesFormat::find_in(path).filter(|_| manifest.kind.played_its_games());
            let file = file.ok_or_else(|| {
                bad_input!(
                    "{} holds no games.csv: name a run that kept its games, or a file of games",
                    path.display()
                )
            })?;
            return Ok(Self {
                file: TextFile { path: file, encoding },
                run: Some((manifest, path.to_owned())),
            });
        }
        let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        let is_own =
            GamesFormat::find_in(folder).is_some_and(|it| it.file_name() == path.file_name());
        let run = Manifest::read(folder)?.filter(|run| is_own && run.kind.played_its_games());
        Ok(Self { file: named.clone(), run: run.map(|run| (run, folder.to_owned())) })
    }

    /// `setup` sets up the games of a file. One that breaks the rules is passed over with a note.
    pub fn each_game(
        &self,
        mut setup: GameSetup,
        judges_placing: bool,
        notes: &mut Vec<String>,
        mut visit: impl FnMut(PlayedGame) -> Result<()>,
    ) -> Result<()> {
        if let Some((manifest, _)) = &self.run {
            return self.each_game_of_run(manifest, judges_placing, visit);
        }
        let mut reader = GamesReader::of_moves(&self.file)?;
        let (mut count, mut faults, mut first_fault) = (0, 0, None);
        while let Some(row) = reader.next_game()? {
            let place = format_args!("{}:{}", self.file.path.display(), row.line);
            match game_of_file(&row, count, &mut setup).at(place) {
                Ok(mut game) => {
                    game.origin.opening = reader.opening_length();
                    visit(game)?;
                }
                Err(fault) => (faults, first_fault) = (faults + 1, first_fault.or(Some(fault))),
            }
            count += 1;
        }
        notes.extend(reader.notes());
        match first_fault {
            None if count == 0 => return Err(bad_input!("{} holds no game", self.file.path.display())),
            Some(fault) if faults == count => {
                if fault.to_string().contains("--variant") {
                    return Err(fault);
                }
                return Err(bad_input!("{fault}. If the games are of another variant, name it with --variant"));
            }
            Some(fault) => notes.push(format!(
                "{faults} of {count} games cannot be played through, and {} left out. The first is {fault}", if faults == 1 { "is" } else { "are" }
            )),
            None => {}
        }
        Ok(())
    }

    fn each_game_of_run(
        &self,
        manifest: &Manifest,
        judges_placing: bool,
        mut visit: impl FnMut(PlayedGame) -> Result<()>,
    ) -> Result<()> {
        let (plan, name) = (&manifest.experiment, self.file.path.display());
        let known = |(index, cell): (usize, &CellInfo)| -> Result<_> {
            let random = (!judges_placing).then(|| vec![cell.opening_turns.unwrap_or(0) as usize]);
            let lengths = plan.opening_lengths(cell).or(random).ok_or_else(|| {
                bad_input!(
                    "the manifest does not tell where an opening from a file ends, so its turns \
                     would be held against the engines: repeat the run with --resume first"
                )
            })?;
            Ok((cell.cell.clone(), (index, variant_of(cell)?, lengths, manifest.design_of(cell))))
        };
        let cells: FxHashMap<_, _> = plan.cells.iter().enumerate().map(known).try_collect()?;
        let read = |row: &GameRow| {
            let known = cells.get(row.cell.unwrap_or_default());
            let &(cell_index, variant, ref lengths, design) =
                known.ok_or_else(|| bad_input!("this game is not of this run"))?;
            let CellInfo { cell, a, b, openings, .. } = &plan.cells[cell_index];
            let number = whole(row.game.unwrap_or_default(), 0..=u64::MAX).at("`game`")?;
            let mut players = [a, b].map(ToString::to_string);
            players.rotate_left(Side::of_game(number) as usize);
            let opening = lengths[(number / 2) as usize % lengths.len()];
            let group = number / 2 % openings.unwrap_or(COMPARISON_GROUPS);
            let (cell, group) = (cell.clone(), (design != Design::Deterministic).then_some(group));
            row.winner()?;
            let origin = GameOrigin { cell, cell_index, number, players, opening, group };
            PlayedGame::new(Game::from_position(variant, row.start_in(&variant)?), row, origin)
        };
        let mut reader = GamesReader::of_moves(&self.file)?;
        while let Some(row) = reader.next_game()? {
            visit(read(&row).at(format_args!("{name}:{}", row.line))?)?;
        }
        Ok(())
    }
}

fn game_of_file(row: &GameRow, count: u64, setup: &mut GameSetup) -> Result<PlayedGame> {
    let number_in = |text: Option<&str>| text.and_then(|text| text.parse().ok()).unwrap_or(count);
    let players = [(row.first, Side::First), (row.second, Side::Second)];
    let origin = GameOrigin {
        cell: row.cell.unwrap_or_default().to_owned(),
        cell_index: 0,
        number: number_in(row.game),
        players: players
            .map(|(name, side)| respaced(given(name).unwrap_or(side.name())).into_owned()),
        opening: 0,
        group: Some(number_in(row.pair) % COMPARISON_GROUPS),
    };
    PlayedGame::new(setup.set_up(row)?.clone(), row, origin)
}
