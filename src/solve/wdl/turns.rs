//! One turn, played in every colouring of a row at once.
//!
//! The colour of the piece that arrives says who played, so one cube serves both sides.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, SimdBase, u64x8};

use super::cube::{Line, Permutation, Stripe, blend, load};
use super::layer::{LayerShape, cubes};
use crate::base::cpu::Cpu;
use crate::game::{PointSet, Rules};
use crate::solve::index::layout::{Image, axis_of};

/// The rules, in the form that cubes need.
pub struct CubeRules {
    pub rules: Rules,
    pub cpu: Cpu,
    /// For each point, the other two of each of its mill lines.
    partners: [Vec<PointSet>; 24],
}

/// The other two points of each line on which a point can be in a mill.
pub type MillStripes = ArrayVec<[Stripe; 2], 3>;

impl CubeRules {
    pub fn new(rules: Rules, cpu: Cpu) -> Self {
        let mut partners: [Vec<PointSet>; 24] = Default::default();
        for line in rules.board.mill_lines() {
            for point in line.iter() {
                partners[point.index() as usize].push(line ^ PointSet::of(point));
            }
        }
        Self { rules, cpu, partners }
    }

    #[inline(always)]
    pub fn mills(&self, occupied: PointSet, point: PointSet) -> MillStripes {
        let mut mills = ArrayVec::new();
        for &pair in &self.partners[point.first().index() as usize] {
            if pair.is_subset(occupied) {
                let one = PointSet::of(pair.first());
                let axes = (axis_of(occupied, one), axis_of(occupied, pair ^ one));
                mills.push([Stripe::of(axes.0), Stripe::of(axes.1)]);
            }
        }
        mills
    }
}

/// The colourings in which both partners have the colour of a piece.
#[inline(always)]
pub fn in_mill<S: Simd>(simd: S, colour: u64x8<S>, pair: [Stripe; 2], line: usize) -> u64x8<S> {
    !((colour ^ pair[0].at(simd, line)) | (colour ^ pair[1].at(simd, line)))
}

/// The row that holds the points which a turn leaves occupied.
pub struct Successor<'a> {
    pub row: usize,
    pub occupied: PointSet,
    /// The symmetry that leads to the row, and the one back.
    pub images: &'a [Image; 2],
}

impl<'a> Successor<'a> {
    #[inline(always)]
    pub fn find(shape: &'a LayerShape, occupied: PointSet) -> Self {
        let (row, images) = shape.rows.find(occupied);
        Self { row, occupied: shape.rows.occupied[row], images }
    }

    /// Sends the axis of each point to the one that it has among those occupied `before` the turn.
    /// That of a point which was empty then goes to `arrival`.
    #[inline(always)]
    pub fn way_back(&self, axes: u32, before: PointSet, arrival: u32) -> Permutation {
        let mut permutation = Permutation::of(axes);
        for (axis, point) in (0..).zip(self.occupied.singles()) {
            let point = self.images[1].of(point);
            let goal = if before.intersects(point) { axis_of(before, point) } else { arrival };
            permutation.send(axis, goal);
        }
        permutation
    }
}

/// A piece that has come to a point of a row.
pub struct Arrival {
    colour: Stripe,
    pub mills: MillStripes,
}

impl Arrival {
    #[inline(always)]
    pub fn new(game: &CubeRules, occupied: PointSet, point: PointSet) -> Self {
        Self { colour: Stripe::of(axis_of(occupied, point)), mills: game.mills(occupied, point) }
    }

    /// Sets where the turn succeeds if it shoots nothing, from the values of the row.
    #[inline(always)]
    pub fn gain_quietly<S: Simd>(&self, simd: S, values: &[Line], gains: &mut [Line]) {
        let [zeros, ones] = cubes(values);
        for (index, gain) in gains[..zeros.len()].iter_mut().enumerate() {
            let colour = self.colour.at(simd, index);
            let answered = blend(colour, load(simd, &zeros[index]), load(simd, &ones[index]));
            (!answered).store_array(gain);
        }
    }

    /// Where the turn closes a mill, makes `change(gain, the mover's bit of the row)` the gain.
    #[inline(always)]
    pub fn in_mills<S: Simd>(
        &self,
        simd: S,
        row: &[Line],
        gains: &mut [Line],
        change: impl Fn(u64x8<S>, u64x8<S>) -> u64x8<S>,
    ) {
        let [zeros, ones] = cubes(row);
        for &pair in &self.mills {
            for (index, gain) in gains[..zeros.len()].iter_mut().enumerate() {
                let (colour, old) = (self.colour.at(simd, index), load(simd, gain));
                let movers = blend(colour, load(simd, &ones[index]), load(simd, &zeros[index]));
                blend(in_mill(simd, colour, pair, index), change(old, movers), old)
                    .store_array(gain);
            }
        }
    }
}
