//! The claims that are settled by counting, with no game played.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::input::Name;
use crate::experiment::results::Verdict;
use crate::experiment::results::tables::ClaimRow;
use crate::game::{Board, Point, PointSet, Variant};
use crate::render::table::{Bounds, file_row};
use crate::stats::Method;

pub const BOARD: &str = "board";
pub const BOARD_TEXT: &str = "The diagonals give 12 points a new neighbour, raise the four-neighbour points \
                              from 4 to 8, and put each corner on 3 lines, not 2";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ExactFact {
    pub fact: String,
    pub published: Option<f64>,
    pub value: f64,
}
file_row!(ExactFact, "exact.csv");

pub fn exact_facts() -> Vec<ExactFact> {
    let board = |name: &str| name.parse::<Variant>().expect("a built-in variant").rules.board;
    let (plain, diagonal) = (board("nine-mens-morris"), board("morabaraba"));
    let boards = [&plain, &diagonal];
    let count =
        |is_it: &dyn Fn(Point) -> bool| plain.points.iter().filter(|&point| is_it(point)).count();
    let new_neighbours = count(&|point| neighbours(&diagonal, point) > neighbours(&plain, point));
    let crossings = boards.map(|board| count(&|point| neighbours(board, point) == 4));
    let lines = boards.map(lines_through_a_corner);
    let (full, without_mill) = full_boards(&diagonal);
    // Random players place uniformly until the first mill, whose shot leaves a point that is
    // never filled, so every filling is equally likely.
    let probability = without_mill as f64 / full as f64;
    let fact = |name: &str, published: Option<u32>, value: usize| ExactFact {
        fact: name.into(),
        published: published.map(f64::from),
        value: value as f64,
    };
    vec![
        fact("points_with_a_new_neighbour", Some(12), new_neighbours),
        fact("four_neighbour_points_without_diagonals", Some(4), crossings[0]),
        fact("four_neighbour_points_with_diagonals", Some(8), crossings[1]),
        fact("lines_through_a_corner_without_diagonals", Some(2), lines[0]),
        fact("lines_through_a_corner_with_diagonals", Some(3), lines[1]),
        fact("full_boards", None, full),
        fact("full_boards_without_a_mill", None, without_mill),
        ExactFact { fact: "full_board_probability".into(), published: None, value: probability },
    ]
}

fn neighbours(board: &Board, point: Point) -> u32 {
    board.neighbours(PointSet::of(point)).len()
}

/// The fewest mill lines that any corner lies on.
fn lines_through_a_corner(board: &Board) -> usize {
    let through = |point: Point| board.mill_lines().filter(|line| line.contains(point)).count();
    PointSet::CORNERS.iter().map(through).min().unwrap_or(0)
}

/// The ways to fill a board with two equal armies, and how many of them have no mill.
fn full_boards(board: &Board) -> (usize, usize) {
    let half = board.points.len() / 2;
    let armies = (0..=board.points.bits())
        .map(PointSet::from_bits)
        .filter(|set| set.is_subset(board.points) && set.len() == half);
    let has_mill = |first: PointSet| {
        !(board.in_mills(first) | board.in_mills(board.points.without(first))).is_empty()
    };
    armies.fold((0, 0), |(all, clean), first| (all + 1, clean + usize::from(!has_mill(first))))
}

/// The chance that random players fill the board, as a percentage.
pub fn full_board_chance(facts: &[ExactFact]) -> Option<String> {
    facts.last().map(|fact| format!("{:.5}%", 100.0 * fact.value))
}

/// The `board` claim holds if every published count does. The first of them stands for it.
pub fn board_claim(facts: &[ExactFact]) -> ClaimRow {
    let claimed = || facts.iter().filter(|fact| fact.published.is_some());
    let theirs = claimed().filter_map(|fact| fact.published).join(", ");
    let ours = claimed().map(|fact| fact.value).join(", ");
    let holds = facts.iter().all(|fact| fact.published.is_none_or(|value| value == fact.value));
    ClaimRow {
        claim: BOARD.into(),
        published: facts[0].published,
        bounds: Bounds::new(Some(facts[0].value), None),
        verdict: if holds { Verdict::Consistent } else { Verdict::Differs },
        metric: Name::new(&facts[0].fact),
        method: Method::Exact,
        text: BOARD_TEXT.into(),
        reason: format!("The page's counts are {theirs}, and ours are {ours}."),
        ..ClaimRow::default()
    }
}
