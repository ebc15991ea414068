//! `random` against itself, twice as fast as turn by turn and with the very same draws.
//!
//! Between two mills nothing changes but where the pieces stand, so each such stretch is played
//! by a loop that knows its phase of the game and leaves the referee out.

use fearless_simd::Simd;

use super::random::{random_point, random_turn, with_shot};
use crate::cpu::{Cpu, dispatch, nth_bit};
use crate::dice::Dice;
use crate::game::board::{Edges, edge_ends};
use crate::game::{Game, PointSet, Position, Rules, Turn};

/// Lets `random` play both sides for at most `turns` turns.
pub fn play_randomly(cpu: Cpu, game: &mut Game, turns: u32, dice: &mut Dice) {
    let (rules, end) = (*game.rules(), game.turns().len().saturating_add(turns as usize));
    dispatch!(cpu, simd => {
        while game.outcome().is_none() && game.turns().len() < end {
            if let Some(turn) = stretch(simd, &rules, game, end - game.turns().len(), dice) {
                game.play_legal(turn);
            }
        }
    });
}

/// Plays up to `most` turns, and gives the one that it drew but must leave to the referee.
#[inline(always)]
fn stretch<S: Simd>(
    simd: S,
    rules: &Rules,
    game: &mut Game,
    most: usize,
    dice: &mut Dice,
) -> Option<Turn> {
    let start = game.position();
    let hands = [start.mover.hand(), start.opponent.hand()];
    let mut mill = None;
    if rules.ban_return
        || rules.must_pass(start)
        || hands != [0; 2] && (rules.slide_early || hands[0] == 0)
    {
        return Some(random_turn(simd, rules, start, dice));
    } else if hands != [0; 2] {
        let placements = (2 * hands[0]).min(2 * hands[1] + 1).min(rules.empty(start).len());
        game.play_stretch(
            most.min(placements as usize),
            false,
            #[inline(always)]
            |position| {
                let turn = Turn::place(random_point(simd, rules.empty(position), dice));
                unless_mill(rules, &mut mill, turn, position.after(turn))
            },
        );
    } else if !rules.flies(start.mover) && !rules.flies(start.opponent) {
        let mut mover = Edges::of(start.mover.pieces());
        let mut opponent = Edges::of(start.opponent.pieces());
        let mut empty = Edges::of(rules.empty(start));
        game.play_stretch(
            most,
            true,
            #[inline(always)]
            |position| {
                let edge = random_edge(simd, mover.open(empty, &rules.board), dice)?;
                (mover, opponent, empty) =
                    (opponent, mover.after_slide(edge), empty.after_slide(edge));
                let (turn, after) = slide(position, edge);
                unless_mill(rules, &mut mill, turn, after)
            },
        );
    } else {
        game.play_stretch(
            most,
            true,
            #[inline(always)]
            |position| {
                if !rules.flies(position.mover) {
                    let edges =
                        rules.board.open_edges(position.mover.pieces(), rules.empty(position));
                    let (turn, after) = slide(position, random_edge(simd, edges, dice)?);
                    return unless_mill(rules, &mut mill, turn, after);
                }
                let from = random_point(simd, position.mover.pieces(), dice);
                let to = random_point(simd, rules.empty(position), dice);
                unless_mill(
                    rules,
                    &mut mill,
                    Turn::shift(from, to),
                    position.after_quiet(PointSet::of(from) | PointSet::of(to)),
                )
            },
        );
    }
    Some(with_shot(simd, rules, game.position(), mill?, dice))
}

/// `None` if the side to move is blocked.
#[inline(always)]
fn random_edge<S: Simd>(simd: S, edges: u64, dice: &mut Dice) -> Option<u32> {
    if edges == 0 { None } else { Some(nth_bit(simd, edges, dice.below(edges.count_ones()))) }
}

/// The slide along an edge, and the position after it.
#[inline(always)]
fn slide(position: Position, edge: u32) -> (Turn, Position) {
    (Turn::along(edge, position.mover.pieces()), position.after_quiet(edge_ends(edge)))
}

/// Passes a move on, or sets it aside if it makes a mill.
#[inline(always)]
fn unless_mill(
    rules: &Rules,
    mill: &mut Option<Turn>,
    turn: Turn,
    after: Position,
) -> Option<(Turn, Position)> {
    if rules.board.completes_mill(after.opponent.pieces(), turn.to()) {
        *mill = Some(turn);
        return None;
    }
    Some((turn, after))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::EngineSpec;
    use crate::game::Variant;

    #[test]
    fn it_plays_the_same_games_as_the_engine_does_turn_by_turn() {
        let options = [
            "",
            "pieces=12,turn_limit=90",
            "quiet_limit=7,blocked=passes",
            "fly_at=5,three_piece_limit=0",
        ];
        for (base, options) in itertools::iproduct!(Variant::family(), options) {
            let variant: Variant = format!("{base}:{options}").parse().unwrap();
            let mut engine = "random".parse::<EngineSpec>().unwrap().engine(&variant);
            for (seed, cpu) in (0..150).zip(Cpu::available().into_iter().cycle()) {
                let (mut slow, mut dice) = (Game::new(variant), Dice::new(seed));
                while slow.outcome().is_none() {
                    slow.play(engine.choose(&slow, &mut dice).unwrap()).unwrap();
                }
                let (mut fast, mut dice) = (Game::new(variant), Dice::new(seed));
                play_randomly(cpu, &mut fast, seed as u32 % 30, &mut dice);
                assert_eq!(fast.turns().len(), slow.turns().len().min(seed as usize % 30));
                play_randomly(cpu, &mut fast, u32::MAX, &mut dice);
                assert_eq!(
                    (fast.turns(), fast.outcome()),
                    (slow.turns(), slow.outcome()),
                    "{variant}"
                );
            }
        }
    }
}
