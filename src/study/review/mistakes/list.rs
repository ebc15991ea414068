//! `mistakes.csv`: every mistake, the worst first.

use std::cmp::Reverse;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::engine::PlayerName;
use crate::game::{GamePhase, VariantName};
use crate::render::table::file_row;
use crate::study::review::judging::{GameOrigin, JudgedGame, JudgedTurn};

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
    /// `win`, `draw` or `loss`, where tables judge.
    pub value_before: String,
    pub value_after: String,
}
file_row!(MistakeRow, "mistakes.csv");

#[derive(Default)]
pub struct MistakeList(Vec<(Rc<(GameOrigin, VariantName)>, JudgedTurn)>);

impl MistakeList {
    pub fn add(&mut self, JudgedGame { played, turns, .. }: JudgedGame) {
        let game = Rc::new((played.origin, VariantName::new(played.game.variant())));
        let mistakes = turns.into_iter().filter(|turn| turn.loss.is_some());
        self.0.extend(mistakes.map(|turn| (game.clone(), turn)));
    }

    /// Among equal losses, those that decided a game come first.
    pub fn into_rows(mut self) -> impl Iterator<Item = MistakeRow> {
        // Positive numbers are in the order of their bits.
        self.0.sort_by_key(|(_, it)| Reverse((it.loss.map(f64::to_bits), it.is_deciding)));
        let value = |turn: &JudgedTurn, when: usize| {
            turn.results
                .map_or("", |it| ["loss", "draw", "win"][(it[when] as i8 + 1) as usize])
                .into()
        };
        self.0.into_iter().map(move |(game, turn)| MistakeRow {
            cell: game.0.cell.clone(),
            game: game.0.number,
            turn: turn.turn,
            engine: PlayerName::new(&game.0.players[turn.position.side_to_move() as usize]),
            phase: turn.phase,
            position: turn.position.to_string(),
            played: turn.played.to_string(),
            best: turn.best.to_string(),
            loss: turn.loss.unwrap_or_default(),
            deciding: turn.is_deciding,
            variant: game.1.clone(),
            value_before: value(&turn, 0),
            value_after: value(&turn, 1),
        })
    }
}
