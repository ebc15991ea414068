//! What v3's evaluation looks at. The score is linear in these, so that they can be tuned.

use crate::game::board::Edges;
use crate::game::{Army, PointSet, Position, Rules};
use crate::input::Named;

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
pub enum Phase {
    EarlyPlacing,
    MiddlePlacing,
    LatePlacing,
    Crowded,
    Sliding,
    MoverFlies,
    OpponentFlies,
    BothFly,
}

impl Named for Phase {
    const KIND: &'static str = "phase";
    const NAMES: &'static [(&'static str, Self)] = &[
        ("early-placing", Self::EarlyPlacing),
        ("middle-placing", Self::MiddlePlacing),
        ("late-placing", Self::LatePlacing),
        ("crowded", Self::Crowded),
        ("sliding", Self::Sliding),
        ("mover-flies", Self::MoverFlies),
        ("opponent-flies", Self::OpponentFlies),
        ("both-fly", Self::BothFly),
    ];
}

impl Phase {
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

/// The features of the side to move, and those of the other.
#[inline(always)]
pub fn features(rules: &Rules, position: Position) -> [[i16; FEATURES.len()]; 2] {
    let (mover, opponent) =
        (Outlook::of(rules, position.mover), Outlook::of(rules, position.opponent));
    let empty = rules.empty(position);
    [mover.against(&opponent, rules, empty), opponent.against(&mover, rules, empty)]
}

/// What one side's pieces bear on.
struct Outlook {
    army: Army,
    neighbours: PointSet,
    mill_points: PointSet,
    in_reach: PointSet,
    is_free: bool,
}

impl Outlook {
    #[inline(always)]
    fn of(rules: &Rules, army: Army) -> Self {
        let (board, pieces) = (&rules.board, army.pieces());
        Self {
            army,
            neighbours: board.neighbours(pieces),
            mill_points: board.mill_points(pieces),
            in_reach: board.mill_points_in_reach(pieces),
            is_free: army.hand() > 0 || rules.flies(army),
        }
    }

    /// In the order of [`FEATURES`].
    #[inline(always)]
    fn against(&self, other: &Self, rules: &Rules, empty: PointSet) -> [i16; FEATURES.len()] {
        const CROSSINGS: PointSet = PointSet::from_bits(0x00_aa00);
        let (board, pieces, strength) = (&rules.board, self.army.pieces(), self.army.strength());
        let (in_mills, open_lines) = (self.mill_points & pieces, self.mill_points & empty);
        let threats = if self.is_free { open_lines } else { self.in_reach & empty };
        let can_move = board.neighbours(empty);
        let slides = Edges::of(pieces).open(Edges::of(empty), board).count_ones();
        let (reach, own_reach) =
            (self.neighbours & empty, self.neighbours & empty.without(other.neighbours));
        let count = |set: PointSet| set.len() as i16;
        [
            strength as i16,
            count(in_mills),
            count(open_lines),
            count(threats),
            i16::from(threats.len() > 1),
            count(self.in_reach & empty.without(other.neighbours)),
            count(board.neighbours(self.in_reach & empty) & in_mills),
            count(in_mills & can_move.without(other.neighbours)),
            count(other.mill_points & pieces),
            count(board.fork_points(pieces, empty)),
            slides as i16,
            count(reach),
            count(own_reach),
            count(board.neighbours(own_reach) & empty),
            count(pieces.without(can_move)),
            i16::from(slides <= 1),
            i16::from(slides <= 3),
            i16::from(slides <= 5),
            count(pieces & CROSSINGS),
            count(pieces & PointSet::CORNERS),
            count(pieces & self.neighbours),
            i16::from(strength == 4),
            i16::from(strength == 5),
            1,
        ]
    }
}
