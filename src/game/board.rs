//! A board: its squares, and any points and lines that it has besides.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::point::Point;
use super::point_set::PointSet;
use super::squares::{EDGES, Squares, edge_ends};
use crate::base::cpu::dispatch;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub points: PointSet,
    pub squares: Squares,
    /// The fast paths know only the squares, and so cover only a board with none.
    pub additions: Option<&'static Additions>,
}

/// They must look the same when the board is turned or mirrored.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Additions {
    pub points: PointSet,
    /// Seeded games depend on their order.
    pub edges: AddedLines,
    pub mill_lines: AddedLines,
}

/// Sets of points as their bits, filled up with empty ones to the lanes of a vector.
pub type AddedLines = [u32; 8];

impl Board {
    pub const fn of(squares: Squares) -> Self {
        Self { points: squares.points, squares, additions: None }
    }

    pub const fn with(self, additions: &'static Additions) -> Self {
        let points = PointSet::from_bits(self.squares.points.bits() | additions.points.bits());
        Self { points, additions: Some(additions), ..self }
    }

    #[inline(always)]
    pub fn neighbours(&self, set: PointSet) -> PointSet {
        let added = self.additions.map_or(PointSet::EMPTY, |it| completing(&it.edges, set));
        self.squares.neighbours(set) | added
    }

    /// The neighbours of one point, also where the board has none.
    #[inline(always)]
    pub fn neighbours_of(&self, point: Point) -> PointSet {
        match self.additions {
            None => self.squares.neighbours_of(point),
            Some(_) => self.neighbours(PointSet::of(point)),
        }
    }

    /// The points, empty or not, that share a mill line with two of the pieces.
    #[inline(always)]
    pub fn mill_points(&self, pieces: PointSet) -> PointSet {
        let added = self.additions.map_or(PointSet::EMPTY, |it| completing(&it.mill_lines, pieces));
        self.squares.mill_points(pieces) | added
    }

    /// Those of the `empty` mill points that a piece from outside the line can slide to.
    #[inline(always)]
    pub fn mill_points_in_reach(&self, pieces: PointSet, empty: PointSet) -> PointSet {
        if self.additions.is_none() {
            return self.squares.mill_points_in_reach(pieces) & empty;
        }
        let mut in_reach = PointSet::EMPTY;
        for point in (self.mill_points(pieces) & empty).singles() {
            let mut near = (self.neighbours(point) & pieces).singles();
            if near.any(|piece| self.completes_mill(pieces ^ piece, point.first())) {
                in_reach = in_reach | point;
            }
        }
        in_reach
    }

    /// Whether one point is among the mill points of `pieces`.
    #[inline(always)]
    pub fn completes_mill(&self, pieces: PointSet, point: Point) -> bool {
        self.squares.completes_mill(pieces, point)
            || self.additions.is_some_and(|it| completing(&it.mill_lines, pieces).contains(point))
    }

    /// Those of `pieces` that stand in a mill.
    #[inline(always)]
    pub fn in_mills(&self, pieces: PointSet) -> PointSet {
        self.mill_points(pieces) & pieces
    }

    /// The edges with one of `pieces` at one end and an empty point at the other: one bit for
    /// each slide. The added edges are numbered after those of the squares.
    #[inline(always)]
    pub fn open_edges(&self, pieces: PointSet, empty: PointSet) -> u64 {
        let on_squares = |set| set & PointSet::SQUARES;
        match self.additions {
            None => self.squares.open_edges(pieces, empty),
            Some(added) => {
                self.squares.open_edges(on_squares(pieces), on_squares(empty))
                    | touching_both(&added.edges, pieces, empty) << EDGES
            }
        }
    }

    #[inline(always)]
    pub fn edge_ends(&self, edge: u32) -> PointSet {
        match self.additions {
            Some(added) if edge >= EDGES => {
                PointSet::from_bits(added.edges[(edge - EDGES) as usize])
            }
            _ => edge_ends(edge),
        }
    }

    /// The two ends of every edge.
    pub fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        let all = self.open_edges(self.points, self.points);
        let edges = (0..u64::BITS).filter(move |edge| all >> edge & 1 == 1);
        edges.map(|edge| self.edge_ends(edge)).map(|ends| [ends.first(), ends.last()])
    }

    /// Every mill line, as a set of three points.
    #[inline]
    pub fn mill_lines(&self) -> impl Iterator<Item = PointSet> + use<> {
        let added = self.additions.map_or(&[][..], |it| &it.mill_lines);
        self.squares
            .mill_lines()
            .chain(added.iter().filter(|&&line| line != 0).map(|&line| PointSet::from_bits(line)))
    }
}

/// The points whose line or edge has all its other points in `set`.
#[inline]
fn completing(lines: &AddedLines, set: PointSet) -> PointSet {
    dispatch!(portable, simd => {
        let (lines, none) = (u32x8::load_array(simd, *lines), u32x8::splat(simd, 0));
        let gaps = lines & !set.bits();
        let points = (gaps & (gaps - 1)).simd_eq(0).select(gaps.simd_eq(0).select(lines, gaps), none);
        let (low, high) = points.split();
        let [a, b, c, d] = (low | high).to_array();
        PointSet::from_bits(a | b | c | d)
    })
}

#[inline]
fn touching_both(edges: &AddedLines, one: PointSet, other: PointSet) -> u64 {
    dispatch!(portable, simd => {
        let edges = u32x8::load_array(simd, *edges);
        (!((edges & one.bits()).simd_eq(0) | (edges & other.bits()).simd_eq(0))).to_bitmask()
    })
}
