//! A node's turns, with the positions after them evaluated side by side in vector lanes.

use crate::engine::evaluation::Weights;
use crate::game::{MOST_TURNS, Position, Rules, Turn};

/// The lanes of the widest vector. The loops below are plain code over this many turns, with no
/// branch in them, and the compiler turns them into the instruction set that is in use.
const LANES: usize = 16;

/// Ranks below every real one, for lanes with no turn and turns already taken.
const NO_RANK: i32 = i32::MIN;

/// The turns of one node, to be taken best first.
#[repr(C, align(64))]
pub struct Children {
    turns: [Turn; MOST_TURNS],
    /// A rank is a score, a flag and the turn's index in one number, so that the greatest rank
    /// names the best turn.
    ranks: [i32; MOST_TURNS],
    count: usize,
}

/// A turn and a first look at where it leads.
pub struct Child {
    pub turn: Turn,
    /// The evaluation after the turn, for the side that plays it.
    pub score: i32,
    /// The opponent may be able to shoot in reply.
    pub threatened: bool,
}

const INDEX_BITS: u32 = MOST_TURNS.ilog2();

/// The `score` of a child that may end the game, so that it is always looked at.
pub const MAY_END: i32 = (1 << 20) + (1 << 19);

impl Children {
    pub fn new() -> Self {
        Self { turns: [Turn::NULL; MOST_TURNS], ranks: [NO_RANK; MOST_TURNS], count: 0 }
    }

    /// Lists the turns onto `targets`, and tells whether there are any.
    #[inline(always)]
    pub fn list(&mut self, rules: &Rules, position: Position, targets: u32, shots: bool) -> bool {
        let mut count = 0;
        rules.each_turn_onto(
            position,
            targets,
            #[inline(always)]
            |turn| {
                self.turns[count % MOST_TURNS] = turn;
                count += usize::from(!shots || turn.shot().is_some());
            },
        );
        self.count = count;
        count > 0
    }

    /// Evaluates every listed turn, with `penalty` taken off those that allow a shot.
    #[inline(always)]
    pub fn rank(&mut self, rules: &Rules, weights: &Weights, position: Position, penalty: i32) {
        let board = rules.board;
        let (own, other) = (position.mover.pieces(), position.opponent.pieces());
        let other_hand = position.opponent.hand();
        let more_in_hand = position.mover.hand() as i32 - other_hand as i32;
        // A side with no more pieces on the board than this can reach any point.
        let free_at = if other_hand > 0 { 24 } else { rules.fly_at };
        // A ban can take away one slide.
        let stuck_at = u32::from(rules.ban_return);
        let count = self.count as i32;

        let blocks = self.turns.as_chunks::<LANES>().0.iter().zip(self.ranks.as_chunks_mut().0);
        for (block, (turns, ranks)) in blocks.take(self.count.div_ceil(LANES)).enumerate() {
            let ranks: &mut [i32; LANES] = ranks;
            for lane in 0..LANES {
                let [from, to, victim] = turns[lane].bits();
                let (own, other) = (own ^ from ^ to, other ^ victim);
                let empty = board.points & !(own | other);
                let more_in_hand = more_in_hand - i32::from(from == 0);
                let evaluation = weights.evaluate(&board, own, other, more_in_hand);

                let free = other.count_ones() <= free_at;
                let mill_points = match free {
                    true => board.mill_points(other),
                    false => board.mill_points_in_reach(other),
                };
                let threatened = mill_points & empty != 0;
                let may_end = (other.count_ones() + other_hand < 3)
                    | (empty == 0)
                    | (!free & (evaluation.other_mobility <= stuck_at));

                let score = evaluation.score - if threatened { penalty } else { 0 };
                let score = if may_end { MAY_END } else { score };
                let index = (block * LANES + lane) as i32;
                let rank = (score << 1 | i32::from(!threatened)) << INDEX_BITS | index;
                ranks[lane] = if index < count { rank } else { NO_RANK };
            }
        }
    }

    /// Takes the turn with the best score of those that are left.
    #[inline(always)]
    pub fn take_best(&mut self) -> Option<Child> {
        let mut best = [NO_RANK; LANES];
        for ranks in self.ranks.as_chunks::<LANES>().0.iter().take(self.count.div_ceil(LANES)) {
            for lane in 0..LANES {
                best[lane] = best[lane].max(ranks[lane]);
            }
        }
        let rank = best.into_iter().fold(NO_RANK, i32::max);
        if rank == NO_RANK {
            return None;
        }
        let index = rank as usize % MOST_TURNS;
        self.ranks[index] = NO_RANK;
        Some(Child {
            turn: self.turns[index],
            score: rank >> (INDEX_BITS + 1),
            threatened: rank >> INDEX_BITS & 1 == 0,
        })
    }
}
