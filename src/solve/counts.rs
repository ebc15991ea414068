//! The CSV files that count what solved tables hold.

use serde::Serialize;

use super::index::sector::Sector;
use super::tablebase::census::{Census, Censuses};
use super::tablebase::holes::COUNTS_FILES;
use crate::game::Variant;
use crate::render::table::{Table, file_row};

/// Of the tables with distances, those with empty hands.
#[derive(Default, Serialize)]
pub struct EndgameRow {
    pieces: PieceCounts,
    positions: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    longest_win: Option<u16>,
    classes: ClassCounts,
}
file_row!(EndgameRow, COUNTS_FILES[0]);

/// Of the tables without distances.
#[derive(Default, Serialize)]
pub struct SectorRow {
    pieces: PieceCounts,
    mover_hand: u32,
    opponent_hand: u32,
    classes: ClassCounts,
}
file_row!(SectorRow, COUNTS_FILES[1]);

#[derive(Default, Serialize)]
struct PieceCounts {
    variant: String,
    mover: u32,
    opponent: u32,
}

#[derive(Default, Serialize)]
struct ClassCounts {
    classes: u64,
    class_wins: u64,
    class_draws: u64,
    class_losses: u64,
}

fn sector_row(variant: Variant, sector: Sector, census: &Census) -> SectorRow {
    let Sector { pieces: [mover, opponent], hands: [mover_hand, opponent_hand] } = sector;
    let ([class_wins, class_draws, class_losses], classes) =
        (census.classes, census.classes.iter().sum());
    let pieces = PieceCounts { variant: variant.to_string(), mover, opponent };
    let classes = ClassCounts { classes, class_wins, class_draws, class_losses };
    SectorRow { pieces, mover_hand, opponent_hand, classes }
}

pub fn sectors_table(variant: Variant, censuses: &Censuses) -> Table<'_> {
    Table::of(censuses.iter().map(move |(&sector, census)| sector_row(variant, sector, census)))
}

pub fn endgames_table(variant: Variant, censuses: &Censuses) -> Table<'_> {
    Table::of(censuses.iter().filter(|it| it.0.in_hand() == 0).map(move |(&sector, census)| {
        let SectorRow { pieces, classes, .. } = sector_row(variant, sector, census);
        let Census { positions: [wins, draws, losses], longest_win, .. } = *census;
        let positions = wins + draws + losses;
        EndgameRow { pieces, positions, wins, draws, losses, longest_win, classes }
    }))
}
