//! `cited_games.csv`: the games that a review's page shows, so that it needs no other file.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::judging::PlayedGame;
use crate::base::input::Named;
use crate::engine::PlayerName;
use crate::game::{Game, VariantName, write_turns};
use crate::render::table::file_row;
use crate::run::archive::{GameRow, GameSetup, clear_result, replay};

/// A file with no more games than this has each of them told in full.
pub const FEW_GAMES: usize = 20;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CitedGame {
    pub cell: String,
    pub game: u64,
    pub variant: VariantName,
    pub first: PlayerName,
    pub second: PlayerName,
    result: String,
    ending: String,
    moves: String,
    fen: String,
    /// The turns that were not the players' own.
    opening: String,
}
file_row!(CitedGame, "cited_games.csv");

impl CitedGame {
    pub fn new(PlayedGame { game, result, origin, .. }: &PlayedGame) -> Self {
        let [moves, opening] = [game.turns().len(), origin.opening].map(|length| {
            let mut text = String::new();
            write_turns(&game.turns()[..length.min(game.turns().len())], &mut text);
            text
        });
        let players = origin.players.each_ref().map(String::as_str);
        let start = Some(game.start()).filter(|start| *start != game.variant().start());
        Self {
            cell: origin.cell.clone(),
            game: origin.number,
            variant: VariantName::new(game.variant()),
            first: PlayerName::new(players[0]),
            second: PlayerName::new(players[1]),
            result: result.map_or("", |winner| clear_result(winner, players)).into(),
            ending: game.outcome().map_or("", |outcome| outcome.ending.name()).into(),
            moves,
            fen: start.map(|start| start.fen()).unwrap_or_default(),
            opening,
        }
    }

    pub fn replayed(&self) -> Option<Game> {
        let row = GameRow {
            first: Some(&self.first),
            second: Some(&self.second),
            result: Some(&self.result),
            ending: Some(&self.ending),
            moves: Some(&self.moves),
            fen: Some(&self.fen),
            ..GameRow::default()
        };
        let mut game =
            GameSetup::new(self.variant.meaning().copied(), None).set_up(&row).ok()?.clone();
        replay(&mut game, &row, |_, _| Ok(())).ok().map(|_| game)
    }

    pub fn opening_length(&self) -> usize {
        self.opening.split_whitespace().count()
    }

    pub fn title(&self) -> String {
        let cell = (!self.cell.is_empty()).then(|| format!("of cell {}", self.cell));
        [Some(format!("Game {}", self.game)), cell].into_iter().flatten().join(" ")
    }
}
