//! The claims that are settled by counting, with no game played.

use super::verdict::Verdict;
use crate::game::Variant;
use crate::solve::{BoardFacts, FullBoards};

pub struct ExactFact {
    pub name: &'static str,
    pub published: Option<f64>,
    pub value: f64,
}

pub fn exact_facts() -> Vec<ExactFact> {
    let board = |name: &str| name.parse::<Variant>().expect("a built-in variant").rules.board;
    let (plain, diagonal) = (board("nine-mens-morris"), board("morabaraba"));
    let (facts, full) = (BoardFacts::compare(&plain, &diagonal), FullBoards::count(&diagonal));
    let fact = |name, published: Option<u32>, value: u64| ExactFact {
        name,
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
        ExactFact { name: "full_board_probability", published: None, value: full.probability() },
    ]
}

/// The `board` claim holds if every published count does. The first of them stands for it.
pub fn board_claim(facts: &[ExactFact]) -> (&ExactFact, Verdict) {
    let holds = facts.iter().all(|fact| fact.published.is_none_or(|value| value == fact.value));
    (&facts[0], if holds { Verdict::Consistent } else { Verdict::Differs })
}
