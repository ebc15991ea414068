//! The 24 points.

use std::fmt;
use std::str::FromStr;

use crate::base::error::{Error, Result, bad_input};
use crate::base::input::quoted;

/// A point of the board, named like a chess square from `a1` to `g7`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Point(u8);

/// Point = square × 8 + place: the squares from the outside in, each clockwise from its top
/// left corner. Seeded games depend on this numbering.
const NAMES: [&str; 24] = [
    "a7", "d7", "g7", "g4", "g1", "d1", "a1", "a4", //
    "b6", "d6", "f6", "f4", "f2", "d2", "b2", "b4", //
    "c5", "d5", "e5", "e4", "e3", "d3", "c3", "c4",
];

impl Point {
    #[inline(always)]
    pub(crate) const fn new(index: u32) -> Self {
        debug_assert!(index < 24);
        Self(index as u8)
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
    pub(crate) fn letters(self) -> [u8; 2] {
        let name = self.name().as_bytes();
        [name[0], name[1]]
    }

    #[inline]
    pub(crate) fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }
}

impl FromStr for Point {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        /// The index of each point by its column and row: games files are mostly points.
        const INDICES: [[Option<u8>; 7]; 7] = {
            let (mut indices, mut index) = ([[None; 7]; 7], 0);
            while index < 24 {
                let name = NAMES[index].as_bytes();
                indices[(name[0] - b'a') as usize][(name[1] - b'1') as usize] = Some(index as u8);
                index += 1;
            }
            indices
        };
        let index = match *text.as_bytes().trim_ascii() {
            [column @ (b'a'..=b'g' | b'A'..=b'G'), row @ b'1'..=b'7'] => {
                INDICES[usize::from(column.to_ascii_lowercase() - b'a')][usize::from(row - b'1')]
            }
            _ => None,
        };
        index.map(Self).ok_or_else(|| {
            let mut names = NAMES;
            names.sort_unstable();
            bad_input!("{} is not a point. The points are {}", quoted(text), names.join(" "))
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
