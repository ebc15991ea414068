//! What a sector tells its twin at each distance.

use crate::game::PointSet;

/// A position that has just been decided, by the pieces of the side that moved last.
#[derive(Clone, Copy)]
pub struct Decided {
    pub pieces: PointSet,
    /// Those that a quiet turn can have brought: to close a mill would have been to shoot.
    pub arrivals: PointSet,
}
