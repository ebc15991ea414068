//! Which turn lost a game.

/// How one turn bears on the fate of the side that played it.
#[derive(Clone, Copy)]
pub struct Bearing {
    pub is_mistake: bool,
    pub was_lost: bool,
    pub is_behind: bool,
}

/// Of the loser's turns, its last mistake that left it behind in a game not yet lost. There is
/// none if it was no longer behind at the end.
pub fn deciding<T>(own: impl DoubleEndedIterator<Item = (T, Bearing)>) -> Option<T> {
    let mut own = own.rev().peekable();
    own.peek().filter(|(_, last)| last.is_behind)?;
    own.find(|(_, it)| it.is_mistake && !it.was_lost && it.is_behind).map(|(turn, _)| turn)
}
