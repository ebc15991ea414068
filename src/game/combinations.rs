//! Every combination of the rule options, for the tests that hold a fast path to the plain one.

use itertools::{Itertools, iproduct};

use super::rules::{Blocked, FullBoard, MillReward, Protection, Rules};
use super::variant::Variant;
use crate::base::input::{Named, Settings};

fn values_of(option: &str) -> Vec<&'static str> {
    match option {
        "diagonals" => vec!["false", "true", "moves-only", "outer"],
        "pieces" => vec!["4", "12"],
        "fly_at" => vec!["0", "3", "5"],
        "protection" => Protection::all().map(Named::name).collect(),
        "full_board" => FullBoard::all().map(Named::name).collect(),
        "blocked" => Blocked::all().map(Named::name).collect(),
        "slide_early" | "ban_return" | "repetition" => vec!["false", "true"],
        "three_piece_limit" | "quiet_limit" => vec!["0", "7"],
        "mill" => MillReward::all().map(Named::name).collect(),
        "centre" => vec!["middle", "any"],
        "turn_limit" => vec!["30", "150"],
        _ => panic!("name the values of `{option}` that are to be tested"),
    }
}

impl Variant {
    /// Every board, with every combination of the options that it takes, but for those left `as_they_are`.
    pub(crate) fn combinations(as_they_are: &[&str]) -> Vec<Self> {
        let mut all: Vec<_> = Self::family().collect();
        all.sort_by_key(|variant| variant.rules.board.points);
        all.dedup_by_key(|variant| variant.rules.board.points);
        for option in Rules::keys().filter(|option| !as_they_are.contains(option)) {
            let with = |(mut variant, value): (Self, _)| {
                let _a_refusal_changes_nothing = variant.rules.set(option, value);
                variant
            };
            all = iproduct!(all, values_of(option)).map(with).unique().collect();
        }
        all
    }
}
