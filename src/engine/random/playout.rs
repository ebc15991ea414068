//! The fast path for `random` against itself, which calls the referee only when a game may be over.

use fearless_simd::Simd;

use super::by_bits::{random_point, with_shot};
use super::player::random_turn;
use crate::base::cpu::{Cpu, dispatch, nth_bit};
use crate::base::dice::Dice;
use crate::game::squares::{border, edge_ends};
use crate::game::{
    Blocked, Board, FullBoard, Game, MillReward, PointSet, Position, Protection, Rules, Stretch,
    Turn,
};

/// The [`border`] of the two ends of each edge.
static BORDERS: [u64; 64] = {
    let (mut borders, mut edge) = ([0; 64], 0);
    while edge < 40 {
        borders[edge as usize] = border(edge_ends(edge));
        edge += 1;
    }
    borders
};

/// Under other rules the game goes turn by turn.
#[rustfmt::skip]
fn covers(rules: &Rules) -> bool {
    match *rules {
        Rules { ban_return: true, .. } | Rules { mill: MillReward::PlaysAgain, .. } => false,
        Rules { board: Board { additions: Some(_), .. }, .. } => false,
        Rules {
            board: Board { points: _, squares: _, additions: None }, mill: MillReward::Shoots,
            protection: Protection::UnlessAll | Protection::Always | Protection::None,
            full_board: FullBoard::Draw | FullBoard::FirstLoses,
            pieces: _, fly_at: _, ban_return: false,
            repetition: _, three_piece_limit: _, quiet_limit: _, turn_limit: _,
            // A pass, and placing among slides, go turn by turn.
            blocked: Blocked::Loses | Blocked::Passes, slide_early: _,
        } => true,
    }
}

/// Lets `random` play both sides for at most `turns` turns.
pub fn play_randomly(cpu: Cpu, game: &mut Game, turns: u32, dice: &mut Dice) {
    let (rules, end) = (*game.rules(), game.turns().len().saturating_add(turns as usize));
    dispatch!(cpu, simd => {
        while game.outcome().is_none() && game.turns().len() < end {
            let position = game.position();
            let hands = [position.mover.hand(), position.opponent.hand()];
            let is_mixed = hands != [0; 2] && (rules.slide_early || hands[0] == 0);
            if !covers(&rules) || is_mixed || rules.must_pass(position) {
                game.play_legal(random_turn(simd, &rules, position, dice));
                continue;
            }
            let rules = rules.as_classic();
            game.play_stretch(end - game.turns().len(), #[inline(always)] |stretch| {
                while stretch.position.mover.hand() > 0 {
                    place(simd, &rules, stretch, dice)?;
                }
                while stretch.position.opponent.hand() == 0 {
                    move_until_a_shot(simd, &rules, stretch, dice)?;
                }
                None
            });
        }
    });
}

#[inline(always)]
fn place<S: Simd>(simd: S, rules: &Rules, stretch: &mut Stretch, dice: &mut Dice) -> Option<()> {
    let position = stretch.position;
    let empty = Some(rules.empty(position)).filter(|empty| !empty.is_empty())?;
    let to = random_point(simd, empty, dice);
    let mut turn = Turn::place(to);
    let mut after = Position {
        mover: position.opponent,
        opponent: position.mover.moved(PointSet::EMPTY, PointSet::of(to)),
    };
    if rules.board.squares.completes_mill(position.mover.pieces(), to) {
        turn = with_shot(simd, rules, position, turn, dice);
        after.mover = after.mover.without(turn.points()[2]);
    }
    stretch.play_loud(turn, after)
}

/// Between two shots nothing changes but where the pieces stand.
#[inline(always)]
fn move_until_a_shot<S: Simd>(
    simd: S,
    rules: &Rules,
    stretch: &mut Stretch,
    dice: &mut Dice,
) -> Option<()> {
    let (Position { mover, opponent }, mut shot) = (stretch.position, None);

    if rules.flies(mover) || rules.flies(opponent) {
        stretch.play_quiet(
            rules,
            #[inline(always)]
            |position| {
                let (pieces, empty) = (position.mover.pieces(), rules.empty(position));
                if empty.is_empty() {
                    return None;
                }
                if rules.flies(position.mover) {
                    let (from, to) =
                        (random_point(simd, pieces, dice), random_point(simd, empty, dice));
                    return unless_shot(
                        rules,
                        position,
                        PointSet::of(from) | PointSet::of(to),
                        &mut shot,
                    );
                }
                let edge = random_edge(simd, rules.board.squares.open_edges(pieces, empty), dice)?;
                unless_shot(rules, position, edge_ends(edge), &mut shot)
            },
        )?;
    } else {
        let edges =
            rules.board.squares.open_edges(rules.board.squares.points, rules.board.squares.points);
        let (mut own, mut other) = (border(mover.pieces()), border(opponent.pieces()));
        stretch.play_quiet(
            rules,
            #[inline(always)]
            |position| {
                let edge = random_edge(simd, own & !other & edges, dice)?;
                (own, other) = (other, own ^ BORDERS[edge as usize % 64]);
                unless_shot(rules, position, edge_ends(edge), &mut shot)
            },
        )?;
    }
    let turn = with_shot(simd, rules, stretch.position, shot?, dice);
    stretch.play_loud(turn, stretch.position.after(turn))
}

/// The move between two points and the position after it, unless it is set aside to get its shot.
#[inline(always)]
fn unless_shot(
    rules: &Rules,
    position: Position,
    ends: PointSet,
    shot: &mut Option<Turn>,
) -> Option<(Turn, Position)> {
    let (pieces, after) = (position.mover.pieces(), position.after_quiet(ends));
    let to = ends.without(pieces).first();
    let turn = Turn::between(ends, pieces);
    let has_a_victim = || match rules.protection {
        Protection::UnlessAll | Protection::None => true,
        Protection::Always => !rules.victims(position).is_empty(),
    };
    if rules.board.squares.completes_mill(pieces ^ ends, to) && has_a_victim() {
        *shot = Some(turn);
        return None;
    }
    Some((turn, after))
}

/// `None` if the side to move is blocked.
#[inline(always)]
fn random_edge<S: Simd>(simd: S, edges: u64, dice: &mut Dice) -> Option<u32> {
    if edges == 0 { None } else { Some(nth_bit(simd, edges, dice.below(edges.count_ones()))) }
}
