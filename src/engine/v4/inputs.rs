//! What the network is shown of a position: which of its rows of weights are to be added up.

use std::array::from_fn;

use crate::game::{Board, PointSet, Position, Rules, Symmetry};

/// The four sides of each square, and the eight spokes, whether or not those make mills.
pub const LINES: usize = 20;
/// A quarter turn takes each of a ring's four lines to the next. The rings are the three squares, the
/// corners' spokes and the other spokes.
pub const RINGS: usize = 5;
/// Each of a line's points is empty, the mover's or the opponent's.
pub const STATES: usize = 27;
/// From 0 to 12 pieces.
const COUNTS: usize = 13;
pub const FIRST_OF_HANDS: usize = LINES * STATES;
const FIRST_OF_STRENGTHS: usize = FIRST_OF_HANDS + 2 * COUNTS - 1;

pub const ROWS: usize = FIRST_OF_STRENGTHS + COUNTS * COUNTS;
/// One for each line, one for the pieces in hand, and one for the pieces that each side has left.
pub const ACTIVE_ROWS: usize = LINES + 2;
/// Each stage of the game has a network of its own.
pub const STAGES: usize = 12;

/// Four stages with empty hands, and then one for each piece that the mover has in hand.
#[inline(always)]
pub fn stage(rules: &Rules, position: Position) -> usize {
    match (position.mover.hand().max(position.opponent.hand()), position.occupied().len()) {
        (hand @ 1.., _) => (3 + hand as usize).min(STAGES - 1),
        _ if rules.flies(position.mover) || rules.flies(position.opponent) => 0,
        (_, ..=11) => 1,
        (_, 12..=15) => 2,
        _ => 3,
    }
}

pub fn active_rows(position: Position) -> [u16; ACTIVE_ROWS] {
    let (mut rows, Position { mover, opponent }) = ([0; ACTIVE_ROWS], position);
    for (ring, states) in ring_states(mover.pieces(), opponent.pieces()).into_iter().enumerate() {
        for (place, state) in states.to_le_bytes().into_iter().enumerate() {
            let line = line_of(ring, place);
            rows[line] = (line * STATES) as u16 + u16::from(state);
        }
    }
    [rows[LINES], rows[LINES + 1]] = count_rows(position).map(|row| row as u16);
    rows
}

/// For each ring, a byte with the state of each of its lines.
#[inline(always)]
pub fn ring_states(own: PointSet, other: PointSet) -> [u32; RINGS] {
    let (own, other) = (own.bits().to_le_bytes(), other.bits().to_le_bytes());
    let (mut states, mut spokes) = ([0; RINGS], 0);
    for inward in 0..3 {
        let (own, other) = (usize::from(own[inward]), usize::from(other[inward]));
        states[inward] = SIDES[own] + 2 * SIDES[other];
        spokes += 3_u64.pow(inward as u32) * (SPREAD[own] + 2 * SPREAD[other]);
    }
    (states[3], states[4]) = (spokes as u32, (spokes >> 32) as u32);
    states
}

/// Those for the pieces in hand and for the pieces that are left, which no symmetry changes.
#[inline(always)]
pub fn count_rows(Position { mover, opponent }: Position) -> [usize; 2] {
    let count = |pieces: u32| (pieces as usize).min(COUNTS - 1);
    [
        FIRST_OF_HANDS + count(mover.hand()) + count(opponent.hand()),
        FIRST_OF_STRENGTHS + COUNTS * count(mover.strength()) + count(opponent.strength()),
    ]
}

pub fn line_of(ring: usize, place: usize) -> usize {
    if ring < 3 { 4 * ring + place } else { 9 + ring + 2 * place }
}

/// The row that stands for each row once the board is turned.
pub fn images_of_rows(board: &Board, symmetry: u32) -> [u16; ROWS] {
    let symmetry = Symmetry::new(board, symmetry);
    let image =
        |point: usize| symmetry.points(PointSet::from_bits(1 << point)).first().index() as usize;
    from_fn(|row| {
        if row >= FIRST_OF_HANDS {
            return row as u16;
        }
        let points = points_of(row / STATES).map(image);
        let line = (0..LINES).find(|&line| points_of(line).iter().all(|it| points.contains(it)));
        let line = line.expect("a symmetry takes lines to lines");
        let digit = |point: &usize| {
            row % STATES / 3_usize.pow(points.iter().position(|it| it == point).unwrap_or(0) as u32)
                % 3
        };
        (line * STATES
            + points_of(line).iter().rev().fold(0, |state, point| 3 * state + digit(point)))
            as u16
    })
}

/// From the lowest digit of its state to the highest.
fn points_of(line: usize) -> [usize; 3] {
    from_fn(
        |at| if line < 12 { line / 4 * 8 + (line % 4 * 2 + at) % 8 } else { 8 * at + line - 12 },
    )
}

/// For a side's points on one square, a byte for each side of that square, in base 3.
static SIDES: [u32; 256] = {
    let (mut table, mut entry) = ([0; 256], 0);
    while entry < 256 * 4 {
        let bits = ((entry / 4) as u8).rotate_right(entry as u32 % 4 * 2) as u32;
        table[entry / 4] |=
            ((bits & 1) + 3 * (bits >> 1 & 1) + 9 * (bits >> 2 & 1)) << (entry % 4 * 8);
        entry += 1;
    }
    table
};

/// The same with a byte for each point, the corners first.
static SPREAD: [u64; 256] = {
    let (mut table, mut entry) = ([0; 256], 0);
    while entry < 256 * 8 {
        let (bits, point) = (entry / 8, entry % 8);
        table[bits] |= ((bits >> point) as u64 & 1) << (point % 2 * 32 + point / 2 * 8);
        entry += 1;
    }
    table
};
