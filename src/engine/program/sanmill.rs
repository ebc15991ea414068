//! Sanmill's options, set from our rules and limits.

use super::uci::UciSetup;
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::{plain_key, whole};
use crate::engine::uci::number_after;
use crate::game::{Blocked, FullBoard, PointSet, Protection, Variant};

pub const SEED_OPTION: &str = "SearchShuffleSeed";
/// Our settings that are limits of its search, and what `go` calls them.
pub const LIMITS: [(&str, &str); 3] = [("depth", "depth"), ("nodes", "nodes"), ("ms", "movetime")];
/// Its greatest limits on quiet turns and on time.
const MOST_QUIET_TURNS: u32 = 200;
const MOST_MS: u64 = 60_000;

/// Without these it skips turns that it cannot read, and searches less deeply than it could.
const AT_ITS_BEST: [(&str, &str); 4] = [
    ("StrictFailurePolicy", "true"),
    ("SkillLevel", "30"),
    ("DeveloperMode", "false"),
    ("DrawOnHumanExperience", "false"),
];

/// The user's own options come last, and so win.
pub fn set_up(mut setup: UciSetup, variant: &Variant) -> Result<UciSetup> {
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
    let mut options = rule_options(variant)
        .map_err(|rule| bad_input!("Sanmill cannot play {variant}: it has no {rule}"))?;
    options.push(("MoveTimeMs", ms.to_string()));
    options.extend(AT_ITS_BEST.map(|(name, value)| (name, value.into())));
    setup.options.splice(..0, options.into_iter().map(|(name, value)| (name.into(), value)));
    Ok(UciSetup { is_sanmill: true, ..setup })
}

/// The error is the rule that it lacks.
fn rule_options(variant: &Variant) -> Result<Vec<(&'static str, String)>, &'static str> {
    let (rules, board) = (&variant.rules, variant.rules.board);
    let lacks = [
        (board.points != PointSet::ALL, "board of two squares"),
        (board.move_spokes != board.mill_spokes, "diagonals that make no mills"),
        (rules.pieces < 9, "game with fewer than nine pieces"),
        (rules.fly_at > 4, "flying with more than four pieces"),
        (rules.protection == Protection::Always, "protection=always"),
    ];
    lacks.iter().find(|rule| rule.0).map_or(Ok(()), |rule| Err(rule.1))?;
    // A limit that it cannot be told is still ours to apply, and it only does not see it coming.
    let limit = |turns: u32, least: u32| {
        if (least..MOST_QUIET_TURNS).contains(&turns) { turns } else { MOST_QUIET_TURNS }
    };
    Ok(vec![
        ("PiecesCount", rules.pieces.to_string()),
        ("HasDiagonalLines", (board.mill_spokes == PointSet::ALL).to_string()),
        ("MayFly", (rules.fly_at >= 3).to_string()),
        ("flyPieceCount", rules.fly_at.max(3).to_string()),
        ("MayRemoveMultiple", "false".into()),
        ("MayRemoveFromMillsAlways", (rules.protection == Protection::None).to_string()),
        ("BoardFullAction", if rules.full_board == FullBoard::Draw { "4" } else { "0" }.into()),
        ("StalemateAction", if rules.blocked == Blocked::Passes { "1" } else { "0" }.into()),
        ("MayMoveInPlacingPhase", rules.slide_early.to_string()),
        ("RestrictRepeatedMillsFormation", rules.ban_return.to_string()),
        ("ThreefoldRepetitionRule", rules.repetition.to_string()),
        ("NMoveRule", limit(rules.quiet_limit, 10).to_string()),
        ("EndgameNMoveRule", limit(rules.three_piece_limit, 5).to_string()),
    ])
}
