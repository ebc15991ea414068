//! Noting how far each loss of a layer is from the next shot, as the sweeps find them.

use super::cube::{Line, flip};
use super::layer::{Layer, LayerShape};
use crate::solve::tablebase::way_block::{SHORTEST_STORED, WAY_BITS};

/// The longest that a table can hold.
pub const LONGEST_WAY: u16 = SHORTEST_STORED + (1 << WAY_BITS) - 1;

/// For each row, a cube for each bit of the number that a table stores. Colour 0 is to move.
pub struct Ways(pub Layer);

/// The cubes of one row.
pub struct RowOfWays<'a>(&'a mut [Line]);

impl Ways {
    /// Makes room for a layer with no losses yet.
    pub fn reset(&mut self, shape: &LayerShape) -> impl Iterator<Item = RowOfWays<'_>> {
        let shape = LayerShape { cubes: WAY_BITS, ..shape.clone() };
        self.0.refill(&shape, 1, |_, _, lines, _| lines.fill([0; 8]));
        self.0.lines_mut().chunks_mut(shape.row_lines()).map(RowOfWays)
    }
}

impl RowOfWays<'_> {
    /// The cubes in which the number of this `to_shot` has a bit.
    #[inline(always)]
    fn cubes(&mut self, to_shot: u16) -> impl Iterator<Item = &mut [Line]> {
        let (number, lines) = (to_shot.saturating_sub(SHORTEST_STORED), self.0.len() / WAY_BITS);
        let cubes = self.0.chunks_mut(lines).enumerate();
        cubes.filter(move |(bit, _)| number >> bit & 1 == 1).map(|(_, cube)| cube)
    }

    /// Notes the positions that colour 0 held `before` a sweep, and no longer does.
    #[inline(always)]
    pub fn note_all(&mut self, [before, after]: [&[Line]; 2], to_shot: u16) {
        for cube in self.cubes(to_shot) {
            let held = before.as_flattened().iter().zip(after.as_flattened());
            for (word, (before, after)) in cube.as_flattened_mut().iter_mut().zip(held) {
                *word |= before ^ after;
            }
        }
    }

    #[inline(always)]
    pub fn note(&mut self, place: usize, to_shot: u16) {
        self.cubes(to_shot).for_each(|cube| flip(cube, place));
    }
}
