//! How the value of a position with three pieces depends on the turns that the limit leaves.
//!
//! With too few it is a draw. From its `to_shot` on it is won or lost, and with more turns still the
//! winner may afford a later shot that ends the game sooner. Each such change is a step. Positions
//! share their steps, so a position needs only the number of its last.

use serde::{Deserialize, Serialize};

use super::true_value::TrueValue;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Step {
    /// The number of the step that holds with fewer turns left.
    pub earlier: u32,
    /// It holds with so many turns left, or more.
    pub turns_left: u32,
    pub value: TrueValue,
}

/// Number 0 is the draw that all positions begin with.
#[derive(Clone, Serialize, Deserialize)]
pub struct Steps(Vec<Step>);

impl Steps {
    pub fn new() -> Self {
        Self(vec![Step { earlier: 0, turns_left: 0, value: TrueValue::DRAW }])
    }

    /// Gives its number.
    pub fn add(&mut self, step: Step) -> u32 {
        self.0.push(step);
        self.0.len() as u32 - 1
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The steps of a position from its last one back, without the draw.
    pub fn back_from(&self, mut number: u32) -> impl Iterator<Item = Step> {
        std::iter::from_fn(move || {
            let step = self.0.get(number as usize).filter(|step| step.earlier < number)?;
            number = step.earlier;
            Some(*step)
        })
    }

    #[inline(always)]
    pub fn value(&self, last: u32, turns_left: usize) -> TrueValue {
        let holding = self.back_from(last).find(|step| step.turns_left as usize <= turns_left);
        holding.map_or(TrueValue::DRAW, |step| step.value)
    }
}
