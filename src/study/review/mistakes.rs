//! `mistakes.csv`: every mistake, the worst first.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::cited::{CitedGame, FEW_GAMES};
use super::judging::{JudgedGame, JudgedTurn, TABLES, judges_in_points};
use crate::engine::PlayerName;
use crate::game::{GamePhase, VariantName};
use crate::render::table::{MOST_REPORTED_ROWS, file_row};

const MOST_PLAYERS: usize = 12;
const BOARDS_EACH: usize = 3;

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

impl MistakeRow {
    /// What it cost, and what was better.
    pub fn cost(&self, judge: &PlayerName) -> String {
        let Self { best, loss, value_before: before, value_after: after, .. } = self;
        let cost = match (judge.meaning(), *loss < 0.75) {
            _ if !before.is_empty() => {
                format!("This turned a {before} into a {after}, and {best} kept the {before}.")
            }
            (None, true) => format!("This threw away half a point, and {best} kept it."),
            (None, false) => format!("This turned a win into a loss, and {best} kept the win."),
            (Some(judge), is_half) if judges_in_points(judge) => format!(
                "The judge expects {loss:.2} of a point more from {best}, so this probably {}.",
                if is_half { "threw away a win or a draw" } else { "turned a win into a loss" }
            ),
            (Some(_), _) => format!(
                "The judge prefers {best} by {loss} in its score, where a piece is worth about 100."
            ),
        };
        match self.deciding {
            true => format!("{cost} It {}decided the game.", probably(judge)),
            false => cost,
        }
    }
}

/// Only tables know.
pub fn probably(judge: &PlayerName) -> &'static str {
    if **judge == *TABLES { "" } else { "probably " }
}

/// The places of those that a page shows on boards: the worst few of each of the first players.
pub fn worst_of_each(rows: &[MistakeRow]) -> Vec<usize> {
    let players = rows.iter().map(|row| &*row.engine).unique().take(MOST_PLAYERS).sorted();
    let worst = |player| {
        let own = rows.iter().positions(move |row| &*row.engine == player);
        own.unique_by(|&place| &rows[place].position).take(BOARDS_EACH)
    };
    players.flat_map(worst).collect()
}

#[derive(Default)]
pub struct MistakeList {
    all: Vec<Mistake>,
    /// One more than would be few, if there are so many.
    first_games: Vec<Rc<CitedGame>>,
}

struct Mistake {
    game: Rc<CitedGame>,
    turn: JudgedTurn,
    loss: f64,
}

impl MistakeList {
    pub fn add(&mut self, JudgedGame { played, turns, .. }: JudgedGame) {
        let game = LazyCell::new(|| Rc::new(CitedGame::new(&played)));
        if self.first_games.len() <= FEW_GAMES {
            self.first_games.push(Rc::clone(&game));
        }
        self.all.extend(turns.into_iter().filter_map(|turn| {
            let loss = turn.verdict.loss?;
            Some(Mistake { game: Rc::clone(&game), turn, loss })
        }));
    }

    /// Among equal losses, those that decided a game come first.
    pub fn sort(&mut self) {
        // Positive numbers are in the order of their bits.
        self.all.sort_by_key(|mistake| Reverse((mistake.loss.to_bits(), mistake.turn.is_deciding)));
    }

    pub fn rows(&self) -> impl Iterator<Item = MistakeRow> {
        self.all.iter().map(|Mistake { game, turn, loss }| {
            let word = |result: i8| ["loss", "draw", "win"][(result + 1) as usize];
            let [before, after] = turn.verdict.results.map_or([""; 2], |results| results.map(word));
            MistakeRow {
                cell: game.cell.clone(),
                game: game.game,
                turn: turn.turn,
                engine: [&game.first, &game.second][turn.position.side_to_move() as usize].clone(),
                phase: turn.phase,
                position: turn.position.to_string(),
                played: turn.played.to_string(),
                best: turn.verdict.best().to_string(),
                loss: *loss,
                deciding: turn.is_deciding,
                variant: game.variant.clone(),
                value_before: before.into(),
                value_after: after.into(),
            }
        })
    }

    /// All of a few people's games, and else those of the mistakes that a page shows.
    pub fn cited_games(&self) -> Vec<CitedGame> {
        let is_of_a_file = self.first_games.iter().all(|game| game.cell.is_empty());
        let games = match is_of_a_file && self.first_games.len() <= FEW_GAMES {
            true => self.first_games.iter().collect_vec(),
            false => {
                let shown = worst_of_each(&self.rows().take(MOST_REPORTED_ROWS).collect_vec());
                shown.into_iter().map(|place| &self.all[place].game).collect()
            }
        };
        games
            .into_iter()
            .unique_by(|game| Rc::as_ptr(game))
            .map(|game| CitedGame::clone(game))
            .collect()
    }
}
