//! One game as the text of a file, and what its result means.

use std::borrow::Cow;

use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::{Named, is_same_name, quoted};
use crate::game::{MoveText, Position, Rules, Side, Variant, Winner};

/// The columns that have a meaning here, in the order of the fields of a [`GameRow`].
pub const KNOWN: [&str; 11] = [
    "cell", "game", "pair", "variant", "first", "second", "result", "ending", "turns", "fen",
    "moves",
];

pub const NO_GAME: &str = "a player's name is missing, so this row is no game: if it holds totals, units or a note, remove it";

/// The name of a column, and a game's value in it.
pub type NamedValue<'a> = (Cow<'a, str>, Cow<'a, str>);

/// A column that the file lacks is `None`.
#[derive(Default)]
pub struct GameRow<'a> {
    pub line: u64,
    pub cell: Option<&'a str>,
    pub game: Option<&'a str>,
    pub pair: Option<&'a str>,
    pub variant: Option<&'a str>,
    pub first: Option<&'a str>,
    pub second: Option<&'a str>,
    pub result: Option<&'a str>,
    pub ending: Option<&'a str>,
    pub turns: Option<&'a str>,
    /// The position that the game starts from, if it is not the empty board.
    pub fen: Option<&'a str>,
    pub moves: Option<&'a str>,
    /// What the file calls the two sides, if it names them for their colours.
    pub colours: Option<[&'static str; 2]>,
    pub is_pgn: bool,
    /// Why the game cannot be trusted, whatever else it says.
    pub fault: Option<String>,
}

/// Text that is not empty.
pub fn given(text: Option<&str>) -> Option<&str> {
    text.filter(|text| !text.is_empty())
}

/// How R, pandas and spreadsheets write that there is no value.
pub fn is_missing(text: &str) -> bool {
    text.len() <= 4
        && ["", "NA", "NaN", "N/A", "#N/A", "null", "<NA>"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(text))
}

