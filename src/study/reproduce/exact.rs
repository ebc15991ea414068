//! The claims that are settled by counting, with no game played.

use serde::{Deserialize, Serialize};

use super::counting::{BoardFacts, FullBoards};
use crate::base::input::Name;
use crate::experiment::results::Verdict;
use crate::experiment::results::tables::ClaimRow;
use crate::game::Variant;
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
    let (facts, full) = (BoardFacts::compare(&plain, &diagonal), FullBoards::count(&diagonal));
    let fact = |name: &str, published: Option<u32>, value: u64| ExactFact {
        fact: name.into(),
        published: published.map(f64::from),
        value: value as f64,
    };
    vec![
        fact("points_with_a_new_neighbour", Some(12), facts.points_with_a_new_neighbour),
        fact("four_neighbour_points_without_diagonals", Some(4), facts.four_neighbour_points[0]),
        fact("four_neighbour_points_with_diagonals", Some(8), facts.four_neighbour_points[1]),
        fact("lines_through_a_corner_without_diagonals", Some(2), facts.lines_through_a_corner[0]),
        fact("lines_through_a_corner_with_diagonals", Some(3), facts.lines_through_a_corner[1]),
        fact("full_boards", None, full.all),
        fact("full_boards_without_a_mill", None, full.without_mill),
        ExactFact {
            fact: "full_board_probability".into(),
            published: None,
            value: full.probability(),
        },
    ]
}

/// The chance that random players fill the board, as a percentage.
pub fn full_board_chance(facts: &[ExactFact]) -> Option<String> {
    facts.last().map(|fact| format!("{:.5}%", 100.0 * fact.value))
}

/// The `board` claim holds if every published count does. The first of them stands for it.
pub fn board_claim(facts: &[ExactFact]) -> ClaimRow {
    let counts = |value: fn(&ExactFact) -> Option<f64>| {
        itertools::join(
            facts.iter().filter(|fact| fact.published.is_some()).filter_map(value),
            ", ",
        )
    };
    let holds = facts.iter().all(|fact| fact.published.is_none_or(|value| value == fact.value));
    ClaimRow {
        claim: BOARD.into(),
        published: facts[0].published,
        bounds: Bounds::new(Some(facts[0].value), None),
        verdict: if holds { Verdict::Consistent } else { Verdict::Differs },
        metric: Name::new(&facts[0].fact),
        method: Method::Exact,
        text: BOARD_TEXT.into(),
        reason: format!(
            "The page's counts are {}, and ours are {}.",
            counts(|it| it.published),
            counts(|it| Some(it.value))
        ),
        ..ClaimRow::default()
    }
}
