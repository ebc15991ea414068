//! Turns and positions as text, in our own notation.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::fen::{is_fen, parse_fen};
use super::point::Point;
use super::point_set::PointSet;
use super::position::{Army, Position, Side};
use super::rules::{MillReward, Rules};
use super::turn::Turn;
use crate::base::error::{Error, Locate, Result, bad_input};
use crate::base::input::{Named, quoted, whole};

const LONGEST_TURN: usize = "a1-a4xb2".len();
const PASS: &str = "pass";
/// Follows the side to move of a position in which the other has earned another turn.
const MISSES_TURN: &str = "-passes";

impl Turn {
    /// Reads a turn whose points are written as `point` reads them.
    pub(super) fn parse(text: &str, point: fn(&str) -> Result<Point>) -> Result<Self> {
        if text.eq_ignore_ascii_case(PASS) {
            return Ok(Self::PASS);
        }
        let read = || -> Result<Self> {
            let (moved, victim) = match text.split_once(['x', 'X']) {
                Some((moved, victim)) => (moved, Some(point(victim)?)),
                None => (text, None),
            };
            let turn = match moved.split_once('-') {
                Some((from, to)) => Self::shift(point(from)?, point(to)?),
                None => Self::place(point(moved)?),
            };
            match turn.from() == Some(turn.to()) {
                true => Err(bad_input!("it goes nowhere")),
                false => Ok(victim.map_or(turn, |victim| turn.shooting(victim))),
            }
        };
        read().map_err(|cause| {
            bad_input!("{} is not a turn such as d2, d2-d3 or a1-a4xb2: {cause}", quoted(text))
        })
    }

    /// Writes the turn at the start of `bytes`, and gives its length.
    #[inline]
    fn write(self, bytes: &mut [u8; LONGEST_TURN]) -> usize {
        if self == Self::PASS {
            bytes[..PASS.len()].copy_from_slice(PASS.as_bytes());
            return PASS.len();
        }
        let mut length = 0;
        if let Some(from) = self.from() {
            [bytes[0], bytes[1]] = from.letters();
            (bytes[2], length) = (b'-', 3);
        }
        [bytes[length], bytes[length + 1]] = self.to().letters();
        let Some(victim) = self.shot() else { return length + 2 };
        bytes[length + 2] = b'x';
        [bytes[length + 3], bytes[length + 4]] = victim.letters();
        length + 5
    }

    /// Sorts as the notation does, without writing it.
    #[inline(always)]
    pub(super) fn alphabetical_key(self) -> u64 {
        let key = |point: Point| u64::from(u16::from_be_bytes(point.letters()));
        let (to, victim) = (key(self.to()), self.shot().map_or(0, key));
        let (first, second) = match self.from() {
            Some(from) => (key(from), to),
            None => (to, if victim == 0 { 0 } else { u16::MAX.into() }),
        };
        first << 32 | second << 16 | victim
    }
}

/// Turns are ordered alphabetically by their notation.
impl Ord for Turn {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.alphabetical_key().cmp(&other.alphabetical_key())
    }
}

impl PartialOrd for Turn {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        write_turns(&[*self], &mut text);
        f.pad(&text)
    }
}

impl fmt::Debug for Turn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if *self == Self::NULL { f.write_str("none") } else { fmt::Display::fmt(self, f) }
    }
}

impl FromStr for Turn {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, str::parse)
    }
}

/// Appends turns to `text`, with spaces between.
pub fn write_turns(turns: &[Turn], text: &mut String) {
    let (mut bytes, mut end) = (vec![b' '; (LONGEST_TURN + 1) * turns.len()], 0);
    for turn in turns {
        end += 1 + turn.write(bytes[end..].first_chunk_mut().expect("there is room for each"));
    }
    text.push_str(str::from_utf8(&bytes[..end.saturating_sub(1)]).expect("turns are ASCII"));
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for side in Side::all() {
            let names = self.pieces(side).map(Point::name).sorted().join(",");
            write!(f, "{}/", if names.is_empty() { "-" } else { &names })?;
        }
        let hands = Side::all().map(|side| self.hand(side)).join(",");
        write!(f, "{hands}/{}", self.side_to_move().name())?;
        f.write_str(if self.mover.misses_turn() { MISSES_TURN } else { "" })
    }
}

impl Rules {
    /// Reads `start`, our notation or Sanmill's FEN, and checks that the position fits these rules.
    pub fn parse_position(&self, text: &str) -> Result<Position> {
        // A CSV file has an apostrophe before a leading `-`, to keep spreadsheets from calculating.
        let position = match text.trim().trim_start_matches('\'') {
            text if text.eq_ignore_ascii_case("start") => self.start(),
            text if is_fen(text) => parse_fen(text)?,
            text => self.parse_fields(text)?,
        };
        self.fitted(position)
    }

    /// Checks that a position fits these rules, and drops any bans that they do not have.
    pub fn fitted(&self, position: Position) -> Result<Position> {
        let fit = |army: Army| if self.ban_return { army } else { army.with_ban(PointSet::EMPTY) };
        let Position { mover, opponent } = position;
        self.check_fits(position).map(|()| Position { mover: fit(mover), opponent: fit(opponent) })
    }

    fn parse_fields(&self, text: &str) -> Result<Position> {
        let malformed = || {
            bad_input!(
                "{} is not a position: write `start`, or first's points, second's points, both \
                 hands and the side to move, as in a1,d2/b4/10,11/second. Sanmill's FEN is read too",
                quoted(text)
            )
        };
        let [first, second, hands, side] = text.split('/').collect_array().ok_or_else(malformed)?;
        let [first_hand, second_hand] = hands.split(',').collect_array().ok_or_else(malformed)?;
        let hand = |text| whole(text, 0..=self.pieces).at("pieces in hand");
        let first = parse_points(first, PointSet::EMPTY)?;
        let pieces = [first, parse_points(second, first)?];
        let passer = side.strip_suffix(MISSES_TURN);
        let side = Side::from_name(passer.unwrap_or(side))?;
        let position = Position::new(pieces, [hand(first_hand)?, hand(second_hand)?], side);
        Ok(Position { mover: position.mover.missing_turn(passer.is_some()), ..position })
    }

    fn check_fits(&self, position: Position) -> Result<()> {
        if let Some(point) = position.occupied().without(self.board.points).iter().next() {
            return Err(bad_input!("this board has no point {point}"));
        }
        if let Some(side) = Side::all().find(|&side| position.army(side).strength() > self.pieces) {
            let (name, has, most) = (side.name(), position.army(side).strength(), self.pieces);
            return Err(bad_input!(
                "{name} has {has} pieces on the board and in hand, but this variant has {most}"
            ));
        }
        if position.mover.misses_turn() && self.mill != MillReward::PlaysAgain {
            return Err(bad_input!("a side misses its turn only under mill=plays-again"));
        }
        if position.opponent.strength() < 3 {
            return Err(bad_input!(
                "{} has fewer than three pieces, so the game ended on an earlier turn",
                (!position.side_to_move()).name()
            ));
        }
        Ok(())
    }
}

fn parse_points(text: &str, taken: PointSet) -> Result<PointSet> {
    if text.trim() == "-" {
        return Ok(PointSet::EMPTY);
    }
    text.split(',').try_fold(PointSet::EMPTY, |set, name| match name.parse::<Point>()? {
        point if (set | taken).contains(point) => Err(bad_input!("{point} holds two pieces")),
        point => Ok(set | PointSet::of(point)),
    })
}
