//! `endgames.csv`: what the tables with empty hands hold.

use serde::Serialize;

use crate::game::Variant;
use crate::render::table::FileRow;
use crate::solve::index::sector::Sector;
use crate::solve::tablebase::census::{Census, Censuses};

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

pub fn endgame_rows(variant: &Variant, censuses: &Censuses) -> Vec<EndgameRow> {
    let row = |(sector, census): (&Sector, &Census)| {
        let ([wins, draws, losses], [class_wins, class_draws, class_losses]) =
            (census.positions, census.classes);
        EndgameRow {
            variant: variant.to_string(),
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
    censuses.iter().filter(|(sector, _)| sector.in_hand() == 0).map(row).collect()
}
