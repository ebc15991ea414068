//! The boards of the family, and the options that redraw them.

use super::board::{AddedLines, Additions, Board};
use super::point_set::PointSet;
use super::squares::Squares;
use crate::base::error::{Result, bad_input};
use crate::base::input::choose;

const SPOKES: Squares = Squares {
    points: PointSet::SQUARES,
    move_spokes: PointSet::MIDPOINTS,
    mill_spokes: PointSet::MIDPOINTS,
};

pub const PLAIN: Board = Board::of(SPOKES);
pub const MOVES_ONLY: Board = Board::of(Squares { move_spokes: PointSet::SQUARES, ..SPOKES });
pub const DIAGONAL: Board =
    Board::of(Squares { mill_spokes: PointSet::SQUARES, ..MOVES_ONLY.squares });
pub const TWO_SQUARES: Board =
    Board::of(Squares { points: PointSet::from_bits(0xff_ff00), ..SPOKES });
pub const SESOTHO: Board = PLAIN.with(&CENTRE_IN_THE_MIDDLE);

const CENTRE_IN_THE_MIDDLE: Additions = Additions {
    points: PointSet::CENTRE,
    edges: lines(&["c4 d4", "d4 e4", "d3 d4", "d4 d5", "a1 b2", "a7 b6", "f6 g7", "f2 g1"]),
    mill_lines: lines(&["c4 d4 e4", "d3 d4 d5"]),
};
const CENTRE_ANYWHERE: Additions = Additions {
    mill_lines: lines(&["c4 d4 e4", "d3 d4 d5", "b4 c4 d4", "d4 e4 f4", "d2 d3 d4", "d4 d5 d6"]),
    ..CENTRE_IN_THE_MIDDLE
};

const DIAGONALS: [(&str, Board); 3] =
    [("true", DIAGONAL), ("false", PLAIN), ("moves-only", MOVES_ONLY)];
/// What `diagonals` is on a board whose additions include its own.
const OWN_DIAGONALS: &str = "outer";
const CENTRES: [(&str, &Additions); 2] =
    [("middle", &CENTRE_IN_THE_MIDDLE), ("any", &CENTRE_ANYWHERE)];

const fn lines(names: &[&str]) -> AddedLines {
    let (mut sets, mut index) = ([0; _], 0);
    while index < names.len() {
        sets[index] = PointSet::named(names[index]).bits();
        index += 1;
    }
    sets
}

impl Board {
    /// The value of the option `diagonals`.
    pub fn diagonals(&self) -> String {
        let squares = Squares { points: PointSet::SQUARES, ..self.squares };
        let is_it = |entry: &&(_, Board)| entry.1.squares == squares && self.additions.is_none();
        DIAGONALS.iter().find(is_it).map_or(OWN_DIAGONALS, |entry| entry.0).into()
    }

    pub(super) fn set_diagonals(&mut self, text: &str) -> Result<()> {
        match self.additions {
            None => {
                let chosen = choose("value", text, &DIAGONALS)?.squares;
                self.squares = Squares { points: self.squares.points, ..chosen };
            }
            Some(_) if text.eq_ignore_ascii_case(OWN_DIAGONALS) => {}
            Some(_) => return Err(bad_input!("the Sesotho board has diagonals of its own")),
        }
        Ok(())
    }

    /// The value of the option `centre`, which is empty for a board that has none.
    pub fn centre(&self) -> String {
        CENTRES.iter().filter(|entry| Some(entry.1) == self.additions).map(|it| it.0).collect()
    }

    pub(super) fn set_centre(&mut self, text: &str) -> Result<()> {
        let additions = *choose("value", text, &CENTRES)?;
        self.additions.ok_or_else(|| bad_input!("only sesotho-morabaraba has a centre"))?;
        *self = self.with(additions);
        Ok(())
    }
}
