//! Positions in Sanmill's FEN, such as `O*O*****/***O**@*/@***@*** w m s 3 0 3 0 0 0 -1 -1 -1 -1 0 0 1`.
//!
//! After the board come the side to move, the phase, the next action, each side's pieces on the
//! board and in hand, each side's pending shots, both ends of each side's last move into a mill,
//! and counters that start afresh here.

use itertools::Itertools;

use super::point::Point;
use super::point_set::PointSet;
use super::position::{Position, Side};
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::{Named, choose, quoted, whole};

const PIECES: [char; 2] = ['O', '@'];
const EMPTY: char = '*';
const SIDES: [(&str, Side); 2] = [("w", Side::First), ("b", Side::Second)];

/// The squares go from the inside out, each clockwise from its top midpoint.
fn point(square: usize, place: usize) -> Point {
    Point::new((8 * (2 - square) + (place + 1) % 8) as u32)
}

/// Whether text is meant as a FEN. Our own notation has none of its letters for the board.
pub fn is_fen(text: &str) -> bool {
    let square = text.trim_start().split_once('/').map_or("", |(square, _)| square);
    !square.is_empty() && square.chars().all(|letter| "O@*X".contains(letter))
}

/// The last moves are read as bans.
pub(super) fn parse_fen(text: &str) -> Result<Position> {
    let fields = text.split_whitespace().collect_vec();
    let [board, side, _phase, action, on_board_1, hand_1, on_board_2, hand_2, ref rest @ ..] =
        fields[..]
    else {
        return Err(bad_input!(
            "the FEN {} is cut short: it needs the board, the side to move, the phase, the action and four counts",
            quoted(text)
        ));
    };
    if action == "r" || rest.iter().take(2).any(|shots| *shots != "0") {
        return Err(bad_input!(
            "this FEN is in the middle of a turn, with a shot pending: give the position after the shot"
        ));
    }
    let pieces = parse_board(board)?;
    for (side, said) in Side::all().zip([on_board_1, on_board_2]) {
        let count = pieces[side as usize].len();
        if said.parse() != Ok(count) {
            let has = format!("the FEN's board has {count} of {}'s pieces", side.name());
            return Err(bad_input!("{has}, but its count is {}", quoted(said)));
        }
    }
    let hand = |text| whole(text, 0..=12).at("pieces in hand");
    let hands = [hand(hand_1)?, hand(hand_2)?];
    let mut position = Position::new(pieces, hands, *choose("side to move", side, &SIDES)?);
    // An older form numbers the points from 8, and has 0 for none.
    let first_number = if rest.contains(&"ids:nodes") || rest.contains(&"-1") { 0 } else { 8 };
    let numbered = |text: &str| {
        let number = text.parse::<usize>().ok()?.checked_sub(first_number).filter(|&it| it < 24)?;
        Some(PointSet::of(point(number / 8, number % 8)))
    };
    let last_moves = rest.get(2..6).unwrap_or_default().chunks(2);
    for (side, ends) in Side::all().zip(last_moves) {
        let ban = numbered(ends[0]).zip(numbered(ends[1])).map(|(from, to)| from | to);
        let is_mover = side == position.side_to_move();
        let army = if is_mover { &mut position.mover } else { &mut position.opponent };
        *army = army.with_ban(ban.unwrap_or(PointSet::EMPTY));
    }
    Ok(position)
}

fn parse_board(text: &str) -> Result<[PointSet; 2]> {
    let squares = text.split('/').collect_vec();
    if squares.len() != 3 || squares.iter().any(|square| square.chars().count() != 8) {
        let board = quoted(text);
        return Err(bad_input!("the FEN's board {board} is not three squares of eight points"));
    }
    let mut pieces = [PointSet::EMPTY; 2];
    for (square, letters) in squares.iter().enumerate() {
        for (place, letter) in letters.chars().enumerate().filter(|it| it.1 != EMPTY) {
            let side = PIECES.iter().position(|&piece| piece == letter);
            let side = side.ok_or_else(|| match quoted(&letter.to_string()) {
                _ if letter == 'X' => bad_input!(
                    "the FEN marks a point with X, which is a rule that no variant here has"
                ),
                shown => bad_input!("the FEN's board may hold only O, @ and *, not {shown}"),
            })?;
            pieces[side] = pieces[side] | PointSet::of(point(square, place));
        }
    }
    Ok(pieces)
}

impl Position {
    /// Our own notation where a FEN would lose a piece on the centre, or an extra turn.
    pub(crate) fn fen(self) -> String {
        if self.occupied().intersects(PointSet::CENTRE) || self.mover.misses_turn() {
            return self.to_string();
        }
        let letter = |point| {
            let owner = Side::all().find(|&side| self.army(side).pieces().contains(point));
            owner.map_or(EMPTY, |side| PIECES[side as usize])
        };
        let letters = |square| (0..8).map(|place| letter(point(square, place))).join("");
        let board = (0..3).map(letters).join("/");
        let count = |side| format!("{} {}", self.army(side).pieces().len(), self.hand(side));
        let counts = Side::all().map(count).join(" ");
        let (side, _) = SIDES[self.side_to_move() as usize];
        let phase = if self.mover.hand() > 0 { "p p" } else { "m s" };
        let last_move = |side| {
            let army = self.army(side);
            let number = |ends: PointSet| (0..24).find(|at| ends.contains(point(at / 8, at % 8)));
            let ends =
                number(army.ban().without(army.pieces())).zip(number(army.ban() & army.pieces()));
            ends.map_or("-1 -1".into(), |(from, to)| format!("{from} {to}"))
        };
        let last_moves = Side::all().map(last_move).join(" ");
        format!("{board} {side} {phase} {counts} 0 0 {last_moves} 0 0 1 ids:nodes")
    }
}
