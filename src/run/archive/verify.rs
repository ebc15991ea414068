//! Replaying the games of a file against the rules.

use super::reader::GamesReader;
use super::replay::{GameSetup, other_rules, replay};
use super::row::{GameRow, given, result_name};
use crate::base::error::{Result, bad_input};
use crate::base::input::file::TextFile;
use crate::base::input::{quoted, whole};
use crate::game::{Ending, Game, MoveText, Variant};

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

/// Checks every game, and tells `report` the line and the fault of each wrong one. `variant`
/// stands in place of the file's own.
pub fn verify(
    file: &TextFile,
    variant: Option<Variant>,
    notes: &mut Vec<String>,
    mut report: impl FnMut(u64, String),
) -> Result<Verified> {
    let (mut reader, mut setup) = (GamesReader::of_moves(file)?, GameSetup::new(variant, None));
    let (mut verified, mut foreign_ending) = (Verified::default(), None);
    let (path, mut unknown_rules) = (file.path.display(), Vec::new());
    while let Some(row) = reader.next_game()? {
        verified.games += 1;
        if let Err(why) = setup.variant_of(&row) {
            verified.unchecked += 1;
            if unknown_rules.len() < MOST_NAMED {
                unknown_rules.push(format!("{path}:{}: {why}", row.line));
            }
            continue;
        }
        let ending = given(row.ending).and_then(|text| {
            Ending::parse(text)
                .inspect_err(|_| _ = foreign_ending.get_or_insert_with(|| quoted(text)))
                .ok()
        });
        match setup.set_up(&row).and_then(|game| is_played_out(game, &row, ending)) {
            Ok(true) => verified.right += 1,
            Ok(false) => verified.ended_early += 1,
            Err(fault) => {
                verified.wrong += 1;
                report(row.line, fault.to_string());
            }
        }
    }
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
    let written = || MoveText::parse(row.moves.unwrap_or_default()).map(|it| it.turns.len()).ok();
    let is_right = |turns| turns == length || Some(turns) == written();
    match given(row.turns) {
        Some(said) if !whole(said, 0..=usize::MAX).is_ok_and(is_right) => {
            Err(bad_input!("the game has {length} turns, not {}", quoted(said)))
        }
        _ => Ok(game.outcome().is_some_and(|outcome| !outcome.ending.is_early())),
    }
}
