//! Sets of points.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor};

use super::point::Point;

/// A set of points, as one bit for the index of each. Sets are ordered as those numbers are.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct PointSet(u32);

impl PointSet {
    pub const EMPTY: Self = Self(0);
    pub const SQUARES: Self = Self(0xff_ffff);
    /// Shifts for the spokes take its bit to corners, whose spokes its board does not have.
    pub const CENTRE: Self = Self::named("d4");
    /// Every point that any board has.
    pub const ANYWHERE: Self = Self(Self::SQUARES.0 | Self::CENTRE.0);
    pub const CORNERS: Self = Self(0x55_5555);
    pub const MIDPOINTS: Self = Self(0xaa_aaaa);

    #[inline(always)]
    pub const fn of(point: Point) -> Self {
        Self(1 << point.index())
    }

    /// From names with a space between them, for constants.
    pub const fn named(names: &str) -> Self {
        let (mut bits, mut rest) = (0, names.as_bytes());
        while let [column, row, after @ ..] = rest {
            bits |= Self::of(Point::named(*column, *row).expect("it is a point")).0;
            rest = after.trim_ascii_start();
        }
        Self(bits)
    }

    /// Only the bits of points may be set.
    #[inline(always)]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub const fn bits(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub const fn contains(self, point: Point) -> bool {
        self.intersects(Self::of(point))
    }

    #[inline(always)]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub const fn is_subset(self, other: Self) -> bool {
        self.without(other).is_empty()
    }

    #[inline(always)]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The lowest-numbered point of a set that is not empty.
    #[inline(always)]
    pub const fn first(self) -> Point {
        Point::new(self.0.trailing_zeros())
    }

    /// The same as a set, which is empty if this one is.
    #[inline(always)]
    pub const fn lowest(self) -> Self {
        Self(self.0 & self.0.wrapping_neg())
    }

    /// The highest-numbered point of a set that is not empty.
    #[inline(always)]
    pub const fn last(self) -> Point {
        Point::new((self.0 | 1).ilog2())
    }

    /// The points, lowest number first.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Point> {
        self.singles().map(Self::first)
    }

    /// The points in the order of their names.
    #[inline(always)]
    pub fn alphabetical(self) -> impl Iterator<Item = Point> {
        /// For each byte of a set, the places of its points in that order.
        static PLACES: [[u32; 256]; 4] = {
            let (mut places, mut entry) = ([[0; 256]; 4], 0);
            while entry < 256 * Point::ALPHABETICAL.len() {
                let (place, byte) = (entry / 256, entry % 256);
                let index = Point::ALPHABETICAL[place].index() as usize;
                places[index / 8][byte] |= (byte as u32 >> (index % 8) & 1) << place;
                entry += 1;
            }
            places
        };
        let of_byte = |byte: usize| PLACES[byte][usize::from(self.0.to_le_bytes()[byte])];
        let places = Self(of_byte(0) | of_byte(1) | of_byte(2) | of_byte(3));
        places.singles().map(|place| Point::ALPHABETICAL[place.0.trailing_zeros() as usize])
    }

    /// Each point as a set of its own, lowest number first.
    #[inline(always)]
    pub fn singles(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let lowest = self.lowest();
            self.0 ^= lowest.0;
            (!lowest.is_empty()).then_some(lowest)
        })
    }
}

impl BitAnd for PointSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for PointSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitXor for PointSet {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl FromIterator<Point> for PointSet {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        points.into_iter().map(Self::of).fold(Self::EMPTY, BitOr::bitor)
    }
}

impl fmt::Debug for PointSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
