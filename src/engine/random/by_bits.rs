//! The fast path for one random turn, which draws from sets of bits and lists no turns.

use fearless_simd::Simd;

use crate::base::cpu::nth_bit;
use crate::base::dice::Dice;
use crate::game::{
    Blocked, Board, FullBoard, MillReward, Point, PointSet, Position, Protection, Rules, Turn,
};

#[inline(always)]
#[rustfmt::skip]
pub fn covers(rules: &Rules) -> bool {
    match *rules {
        Rules {
            board: Board { points: _, squares: _, additions: _ },
            mill: MillReward::Shoots | MillReward::PlaysAgain,
            protection: Protection::UnlessAll | Protection::Always | Protection::None,
            blocked: Blocked::Loses | Blocked::Passes,
            pieces: _, fly_at: _, slide_early: _, ban_return: _,
            // These only end games.
            full_board: FullBoard::Draw | FullBoard::FirstLoses,
            repetition: _, three_piece_limit: _, quiet_limit: _, turn_limit: _,
        } => true,
    }
}

#[inline(always)]
pub fn random_turn<S: Simd>(simd: S, rules: &Rules, position: Position, dice: &mut Dice) -> Turn {
    if rules.must_pass(position) {
        return Turn::PASS;
    }
    loop {
        let turn = random_move(simd, rules, position, dice);
        if !rules.makes_mill(position, turn) || turn.from().is_none() && !rules.placing_shoots() {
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
    let placements = if mover.hand() > 0 { empty } else { PointSet::EMPTY };
    let slides = rules.board.open_edges(mover.pieces(), empty);
    let chosen = dice.below(placements.len() + slides.count_ones());
    match chosen.checked_sub(placements.len()) {
        None => Turn::place(Point::new(nth_bit(simd, placements.bits().into(), chosen))),
        Some(slide) => {
            Turn::between(rules.board.edge_ends(nth_bit(simd, slides, slide)), mover.pieces())
        }
    }
}

#[inline(always)]
pub fn random_point<S: Simd>(simd: S, set: PointSet, dice: &mut Dice) -> Point {
    Point::new(nth_bit(simd, set.bits().into(), dice.below(set.len())))
}
