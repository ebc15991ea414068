//! A recorded game, with an engine's opinion of each turn.

use itertools::Itertools;
use serde::Serialize;

use crate::base::error::{Locate, Result};
use crate::base::input::Named;
use crate::engine::{Analysis, LoadedSpec, PlayerName, Resources, UNTIMED_WIN, WIN};
use crate::game::{Game, Side, Turn};
use crate::render::board::{Scene, piece_letter};
use crate::render::table::Table;
use crate::run::archive::RecordedGame;

/// Scores this close to a win are forced ones.
const LONGEST_WIN: i32 = 1000;

pub struct Commentary {
    pub recorded: RecordedGame,
    pub engine: LoadedSpec,
    pub resources: Resources,
}

#[derive(Default, Serialize)]
struct TurnRow {
    turn: usize,
    side: &'static str,
    played: String,
    score: i32,
    best: String,
}

impl Commentary {
    pub fn length(&self) -> usize {
        self.recorded.game.turns().len()
    }

    /// The game after so many turns.
    pub fn stage(&self, turns: usize) -> Game {
        let game = &self.recorded.game;
        if turns == self.length() { game.clone() } else { game.after(turns) }
    }

    /// The engine's opinion after so many turns, with the score and the chances from first's side.
    fn opinion(&self, turns: usize) -> Result<Analysis> {
        let game = self.recorded.game.after(turns);
        if let Some(outcome) = game.outcome() {
            return Ok(Analysis::new(WIN * outcome.sign_for(Side::First), Vec::new()));
        }
        let mut analysis = self.engine.analyse(&game, &self.resources).at("--engine")?;
        if game.position().side_to_move() == Side::Second {
            analysis.score = -analysis.score;
            analysis.chances.iter_mut().for_each(|chances| chances.reverse());
        }
        Ok(analysis)
    }

    pub fn heading(&self) -> String {
        let RecordedGame { game, players: [first, second], cell } = &self.recorded;
        let [first, second] = [first, second].map(|name| PlayerName::new(name).familiar());
        let cell = cell.as_ref().map(|cell| format!(", cell {cell}")).unwrap_or_default();
        format!("{}: {first} (X) against {second} (O){cell}", game.variant().title())
    }

    /// The turn, the board after it, and the engine's opinion of that.
    pub fn frame(&self, turns: usize) -> Result<String> {
        let (game, Analysis { score, best, chances }) = (self.stage(turns), self.opinion(turns)?);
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
                let engine = PlayerName::new(&self.engine).familiar();
                format!("{engine}: {}. Best next: {}", in_words(score, chances), a_few(&best))
            }
        };
        Ok(format!("{played}\n\n{}\n{opinion}\n", Scene::of(&game).text()))
    }

    /// A row for each turn, with the engine's choices before it and its score after it.
    /// One that `is_brief` fits a terminal.
    pub fn table(&self, is_brief: bool) -> Result<Table<'static>> {
        let opinions: Vec<_> =
            (0..=self.length()).map(|turns| self.opinion(turns)).try_collect()?;
        let spelt = |turns: &[Turn]| if is_brief { a_few(turns) } else { turns.iter().join(" ") };
        let row = |(index, turn): (usize, &Turn)| TurnRow {
            turn: index + 1,
            side: Side::of_turn(index + self.recorded.game.start().side_to_move() as usize).name(),
            played: turn.to_string(),
            score: opinions[index + 1].score,
            best: spelt(&opinions[index].best),
        };
        let rows = self.recorded.game.turns().iter().enumerate().map(row);
        let table = Table::of(rows.collect_vec());
        if is_brief {
            return Ok(table);
        }
        let position = |turns| self.stage(turns).position().to_string().into();
        Ok(table.with_column("position", (1..=self.length()).map(position).collect_vec()))
    }
}

fn a_few(turns: &[Turn]) -> String {
    turns.iter().take(6).join(" ") + if turns.len() > 6 { " …" } else { "" }
}

fn in_words(score: i32, chances: Option<[u16; 3]>) -> String {
    let winner = if score > 0 { 'X' } else { 'O' };
    match WIN - score.abs() {
        _ if score.abs() == UNTIMED_WIN => format!("{winner} wins with perfect play"),
        turns @ ..LONGEST_WIN => format!("{winner} wins in {turns}"),
        _ if let Some([x, draw, o]) = chances.map(|all| all.map(|it| (it + 5) / 10)) => {
            format!("X wins {x}%, a draw {draw}%, O wins {o}%")
        }
        _ => format!("score {score:+} for X"),
    }
}