impl<'a> GameRow<'a> {
    pub(super) fn new(
        line: u64,
        values: [Option<&'a str>; KNOWN.len()],
        colours: Option<[&'static str; 2]>,
    ) -> Self {
        let [cell, game, pair, variant, first, second, result, ending, turns, fen, moves] = values;
        let [cell, game, pair, variant, ending, turns, fen, moves] =
            [cell, game, pair, variant, ending, turns, fen, moves]
                .map(|text| text.map(|text| if is_missing(text) { "" } else { text }));
        let row = Self { cell, game, pair, variant, first, second, result, ..Self::default() };
        Self { line, ending, turns, fen, moves, colours, ..row }
    }

    pub fn check(&self) -> Result<()> {
        self.fault.as_ref().map_or(Ok(()), |fault| Err(bad_input!("{fault}")))
    }

    pub fn move_text(&self) -> Result<MoveText> {
        MoveText::parse(self.moves.unwrap_or_default())
    }

    pub fn start_in(&self, variant: &Variant) -> Result<Position> {
        given(self.fen).map_or(Ok(variant.start()), |fen| variant.position(fen)).at("FEN")
    }

    /// Whether it starts from anything but the empty board and full hands. Where its variant is not
    /// known, any two equal hands may be full.
    pub fn is_set_up(&self) -> bool {
        let Some(fen) = given(self.fen) else { return false };
        if let Some(Ok(variant)) = given(self.variant).map(Variant::from_any_name) {
            return !variant.position(fen).is_ok_and(|it| it == variant.start());
        }
        let is_start =
            |it: Position| it == Rules { pieces: it.mover.hand(), ..Rules::ROOMIEST }.start();
        !Rules::ROOMIEST.parse_position(fen).is_ok_and(is_start)
    }

    /// For a game that must have a result.
    pub fn winner(&self) -> Result<Winner> {
        self.result_with(None)?.ok_or_else(|| bad_input!("this game has no result"))
    }

    /// By its column, and by the result that its turns end in. `None` if neither tells.
    pub fn result_with(&self, after_turns: Option<Winner>) -> Result<Option<Winner>> {
        match (self.stated_result()?, after_turns) {
            (Some(stated), Some(other)) if stated != other => Err(bad_input!(
                "the result is given as `{}`, but after the turns as `{}`",
                result_name(stated),
                result_name(other)
            )),
            (stated, other) => Ok(stated.or(other)),
        }
    }

    fn stated_result(&self) -> Result<Option<Winner>> {
        let text = self.result.unwrap_or_default();
        let is = |player: Option<&str>| given(player).is_some_and(|name| is_same_name(name, text));
        let named = match (is(self.first), is(self.second)) {
            (true, false) => Some(Some(Side::First)),
            (false, true) => Some(Some(Side::Second)),
            _ => None,
        };
        match (self.spelt_result(text), named) {
            (Some(spelt), Some(named)) if spelt != named => Err(bad_input!(
                "the result {} is also a player's name, so it is ambiguous: write 1-0 or 0-1",
                quoted(text)
            )),
            (Some(winner), _) | (None, Some(winner)) => Ok(Some(winner)),
            (None, None) if is_missing(text) || ["*", "?", "0-0", "0:0", "0–0"].contains(&text) => {
                Ok(None)
            }
            (None, None) if text.parse::<f64>().is_ok() => Err(bad_input!(
                "the result {} could be a score or a player's number: write 1-0, 0-1 or 1/2-1/2. If this row holds totals, remove it",
                quoted(text)
            )),
            (None, None) => {
                let is_like_date = text.contains(|c: char| c.is_ascii_digit())
                    && text.contains(['-', '/', '.', ':']);
                let hint = match is_like_date {
                    true => "A spreadsheet may have turned it into a date",
                    false => "If this row holds no game, such as one of units or totals, remove it",
                };
                Err(bad_input!(
                    "{} is not a result: write first, second, draw, 1-0, 0-1, 1/2-1/2 or the winner's name. {hint}",
                    quoted(text)
                ))
            }
        }
    }

    fn spelt_result(&self, text: &str) -> Option<Winner> {
        let plain = |text: &str| match text {
            "first" | "1-0" => Some(Some(Side::First)),
            "second" | "0-1" => Some(Some(Side::Second)),
            "draw" | "tie" | "1/2-1/2" | "½-½" | "0.5-0.5" | "0,5-0,5" => Some(None),
            _ => None,
        };
        // Nearly every row has a plain spelling, which needs no copy.
        plain(text).or_else(|| {
            let text = text.to_lowercase().replace(['–', '−', ':'], "-").replace(' ', "");
            let coloured = || {
                let colours = self.colours?;
                // `D` is a draw beside white and black, and would be either that or dark.
                let is_letter = |colour: &str| text == colour[..1] && text != "d";
                let is_meant = |colour: &str| text == colour || is_letter(colour);
                let side = Side::all().find(|&side| is_meant(colours[side as usize]));
                side.map(Some).or((text == "d" && !colours.contains(&"dark")).then_some(None))
            };
            plain(&text).or_else(coloured)
        })
    }
}

pub fn result_name(winner: Winner) -> &'static str {
    winner.map_or("draw", Side::name)
}

/// The result as PGN writes it.
pub fn result_score(result: Option<Winner>) -> &'static str {
    result.map_or("*", |winner| winner.map_or("1/2-1/2", |side| ["1-0", "0-1"][side as usize]))
}

/// The plainest spelling of a result that is not also the name of a player who did not win.
pub fn clear_result(winner: Winner, players: [&str; 2]) -> &'static str {
    let is_clear = |text: &&str| {
        Side::all().all(|side| Some(side) == winner || !is_same_name(players[side as usize], text))
    };
    // Only a draw can have both of the others taken.
    [result_name(winner), result_score(Some(winner))].into_iter().find(is_clear).unwrap_or("tie")
}
