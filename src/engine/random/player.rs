//! The `random` engine.

use fearless_simd::Simd;

use super::{by_bits, plain};
use crate::base::cpu::{Cpu, dispatch};
use crate::base::dice::Dice;
use crate::base::input::{Setting, Settings, named, setting};
use crate::engine::common::player::{Engine, Forfeit};
use crate::game::{Game, Position, Rules, Turn};

/// What is drawn uniformly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum By {
    /// The move, and then the victim.
    #[default]
    Move,
    /// The whole turn, which favours mills.
    Turn,
}
named!(By, "value": "move" => Move, "turn" => Turn);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RandomSpec {
    pub by: By,
}

impl Settings for RandomSpec {
    const KIND: &'static str = "setting of `random`";
    const SETTINGS: &'static [Setting<Self>] = &[setting!(by)];
}

pub struct Random {
    pub by: By,
    pub cpu: Cpu,
}

impl Engine for Random {
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        let (rules, position) = (game.rules(), game.position());
        Ok(dispatch!(self.cpu, simd => match self.by {
            By::Move => random_turn(simd, rules, position, dice),
            By::Turn => {
                let mut turns = rules.turns(position);
                let chosen = dice.below(turns.len() as u32) as usize;
                *turns.select_nth_unstable_by_key(chosen, |turn| turn.number()).1
            }
        }))
    }
}

#[inline(always)]
pub fn random_turn<S: Simd>(simd: S, rules: &Rules, position: Position, dice: &mut Dice) -> Turn {
    match by_bits::covers(rules) {
        true => by_bits::random_turn(simd, rules, position, dice),
        false => plain::random_turn(rules, position, dice),
    }
}
