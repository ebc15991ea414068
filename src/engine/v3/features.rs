//! What v3's evaluation looks at. The score is linear in these, so that they can be tuned.

use fearless_simd::prelude::*;
use fearless_simd::{u32x4, u32x16, u64x2};

use super::plain_features::{CROSSINGS, plain_features};
use crate::base::input::named;
use crate::game::{Board, PointSet, Position, Rules};

/// What is counted for each side.
pub const FEATURES: [&str; 24] = [
    "pieces",
    "pieces_in_mills",
    "open_lines",
    "threats",
    "double_threat",
    "safe_threats",
    "swinging_mills",
    "mills_to_open",
    "guards",
    "forks",
    "slides",
    "reach",
    "own_reach",
    "territory",
    "stuck_pieces",
    "at_most_1_slide",
    "at_most_3_slides",
    "at_most_5_slides",
    "crossings",
    "corners",
    "neighbouring_pieces",
    "has_four",
    "has_five",
    "tempo",
];

/// Each phase has weights of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WeightPhase {
    EarlyPlacing,
    MiddlePlacing,
    LatePlacing,
    Crowded,
    Sliding,
    MoverFlies,
    OpponentFlies,
    BothFly,
}
named!(WeightPhase, "phase":
    "early-placing" => EarlyPlacing, "middle-placing" => MiddlePlacing,
    "late-placing" => LatePlacing, "crowded" => Crowded, "sliding" => Sliding,
    "mover-flies" => MoverFlies, "opponent-flies" => OpponentFlies, "both-fly" => BothFly,
);

impl WeightPhase {
    pub const COUNT: usize = 8;

    #[inline(always)]
    pub fn of(rules: &Rules, position: Position) -> Self {
        let flying = (rules.flies(position.mover), rules.flies(position.opponent));
        match (position.mover.hand() + position.opponent.hand(), flying) {
            (10.., _) => Self::EarlyPlacing,
            (4.., _) => Self::MiddlePlacing,
            (1.., _) => Self::LatePlacing,
            (_, (true, true)) => Self::BothFly,
            (_, (true, false)) => Self::MoverFlies,
            (_, (false, true)) => Self::OpponentFlies,
            _ if position.occupied().len() >= 14 => Self::Crowded,
            _ => Self::Sliding,
        }
    }
}

/// Each feature in the order of [`FEATURES`], for the side to move and then for the other.
#[inline(always)]
pub fn features<S: Simd>(simd: S, rules: &Rules, position: Position) -> [u32x16<S>; 3] {
    let Board { points: _, squares: ref board, additions: None } = rules.board else {
        let [a, b, c] = plain_features(rules, position);
        return [
            u32x16::load_array(simd, a),
            u32x16::load_array(simd, b),
            u32x16::load_array(simd, c),
        ];
    };
    let Position { mover, opponent } = position;
    // Each vector has the two sides, twice over.
    let both = |own: u32, other: u32| -> u32x4<S> {
        u64x2::splat(simd, u64::from(own) | u64::from(other) << 32).bitcast()
    };
    let pieces = both(mover.pieces().bits(), opponent.pieces().bits());
    let strength = both(mover.strength(), opponent.strength());
    let vacant = rules.empty(position);
    let slides = both(
        board.open_edges(mover.pieces(), vacant).count_ones(),
        board.open_edges(opponent.pieces(), vacant).count_ones(),
    );
    let is_free =
        both(u32::from(rules.is_free(mover)), u32::from(rules.is_free(opponent))).simd_gt(0);
    let (empty, one, none) =
        (u32x4::splat(simd, vacant.bits()), u32x4::splat(simd, 1), u32x4::splat(simd, 0));

    let (near, near_empty) = (board.surroundings(pieces), board.surroundings(empty));
    let (neighbours, mill_points, can_move) =
        (near.neighbours(), near.mill_points(), near_empty.neighbours());
    let (in_mills, open_lines, in_reach) =
        (mill_points & pieces, mill_points & empty, near.mill_points_in_reach() & empty);
    let threats = is_free.select(open_lines, in_reach);
    let unopposed = !of_the_other(neighbours);
    let own_reach = neighbours & empty & unopposed;
    let counted = side_by_side([
        none,
        in_mills,
        open_lines,
        threats,
        (threats & (threats - 1)).min(one),
        in_reach & unopposed,
        board.surroundings(in_reach).neighbours() & in_mills,
        in_mills & can_move & unopposed,
        of_the_other(mill_points) & pieces,
        board.surroundings(pieces | empty).forks(&near, &near_empty) & empty,
        none,
        neighbours & empty,
        own_reach,
        board.surroundings(own_reach).neighbours() & empty,
        pieces & !can_move,
        slides.simd_le(1).select(one, none),
        slides.simd_le(3).select(one, none),
        slides.simd_le(5).select(one, none),
        pieces & CROSSINGS.bits(),
        pieces & PointSet::CORNERS.bits(),
        pieces & neighbours,
        strength.simd_eq(4).select(one, none),
        strength.simd_eq(5).select(one, none),
        one,
    ]);
    // `pieces` and `slides` are numbers already.
    let mut numbers = [none; FEATURES.len()];
    (numbers[0], numbers[10]) = (strength, slides);
    let numbers = side_by_side(numbers);
    [
        counted[0].count_ones() + numbers[0],
        counted[1].count_ones() + numbers[1],
        counted[2].count_ones(),
    ]
}

#[inline(always)]
fn of_the_other<S: Simd>(sides: u32x4<S>) -> u32x4<S> {
    sides.slide::<1>(sides)
}

/// Two lanes of each.
#[inline(always)]
fn side_by_side<S: Simd>(sides: [u32x4<S>; 24]) -> [u32x16<S>; 3] {
    [eight(&sides[..8]), eight(&sides[8..16]), eight(&sides[16..])]
}

#[inline(always)]
fn eight<S: Simd>(sides: &[u32x4<S>]) -> u32x16<S> {
    let low = two(&sides[..2]).combine(two(&sides[2..]));
    low.combine(two(&sides[4..]).combine(two(&sides[6..])))
}

#[inline(always)]
fn two<S: Simd>(sides: &[u32x4<S>]) -> u32x4<S> {
    sides[0].slide::<2>(sides[1])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cpu::{Cpu, dispatch};
    use crate::base::dice::Dice;
    use crate::engine::play_randomly;
    use crate::game::{Game, Variant};

    #[test]
    fn the_vector_path_counts_the_plain_features_in_every_variant() {
        let (mut dice, cpus) = (Dice::new(1), Cpu::available());
        for variant in Variant::family().collect::<Vec<_>>().repeat(8) {
            let (mut game, cpu) = (Game::new(variant), *dice.pick(&cpus));
            while game.outcome().is_none() {
                let (rules, position) = (&variant.rules, game.position());
                let counted =
                    dispatch!(cpu, simd => features(simd, rules, position).map(|it| it.to_array()));
                assert_eq!(counted, plain_features(rules, position), "{variant} at {position}");
                play_randomly(cpu, &mut game, 1, &mut dice);
            }
        }
    }
}
