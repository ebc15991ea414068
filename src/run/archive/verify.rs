//! Replaying the games of a file against the rules.

use super::reader::{GamesReader, WrittenGame};
use super::replay::{GameSetup, other_rules, replay};
use super::row::{GameRow, given, result_name};
use crate::base::error::{Error, Result, bad_input};
use crate::base::input::file::TextFile;
use crate::base::input::{quoted, whole};
use crate::game::{Ending, Game, Variant};

const MOST_NAMED: usize = 10;

#[derive(Clone, Copy, Default, serde::Serialize)]
pub struct Verified {
    pub games: u64,
    pub wrong: u64,
    pub right: u64,
    /// Legal, but resigned, agreed or broken off.
    pub ended_early: u64,
    /// Their rules are not known.
    pub unchecked: u64,
}

/// What came of one game.
struct CheckedGame {
    line: u64,
    standing: GameStanding,
    /// Its ending, if that is another program's.
    foreign_ending: Option<String>,
}

enum GameStanding {
    Right,
    EndedEarly,
    Wrong(Error),
    Unchecked(Error),
}

/// Checks every game, and tells `report` the line and the fault of each wrong one. `variant`
/// stands in place of the file's own.
pub fn verify(
    file: &TextFile,
    variant: Option<Variant>,
    threads: usize,
    notes: &mut Vec<String>,
    mut report: impl FnMut(u64, String) + Send,
) -> Result<Verified> {
    let mut reader = GamesReader::of_moves(file)?;
    let (mut verified, mut foreign_ending) = (Verified::default(), None);
    let (path, mut unknown_rules) = (file.path.display(), Vec::new());
    let hire = || {
        let mut setup = GameSetup::new(variant, None);
        move |game: &WrittenGame, _| game.as_row().map(|row| check(&row, &mut setup))
    };
    reader.side_by_side(threads, hire, |_, checked| {
        let CheckedGame { line, standing, foreign_ending: ending } = checked?;
        foreign_ending = foreign_ending.take().or(ending);
        verified.games += 1;
        match standing {
            GameStanding::Right => verified.right += 1,
            GameStanding::EndedEarly => verified.ended_early += 1,
            GameStanding::Wrong(fault) => {
                verified.wrong += 1;
                report(line, fault.to_string());
            }
            GameStanding::Unchecked(why) => {
                verified.unchecked += 1;
                if unknown_rules.len() < MOST_NAMED {
                    unknown_rules.push(format!("{path}:{line}: {why}"));
                }
            }
        }
        Ok(())
    })?;
    notes.extend(reader.notes());
    notes.extend(unknown_rules.iter().map(|why| format!("{why}. This game is not checked")));
    if let Some(text) = foreign_ending {
        notes.push(format!("endings such as {text} are not ours, and are not checked"));
    }
    match verified.games {
        0 => Err(bad_input!("{path} holds no game")),
        games if games == verified.unchecked => Err(bad_input!("{}", unknown_rules[0])),
        _ => Ok(verified),
    }
}

fn check(row: &GameRow, setup: &mut GameSetup) -> CheckedGame {
    let line = row.line;
    if let Err(why) = setup.variant_of(row) {
        return CheckedGame { line, standing: GameStanding::Unchecked(why), foreign_ending: None };
    }
    let ending = given(row.ending).and_then(|text| Ending::parse(text).ok());
    let standing = match setup.set_up(row).and_then(|game| is_played_out(game, row, ending)) {
        Ok(true) => GameStanding::Right,
        Ok(false) => GameStanding::EndedEarly,
        Err(fault) => GameStanding::Wrong(fault),
    };
    let foreign_ending = given(row.ending).filter(|_| ending.is_none()).map(quoted);
    CheckedGame { line, standing, foreign_ending }
}

/// Replays a game and checks what its row says of it.
fn is_played_out(game: &mut Game, row: &GameRow, ending: Option<Ending>) -> Result<bool> {
    let (result, length) = (replay(game, row, |_, _| Ok(()))?, game.turns().len());
    match (game.outcome(), result, ending) {
        (None, _, Some(said)) if said.is_by_the_rules() => {
            return Err(bad_input!(
                "the game is not over after its {length} turns, so its ending is not `{said}`"
            ));
        }
        (Some(outcome), Some(said), _) if said != outcome.winner => {
            let (real, said) = (outcome.result(), result_name(said));
            return Err(bad_input!("the result is `{real}`, not `{said}`{}", other_rules(game)));
        }
        (Some(outcome), _, Some(said)) if said != outcome.ending => {
            return Err(bad_input!("the ending is `{}`, not `{said}`", outcome.ending));
        }
        (_, Some(None), Some(said @ Ending::Resign))
        | (_, Some(Some(_)), Some(said @ Ending::Agreement)) => {
            let result = result_name(result.flatten());
            return Err(bad_input!("the ending `{said}` does not go with the result `{result}`"));
        }
        _ => {}
    }
    // A last move whose shot never came may be counted or not.
    let written = || row.move_text().map(|it| it.turns.len()).ok();
    let is_right = |turns| turns == length || Some(turns) == written();
    match given(row.turns) {
        Some(said) if !whole(said, 0..=usize::MAX).is_ok_and(is_right) => {
            Err(bad_input!("the game has {length} turns, not {}", quoted(said)))
        }
        _ => Ok(game.outcome().is_some_and(|outcome| !outcome.ending.is_early())),
    }
}
