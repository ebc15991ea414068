//! v3's features as they are defined, for any board.

use crate::game::{PointSet, Position, Rules};

pub const CROSSINGS: PointSet = PointSet::named("b4 d2 d4 d6 f4");

/// In the lanes that the vector path gives them.
pub fn plain_features(rules: &Rules, position: Position) -> [[u32; 16]; 3] {
    let sides = [of_mover(rules, position), of_mover(rules, position.swapped())];
    let mut lanes = [[0; 16]; 3];
    for (lane, count) in lanes.as_flattened_mut().iter_mut().enumerate() {
        *count = sides[lane % 2][lane / 2];
    }
    lanes
}

fn of_mover(rules: &Rules, position: Position) -> [u32; 24] {
    let (board, empty, strength) = (&rules.board, rules.empty(position), position.mover.strength());
    let (pieces, enemy) = (position.mover.pieces(), position.opponent.pieces());
    let (neighbours, opposed) = (board.neighbours(pieces), board.neighbours(enemy));
    let (in_mills, can_move) = (board.in_mills(pieces), board.neighbours(empty));
    let (in_reach, threats) =
        (board.mill_points_in_reach(pieces, empty), rules.mill_targets(position));
    let own_reach = (neighbours & empty).without(opposed);
    let slides = board.open_edges(pieces, empty).count_ones();
    // The empty points of two lines that each hold one piece, and that of this side.
    let (mut begun, mut forks) = (PointSet::EMPTY, PointSet::EMPTY);
    board.mill_lines().for_each(|line| {
        let held = line.without(empty);
        let is_begun = (held == held.lowest()) & held.intersects(pieces);
        let open = if is_begun { line & empty } else { PointSet::EMPTY };
        (begun, forks) = (begun | open, forks | begun & open);
    });
    [
        strength,
        in_mills.len(),
        (board.mill_points(pieces) & empty).len(),
        threats.len(),
        (threats.len() > 1).into(),
        in_reach.without(opposed).len(),
        (board.neighbours(in_reach) & in_mills).len(),
        (in_mills & can_move).without(opposed).len(),
        (board.mill_points(enemy) & pieces).len(),
        forks.len(),
        slides,
        (neighbours & empty).len(),
        own_reach.len(),
        (board.neighbours(own_reach) & empty).len(),
        pieces.without(can_move).len(),
        (slides <= 1).into(),
        (slides <= 3).into(),
        (slides <= 5).into(),
        (pieces & CROSSINGS).len(),
        (pieces & PointSet::CORNERS).len(),
        (pieces & neighbours).len(),
        (strength == 4).into(),
        (strength == 5).into(),
        1,
    ]
}
