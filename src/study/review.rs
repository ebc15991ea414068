//! A recorded game, with an engine's opinion of each turn.

use std::path::Path;

use itertools::Itertools;

use super::verify::{Board, replay};
use crate::engine::minimax::WIN;
use crate::engine::{Analysis, EngineSpec, Resources};
use crate::error::{Locate, Result, bad_input};
use crate::game::{Game, Side, Turn, Variant};
use crate::input::{Named, quoted};
use crate::report::drawing::{Scene, piece_letter};
use crate::report::{Table, Value, printable, row};
use crate::store::GamesReader;

/// Scores this close to a win are forced ones.
const LONGEST_WIN: i32 = 1000;

pub struct Recorded {
    pub game: Game,
    /// Who moved first and second.
    pub players: [String; 2],
    pub cell: Option<String>,
}

impl Recorded {
    /// The first game of a file with this number, in a cell whose name begins so. Where the file
    /// has no column `game`, its games count from 0.
    pub fn find(
        path: &Path,
        variant: Option<Variant>,
        cell: &str,
        number: Option<u64>,
    ) -> Result<Self> {
        let (mut reader, mut games) = (GamesReader::of_moves(path)?, 0);
        while let Some(row) = reader.next_game()? {
            if !row.cell.unwrap_or_default().to_lowercase().starts_with(&cell.to_lowercase()) {
                continue;
            }
            let own = row.game.and_then(|text| text.parse().ok()).unwrap_or(games);
            games += 1;
            if number.is_none_or(|number| number == own) {
                let (mut board, place) =
                    (Board::new(variant), format!("{}:{}", path.display(), row.line));
                let game = board.set_up(&row).at(&place)?;
                replay(game, &row).at(&place)?;
                let players = [(row.first, Side::First), (row.second, Side::Second)]
                    .map(|(name, side)| printable(name.unwrap_or(side.name())));
                return Ok(Self { game: game.clone(), players, cell: row.cell.map(printable) });
            }
        }
        let of_cell =
            if cell.is_empty() { String::new() } else { format!(" of cell {}", quoted(cell)) };
        Err(match number.filter(|_| games > 0) {
            Some(number) => bad_input!(
                "{} has {games} games{of_cell}, numbered from 0 in each cell, and none is {number}",
                path.display()
            ),
            None => bad_input!("{} holds no game{of_cell}", path.display()),
        })
    }
}

pub struct Review {
    pub recorded: Recorded,
    pub engine: EngineSpec,
    pub resources: Resources,
}

impl Review {
    pub fn length(&self) -> usize {
        self.recorded.game.turns().len()
    }

    /// The game after so many turns.
    pub fn stage(&self, turns: usize) -> Game {
        let game = &self.recorded.game;
        if turns == self.length() { game.clone() } else { game.after(turns) }
    }

    /// The engine's opinion after so many turns, with the score from first's side.
    fn opinion(&self, turns: usize) -> Result<Analysis> {
        let game = self.recorded.game.after(turns);
        let mut analysis = self.engine.analyse_game(&game, &self.resources).at("--engine")?;
        if let Some(outcome) = game.outcome() {
            let sign = |winner| if winner == Side::First { 1 } else { -1 };
            analysis = Analysis { score: WIN * outcome.winner.map_or(0, sign), best: Vec::new() };
        } else if game.position().side_to_move() == Side::Second {
            analysis.score = -analysis.score;
        }
        Ok(analysis)
    }

    pub fn heading(&self) -> String {
        let Recorded { game, players: [first, second], cell } = &self.recorded;
        let cell = cell.as_ref().map(|cell| format!(", cell {cell}")).unwrap_or_default();
        format!("{}: {first} (X) against {second} (O){cell}", game.variant().title())
    }

    /// The turn, the board after it, and the engine's opinion of that.
    pub fn frame(&self, turns: usize) -> Result<String> {
        let (game, Analysis { score, best }) = (self.stage(turns), self.opinion(turns)?);
        let played = game.turns().last().map_or("Before the first turn".into(), |turn| {
            let letter = piece_letter(!game.position().side_to_move());
            format!("Turn {turns} of {}: {letter} plays {turn}", self.length())
        });
        let opinion = match game.outcome() {
            Some(outcome) => {
                let winner = outcome.winner.map(|side| format!("{} wins", piece_letter(side)));
                format!("{}: {}.", winner.as_deref().unwrap_or("A draw"), outcome.reason())
            }
            None => {
                format!("{}: {}. Best next: {}", self.engine, in_words(score), a_few(&best))
            }
        };
        Ok(format!("{played}\n\n{}\n{opinion}\n", Scene::of(&game).text()))
    }

    /// A row for each turn, with the engine's choices before it and its score after it.
    /// One that `is_brief` fits a terminal.
    pub fn table(&self, is_brief: bool) -> Result<Table<'static>> {
        let opinions: Vec<_> =
            (0..=self.length()).map(|turns| self.opinion(turns)).try_collect()?;
        let columns =
            &["turn", "side", "played", "score", "best", "position"][..6 - usize::from(is_brief)];
        let row = |(index, turn): (usize, &Turn)| -> Vec<Value> {
            let (best, score) = (&opinions[index].best, opinions[index + 1].score);
            let mut row = row![index + 1, Side::of_turn(index).name(), turn.to_string(), score];
            row.extend(match is_brief {
                true => row![a_few(best)],
                false => row![best.iter().join(" "), self.stage(index + 1).position().to_string()],
            });
            row
        };
        let rows = self.recorded.game.turns().iter().enumerate().map(row).collect_vec();
        Ok(Table::new(&columns.join(","), rows))
    }
}

fn a_few(turns: &[Turn]) -> String {
    turns.iter().take(6).join(" ") + if turns.len() > 6 { " …" } else { "" }
}

fn in_words(score: i32) -> String {
    match WIN - score.abs() {
        turns @ ..LONGEST_WIN => format!("{} wins in {turns}", if score > 0 { 'X' } else { 'O' }),
        _ => format!("score {score:+} for X"),
    }
}
