//! Where a position stands in its sector's table.
//!
//! A table has a row for each set of occupied points, up to symmetry, and a column for each way to
//! share those points between the sides. A turn takes a whole row to one other row, so the solver
//! works on a few rows at a time, and they fit in the processor's cache. A symmetric row holds
//! some positions twice, which costs a few percent and spares all special cases.
//! Stored tables depend on this order.

use std::sync::{Arc, OnceLock};

use fearless_simd::Simd;
use itertools::Itertools;

use super::sector::Sector;
use super::subsets::{Subsets, binomial};
use crate::base::cpu::{deposit_bits, deposit_portably, extract_bits};
use crate::game::{Board, PointSet, Position, Symmetry};

/// One symmetry, as the image of each square.
pub struct Image([[PointSet; 256]; 3]);

impl Image {
    fn new(symmetry: Symmetry) -> Self {
        let image = |bits: usize| symmetry.points(PointSet::from_bits(bits as u32));
        Self([0, 8, 16].map(|shift| std::array::from_fn(|square| image(square << shift))))
    }

    #[inline(always)]
    pub fn of(&self, set: PointSet) -> PointSet {
        let [outer, middle, inner, _] = set.bits().to_le_bytes();
        self.0[0][outer as usize] | self.0[1][middle as usize] | self.0[2][inner as usize]
    }
}

/// The rows for one number of pieces on the board.
pub struct Rows {
    /// The occupied points of each row: the least set among its images.
    pub occupied: Vec<PointSet>,
    /// For every set of that size, its row × 16 + the symmetry that takes it there.
    links: Vec<u32>,
    sets: Subsets,
    /// A board of two squares leaves the lowest bits of a set unused.
    unused_bits: u32,
    /// Each symmetry, and its inverse.
    images: Box<[[Image; 2]; 16]>,
}

impl Rows {
    fn new(board: &Board, pieces: u32) -> Self {
        let (points, unused_bits) = (board.points.len(), board.points.first().index());
        let images: Box<[_; 16]> = Box::new(std::array::from_fn(|number| {
            let symmetry = Symmetry::new(board, number as u32);
            [symmetry, symmetry.inverse()].map(Image::new)
        }));
        let (sets, mut occupied) = (Subsets::of_size(pieces), Vec::new());
        let mut links = vec![u32::MAX; binomial(points, pieces)];
        for (number, set) in Subsets::list(points, pieces).enumerate() {
            if links[number] == u32::MAX {
                let set = PointSet::from_bits(set << unused_bits);
                for (symmetry, [_, back]) in images.iter().enumerate().rev() {
                    let source = back.of(set).bits() >> unused_bits;
                    links[sets.number(source)] = (occupied.len() * 16 + symmetry) as u32;
                }
                occupied.push(set);
            }
        }
        Self { occupied, links, sets, unused_bits, images }
    }

    /// The row of a set of occupied points, the symmetry that leads there, and the one back.
    #[inline(always)]
    pub fn find(&self, occupied: PointSet) -> (usize, &[Image; 2]) {
        let link = self.links[self.sets.number(occupied.bits() >> self.unused_bits)] as usize;
        (link / 16, &self.images[link % 16])
    }

    /// The symmetries that leave a row's points where they are.
    pub fn symmetries_of(&self, occupied: PointSet) -> impl Iterator<Item = &Image> {
        self.images.iter().map(|[image, _]| image).filter(move |i| i.of(occupied) == occupied)
    }
}

/// The shape of one sector's table.
#[derive(Clone)]
pub struct Layout {
    pub sector: Sector,
    pub rows: Arc<Rows>,
    pub width: usize,
    columns: Subsets,
}

impl Layout {
    pub fn size(&self) -> usize {
        self.rows.occupied.len() * self.width
    }

    /// For each column, which of a row's points are the mover's: bit 0 for its lowest, and so on.
    pub fn shares(&self) -> Vec<u32> {
        Subsets::list(self.sector.on_board(), self.sector.pieces[0]).collect()
    }

    /// In the order of the table.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let places = self.rows.occupied.iter().cartesian_product(self.shares());
        places.map(|(&occupied, share)| {
            self.sector.position(occupied, movers_portably(share, occupied))
        })
    }

    /// The column of the mover's pieces in the row with these `occupied` points.
    #[inline(always)]
    pub fn column<S: Simd>(&self, simd: S, occupied: PointSet, movers: PointSet) -> usize {
        self.columns.number(extract_bits(simd, movers.bits(), occupied.bits()))
    }

    #[inline(always)]
    pub fn place<S: Simd>(&self, simd: S, occupied: PointSet, movers: PointSet) -> usize {
        let (row, [image, _]) = self.rows.find(occupied);
        row * self.width + self.column(simd, self.rows.occupied[row], image.of(movers))
    }
}

/// How many of a row's points come before this one. That is its bit in a share, and its axis in a cube.
#[inline(always)]
pub fn axis_of(occupied: PointSet, point: PointSet) -> u32 {
    (occupied.bits() & (point.bits() - 1)).count_ones()
}

/// Those of the `occupied` points that one of the [`Layout::shares`] gives to the mover.
#[inline(always)]
pub fn movers<S: Simd>(simd: S, share: u32, occupied: PointSet) -> PointSet {
    PointSet::from_bits(deposit_bits(simd, share, occupied.bits()))
}

#[inline(always)]
pub fn movers_portably(share: u32, occupied: PointSet) -> PointSet {
    PointSet::from_bits(deposit_portably(share, occupied.bits()))
}

/// The rows of a board, each worked out when it is first needed.
pub struct Index {
    board: Board,
    rows: [OnceLock<Arc<Rows>>; 25],
}

impl Index {
    pub fn new(board: Board) -> Self {
        Self { board, rows: Default::default() }
    }

    pub fn rows(&self, pieces: u32) -> Arc<Rows> {
        self.rows[pieces as usize].get_or_init(|| Rows::new(&self.board, pieces).into()).clone()
    }

    pub fn layout(&self, sector: Sector) -> Layout {
        let (pieces, movers) = (sector.on_board(), sector.pieces[0]);
        let (width, columns) = (binomial(pieces, movers), Subsets::of_size(movers));
        Layout { sector, rows: self.rows(pieces), width, columns }
    }
}
