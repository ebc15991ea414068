//! How a run was refereed, as plain data: whatever can change a game besides the rules and the engines.

use serde::{Deserialize, Serialize};

use super::keys;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Refereeing {
    /// Where both engines have the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub a_clock: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub b_clock: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_margin_ms: Option<u64>,
    /// The tables that end games, by their content.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjudicator: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjudicate_pieces: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub restart_programs: bool,
}

impl Refereeing {
    /// By their keys in an experiment. The order is released, as cells are hashed from it.
    pub fn settings(&self) -> [(&'static str, Option<String>); 7] {
        let Self {
            clock,
            a_clock,
            b_clock,
            time_margin_ms,
            adjudicator,
            adjudicate_pieces,
            restart_programs,
        } = self.clone();
        [
            (keys::CLOCK.name, clock),
            (keys::A_CLOCK.name, a_clock),
            (keys::B_CLOCK.name, b_clock),
            (keys::TIME_MARGIN_MS.name, time_margin_ms.map(|ms| ms.to_string())),
            (keys::ADJUDICATE, adjudicator),
            (keys::ADJUDICATE_PIECES.name, adjudicate_pieces.map(|pieces| pieces.to_string())),
            (keys::RESTART_PROGRAMS.name, restart_programs.then(|| "true".into())),
        ]
    }

    /// Those that are set, each as `key=value`.
    pub fn given(&self) -> impl Iterator<Item = String> + use<> {
        self.settings().into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value?)))
    }

    pub fn has_a_clock(&self) -> bool {
        self.clock.is_some() || self.a_clock.is_some() || self.b_clock.is_some()
    }
}
