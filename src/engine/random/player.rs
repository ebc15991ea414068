//! The `random` engine. The order in which it numbers its choices fixes every seeded game.

use fearless_simd::Simd;

use crate::base::cpu::{Cpu, dispatch, nth_bit};
use crate::base::dice::Dice;
use crate::base::input::{Named, Setting, Settings, setting};
use crate::engine::common::player::{Engine, Forfeit};
use crate::game::{Game, Point, PointSet, Position, Rules, Turn};

/// What is drawn uniformly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum By {
    /// The move, and then the victim.
    #[default]
    Move,
    /// The whole turn, which favours mills.
    Turn,
}

impl Named for By {
    const KIND: &'static str = "value";
    const NAMES: &'static [(&'static str, Self)] = &[("move", Self::Move), ("turn", Self::Turn)];
}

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
    if rules.must_pass(position) {
        return Turn::PASS;
    }
    loop {
        let turn = random_move(simd, rules, position, dice);
        if !rules.makes_mill(position, turn) {
            return turn;
        }
        if !rules.is_banned(position, turn) {
            return with_shot(simd, rules, position, turn, dice);
        }
    }
}

/// A move that makes a mill, with a random victim if there is any.
#[inline(always)]
pub fn with_shot<S: Simd>(
    simd: S,
    rules: &Rules,
    position: Position,
    turn: Turn,
    dice: &mut Dice,
) -> Turn {
    match rules.victims(position) {
        PointSet::EMPTY => turn,
        victims => turn.shooting(random_point(simd, victims, dice)),
    }
}

/// Placements are numbered by point and come before slides, which are numbered by edge.
/// A flight takes two draws: the piece, then the target.
#[inline(always)]
fn random_move<S: Simd>(simd: S, rules: &Rules, position: Position, dice: &mut Dice) -> Turn {
    let (mover, empty) = (position.mover, rules.empty(position));
    if rules.flies(mover) {
        let from = random_point(simd, mover.pieces(), dice);
        return Turn::shift(from, random_point(simd, empty, dice));
    }
    if !rules.slides(mover) {
        return Turn::place(random_point(simd, empty, dice));
    }
    let placements = if mover.hand() > 0 { u64::from(empty.bits()) } else { 0 };
    let moves = placements | rules.board.open_edges(mover.pieces(), empty) << 24;
    match nth_bit(simd, moves, dice.below(moves.count_ones())) {
        point @ 0..24 => Turn::place(Point::new(point)),
        edge => Turn::along(edge - 24, mover.pieces()),
    }
}

#[inline(always)]
pub fn random_point<S: Simd>(simd: S, set: PointSet, dice: &mut Dice) -> Point {
    Point::new(nth_bit(simd, set.bits().into(), dice.below(set.len())))
}
