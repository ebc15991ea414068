//! Exact facts about a board.

use crate::game::board::{Board, CORNERS};
use crate::game::{Point, points_of};

/// The ways to fill a board with two equal armies.
pub struct FullBoards {
    pub all: u64,
    pub without_mill: u64,
}

impl FullBoards {
    pub fn count(board: &Board) -> Self {
        let half = board.points.count_ones() / 2;
        let armies =
            (0..=board.points).filter(|set| set & !board.points == 0 && set.count_ones() == half);
        let has_mill =
            |first: u32| board.in_mills(first) | board.in_mills(board.points & !first) != 0;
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
        let neighbours = |board: &Board, point: Point| board.neighbours(point.bit()).count_ones();
        let count = |test: &dyn Fn(Point) -> bool| {
            points_of(plain.points).filter(|&p| test(p)).count() as u64
        };
        let corner_lines = |board: &Board| {
            let lines = board.mill_lines();
            let through =
                |point: Point| lines.iter().filter(|&line| line & point.bit() != 0).count();
            points_of(CORNERS).map(through).min().unwrap_or(0) as u64
        };
        Self {
            points_with_a_new_neighbour: count(&|p| neighbours(diagonal, p) > neighbours(plain, p)),
            four_neighbour_points: [plain, diagonal].map(|b| count(&|p| neighbours(b, p) == 4)),
            lines_through_a_corner: [plain, diagonal].map(corner_lines),
        }
    }
}
