//! One kind of simulated study.

use crate::base::dice::Dice;
use crate::stats::IntervalEstimate;

/// What the share of successes should be.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// Coverage from 93% to 97%.
    Nominal,
    /// Coverage of at least 93%, and by design often much more.
    Conservative,
    /// At least 93% of the studies hold the truth, or warn that they may not.
    HoldsOrWarns,
    /// An error rate of 5%, or up to 2 points more.
    ErrorRate,
}

pub struct Case {
    pub method: &'static str,
    pub situation: String,
    pub aim: Aim,
    pub simulate: Box<dyn Fn(&mut Dice) -> Study + Sync>,
}

/// How one simulated study went.
#[derive(Clone, Copy)]
pub struct Study {
    /// Its interval held the truth, or in a case of an error rate its test erred.
    pub succeeds: bool,
    pub warns: bool,
}

impl Case {
    pub fn new(
        method: &'static str,
        situation: impl Into<String>,
        aim: Aim,
        simulate: impl Fn(&mut Dice) -> Study + Sync + 'static,
    ) -> Self {
        Self { method, situation: situation.into(), aim, simulate: Box::new(simulate) }
    }
}

impl Study {
    /// Giving no interval is no miss.
    pub fn of(estimate: IntervalEstimate, truth: f64) -> Self {
        let succeeds = estimate.interval.is_none_or(|interval| interval.contains(truth));
        Self { succeeds, warns: estimate.is_rough }
    }

    pub fn unwarned(succeeds: bool) -> Self {
        Self { succeeds, warns: false }
    }
}
