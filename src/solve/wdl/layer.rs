//! All sectors with the same hands and as many pieces on the board, as cubes in memory.

use std::sync::Arc;

use rayon::prelude::*;

use super::cube::{Line, LineBuffer, axes_for, flip, lines_for};
use crate::game::PointSet;
use crate::solve::index::layout::Rows;
use crate::solve::index::sector::Sector;

/// Each row has a cube for colour 0, and then one for colour 1.
///
/// In a layer of values a bit says that its colour, if it is to move, reaches its aim. The aim of
/// colour 1 is to win, and that of colour 0 is not to lose, so one of them succeeds exactly where
/// the other fails. A side reaches its aim if some turn leaves the other side short of its own.
pub struct Layer {
    pub shape: LayerShape,
    /// It may have room to spare.
    lines: LineBuffer,
}

#[derive(Clone)]
pub struct LayerShape {
    pub rows: Arc<Rows>,
    pub points: u32,
    /// Those of a row, which are two but in [`Ways`](super::ways::Ways).
    pub cubes: usize,
}

impl LayerShape {
    #[inline(always)]
    pub fn axes(&self) -> u32 {
        axes_for(self.points)
    }

    /// The lines of all cubes of a row.
    #[inline(always)]
    pub fn row_lines(&self) -> usize {
        lines_for(self.axes()) * self.cubes
    }

    pub fn lines(&self) -> usize {
        self.rows.occupied.len() * self.row_lines()
    }

    /// Where a row keeps the bit of a colour, for the colouring that has these points in colour 1.
    #[inline(always)]
    pub fn place(&self, colour: bool, colouring: u32) -> usize {
        usize::from(colour) << self.axes() | colouring as usize
    }

    /// A row with the bits of these sectors set.
    pub fn mask(&self, sectors: &[Sector]) -> Vec<Line> {
        let movers = sectors.iter().fold(0_u32, |set, sector| set | 1 << sector.pieces[0]);
        let (mut mask, all) = (vec![[0; 8]; self.row_lines()], (1_u32 << self.points) - 1);
        for share in (0..=all).filter(|share| movers >> share.count_ones() & 1 == 1) {
            flip(&mut mask, self.place(true, share));
            flip(&mut mask, self.place(false, share ^ all));
        }
        mask
    }
}

impl Layer {
    pub fn clear(shape: &LayerShape) -> Self {
        Self { lines: LineBuffer::clear(shape.lines()), shape: shape.clone() }
    }

    /// Fills each row on the threads of the current pool, with so many lines to work in. A row
    /// starts with whatever it held: the system takes long to hand out fresh memory, so old is used.
    pub fn refill(
        &mut self,
        shape: &LayerShape,
        scratch_lines: usize,
        fill: impl Fn(usize, PointSet, &mut [Line], &mut [Line]) + Sync,
    ) {
        if self.lines.len() < shape.lines() {
            *self = Self::clear(shape);
        }
        self.shape = shape.clone();
        let rows = self.lines_mut().par_chunks_mut(shape.row_lines()).enumerate();
        rows.for_each_init(
            || LineBuffer::clear(scratch_lines),
            |scratch, (row, lines)| fill(row, shape.rows.occupied[row], lines, scratch),
        );
    }

    pub fn lines_mut(&mut self) -> &mut [Line] {
        &mut self.lines[..self.shape.lines()]
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Line] {
        &self.lines[row * self.shape.row_lines()..][..self.shape.row_lines()]
    }
}

/// The cubes of colours 0 and 1.
#[inline(always)]
pub fn cubes(row: &[Line]) -> [&[Line]; 2] {
    let half = row.len() / 2;
    [&row[..half], &row[half..][..half]]
}

/// Clears the bits of a row that a mask lacks.
#[inline(always)]
pub fn keep_only(row: &mut [Line], mask: &[Line]) {
    for (word, mask) in row.as_flattened_mut().iter_mut().zip(mask.as_flattened()) {
        *word &= mask;
    }
}
