//! The board's geometry, as branch-free operations on sets of points.
//!
//! Each square is one byte of a set, so its neighbours are rotations within the byte. The lines
//! that cross the squares, called spokes here, join the same bit of the three bytes.

use super::point::{Point, points_of};

pub const ALL_POINTS: u32 = 0xff_ffff;
pub const CORNERS: u32 = 0x55_5555;
pub const MIDPOINTS: u32 = 0xaa_aaaa;

/// Which points and lines a variant's board has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub points: u32,
    /// The points whose spoke carries moves.
    pub move_spokes: u32,
    /// The points whose spoke makes a mill.
    pub mill_spokes: u32,
}

/// The points whose clockwise neighbour is in `set`.
#[inline(always)]
fn before(set: u32) -> u32 {
    (set >> 1) & 0x7f_7f7f | (set << 7) & 0x80_8080
}

/// The points whose anticlockwise neighbour is in `set`.
#[inline(always)]
fn after(set: u32) -> u32 {
    (set << 1) & 0xfe_fefe | (set >> 7) & 0x01_0101
}

/// For each point, which of its neighbours and lines a set of pieces holds.
struct Surroundings {
    before: u32,
    after: u32,
    /// A neighbour along a spoke is held.
    across: u32,
    /// The point is a midpoint between two held corners.
    between: u32,
    /// The point is a corner, and the rest of the side that starts there is held.
    side_start: u32,
    /// The point is a corner, and the rest of the side that ends there is held.
    side_end: u32,
    /// The rest of the point's spoke is held.
    spoke: u32,
}

impl Board {
    #[inline(always)]
    fn surroundings(&self, set: u32) -> Surroundings {
        let (before_set, after_set) = (before(set), after(set));
        Surroundings {
            before: before_set,
            after: after_set,
            across: (set << 8 | set >> 8) & self.move_spokes,
            between: before_set & after_set & MIDPOINTS,
            side_start: (set & before_set) >> 1 & CORNERS,
            side_end: after(set & after_set) & CORNERS,
            spoke: (set >> 8 | set << 16) & (set >> 16 | set << 8) & self.mill_spokes,
        }
    }

    /// The points next to any point of `set`.
    #[inline(always)]
    pub fn neighbours(&self, set: u32) -> u32 {
        let near = self.surroundings(set);
        (near.before | near.after | near.across) & self.points
    }

    /// The points, empty or not, that share a mill line with two of `pieces`.
    #[inline(always)]
    pub fn mill_points(&self, pieces: u32) -> u32 {
        let near = self.surroundings(pieces);
        near.between | near.side_start | near.side_end | near.spoke
    }

    /// Those of the mill points that a piece from outside the line can slide to.
    #[inline(always)]
    pub fn mill_points_in_reach(&self, pieces: u32) -> u32 {
        let near = self.surroundings(pieces);
        (near.between | near.side_start | near.side_end) & near.across
            | (near.side_start | near.spoke) & near.after
            | (near.side_end | near.spoke) & near.before
    }

    /// Those of `pieces` that stand in a mill.
    #[inline(always)]
    pub fn in_mills(&self, pieces: u32) -> u32 {
        self.mill_points(pieces) & pieces
    }

    /// The edges with one of `pieces` at one end and an empty point at the other: one bit for
    /// each slide, numbered as in [`edge_ends`].
    #[inline(always)]
    pub fn open_edges(&self, pieces: u32, empty: u32) -> u64 {
        let around = pieces & before(empty) | empty & before(pieces);
        let across = (pieces & empty >> 8 | empty & pieces >> 8) & self.move_spokes;
        u64::from(around) | u64::from(across) << 24
    }

    /// Every mill line, as a set of three points.
    pub fn mill_lines(&self) -> Vec<u32> {
        let sides = points_of(self.points & MIDPOINTS).map(Point::bit);
        let spokes = points_of(self.points & self.mill_spokes & 0xff).map(Point::bit);
        let sides = sides.map(|middle| before(middle) | middle | after(middle));
        sides.chain(spokes.map(|outer| outer * 0x01_0101)).collect()
    }
}

/// The two ends of an edge. Edges 0 to 23 run clockwise from the point of that number, and edges
/// 24 to 39 run inward from points 0 to 15. Seeded games depend on this numbering.
#[inline(always)]
pub const fn edge_ends(edge: u32) -> u32 {
    const ENDS: [u32; 64] = {
        let mut ends = [0; 64];
        let mut edge = 0;
        while edge < 40 {
            ends[edge] = match edge {
                0..24 => 1 << edge | 1 << (edge / 8 * 8 + (edge + 1) % 8),
                _ => 0x101 << (edge - 24),
            };
            edge += 1;
        }
        ends
    };
    ENDS[edge as usize % 64]
}

/// A set of points seen line by line: bit `i` of the three words tells whether the set holds the
/// first, middle and last point of line `i`. One operation then looks at all 20 lines at once.
#[derive(Clone, Copy)]
pub struct Lines([u32; 3]);

impl Lines {
    /// The sides of the squares keep the bit of their first corner; the spokes take the top byte.
    #[inline(always)]
    pub fn of(set: u32) -> Self {
        const SPOKES: u32 = !ALL_POINTS;
        let last_corner = (set >> 2) & 0x15_1515 | (set << 6) & 0x40_4040;
        Self([set | set << 24, set >> 1 | set << 16 & SPOKES, last_corner | set << 8 & SPOKES])
    }

    /// The points of `self` that are in neither of the others.
    #[inline(always)]
    pub fn without(self, one: Self, other: Self) -> Self {
        let part = |i: usize| self.0[i] & !(one.0[i] | other.0[i]);
        Self([part(0), part(1), part(2)])
    }

    #[inline(always)]
    pub fn mills(self, board: &Board) -> u32 {
        let [a, b, c] = self.0;
        (a & b & c & (CORNERS | board.mill_spokes << 24)).count_ones()
    }

    /// Mill lines with two of these pieces and one empty point.
    #[inline(always)]
    pub fn twos(self, empty: Self, board: &Board) -> u32 {
        let ([a, b, c], [x, y, z]) = (self.0, empty.0);
        ((x & b & c | a & y & c | a & b & z) & (CORNERS | board.mill_spokes << 24)).count_ones()
    }

    /// Pairs of one of these pieces and an empty neighbour.
    #[inline(always)]
    pub fn mobility(self, empty: Self, board: &Board) -> u32 {
        let ([a, b, c], [x, y, z]) = (self.0, empty.0);
        let lines = CORNERS | board.move_spokes << 24;
        ((a & y | x & b) & lines).count_ones() + ((b & z | y & c) & lines).count_ones()
    }
}
