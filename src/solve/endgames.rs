//! `endgames.csv`: what the tables with empty hands hold.

use serde::Serialize;

use super::census::{Census, Censuses};
use super::sector::Sector;
use super::tables::Tables;
use crate::disk::write_atomically;
use crate::error::Result;
use crate::table::{FileRow, Format, Table};

#[derive(Clone, Default, Serialize)]
pub struct EndgameRow {
    variant: String,
    mover: u32,
    opponent: u32,
    positions: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    longest_win: Option<u16>,
    classes: u64,
    class_wins: u64,
    class_draws: u64,
    class_losses: u64,
}

impl FileRow for EndgameRow {
    const FILE: &str = "endgames.csv";
}

/// Writes the file into the tables' folder, and gives its rows.
pub fn write_endgames(tables: &Tables, censuses: &Censuses) -> Result<Vec<EndgameRow>> {
    let row = |(sector, census): (&Sector, &Census)| {
        let ([wins, draws, losses], [class_wins, class_draws, class_losses]) =
            (census.positions, census.classes);
        EndgameRow {
            variant: tables.variant.to_string(),
            mover: sector.pieces[0],
            opponent: sector.pieces[1],
            positions: wins + draws + losses,
            wins,
            draws,
            losses,
            longest_win: census.longest_win,
            classes: class_wins + class_draws + class_losses,
            class_wins,
            class_draws,
            class_losses,
        }
    };
    let rows: Vec<_> =
        censuses.iter().filter(|(sector, _)| sector.in_hand() == 0).map(row).collect();
    let text = Table::of(rows.clone()).into_text(Format::Csv);
    write_atomically(&tables.folder.join(EndgameRow::FILE), text).map(|()| rows)
}
