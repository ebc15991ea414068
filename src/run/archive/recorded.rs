//! One game, picked from a file.

use super::reader::GamesReader;
use super::replay::{GameSetup, replay};
use super::row::given;
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::file::TextFile;
use crate::base::input::{Named, quoted};
use crate::game::{Game, Side, Variant};
use crate::render::table::{counted, printable};

const GUESSED: &str =
    ". It names no variant, so it is taken for morabaraba: name another with --variant";

pub struct RecordedGame {
    pub game: Game,
    /// Who moved first and second.
    pub players: [String; 2],
    pub cell: Option<String>,
}

impl RecordedGame {
    /// The first game of a file with this number, in a cell whose name begins so. Where the file
    /// has no column `game`, its games count from 0.
    pub fn find(
        file: &TextFile,
        variant: Option<Variant>,
        cell: &str,
        number: Option<u64>,
    ) -> Result<Self> {
        let (mut reader, mut games) = (GamesReader::of_moves(file)?, 0);
        let path = &file.path;
        while let Some(written) = reader.next_game()? {
            let row = written.as_row()?;
            if !row.cell.unwrap_or_default().to_lowercase().starts_with(&cell.to_lowercase()) {
                continue;
            }
            let own = row.game.and_then(|text| text.parse().ok()).unwrap_or(games);
            games += 1;
            if number.is_some_and(|number| number != own) {
                continue;
            }
            let mut setup = GameSetup::new(variant, Some(Variant::default()));
            let place = format!("{}:{}", path.display(), row.line);
            let game = setup.set_up(&row).at(&place)?;
            let is_guessed = variant.is_none() && given(row.variant).is_none();
            let hint = if is_guessed { GUESSED } else { "" };
            replay(game, &row, |_, _| Ok(())).map_err(|why| bad_input!("{place}: {why}{hint}"))?;
            let players = [(row.first, Side::First), (row.second, Side::Second)]
                .map(|(name, side)| printable(name.unwrap_or(side.name())));
            return Ok(Self { game: game.clone(), players, cell: given(row.cell).map(printable) });
        }
        let of_cell =
            if cell.is_empty() { String::new() } else { format!(" of cell {}", quoted(cell)) };
        Err(match number.filter(|_| games > 0) {
            Some(number) => bad_input!(
                "{} has {}{of_cell}, numbered from 0 in each cell, and none is {number}",
                path.display(),
                counted(games, "game")
            ),
            None => bad_input!("{} holds no game{of_cell}", path.display()),
        })
    }
}
