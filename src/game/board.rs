//! The board's geometry, as branch-free operations on sets of points.
//!
//! Each square is one byte of a set, so its neighbours are rotations within the byte. The lines
//! that cross the squares, called spokes here, join the same bit of the three bytes.

use super::point::Point;
use super::point_set::PointSet;

const OUTER_SQUARE: PointSet = PointSet::from_bits(0xff);

/// Which points and lines a variant's board has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub points: PointSet,
    /// The points whose spoke carries moves.
    pub move_spokes: PointSet,
    /// The points whose spoke makes a mill.
    pub mill_spokes: PointSet,
}

/// The points whose clockwise neighbour is in `set`.
#[inline(always)]
const fn before(set: u32) -> u32 {
    (set >> 1) & 0x7f_7f7f | (set << 7) & 0x80_8080
}

/// The points whose anticlockwise neighbour is in `set`.
#[inline(always)]
const fn after(set: u32) -> u32 {
    (set << 1) & 0xfe_fefe | (set >> 7) & 0x01_0101
}

/// For each point, which of its neighbours and lines a set of pieces holds.
struct Surroundings {
    before: PointSet,
    after: PointSet,
    /// A neighbour along a spoke is held.
    across: PointSet,
    /// The point is a midpoint between two held corners.
    between: PointSet,
    /// The point is a corner, and the rest of the side that starts there is held.
    side_start: PointSet,
    /// The point is a corner, and the rest of the side that ends there is held.
    side_end: PointSet,
    /// The rest of the point's spoke is held.
    spoke: PointSet,
}

impl Board {
    #[inline(always)]
    fn surroundings(&self, set: PointSet) -> Surroundings {
        let (set, points) = (set.bits(), PointSet::from_bits);
        let (before_set, after_set) = (before(set), after(set));
        Surroundings {
            before: points(before_set),
            after: points(after_set),
            across: points((set << 8 | set >> 8) & self.move_spokes.bits()),
            between: points(before_set & after_set) & PointSet::MIDPOINTS,
            side_start: points((set & before_set) >> 1) & PointSet::CORNERS,
            side_end: points(after(set & after_set)) & PointSet::CORNERS,
            spoke: points(
                (set >> 8 | set << 16) & (set >> 16 | set << 8) & self.mill_spokes.bits(),
            ),
        }
    }

    /// The points next to any point of `set`.
    #[inline(always)]
    pub fn neighbours(&self, set: PointSet) -> PointSet {
        let near = self.surroundings(set);
        (near.before | near.after | near.across) & self.points
    }

    /// The points, empty or not, that share a mill line with two of `pieces`.
    #[inline(always)]
    pub fn mill_points(&self, pieces: PointSet) -> PointSet {
        let near = self.surroundings(pieces);
        near.between | near.side_start | near.side_end | near.spoke
    }

    /// Whether one point is among the mill points of `pieces`.
    #[inline(always)]
    pub fn completes_mill(&self, pieces: PointSet, point: Point) -> bool {
        /// For each point, the other two on each of its sides and on its spoke.
        const PARTNERS: [[u32; 4]; 32] = {
            let (mut partners, mut index) = ([[0; 4]; 32], 0);
            while index < 24 {
                let point = 1 << index;
                let (next, last) = (after(point), before(point));
                let spoke = 0x01_0101 << (index % 8) ^ point;
                partners[index] = match index % 2 {
                    0 => [next | after(next), last | before(last), spoke, 0],
                    _ => [next | last, next | last, spoke, 0],
                };
                index += 1;
            }
            partners
        };
        let [one, other, spoke, _] = PARTNERS[point.index() as usize % 32];
        let (held, held_on_spokes) = (pieces.bits(), (pieces & self.mill_spokes).bits());
        (one & !held).min(other & !held).min(spoke & !held_on_spokes) == 0
    }

    /// Those of the mill points that a piece from outside the line can slide to.
    #[inline(always)]
    pub fn mill_points_in_reach(&self, pieces: PointSet) -> PointSet {
        let near = self.surroundings(pieces);
        (near.between | near.side_start | near.side_end) & near.across
            | (near.side_start | near.spoke) & near.after
            | (near.side_end | near.spoke) & near.before
    }

    /// The empty points where a new piece would make two lines of two at once.
    #[inline(always)]
    pub fn fork_points(&self, pieces: PointSet, empty: PointSet) -> PointSet {
        let open = self.surroundings(pieces | empty);
        let (held, bare) = (self.surroundings(pieces), self.surroundings(empty));
        let start = open.side_start.without(held.side_start | bare.side_start);
        let end = (open.side_end | open.between)
            .without(held.side_end | held.between | bare.side_end | bare.between);
        let spoke = open.spoke.without(held.spoke | bare.spoke);
        (start & end | spoke & (start | end)) & empty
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
        Edges::of(pieces).open(Edges::of(empty), self)
    }

    /// The two ends of every edge.
    pub fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        let all = self.open_edges(self.points, self.points);
        let ends = (0..40).filter(move |edge| all >> edge & 1 == 1).map(edge_ends);
        ends.map(|ends| [ends.first(), ends.last()])
    }

    /// Every mill line, as a set of three points.
    pub fn mill_lines(&self) -> Vec<PointSet> {
        let sides = (self.points & PointSet::MIDPOINTS).singles().map(PointSet::bits);
        let spokes = (self.points & self.mill_spokes & OUTER_SQUARE).singles().map(PointSet::bits);
        let sides = sides.map(|middle| before(middle) | middle | after(middle));
        sides.chain(spokes.map(|outer| outer * 0x01_0101)).map(PointSet::from_bits).collect()
    }
}

/// The two ends of an edge. Edges 0 to 23 run clockwise from the point of that number, and edges
/// 24 to 39 run inward from points 0 to 15. Seeded games depend on this numbering.
#[inline(always)]
pub const fn edge_ends(edge: u32) -> PointSet {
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
    PointSet::from_bits(ENDS[edge as usize % 64])
}

/// A set of points seen edge by edge: bit `i` of the two words tells whether the set holds the
/// start and the end of edge `i`.
#[derive(Clone, Copy)]
pub struct Edges([u64; 2]);

impl Edges {
    #[inline(always)]
    pub const fn of(set: PointSet) -> Self {
        let wide = set.bits() as u64;
        Self([wide | (wide & 0xffff) << 24, before(set.bits()) as u64 | (wide >> 8) << 24])
    }

    /// The same as `of` after a piece has slid along an edge, but sooner.
    #[inline(always)]
    pub fn after_slide(self, edge: u32) -> Self {
        const CHANGES: [Edges; 64] = {
            let (mut changes, mut edge) = ([Edges([0; 2]); 64], 0);
            while edge < 40 {
                changes[edge] = Edges::of(edge_ends(edge as u32));
                edge += 1;
            }
            changes
        };
        let Self([starts, ends]) = CHANGES[edge as usize % 64];
        Self([self.0[0] ^ starts, self.0[1] ^ ends])
    }

    /// The edges with one of these pieces at one end and an empty point at the other.
    #[inline(always)]
    pub fn open(self, empty: Self, board: &Board) -> u64 {
        let usable = u64::from(PointSet::ALL.bits()) | u64::from(board.move_spokes.bits()) << 24;
        (self.0[0] & empty.0[1] | self.0[1] & empty.0[0]) & usable
    }
}
