//! Sectors: the positions with the same numbers of pieces, on the board and in hand.
//!
//! A placement or a shot leaves a sector for good, so sectors can be solved one after another.
//! Only quiet turns go round in circles, between a sector and its twin.

use std::fmt;
use std::hash::{Hash, Hasher};

use itertools::{Itertools, iproduct};

use crate::game::{PointSet, Position, Rules, Side};

/// The side to move comes first. Which colour it has makes no difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sector {
    pub pieces: [u32; 2],
    pub hands: [u32; 2],
}

/// As one word, since every lookup hashes it.
impl Hash for Sector {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let counts = self.pieces.iter().chain(&self.hands);
        state.write_u32(counts.fold(0, |word, count| word << 8 | count));
    }
}

impl Sector {
    #[inline(always)]
    pub fn of(position: Position) -> Self {
        let Position { mover, opponent } = position;
        Self {
            pieces: [mover.pieces().len(), opponent.pieces().len()],
            hands: [mover.hand(), opponent.hand()],
        }
    }

    /// Every sector of a game, each after those that its placements and shots lead to.
    pub fn all(rules: &Rules) -> Vec<Self> {
        let counts = || 0..=rules.pieces;
        let occurs = |Self { pieces, hands }: &Self| {
            let has_room = pieces[0] + pieces[1] <= rules.board.points.len();
            let takes_turns = hands[0] == hands[1] || hands[0] == hands[1] + 1;
            let is_alive = |side: usize| (3..=rules.pieces).contains(&(pieces[side] + hands[side]));
            has_room && (takes_turns || rules.slide_early) && is_alive(0) && is_alive(1)
        };
        iproduct!(counts(), counts(), counts(), counts())
            .map(|(mover, opponent, a, b)| Self { pieces: [mover, opponent], hands: [a, b] })
            .filter(occurs)
            .sorted_by_key(|sector| (sector.in_hand(), sector.on_board(), *sector))
            .collect()
    }

    pub fn on_board(self) -> u32 {
        self.pieces[0] + self.pieces[1]
    }

    pub fn in_hand(self) -> u32 {
        self.hands[0] + self.hands[1]
    }

    /// Whether it has empty hands and at most so many pieces, if there is such a limit.
    pub fn is_within(self, most_pieces: Option<u32>) -> bool {
        most_pieces.is_none_or(|most| self.in_hand() == 0 && self.on_board() <= most)
    }

    /// The least such limit that holds all these, or `None` if only the whole game does.
    pub fn most_pieces(sectors: &[Self]) -> Option<u32> {
        let most = sectors.iter().map(|it| it.on_board()).max().unwrap_or(6);
        sectors.iter().all(|it| it.in_hand() == 0).then_some(most)
    }

    /// Whether the three-piece limit counts its turns.
    pub fn is_three_piece_ending(self) -> bool {
        self.in_hand() == 0 && self.pieces.contains(&3)
    }

    /// Whether even `solve --wdl` finds its distances: where the count matters, or a side flies.
    pub fn always_has_distances(self, rules: &Rules) -> bool {
        self.in_hand() == 0 && self.pieces.iter().any(|&count| count <= rules.fly_at.max(3))
    }

    /// Whether `solve --wdl` finds the way to its next shot instead.
    pub fn has_ways(self, rules: &Rules) -> bool {
        self.can_only_move(rules) && !self.always_has_distances(rules)
    }

    /// Whether the hands are empty and the board is not full, so that play may go round in circles.
    pub fn can_only_move(self, rules: &Rules) -> bool {
        self.in_hand() == 0 && self.on_board() < rules.board.points.len()
    }

    /// Where a quiet turn leads.
    pub fn twin(self) -> Self {
        let swapped = |[mover, opponent]: [u32; 2]| [opponent, mover];
        Self { pieces: swapped(self.pieces), hands: swapped(self.hands) }
    }

    /// The sectors that must be solved together with this one, itself first.
    pub fn solved_together(self, rules: &Rules) -> Vec<Self> {
        let count = 1 + usize::from(self.has_quiet_turns(rules));
        [self, self.twin()].into_iter().take(count).dedup().collect()
    }

    pub fn has_quiet_turns(self, rules: &Rules) -> bool {
        self.hands[0] == 0 || rules.slide_early
    }

    /// Where the other turns lead, in the order of [`Exit`]. `None` stands for a turn that cannot
    /// be played here, or that leaves the opponent two pieces.
    pub fn exits(self, rules: &Rules) -> [Option<Self>; 3] {
        let after = |placed: u32, shot: u32| {
            let pieces = [self.pieces[1].checked_sub(shot)?, self.pieces[0] + placed];
            let hands = [self.hands[1], self.hands[0].checked_sub(placed)?];
            let can_be_played = self.on_board() < rules.board.points.len()
                && (placed == 1 || self.has_quiet_turns(rules));
            (can_be_played && pieces[0] + hands[0] >= 3).then_some(Self { pieces, hands })
        };
        [after(1, 0), after(1, 1), after(0, 1)]
    }

    /// The position with pieces on these points, those on `movers` being the side to move's.
    #[inline(always)]
    pub fn position(self, occupied: PointSet, movers: PointSet) -> Position {
        Position::new([movers, occupied ^ movers], self.hands, Side::First)
    }
}

/// The kinds of turn that leave a sector.
#[derive(Clone, Copy)]
pub enum Exit {
    Placement,
    PlacementAndShot,
    MoveAndShot,
}

/// `5-4`, or with pieces in hand `5+2-4+1`.
impl fmt::Display for Sector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ([mover, opponent], [a, b]) = (self.pieces, self.hands);
        match self.in_hand() {
            0 => write!(f, "{mover}-{opponent}"),
            _ => write!(f, "{mover}+{a}-{opponent}+{b}"),
        }
    }
}
