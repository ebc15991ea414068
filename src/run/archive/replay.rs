//! Playing a row's turns again.

use super::row::{GameRow, given};
use crate::base::error::{Result, bad_input};
use crate::base::input::Settings;
use crate::game::{Ending, Game, Outcome, Turn, Variant, Winner};

/// A game that is set up afresh for each row.
pub struct GameSetup {
    game: Game,
    /// The variant for all rows, if the user has chosen one.
    chosen: Option<Variant>,
    /// That for a row which names none.
    fallback: Option<Variant>,
    /// The last variant that a row named, and how it spelt it.
    last: (Variant, String),
}

impl GameSetup {
    pub fn new(chosen: Option<Variant>, fallback: Option<Variant>) -> Self {
        Self { game: Game::new(Variant::default()), chosen, fallback, last: Default::default() }
    }

    pub fn variant_of(&mut self, row: &GameRow) -> Result<Variant> {
        match (self.chosen, given(row.variant)) {
            (Some(chosen), _) => Ok(chosen),
            (None, None) => self
                .fallback
                .ok_or_else(|| bad_input!("no `variant` is given: name one with --variant")),
            (None, Some(name)) => {
                if name != self.last.1 {
                    let variant = Variant::from_any_name(name)
                        .map_err(|cause| bad_input!("{cause}. Or name one with --variant"));
                    self.last = (variant?, name.to_owned());
                }
                Ok(self.last.0)
            }
        }
    }

    pub fn set_up(&mut self, row: &GameRow) -> Result<&mut Game> {
        let variant = row.check().and_then(|()| self.variant_of(row))?;
        let start = row.start_in(&variant)?;
        match (*self.game.variant(), self.game.start()) == (variant, start) {
            true => self.game.restart(),
            false => self.game = Game::from_position(variant, start),
        }
        Ok(&mut self.game)
    }
}

/// Plays a row's turns, and any ending that it states and the rules could not give. `visit` sees
/// each legal turn first. It gives the result that the row states.
pub fn replay(
    game: &mut Game,
    row: &GameRow,
    visit: impl FnMut(&Game, Turn) -> Result<()>,
) -> Result<Option<Winner>> {
    let moves = row.move_text()?;
    play_turns(game, row, &moves.turns, visit)?;
    let result = row.result_with(moves.result)?;
    match (game.outcome(), given(row.ending).map(Ending::parse), result) {
        (None, Some(Ok(ending)), _) if ending.is_forfeit() => game.forfeit(ending),
        (None, Some(Ok(ending)), Some(winner)) if ending.is_early() => {
            game.end_early(Outcome { winner, ending })
        }
        _ => {}
    }
    Ok(result)
}

pub fn play_turns(
    game: &mut Game,
    row: &GameRow,
    turns: &[Turn],
    mut visit: impl FnMut(&Game, Turn) -> Result<()>,
) -> Result<()> {
    let is_played_out =
        || given(row.ending).is_some_and(|it| Ending::parse(it).is_ok_and(Ending::is_by_the_rules));
    for (number, &turn) in (1..).zip(turns) {
        while turn != Turn::PASS && game.sits_out() {
            visit(game, Turn::PASS)?;
            game.play_legal(Turn::PASS);
        }
        // A player may resign at the sight of a mill, before its shot.
        if number == turns.len() && game.awaits_shot(turn) && !is_played_out() {
            break;
        }
        game.check(turn).map_err(|why| bad_input!("turn {number}: {why}{}", other_rules(game)))?;
        visit(game, turn)?;
        game.play_legal(turn);
    }
    // A limit may have ended the game with a pass that is left out.
    if game.sits_out() && is_played_out() {
        visit(game, Turn::PASS)?;
        game.play_legal(Turn::PASS);
    }
    Ok(())
}

/// For a game that has ended by a rule on which servers differ, a sentence that names the option.
pub fn other_rules(game: &Game) -> String {
    let option = match game.outcome().map(|outcome| (outcome.ending, outcome.winner)) {
        Some((Ending::Repetition, _)) => "repetition=false",
        Some((Ending::ThreePieceLimit, _)) => "three_piece_limit=0",
        Some((Ending::QuietLimit, _)) => "quiet_limit=0",
        Some((Ending::TurnLimit, _)) => "turn_limit=100000",
        Some((Ending::FullBoard, None)) => "full_board=first-loses",
        Some((Ending::Blocked, Some(_))) => "blocked=passes",
        _ => return String::new(),
    };
    let (mut variant, (key, value)) = (*game.variant(), option.split_once('=').unwrap_or_default());
    variant.rules.set(key, value).expect("each is an option");
    format!(". If it was played with {option}, give --variant {variant}")
}
