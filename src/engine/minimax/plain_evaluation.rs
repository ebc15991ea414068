//! The evaluation as it is defined, for any board.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u32x8};

use super::spec::MinimaxWeights;
use crate::game::{Board, PointSet, Position};

const MOST_LINES: usize = 24;

pub struct PlainEvaluation {
    board: Board,
    weights: MinimaxWeights,
    /// Filled up with lines that nobody can hold.
    lines: [u32; MOST_LINES],
}

impl PlainEvaluation {
    pub fn new(board: Board, weights: MinimaxWeights) -> Self {
        let mut lines = [u32::MAX; MOST_LINES];
        board.mill_lines().enumerate().for_each(|(index, line)| lines[index] = line.bits());
        Self { board, weights, lines }
    }

    /// For the side to move.
    #[inline(always)]
    pub fn score<S: Simd>(&self, simd: S, position: Position) -> i32 {
        let Self { board, weights, .. } = self;
        let (own, other) = (position.mover.pieces(), position.opponent.pieces());
        let empty = board.points.without(own | other);
        let slides = board.open_edges(own, empty).count_ones() as i32
            - board.open_edges(other, empty).count_ones() as i32;
        let lines = self.worth_of_lines(simd, own, empty) - self.worth_of_lines(simd, other, empty);
        let has_tips = weights.double_threat | weights.open_mill | weights.guard != 0;
        weights.material * position.lead()
            + lines.reduce_sum()
            + weights.mobility * slides
            + if has_tips { self.tips(own, other) - self.tips(other, own) } else { 0 }
    }

    /// Of a side's mills, and of its lines that lack only an empty point.
    #[inline(always)]
    fn worth_of_lines<S: Simd>(&self, simd: S, own: PointSet, empty: PointSet) -> i32x8<S> {
        let (mill, two) =
            (i32x8::splat(simd, self.weights.mill), i32x8::splat(simd, self.weights.two));
        let (mut sum, none) = (i32x8::splat(simd, 0), i32x8::splat(simd, 0));
        for &lines in self.lines.as_chunks().0 {
            let gaps = u32x8::load_array(simd, lines) & !own.bits();
            let lacks_at_most_one = (gaps & (gaps - 1) | gaps & !empty.bits()).simd_eq(0);
            sum += lacks_at_most_one.select(gaps.simd_eq(0).select(mill, two), none);
        }
        sum
    }

    #[inline(never)]
    fn tips(&self, own: PointSet, other: PointSet) -> i32 {
        let Self { board, weights, .. } = self;
        let empty = board.points.without(own | other);
        let can_open =
            board.in_mills(own) & board.neighbours(empty).without(board.neighbours(other));
        weights.double_threat * i32::from((board.mill_points(own) & empty).len() > 1)
            + weights.open_mill * can_open.len() as i32
            + weights.guard * (board.mill_points(other) & own).len() as i32
    }
}
