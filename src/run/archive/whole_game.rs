//! One game with all that its file says of it, on its way from one format to another.

use super::pgn_writer::{move_text, write_game};
use super::replay::{GameSetup, play_turns};
use super::row::{GameRow, clear_result, given, result_score};
use crate::base::error::{Error, Locate, Result, bad_input};
use crate::base::input::Named;
use crate::game::{MoveText, Rules, Side, Variant, Winner, is_fen, write_turns};

/// The column for the turns as they were written, where they have comments or variations.
pub const ANNOTATED: &str = "annotated_moves";

pub struct WholeGame {
    /// Columns and their values.
    pub fields: Vec<(String, String)>,
    moves: MoveText,
    result: Option<Winner>,
    starter: Side,
}

impl WholeGame {
    /// Also tells whether it breaks the rules, where its variant is known.
    pub fn new(row: &GameRow, number: u64, setup: &mut GameSetup) -> Result<(Self, bool)> {
        let mut moves = MoveText::parse(row.moves.unwrap_or_default())?;
        let result = row.result_with(moves.result)?;
        let variant = setup.variant_of(row).ok();
        let played = variant.map(|_| {
            let game = setup.set_up(row)?;
            play_turns(game, row, &moves.turns, |_, _| Ok(()))?;
            // With the passes that were left out, the turns can be numbered by their sides.
            if game.turns().len() > moves.turns.len() && !moves.is_annotated {
                moves.turns = game.turns().to_vec();
            }
            Ok::<_, Error>(game.outcome())
        });
        let outcome = played.as_ref().and_then(|played| *played.as_ref().ok()?);
        let agreeing = outcome.filter(|outcome| Some(outcome.winner) == result);
        let ending = agreeing.map(|outcome| outcome.ending.name());
        let players = [row.first, row.second].map(Option::unwrap_or_default);
        let result_text = result.map_or("", |winner| clear_result(winner, players));
        let mut turns = String::new();
        write_turns(&moves.turns, &mut turns);
        let (number, length) = (number.to_string(), moves.turns.len().to_string());
        let variant = variant.map(|variant| variant.to_string());
        let fields = [
            ("cell", row.cell),
            ("game", row.game.or(Some(&number))),
            ("pair", row.pair),
            ("variant", variant.as_deref().or(row.variant)),
            ("first", row.first),
            ("second", row.second),
            ("result", Some(result_text)),
            ("ending", given(row.ending).or(ending).or(Some(""))),
            ("turns", given(row.turns).or(Some(if turns.is_empty() { "" } else { &length }))),
            ("moves", Some(&*turns)),
            ("fen", row.fen),
            (ANNOTATED, row.moves.filter(|_| moves.is_annotated)),
        ];
        let fields = fields
            .into_iter()
            .filter_map(|(column, value)| Some((column.to_owned(), value?.to_owned())))
            .collect();
        let start = given(row.fen).and_then(|fen| Rules::ROOMIEST.parse_position(fen).ok());
        let starter = start.map_or(Side::First, |start| start.side_to_move());
        Ok((Self { fields, moves, result, starter }, played.is_some_and(|played| played.is_err())))
    }

    /// A name that is taken gets a number.
    pub fn add_others(&mut self, others: Vec<(String, String)>) {
        for (column, value) in others {
            let mut names = std::iter::once(column.clone())
                .chain((2..).map(|number| format!("{column}_{number}")));
            let name =
                names.find(|name| self.field(name).is_none()).expect("there is no end to them");
            self.fields.push((name, value));
        }
    }

    pub fn field(&self, column: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.0 == column).map(|field| &*field.1)
    }

    pub fn write_pgn(mut self, to: &mut String) -> Result<()> {
        let result = result_score(self.result);
        let moves = match given(self.field(ANNOTATED)) {
            None => move_text(&self.moves.turns, self.starter, result),
            Some(text) => {
                let read = MoveText::parse(text).at(format_args!("`{ANNOTATED}`"))?;
                if read.turns != self.moves.turns
                    || read.result.is_some() && read.result != self.result
                {
                    return Err(bad_input!(
                        "`{ANNOTATED}` is of another game than `moves` and `result`: correct it, or empty it"
                    ));
                }
                // A text that may be followed by nothing more has its result already.
                let with_result = format!("{text}\n{result}");
                if MoveText::parse(&with_result).is_ok() { with_result } else { text.to_owned() }
            }
        };
        let is_set_up = given(self.field("fen")).is_some();
        self.fields.retain_mut(|(column, value)| {
            match &**column {
                "result" => *value = result.into(),
                "variant" if let Ok(variant) = value.parse::<Variant>() => *value = variant.title(),
                "fen"
                    if !is_fen(value)
                        && let Ok(start) = Rules::ROOMIEST.parse_position(value) =>
                {
                    *value = start.fen()
                }
                _ => {}
            }
            let is_blank =
                value.is_empty() && ["variant", "ending", "turns", "fen"].contains(&&**column);
            !is_blank && !["moves", "set_up", ANNOTATED].contains(&&**column)
        });
        self.fields.extend(is_set_up.then(|| ("set_up".into(), "1".into())));
        write_game(&self.fields, &moves, to);
        Ok(())
    }
}
