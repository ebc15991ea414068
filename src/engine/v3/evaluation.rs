//! What the search needs of an evaluation. v3 and v4 differ in nothing else.

use fearless_simd::Simd;

use crate::game::{Position, Rules};

pub trait Heuristic {
    /// Otherwise it is given only [classic](Rules::are_classic) rules.
    const PLAYS_ANY_GAME: bool;

    /// For the side to move, and well within ±30,000.
    fn evaluate<S: Simd>(&mut self, simd: S, rules: &Rules, position: Position) -> i32;

    fn reliance(&self) -> Reliance;
}

/// How far the search leans on an evaluation.
#[derive(Clone, Copy)]
pub struct Reliance {
    /// How many shots may follow the last turn.
    pub quiescence: i32,
    /// How far ahead a position must be to go unsearched, and how much more for each turn of depth.
    pub safe_lead: i32,
    pub safe_lead_a_turn: i32,
    /// The greatest depth at which it may.
    pub prunes_up_to: i32,
    /// From this depth on, turns are tried in the order of their evaluations.
    pub orders_from: i32,
    /// A turn is then searched one turn less deeply for each such gap between it and the best.
    pub gap_a_turn: i32,
    /// So many nodes pass between two looks at the clock.
    pub nodes_between_looks: u64,
}
