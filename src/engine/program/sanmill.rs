//! Sanmill's options, set from our rules and limits, and the ways around its own rules.

use super::uci::UciClient;
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::{Named, plain_key, whole};
use crate::engine::uci::{RuleOptions, number_after};
use crate::game::{
    Blocked, Board, FullBoard, Game, MillReward, PointSet, Protection, Rules, Side, Variant,
};

pub const SEED_OPTION: &str = "SearchShuffleSeed";
/// Our settings that are limits of its search, and what `go` calls them.
pub const LIMITS: [(&str, &str); 3] = [("depth", "depth"), ("nodes", "nodes"), ("ms", "movetime")];
/// Its greatest limits on quiet turns and on time.
const MOST_QUIET_TURNS: u32 = 200;
const MOST_MS: u64 = 60_000;
/// Well below that limit, as it also counts the turns of its search.
const MOST_QUIET_TURNS_SHOWN: usize = 160;

/// Without these it skips turns that it cannot read, and searches less deeply than it could.
const AT_ITS_BEST: [(&str, &str); 4] = [
    ("StrictFailurePolicy", "true"),
    ("SkillLevel", "30"),
    ("DeveloperMode", "false"),
    ("DrawOnHumanExperience", "false"),
];

/// The user's own options come last, and so win.
pub fn set_up(mut setup: UciClient, variant: &Variant) -> Result<UciClient> {
    for (key, word) in LIMITS {
        for (_, value) in setup.options.extract_if(.., |(name, _)| plain_key(name) == key) {
            let limit = whole(&value, 1..=if key == "ms" { MOST_MS } else { u64::MAX })
                .at(format_args!("`{key}`"))?;
            setup.go = format!("{word} {limit} {}", setup.go).trim().into();
        }
    }
    // It deepens step by step only where this option is set, whatever `go` says.
    let ms = number_after(&setup.go, "movetime")
        .map_or(if setup.go.is_empty() { 1000 } else { MOST_MS }, |ms| ms as u64);
    let mut options = rule_options(variant.rules)
        .map_err(|rule| bad_input!("Sanmill cannot play {variant}: it has no {rule}"))?;
    options.push(("MoveTimeMs", ms.to_string()));
    options.extend(AT_ITS_BEST.map(|(name, value)| (name, value.into())));
    setup.options.splice(..0, options.into_iter().map(|(name, value)| (name.into(), value)));
    Ok(UciClient { is_sanmill: true, turns_to_show: Some(turns_to_show), ..setup })
}

/// Where it would go astray in playing a game through, it is given a later position and the quiet turns
/// since. This is their number.
fn turns_to_show(game: &Game) -> Option<usize> {
    let (rules, position) = (game.rules(), game.position());
    // It claims a draw on three pieces even if their side has more in hand.
    let early_limit = (rules.slide_early && rules.three_piece_limit > 0)
        .then(|| (rules.three_piece_limit as usize - 1).min(MOST_QUIET_TURNS_SHOWN));
    let most_in_any_stretch = early_limit.unwrap_or(MOST_QUIET_TURNS_SHOWN);
    let mut stretches = game.turns().split(|turn| !turn.is_quiet());
    let would_claim_a_draw = stretches.any(|stretch| stretch.len() > most_in_any_stretch);
    let counts_early =
        Side::all().any(|side| position.army(side).pieces().len() == 3 && position.hand(side) > 0);
    let most = if counts_early { most_in_any_stretch } else { MOST_QUIET_TURNS_SHOWN };
    // When the hands run out it has White move, which need not hold after a set-up position.
    let would_lose_the_turn = game.set_up_position().is_some();
    (would_claim_a_draw || would_lose_the_turn).then_some(game.recent().len().min(most))
}

/// The error is the rule that it lacks.
fn rule_options(mut rules: Rules) -> Result<Vec<(&'static str, String)>, &'static str> {
    lacking(rules).map_or(Ok(()), Err)?;
    // A limit that it cannot be told is still ours to apply, and it only does not see it coming.
    for (limit, least) in [(&mut rules.quiet_limit, 10), (&mut rules.three_piece_limit, 5)] {
        *limit = if *limit < least { MOST_QUIET_TURNS } else { MOST_QUIET_TURNS.min(*limit) };
    }
    // A side with fewer than three pieces has lost before it could fly.
    rules.fly_at *= u32::from(rules.fly_at >= 3);
    let mut options = RuleOptions::of(rules).values().to_vec();
    options.push(("MayRemoveMultiple", "false".into()));
    Ok(options)
}

#[rustfmt::skip]
fn lacking(rules: Rules) -> Option<&'static str> {
    Some(match rules {
        Rules { board: Board { additions: Some(_), .. }, .. } => "board with a centre",
        Rules { board, .. } if board.points != PointSet::SQUARES => "board of two squares",
        Rules { board, .. } if board.squares.move_spokes != board.squares.mill_spokes => "diagonals that make no mills",
        Rules { mill: MillReward::PlaysAgain, .. } => "mill that earns another turn. Its own Nerenchi is another game",
        Rules { pieces: ..9, .. } => "game with fewer than nine pieces",
        Rules { fly_at: 5.., .. } => "flying with more than four pieces",
        Rules { protection: Protection::Always, .. } => "protection=always",
        Rules { ban_return: true, .. } => "ban on going back that outlasts a shot at the new mill",
        Rules {
            board: Board { points: _, squares: _, additions: None }, mill: MillReward::Shoots,
            protection: Protection::UnlessAll | Protection::None,
            full_board: FullBoard::Draw | FullBoard::FirstLoses,
            blocked: Blocked::Loses | Blocked::Passes,
            pieces: 9.., fly_at: ..=4, slide_early: _, ban_return: false,
            repetition: _, three_piece_limit: _, quiet_limit: _, turn_limit: _,
        } => return None,
    })
}
