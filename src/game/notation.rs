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

/// By the index of the victim: the letters of a shot, from the lowest byte up.
static SHOTS: [u64; 32] = {
    let (mut shots, mut victim) = ([0; 32], 0);
    while victim < 32 {
        shots[victim] = after(b'x', name_of(victim));
        victim += 1;
    }
    shots
};

/// The same by the origin and the target of a move.
static MOVES: [[u64; 32]; 32] = {
    let (mut moves, mut entry) = ([[0; 32]; 32], 0);
    while entry < 32 * 32 {
        let (from, to) = (name_of(entry / 32), name_of(entry % 32));
        moves[entry / 32][entry % 32] = match from {
            0 => to,
            _ if from == to => u32::from_le_bytes(*b"pass") as u64,
            _ => from | after(b'-', to) << 16,
        };
        entry += 1;
    }
    moves
};

/// 0 for an index that no point has.
const fn name_of(index: usize) -> u64 {
    match Point::exists(index as u32) {
        true => u16::from_le_bytes(Point::new(index as u32).letters()) as u64,
        false => 0,
    }
}

const fn after(sign: u8, name: u64) -> u64 {
    if name == 0 { 0 } else { sign as u64 | name << 8 }
}

#[inline(always)]
fn length_of(letters: u64) -> usize {
    (letters | 1).ilog2() as usize / 8 + 1
}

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

    /// The turn that a text begins with, if that is written as we write it, and the rest of the text.
    #[inline(always)]
    pub(super) fn split_off_plain(text: &[u8]) -> Option<(Self, &[u8])> {
        let (moved, rest) = match *text {
            [a, b, b'-', c, d, ref rest @ ..] => {
                let (from, to) = (Point::named(a, b)?, Point::named(c, d)?);
                (Some(Self::shift(from, to)).filter(|_| from != to)?, rest)
            }
            [a, b, ref rest @ ..] => (Self::place(Point::named(a, b)?), rest),
            _ => return None,
        };
        match *rest {
            [b'x', a, b, ref rest @ ..] => Some((moved.shooting(Point::named(a, b)?), rest)),
            _ => Some((moved, rest)),
        }
    }

    /// Its letters, from the lowest byte up, and how many they are. Tables spare every branch.
    #[inline(always)]
    fn letters(self) -> (u64, usize) {
        let [victim, to, from, _] = self.number().to_le_bytes();
        let moved = MOVES[usize::from(from % 32)][usize::from(to % 32)];
        let letters = moved | SHOTS[usize::from(victim % 32)] << (8 * length_of(moved));
        (letters, length_of(letters))
    }

    /// Sorts as the notation does, without writing it.
    #[inline(always)]
    fn alphabetical_key(self) -> u64 {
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
        let (letters, length) = self.letters();
        f.pad(ascii(&letters.to_le_bytes()[..length]))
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
        match Self::split_off_plain(text.as_bytes()) {
            Some((turn, [])) => Ok(turn),
            _ => Self::parse(text, str::parse),
        }
    }
}

/// Appends turns to `text`, with spaces between.
pub fn write_turns(turns: &[Turn], text: &mut String) {
    let mut bytes = Vec::new();
    write_turns_as_bytes(turns, &mut bytes);
    text.push_str(ascii(&bytes));
}

pub fn write_turns_as_bytes(turns: &[Turn], bytes: &mut Vec<u8>) {
    let mut end = bytes.len();
    bytes.resize(end + (LONGEST_TURN + 1) * turns.len(), 0);
    let all = &mut bytes[..];
    for turn in turns {
        let (letters, length) = turn.letters();
        let room: &mut [u8; LONGEST_TURN + 1] = all[end..].first_chunk_mut().expect("it was made");
        *room.first_chunk_mut().expect("it is one longer") = letters.to_le_bytes();
        room[length] = b' ';
        end += length + 1;
    }
    bytes.truncate(end - usize::from(!turns.is_empty()));
}

impl Position {
    /// Appends it in our notation.
    pub(crate) fn write(self, bytes: &mut Vec<u8>) {
        for side in Side::all() {
            write_points(self.army(side).pieces(), bytes);
            bytes.push(b'/');
        }
        for (side, separator) in Side::all().zip(*b",/") {
            let hand = self.hand(side) as u8;
            bytes.extend((hand >= 10).then_some(b'0' + hand / 10));
            bytes.extend_from_slice(&[b'0' + hand % 10, separator]);
        }
        bytes.extend_from_slice(self.side_to_move().name().as_bytes());
        if self.mover.misses_turn() {
            bytes.extend_from_slice(MISSES_TURN.as_bytes());
        }
    }
}

#[inline(always)]
fn write_points(points: PointSet, bytes: &mut Vec<u8>) {
    for point in points.alphabetical() {
        let [column, row] = point.letters();
        bytes.extend_from_slice(&[column, row, b',']);
    }
    if points.is_empty() { bytes.push(b'-') } else { bytes.truncate(bytes.len() - 1) }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut bytes = Vec::with_capacity(128);
        self.write(&mut bytes);
        f.write_str(ascii(&bytes))
    }
}

fn ascii(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).expect("our notation is ASCII")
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
