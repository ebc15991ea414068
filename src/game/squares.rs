//! The squares that every board is built on, as branch-free operations on sets of points.
//!
//! Each square is one byte of a set, so its neighbours are rotations within the byte. The lines
//! that cross the squares, called spokes here, join the same bit of the three bytes.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::point::Point;
use super::point_set::PointSet;

/// Which points and lines of the three squares a board has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Squares {
    pub points: PointSet,
    /// The points whose spoke carries moves.
    pub move_spokes: PointSet,
    /// The points whose spoke makes a mill.
    pub mill_spokes: PointSet,
}

/// A set of points as a number, or several sets in the lanes of a vector.
pub trait Bits:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + BitAnd<u32, Output = Self>
    + BitXor<u32, Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}

impl<T> Bits for T where
    T: Copy
        + BitAnd<Output = T>
        + BitOr<Output = T>
        + BitXor<Output = T>
        + Not<Output = T>
        + BitAnd<u32, Output = T>
        + BitXor<u32, Output = T>
        + Shl<u32, Output = T>
        + Shr<u32, Output = T>
{
}

/// The points whose clockwise neighbour is in `set`.
#[inline(always)]
fn before<T: Bits>(set: T) -> T {
    (set >> 1) & 0x7f_7f7f | (set << 7) & 0x80_8080
}

/// The points whose anticlockwise neighbour is in `set`.
#[inline(always)]
fn after<T: Bits>(set: T) -> T {
    (set << 1) & 0xfe_fefe | (set >> 7) & 0x01_0101
}

/// The point so many steps clockwise on the same square.
const fn onward(index: usize, steps: usize) -> u32 {
    1 << (index / 8 * 8 + (index + steps) % 8)
}

/// The edges have numbers below this.
pub const EDGES: u32 = 40;

/// For each point, the other two on each of its sides and on its spoke, and then its neighbours.
/// A point off the squares has lines that nobody can hold.
const PARTNERS: [[u32; 4]; 32] = {
    let (mut partners, mut index) = ([[u32::MAX, u32::MAX, u32::MAX, 0]; 32], 0);
    while index < 24 {
        let (next, last) = (onward(index, 1), onward(index, 7));
        let spoke = 0x01_0101 << (index % 8) ^ 1 << index;
        let neighbours = next | last | (1 << index << 8 | 1 << index >> 8) & 0xff_ffff;
        partners[index] = match index % 2 {
            0 => [next | onward(index, 2), last | onward(index, 6), spoke, neighbours],
            _ => [next | last, next | last, spoke, neighbours],
        };
        index += 1;
    }
    partners
};

/// The sides of the squares, and then the spokes.
static LINES: [PointSet; 20] = {
    let (mut lines, mut index) = ([PointSet::EMPTY; 20], 0);
    while index < 20 {
        lines[index] = PointSet::from_bits(match index {
            0..12 => PARTNERS[2 * index + 1][0] | 1 << (2 * index + 1),
            _ => 0x01_0101 << (index - 12),
        });
        index += 1;
    }
    lines
};

/// For each point, which of its neighbours and lines a set of pieces holds.
pub struct Surroundings<T> {
    before: T,
    after: T,
    /// A neighbour along a spoke is held.
    across: T,
    /// The point is a midpoint between two held corners.
    between: T,
    /// The point is a corner, and the rest of the side that starts there is held.
    side_start: T,
    /// The point is a corner, and the rest of the side that ends there is held.
    side_end: T,
    /// The rest of the point's spoke is held.
    spoke: T,
}

impl<T: Bits> Surroundings<T> {
    /// The points next to any of the set, also where the board has none.
    #[inline(always)]
    pub fn neighbours(&self) -> T {
        self.before | self.after | self.across
    }

    /// The points, empty or not, that share a mill line with two of the pieces.
    #[inline(always)]
    pub fn mill_points(&self) -> T {
        self.between | self.side_start | self.side_end | self.spoke
    }

    /// Those of the mill points that a piece from outside the line can slide to.
    #[inline(always)]
    pub fn mill_points_in_reach(&self) -> T {
        (self.between | self.side_start | self.side_end) & self.across
            | (self.side_start | self.spoke) & self.after
            | (self.side_end | self.spoke) & self.before
    }

    /// Of the surroundings of `held` and `bare` together: the points on two lines whose other
    /// points are one of each.
    #[inline(always)]
    pub fn forks(&self, held: &Self, bare: &Self) -> T {
        let start = self.side_start ^ held.side_start ^ bare.side_start;
        let end = self.side_end ^ held.side_end ^ bare.side_end
            | self.between ^ held.between ^ bare.between;
        let spoke = self.spoke ^ held.spoke ^ bare.spoke;
        start & end | spoke & (start | end)
    }
}

impl Squares {
    #[inline(always)]
    pub fn surroundings<T: Bits>(&self, set: T) -> Surroundings<T> {
        let (before_set, after_set) = (before(set), after(set));
        Surroundings {
            before: before_set,
            after: after_set,
            across: (set << 8 | set >> 8) & self.move_spokes.bits(),
            between: before_set & after_set & PointSet::MIDPOINTS.bits(),
            side_start: ((set & before_set) >> 1) & PointSet::CORNERS.bits(),
            side_end: after(set & after_set) & PointSet::CORNERS.bits(),
            spoke: (set >> 8 | set << 16) & (set >> 16 | set << 8) & self.mill_spokes.bits(),
        }
    }

