//! The 24 points of the squares, and the centre.

use std::fmt;
use std::str::FromStr;

use crate::base::check::tested_assert;
use crate::base::error::{Error, Result, bad_input};
use crate::base::input::quoted;

/// A point of the board, named like a chess square from `a1` to `g7`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Point(u8);

/// Point = square × 8 + place: the squares from the outside in, each clockwise from its top
/// left corner. Seeded games depend on this numbering.
/// The centre comes later, as a side keeps its hand and its colour in the bits between.
const NAMES: [&str; 31] = [
    "a7", "d7", "g7", "g4", "g1", "d1", "a1", "a4", //
    "b6", "d6", "f6", "f4", "f2", "d2", "b2", "b4", //
    "c5", "d5", "e5", "e4", "e3", "d3", "c3", "c4", //
    "", "", "", "", "", "", "d4",
];

/// The names again, as sorting turns asks for them too often to follow a pointer to each.
const LETTERS: [[u8; 2]; 32] = {
    let (mut letters, mut index) = ([[0; 2]; 32], 0);
    while index < NAMES.len() {
        if let [column, row] = *NAMES[index].as_bytes() {
            letters[index] = [column, row];
        }
        index += 1;
    }
    letters
};

/// The index of each point by its column and row: games files are mostly points.
const INDICES: [[Option<u8>; 7]; 7] = {
    let (mut indices, mut index) = ([[None; 7]; 7], 0);
    while index < NAMES.len() {
        if let [column, row] = *NAMES[index].as_bytes() {
            indices[(column - b'a') as usize][(row - b'1') as usize] = Some(index as u8);
        }
        index += 1;
    }
    indices
};

impl Point {
    /// The points of all boards, in the order of their names.
    pub(crate) const ALPHABETICAL: [Self; 25] = {
        let (mut points, mut count, mut square) = ([Self(0); 25], 0, 0);
        while square < 7 * 7 {
            if let Some(index) = INDICES[square / 7][square % 7] {
                (points[count], count) = (Self(index), count + 1);
            }
            square += 1;
        }
        points
    };

    #[inline(always)]
    pub(crate) const fn new(index: u32) -> Self {
        tested_assert!(Self::exists(index));
        Self(index as u8)
    }

    pub(super) const fn exists(index: u32) -> bool {
        (index as usize) < NAMES.len() && !NAMES[index as usize].is_empty()
    }

    /// The column may be a capital, which differs from the small letter in one bit.
    #[inline(always)]
    pub(super) const fn named(column: u8, row: u8) -> Option<Self> {
        match (column | 0x20, row) {
            (column @ b'a'..=b'g', b'1'..=b'7') => {
                match INDICES[(column - b'a') as usize][(row - b'1') as usize] {
                    Some(index) => Some(Self(index)),
                    None => None,
                }
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> u32 {
        self.0 as u32
    }

    /// Its column and row, each from 0 to 6, counted from `a1`.
    pub(crate) fn coordinates(self) -> (u8, u8) {
        let [column, row] = self.letters();
        (column - b'a', row - b'1')
    }

    /// Its name, as two bytes that need no call to copy.
    #[inline]
    pub(crate) const fn letters(self) -> [u8; 2] {
        LETTERS[self.0 as usize % LETTERS.len()]
    }

    #[inline]
    pub(crate) fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }
}

impl FromStr for Point {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let point = match *text.as_bytes().trim_ascii() {
            [column, row] => Self::named(column, row),
            _ => None,
        };
        point.ok_or_else(|| {
            let mut names = NAMES[..24].to_vec();
            names.sort_unstable();
            let (text, names) = (quoted(text), names.join(" "));
            bad_input!("{text} is not a point. The points are {names}, and on the Sesotho board d4")
        })
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
