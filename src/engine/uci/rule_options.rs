//! Sanmill's options for the rules, as our server takes them and as Sanmill is given them.

use itertools::chain;

use super::protocol::option_key;
use crate::base::error::{Result, bad_input};
use crate::base::input::{Settings, boolean, choose};
use crate::game::Rules;

/// Sanmill's values and ours, where they are not the same.
type Translation = &'static [(&'static str, &'static str)];

/// Each option, its range if it is a number, and the rule of ours that it sets.
const OPTIONS: [(&str, &str, &str, Translation); 12] = [
    ("PiecesCount", "min 3 max 12", "pieces", &[]),
    ("flyPieceCount", "min 0 max 12", "fly_at", &[]),
    ("MayMoveInPlacingPhase", "", "slide_early", &[]),
    ("RestrictRepeatedMillsFormation", "", "ban_return", &[]),
    ("ThreefoldRepetitionRule", "", "repetition", &[]),
    ("NMoveRule", "min 0 max 100000", "quiet_limit", &[]),
    ("EndgameNMoveRule", "min 0 max 100000", "three_piece_limit", &[]),
    ("HasDiagonalLines", "", "diagonals", &[]),
    ("MayFly", "", MAY_FLY, &[]),
    ("MayRemoveFromMillsAlways", "", "protection", &[("true", "none"), ("false", "unless-all")]),
    ("BoardFullAction", "min 0 max 4", "full_board", &[("0", "first-loses"), ("4", "draw")]),
    ("StalemateAction", "min 0 max 1", "blocked", &[("0", "loses"), ("1", "passes")]),
];
const MAY_FLY: &str = "may_fly";

/// Rules that no variant here has, each with its range and the value that turns it off.
const LACKING: [(&str, &str, &str); 9] = [
    ("MayRemoveMultiple", "", "false"),
    ("OneTimeUseMill", "", "false"),
    ("IsDefenderMoveFirst", "", "false"),
    ("StopPlacingWhenTwoEmptySquares", "", "false"),
    ("CustodianCaptureEnabled", "", "false"),
    ("InterventionCaptureEnabled", "", "false"),
    ("LeapCaptureEnabled", "", "false"),
    ("MillFormationActionInPlacingPhase", "min 0 max 0", "0"),
    ("PiecesAtLeastCount", "min 3 max 3", "3"),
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

    /// Each option's name and value. A switch is off for a rule of ours that it cannot express.
    pub fn values(&self) -> [(&'static str, String); OPTIONS.len()] {
        OPTIONS.map(|(name, range, rule, translation)| {
            let ours = self.rules.get(rule).unwrap_or(self.may_fly.to_string());
            let value = translation.iter().find(|it| it.1 == ours).map_or(&*ours, |it| it.0);
            (name, if range.is_empty() { (value == "true").to_string() } else { value.into() })
        })
    }

    /// Each option's name, and what follows `type`.
    pub fn list(&self) -> Vec<(&'static str, String)> {
        let kind = |value: &str, range: &str| match range {
            "" => format!("check default {value}"),
            _ => format!("spin default {value} {range}"),
        };
        let own = self.values().into_iter().zip(OPTIONS);
        let own = own.map(|((name, value), (_, range, ..))| (name, kind(&value, range)));
        chain(own, LACKING.map(|(name, range, off)| (name, kind(off, range)))).collect()
    }

    /// `false` for an option that is not one of these. `key` is from [`option_key`].
    pub fn set(&mut self, key: &str, value: &str) -> Result<bool> {
        let own = OPTIONS.into_iter().find(|option| option_key(option.0) == key);
        match (own, LACKING.iter().find(|option| option_key(option.0) == key)) {
            (Some((_, _, MAY_FLY, _)), _) => self.may_fly = boolean(value)?,
            (Some((_, _, rule, [])), _) => self.rules.set(rule, value)?,
            (Some((_, _, rule, meanings)), _) => {
                self.rules.set(rule, choose("value", value, meanings)?)?
            }
            (None, Some((name, _, off))) if !value.eq_ignore_ascii_case(off) => {
                return Err(bad_input!("{name} must be {off}, as no variant here has that rule"));
            }
            (None, lacking) => return Ok(lacking.is_some()),
        }
        Ok(true)
    }
}
