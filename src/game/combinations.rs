//! Every combination of the rule options, for the tests that hold a fast path to the plain one.

use itertools::iproduct;

use super::rules::{Blocked, FullBoard, Protection, Rules};
use super::variant::Variant;
use crate::base::input::{Named, Settings};

fn values_of(option: &str) -> Vec<&'static str> {
    match option {
        "diagonals" => vec!["false", "true", "moves-only"],
        "pieces" => vec!["4", "12"],
        "fly_at" => vec!["0", "3", "5"],
        "protection" => Protection::all().map(Named::name).collect(),
        "full_board" => FullBoard::all().map(Named::name).collect(),
        "blocked" => Blocked::all().map(Named::name).collect(),
        "slide_early" | "ban_return" | "repetition" => vec!["false", "true"],
        "three_piece_limit" | "quiet_limit" => vec!["0", "7"],
        "turn_limit" => vec!["30", "150"],
        _ => panic!("name the values of `{option}` that are to be tested"),
    }
}

impl Variant {
    /// Every board, with every combination of the options that are not left `as_they_are`.
    pub(crate) fn combinations(as_they_are: &[&str]) -> Vec<Self> {
        let mut all: Vec<_> = Self::family().collect();
        all.sort_by_key(|variant| variant.rules.board.points);
        all.dedup_by_key(|variant| variant.rules.board.points);
        for option in Rules::keys().filter(|option| !as_they_are.contains(option)) {
            let with = |(mut variant, value): (Self, _)| {
                variant.rules.set(option, value).map(|()| variant).unwrap()
            };
            all = iproduct!(all, values_of(option)).map(with).collect();
        }
        all
    }
}
