//! `mistakes.csv`: every mistake, the worst first.

use std::cmp::Reverse;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::sources::NamedGame;
use super::verdicts::JudgedTurn;
use crate::engine::PlayerName;
use crate::game::{GamePhase, VariantName};
use crate::render::table::FileRow;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MistakeRow {
    pub cell: String,
    pub game: u64,
    pub turn: usize,
    pub engine: PlayerName,
    pub phase: GamePhase,
    pub position: String,
    pub played: String,
    pub best: String,
    pub loss: f64,
    pub deciding: bool,
    pub variant: VariantName,
}

impl FileRow for MistakeRow {
    const FILE: &str = "mistakes.csv";
}

/// What the mistakes of one game share.
struct GameHeading {
    cell: String,
    number: u64,
    players: [String; 2],
    variant: VariantName,
}

#[derive(Default)]
pub struct MistakeList(Vec<(Rc<GameHeading>, JudgedTurn)>);

impl MistakeList {
    pub fn add(&mut self, game: NamedGame, verdicts: Vec<JudgedTurn>) {
        let NamedGame { played, cell, players, .. } = game;
        let variant = VariantName::new(played.game.variant());
        let heading = Rc::new(GameHeading { cell, number: played.number, players, variant });
        let mistakes = verdicts.into_iter().filter(|verdict| verdict.loss.is_some());
        self.0.extend(mistakes.map(|verdict| (heading.clone(), verdict)));
    }

    /// Among equal losses, those that decided a game come first.
    pub fn into_rows(mut self) -> impl Iterator<Item = MistakeRow> {
        // Positive numbers are in the order of their bits.
        self.0.sort_by_key(|(_, it)| Reverse((it.loss.map(f64::to_bits), it.is_deciding)));
        self.0.into_iter().map(|(game, verdict)| MistakeRow {
            cell: game.cell.clone(),
            game: game.number,
            turn: verdict.turn,
            engine: PlayerName::new(&game.players[verdict.position.side_to_move() as usize]),
            phase: verdict.phase,
            position: verdict.position.to_string(),
            played: verdict.played.to_string(),
            best: verdict.best.to_string(),
            loss: verdict.loss.unwrap_or_default(),
            deciding: verdict.is_deciding,
            variant: game.variant.clone(),
        })
    }
}
