//! `sectors.csv`: what the tables without distances hold.

use serde::Serialize;

use crate::game::Variant;
use crate::render::table::FileRow;
use crate::solve::index::sector::Sector;
use crate::solve::tablebase::census::{Census, Censuses};

#[derive(Clone, Default, Serialize)]
pub struct SectorRow {
    variant: String,
    mover: u32,
    opponent: u32,
    mover_hand: u32,
    opponent_hand: u32,
    classes: u64,
    class_wins: u64,
    class_draws: u64,
    class_losses: u64,
}

impl FileRow for SectorRow {
    const FILE: &str = "sectors.csv";
}

pub fn sector_rows(variant: &Variant, censuses: &Censuses) -> Vec<SectorRow> {
    let row = |(sector, census): (&Sector, &Census)| {
        let [class_wins, class_draws, class_losses] = census.classes;
        SectorRow {
            variant: variant.to_string(),
            mover: sector.pieces[0],
            opponent: sector.pieces[1],
            mover_hand: sector.hands[0],
            opponent_hand: sector.hands[1],
            classes: class_wins + class_draws + class_losses,
            class_wins,
            class_draws,
            class_losses,
        }
    };
    censuses.iter().map(row).collect()
}
