//! Sanmill's options for the rules, as our server takes them.

use super::options::option_key;
use crate::base::error::{Result, bad_input};
use crate::base::input::{Settings, boolean, choose};
use crate::game::{Blocked, FullBoard, PointSet, Protection, Rules};

/// Each option, its type, and the rule of ours that takes its value as it is.
const PLAIN: [(&str, &str, &str); 7] = [
    ("PiecesCount", "spin default {} min 3 max 12", "pieces"),
    ("flyPieceCount", "spin default {} min 0 max 12", "fly_at"),
    ("MayMoveInPlacingPhase", "check default {}", "slide_early"),
    ("RestrictRepeatedMillsFormation", "check default {}", "ban_return"),
    ("ThreefoldRepetitionRule", "check default {}", "repetition"),
    ("NMoveRule", "spin default {} min 0 max 100000", "quiet_limit"),
    ("EndgameNMoveRule", "spin default {} min 0 max 100000", "three_piece_limit"),
];

/// Rules that no variant here has, each with its type and the value that turns it off.
const LACKING: [(&str, &str, &str); 9] = [
    ("MayRemoveMultiple", "check", "false"),
    ("OneTimeUseMill", "check", "false"),
    ("IsDefenderMoveFirst", "check", "false"),
    ("StopPlacingWhenTwoEmptySquares", "check", "false"),
    ("CustodianCaptureEnabled", "check", "false"),
    ("InterventionCaptureEnabled", "check", "false"),
    ("LeapCaptureEnabled", "check", "false"),
    ("MillFormationActionInPlacingPhase", "spin", "0"),
    ("PiecesAtLeastCount", "spin", "3"),
];

/// Sanmill has two options for what is one rule here, and they may come in either order.
pub struct RuleOptions {
    rules: Rules,
    may_fly: bool,
}

impl RuleOptions {
    pub fn of(rules: Rules) -> Self {
        let may_fly = rules.fly_at > 0;
        Self { rules: Rules { fly_at: if may_fly { rules.fly_at } else { 3 }, ..rules }, may_fly }
    }

    pub fn in_force(&self) -> Rules {
        Rules { fly_at: if self.may_fly { self.rules.fly_at } else { 0 }, ..self.rules }
    }

    /// Each option's name, and what follows `type`.
    pub fn list(&self) -> Vec<(&'static str, String)> {
        let (rules, check) = (&self.rules, |value: bool| format!("check default {value}"));
        let plain = PLAIN.map(|(name, kind, key)| {
            (name, kind.replace("{}", &rules.get(key).unwrap_or_default()))
        });
        let translated = [
            ("HasDiagonalLines", check(rules.board.mill_spokes == PointSet::ALL)),
            ("MayFly", check(self.may_fly)),
            ("MayRemoveFromMillsAlways", check(rules.protection == Protection::None)),
            (
                "BoardFullAction",
                format!(
                    "spin default {} min 0 max 4",
                    4 * u32::from(rules.full_board == FullBoard::Draw)
                ),
            ),
            (
                "StalemateAction",
                format!("spin default {} min 0 max 1", u32::from(rules.blocked == Blocked::Passes)),
            ),
        ];
        let range = |kind, off| {
            if kind == "spin" { format!(" min {off} max {off}") } else { String::new() }
        };
        let lacking = LACKING
            .map(|(name, kind, off)| (name, format!("{kind} default {off}{}", range(kind, off))));
        itertools::chain!(plain, translated, lacking).collect()
    }

    /// `false` for an option that is not one of these. `key` is from [`option_key`].
    pub fn set(&mut self, key: &str, value: &str) -> Result<bool> {
        let meaning = |choices: &[(&str, &'static str)]| choose("value", value, choices).copied();
        let is_it = |option: &&(&str, &str, &str)| option_key(option.0) == key;
        match (key, PLAIN.iter().find(is_it), LACKING.iter().find(is_it)) {
            (_, Some((.., ours)), _) => self.rules.set(ours, value)?,
            (.., Some((name, _, off))) if !value.eq_ignore_ascii_case(off) => {
                return Err(bad_input!("{name} must be {off}, as no variant here has that rule"));
            }
            (.., Some(_)) => {}
            ("hasdiagonallines", ..) => self.rules.set("diagonals", value)?,
            ("mayfly", ..) => self.may_fly = boolean(value)?,
            ("mayremovefrommillsalways", ..) => self
                .rules
                .set("protection", meaning(&[("true", "none"), ("false", "unless-all")])?)?,
            ("boardfullaction", ..) => {
                self.rules.set("full_board", meaning(&[("0", "first-loses"), ("4", "draw")])?)?
            }
            ("stalemateaction", ..) => {
                self.rules.set("blocked", meaning(&[("0", "loses"), ("1", "passes")])?)?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