    #[inline(always)]
    pub fn neighbours(&self, set: PointSet) -> PointSet {
        PointSet::from_bits(self.surroundings(set.bits()).neighbours()) & self.points
    }

    #[inline(always)]
    pub fn mill_points(&self, pieces: PointSet) -> PointSet {
        PointSet::from_bits(self.surroundings(pieces.bits()).mill_points())
    }

    #[inline(always)]
    pub fn mill_points_in_reach(&self, pieces: PointSet) -> PointSet {
        PointSet::from_bits(self.surroundings(pieces.bits()).mill_points_in_reach())
    }

    /// The neighbours of one point, also where the board has none.
    #[inline(always)]
    pub fn neighbours_of(&self, point: Point) -> PointSet {
        let [_, _, spoke, neighbours] = PARTNERS[point.index() as usize % 32];
        PointSet::from_bits(neighbours & (!spoke | self.move_spokes.bits()))
    }

    /// Whether one point is among the mill points of `pieces`.
    #[inline(always)]
    pub fn completes_mill(&self, pieces: PointSet, point: Point) -> bool {
        let [one, other, spoke, _] = PARTNERS[point.index() as usize % 32];
        let (held, held_on_spokes) = (pieces.bits(), (pieces & self.mill_spokes).bits());
        (one & !held).min(other & !held).min(spoke & !held_on_spokes) == 0
    }

    /// Those of `pieces` that can fly to one of their mill points and make a mill there.
    #[inline(always)]
    pub fn spare_for_mill(&self, pieces: PointSet, point: Point) -> PointSet {
        let [one, other, spoke, _] = PARTNERS[point.index() as usize % 32];
        let beside = |line: u32, held: PointSet| if line & !held.bits() == 0 { !line } else { 0 };
        let spare =
            beside(one, pieces) | beside(other, pieces) | beside(spoke, pieces & self.mill_spokes);
        PointSet::from_bits(spare & pieces.bits())
    }

    /// Those of the [`Self::open_edges`] along which a slide makes a mill.
    #[inline(always)]
    pub fn mill_slides(&self, pieces: PointSet, empty: PointSet) -> u64 {
        let (pieces, empty) = (pieces.bits(), empty.bits());
        let near = self.surroundings(pieces);
        let clockwise = (near.side_start | near.spoke) & near.after & empty;
        let anticlockwise = (near.side_end | near.spoke) & near.before & empty;
        let on_side = (near.between | near.side_start | near.side_end) & empty;
        let across = (on_side & pieces >> 8 | on_side >> 8 & pieces) & self.move_spokes.bits();
        u64::from(before(clockwise) | anticlockwise) | u64::from(across) << 24
    }

    /// Those of `pieces` that stand in a mill.
    #[inline(always)]
    pub fn in_mills(&self, pieces: PointSet) -> PointSet {
        self.mill_points(pieces) & pieces
    }

    /// The edges with one of `pieces` at one end and an empty point at the other: one bit for
    /// each slide, numbered as in [`edge_ends`].
    #[inline(always)]
    pub fn open_edges(&self, pieces: PointSet, empty: PointSet) -> u64 {
        let ([own_start, own_end], [free_start, free_end]) = (at_ends(pieces), at_ends(empty));
        (own_start & free_end | own_end & free_start) & self.usable_edges()
    }

    /// The edges that carry moves, if both their ends are on the board.
    #[inline(always)]
    fn usable_edges(&self) -> u64 {
        u64::from(PointSet::SQUARES.bits()) | u64::from(self.move_spokes.bits()) << 24
    }

    /// Every mill line, as a set of three points.
    #[inline]
    pub fn mill_lines(&self) -> impl Iterator<Item = PointSet> + use<> {
        let (points, on_spokes) = (self.points, self.points & self.mill_spokes);
        let sides = LINES[..12].iter().filter(move |side| side.is_subset(points));
        sides.chain(LINES[12..].iter().filter(move |spoke| spoke.is_subset(on_spokes))).copied()
    }
}

/// The two ends of an edge. Edges 0 to 23 run clockwise from the point of that number, and edges
/// 24 to 39 run inward from points 0 to 15. Seeded games depend on this numbering.
#[inline(always)]
pub const fn edge_ends(edge: u32) -> PointSet {
    const ENDS: [u32; 64] = {
        let mut ends = [0; 64];
        let mut edge = 0;
        while edge < EDGES as usize {
            ends[edge] = match edge {
                0..24 => 1 << edge | 1 << (edge / 8 * 8 + (edge + 1) % 8),
                _ => 0x101 << (edge - 24),
            };
            edge += 1;
        }
        ends
    };
    PointSet::from_bits(ENDS[edge as usize % 64])
}

/// A set of points seen edge by edge: bit `i` of the two words tells whether the set holds the
/// start and the end of edge `i`.
#[inline(always)]
const fn at_ends(set: PointSet) -> [u64; 2] {
    let wide = set.bits() as u64;
    let before = (wide >> 1) & 0x7f_7f7f | (wide << 7) & 0x80_8080;
    [wide | (wide & 0xffff) << 24, before | (wide >> 8) << 24]
}

/// The edges that have just one end in a set of points. A side can slide along those of its own
/// border that are not in the other side's, and a turn changes a border by that of its points.
#[inline(always)]
pub const fn border(set: PointSet) -> u64 {
    let [start, end] = at_ends(set);
    start ^ end
}
