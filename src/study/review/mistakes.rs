//! `mistakes.csv`: every mistake, the worst first.

use std::cmp::Reverse;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::judging::{GameOrigin, JudgedGame, JudgedTurn};
use crate::engine::PlayerName;
use crate::game::{GamePhase, VariantName};
use crate::render::table::file_row;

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
pub struct MistakeList(Vec<Mistake>);

struct Mistake {
    /// A game's mistakes share these.
    origin: Rc<GameOrigin>,
    variant: Rc<VariantName>,
    turn: JudgedTurn,
    loss: f64,
}

impl MistakeList {
    pub fn add(&mut self, JudgedGame { played, turns, .. }: JudgedGame) {
        let variant = Rc::new(VariantName::new(played.game.variant()));
        let origin = Rc::new(played.origin);
        self.0.extend(turns.into_iter().filter_map(|turn| {
            let loss = turn.verdict.loss?;
            Some(Mistake { origin: origin.clone(), variant: variant.clone(), turn, loss })
        }));
    }

    /// Among equal losses, those that decided a game come first.
    pub fn into_rows(mut self) -> impl Iterator<Item = MistakeRow> {
        // Positive numbers are in the order of their bits.
        self.0.sort_by_key(|mistake| Reverse((mistake.loss.to_bits(), mistake.turn.is_deciding)));
        self.0.into_iter().map(|Mistake { origin, variant, turn, loss }| {
            let word = |result: i8| ["loss", "draw", "win"][(result + 1) as usize];
            let [before, after] = turn.verdict.results.map_or([""; 2], |results| results.map(word));
            MistakeRow {
                cell: origin.cell.clone(),
                game: origin.number,
                turn: turn.turn,
                engine: PlayerName::new(&origin.players[turn.position.side_to_move() as usize]),
                phase: turn.phase,
                position: turn.position.to_string(),
                played: turn.played.to_string(),
                best: turn.verdict.best().to_string(),
                loss,
                deciding: turn.is_deciding,
                variant: VariantName::clone(&variant),
                value_before: before.into(),
                value_after: after.into(),
            }
        })
    }
}
