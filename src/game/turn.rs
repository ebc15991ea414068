//! One move together with its shot.

use super::point::Point;
use super::point_set::PointSet;

/// A placement, slide or flight, and the piece that it shoots, if any.
///
/// Written `d2`, `d2-d3` or `a1-a4xb2`. Some rules also have [`Turn::PASS`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Turn(u32);

/// Stands for "no point". Its bit lies outside the board, so masks need no branch.
const NONE: u32 = 31;

impl Turn {
    /// Equal to no legal turn: what empty slots of buffers and tables hold.
    pub(crate) const NULL: Self = Self(NONE << 16 | NONE << 8 | NONE);

    /// The only turn of a side that cannot move, or whose opponent plays again. It is written `pass`,
    /// and is a move from a point to that same point, which changes nothing.
    pub const PASS: Self = Self::shift(Point::new(0), Point::new(0));

    /// Places a piece from the hand.
    #[inline(always)]
    pub const fn place(to: Point) -> Self {
        Self(NONE << 16 | to.index() << 8 | NONE)
    }

    /// Slides or flies a piece.
    #[inline(always)]
    pub const fn shift(from: Point, to: Point) -> Self {
        Self(from.index() << 16 | to.index() << 8 | NONE)
    }

    /// The move between two points, starting from the one that `pieces` holds.
    #[inline(always)]
    pub(crate) fn between(ends: PointSet, pieces: PointSet) -> Self {
        Self::shift((ends & pieces).first(), ends.without(pieces).first())
    }

    /// The same move, shooting the piece on `victim`.
    #[inline(always)]
    #[must_use]
    pub const fn shooting(self, victim: Point) -> Self {
        Self(self.0 & !0xff | victim.index())
    }

    /// The point that the piece leaves, or `None` for a placement.
    #[inline(always)]
    pub fn from(self) -> Option<Point> {
        (self.0 >> 16 != NONE).then(|| Point::new(self.0 >> 16))
    }

    /// The point that the piece reaches.
    #[inline(always)]
    pub fn to(self) -> Point {
        Point::new(self.0 >> 8 & 31)
    }

    /// The point of the piece that is shot.
    #[inline(always)]
    pub fn shot(self) -> Option<Point> {
        (self.0 & 31 != NONE).then(|| Point::new(self.0 & 31))
    }

    /// [`Self::from`], [`Self::to`] and [`Self::shot`] as sets of at most one point.
    #[inline(always)]
    pub(crate) const fn points(self) -> [PointSet; 3] {
        #[inline(always)]
        const fn set(index: u32) -> PointSet {
            PointSet::from_bits(1 << (index & 31) & PointSet::ANYWHERE.bits())
        }
        [set(self.0 >> 16), set(self.0 >> 8), set(self.0)]
    }

    #[inline(always)]
    pub(crate) const fn from_points([from, to, victim]: [PointSet; 3]) -> Self {
        #[inline(always)]
        const fn index(set: PointSet) -> u32 {
            (set.bits() | 1 << NONE).trailing_zeros()
        }
        Self(index(from) << 16 | index(to) << 8 | index(victim))
    }

    /// Whether it neither places nor shoots, so that the position before it can occur again.
    #[inline(always)]
    pub(crate) const fn is_quiet(self) -> bool {
        self.0 >> 16 != NONE && self.0 & 31 == NONE
    }

    /// Orders turns by the numbers of their origin, target and victim, with "none" last.
    #[inline(always)]
    pub(crate) const fn number(self) -> u32 {
        self.0
    }

    /// The turn in 15 bits, for tables.
    #[inline(always)]
    pub(crate) const fn pack(self) -> u16 {
        (self.0 >> 6 & 0x7c00 | self.0 >> 3 & 0x3e0 | self.0 & 0x1f) as u16
    }

    #[inline(always)]
    pub(crate) const fn unpack(packed: u16) -> Self {
        let packed = packed as u32;
        Self((packed & 0x7c00) << 6 | (packed & 0x3e0) << 3 | packed & 0x1f)
    }

    /// Whether an unpacked turn names only real points.
    pub(crate) fn is_well_formed(self) -> bool {
        let [shot, to, from, _] = self.0.to_le_bytes().map(u32::from);
        Point::exists(to) && [from, shot].iter().all(|&point| Point::exists(point) || point == NONE)
    }

    /// The turn with each of its points replaced.
    pub(crate) fn map(self, image: impl Fn(Point) -> Point) -> Self {
        if self == Self::PASS {
            return self;
        }
        let to = image(self.to());
        let moved = self.from().map_or(Self::place(to), |from| Self::shift(image(from), to));
        self.shot().map_or(moved, |victim| moved.shooting(image(victim)))
    }
}
