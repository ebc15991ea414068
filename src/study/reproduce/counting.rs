//! Exact facts about a board.

use crate::game::{Board, Point, PointSet};

/// The ways to fill a board with two equal armies.
pub struct FullBoards {
    pub all: u64,
    pub without_mill: u64,
}

impl FullBoards {
    pub fn count(board: &Board) -> Self {
        let half = board.points.len() / 2;
        let armies = (0..=board.points.bits())
            .map(PointSet::from_bits)
            .filter(|set| set.is_subset(board.points) && set.len() == half);
        let has_mill = |first: PointSet| {
            !(board.in_mills(first) | board.in_mills(board.points.without(first))).is_empty()
        };
        let (all, without_mill) = armies
            .fold((0, 0), |(all, clean), first| (all + 1, clean + u64::from(!has_mill(first))));
        Self { all, without_mill }
    }

    /// The chance that random players fill the board. They place uniformly until the first mill,
    /// whose shot leaves a point that is never filled, so every filling is equally likely.
    pub fn probability(&self) -> f64 {
        self.without_mill as f64 / self.all as f64
    }
}

/// What the diagonals change.
pub struct BoardFacts {
    pub points_with_a_new_neighbour: u64,
    /// Without and with the diagonals.
    pub four_neighbour_points: [u64; 2],
    /// The fewest mill lines that any corner lies on, likewise.
    pub lines_through_a_corner: [u64; 2],
}

impl BoardFacts {
    pub fn compare(plain: &Board, diagonal: &Board) -> Self {
        let neighbours = |board: &Board, point: Point| board.neighbours(PointSet::of(point)).len();
        let count =
            |test: &dyn Fn(Point) -> bool| plain.points.iter().filter(|&p| test(p)).count() as u64;
        let corner_lines = |board: &Board| {
            let through =
                |point: Point| board.mill_lines().filter(|line| line.contains(point)).count();
            PointSet::CORNERS.iter().map(through).min().unwrap_or(0) as u64
        };
        Self {
            points_with_a_new_neighbour: count(&|p| neighbours(diagonal, p) > neighbours(plain, p)),
            four_neighbour_points: [plain, diagonal].map(|b| count(&|p| neighbours(b, p) == 4)),
            lines_through_a_corner: [plain, diagonal].map(corner_lines),
        }
    }
}
