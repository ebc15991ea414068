//! One game with all that its file says of it, on its way from one format to another.

use std::borrow::Cow;

use super::pgn_writer::{move_text, pgn_of};
use super::reader::WrittenGame;
use super::replay::{GameSetup, play_turns};
use super::row::{NamedValue, clear_result, given, result_score};
use crate::base::error::{Error, Locate, Result, bad_input};
use crate::base::input::Named;
use crate::game::{MoveText, Rules, Side, Variant, Winner, is_fen, write_turns};

/// The column for the turns as they were written, where they have comments or variations.
pub const ANNOTATED: &str = "annotated_moves";

pub struct WholeGame<'a> {
    pub fields: Vec<NamedValue<'a>>,
    /// It breaks the rules, as far as its variant is known.
    pub is_illegal: bool,
    moves: MoveText,
    result: Option<Winner>,
    starter: Side,
}

impl<'a> WholeGame<'a> {
    pub fn new(written: &'a WrittenGame, number: u64, setup: &mut GameSetup) -> Result<Self> {
        let row = &written.as_row()?;
        let mut moves = row.check().and_then(|()| row.move_text())?;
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
        let length = if turns.is_empty() { String::new() } else { moves.turns.len().to_string() };
        let text = |text: Option<&'a str>| text.map(Cow::from);
        let fields = [
            ("cell", text(row.cell)),
            ("game", text(row.game).or_else(|| Some(number.to_string().into()))),
            ("pair", text(row.pair)),
            ("variant", variant.map(|variant| variant.to_string().into()).or(text(row.variant))),
            ("first", text(row.first)),
            ("second", text(row.second)),
            ("result", text(Some(result_text))),
            ("ending", text(given(row.ending).or(ending).or(Some("")))),
            ("turns", text(given(row.turns)).or(Some(length.into()))),
            ("moves", Some(turns.into())),
            ("fen", text(row.fen)),
            (ANNOTATED, text(row.moves.filter(|_| moves.is_annotated))),
        ];
        let fields = fields.into_iter().filter_map(|(name, value)| Some((name.into(), value?)));
        let start = given(row.fen).and_then(|fen| Rules::ROOMIEST.parse_position(fen).ok());
        let starter = start.map_or(Side::First, |start| start.side_to_move());
        let is_illegal = played.is_some_and(|played| played.is_err());
        let mut game = Self { fields: fields.collect(), is_illegal, moves, result, starter };
        written.other_fields().into_iter().for_each(|field| game.add(field));
        Ok(game)
    }

    /// A name that is taken gets a number.
    fn add(&mut self, (column, value): NamedValue<'a>) {
        let numbered = (2..).map(|number| format!("{column}_{number}").into());
        let mut names = std::iter::once(column.clone()).chain(numbered);
        let name = names.find(|name| self.field(name).is_none()).expect("there is no end to them");
        self.fields.push((name, value));
    }

    pub fn has_garbled_header(&self) -> bool {
        let is_garbled =
            |name: &str| !name.is_ascii() && name.contains(char::REPLACEMENT_CHARACTER);
        self.fields.iter().any(|field| is_garbled(&field.0))
    }

    pub fn field(&self, column: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.0 == column).map(|field| &*field.1)
    }

    pub fn into_pgn(mut self) -> Result<String> {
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
                "variant" if let Ok(variant) = value.parse::<Variant>() => {
                    *value = variant.title().into()
                }
                "fen"
                    if !is_fen(value)
                        && let Ok(start) = Rules::ROOMIEST.parse_position(value) =>
                {
                    *value = start.fen().into()
                }
                _ => {}
            }
            let is_blank =
                value.is_empty() && ["variant", "ending", "turns", "fen"].contains(&&**column);
            !is_blank && !["moves", "set_up", ANNOTATED].contains(&&**column)
        });
        self.fields.extend(is_set_up.then(|| ("set_up".into(), "1".into())));
        Ok(pgn_of(&self.fields, &moves))
    }
}
