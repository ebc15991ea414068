//! The position, the mirror image and the random turns that each pair of a cell is dealt. Playing
//! and reading games both ask here, so no journal needs to store them.

use itertools::Itertools;

use crate::base::cpu::Cpu;
use crate::base::dice::{Dice, Key};
use crate::engine::{play_randomly, v4};
use crate::game::{Game, Position, Symmetry, Variant};

pub struct Starts {
    /// Of each pair in turn, and then over again.
    positions: Vec<Position>,
    /// The images to draw from, of which the first changes nothing.
    symmetries: Vec<Symmetry>,
    is_reduced: bool,
    /// It owes nothing to the cell, so that all cells are played on the same openings.
    key: Key,
}

impl Starts {
    /// A list that is reduced by symmetry is mirrored with its positions. But a position that all
    /// its lines share stays as it was given.
    pub fn new(
        variant: &Variant,
        positions: impl Iterator<Item = Option<Position>>,
        is_reduced: bool,
        seed: u64,
    ) -> Self {
        let mut positions = positions.map(|it| it.unwrap_or(variant.start())).collect_vec();
        let mut symmetries = Symmetry::all(&variant.rules.board).collect_vec();
        if let Ok(&shared) = positions.iter().all_equal_value() {
            symmetries.retain(|symmetry| symmetry.position(shared) == shared);
            positions = vec![shared];
        }
        Self { positions, symmetries, is_reduced, key: Key::new(seed, "openings") }
    }

    /// The pair's position and image, and if asked, its dice for the random turns that follow.
    #[inline]
    pub fn deal(&self, pair: u64, needs_dice: bool) -> (Position, Symmetry, Option<Dice>) {
        let mut dice = (self.is_reduced || needs_dice).then(|| self.key.stream(pair));
        let drawn = dice.as_mut().filter(|_| self.is_reduced);
        let symmetry = drawn.map_or(self.symmetries[0], |dice| *dice.pick(&self.symmetries));
        let position = match self.positions[..] {
            [shared] => shared,
            _ => symmetry.position(self.positions[(pair % self.positions.len() as u64) as usize]),
        };
        (position, symmetry, dice)
    }

    pub fn has_images(&self) -> bool {
        self.symmetries.len() > 1
    }

    pub fn position(&self, pair: u64) -> Position {
        self.deal(pair, false).0
    }
}

/// What a standard opening is made of is released, and never changes.
pub const STANDARD_TURNS: u32 = 5;
/// An opening that so many draws do not find is taken not to exist.
const MOST_DRAWS: u32 = 10_000;

#[derive(Clone, Copy)]
pub struct RandomTurns {
    /// They begin with five that lead to a true draw, where v4's book can tell.
    pub is_standard: bool,
    /// Those that follow, or else all of them.
    pub further: u32,
}

impl RandomTurns {
    pub fn count(self) -> u32 {
        self.further + if self.is_standard { STANDARD_TURNS } else { 0 }
    }

    /// Draws them until they leave a game to play. `can_follow` must hold for the game.
    pub fn play(self, cpu: Cpu, game: &mut Game, dice: &mut Dice) {
        while !self.draw(cpu, game, dice) {}
    }

    pub fn can_follow(self, game: &mut Game) -> bool {
        let (cpu, mut dice) = (Cpu::fastest(), Dice::new(1));
        self.count() == 0 || (0..MOST_DRAWS).any(|_| self.draw(cpu, game, &mut dice))
    }

    /// Plays them once, and takes them back unless they will do.
    fn draw(self, cpu: Cpu, game: &mut Game, dice: &mut Dice) -> bool {
        let before = game.turns().len();
        let mut is_fair = true;
        if self.is_standard {
            play_randomly(cpu, game, STANDARD_TURNS, dice);
            is_fair = v4::result_in_book(cpu, game).is_none_or(|result| result.is_eq());
        }
        if is_fair {
            play_randomly(cpu, game, self.further, dice);
        }
        let will_do = is_fair && game.outcome().is_none();
        if !will_do {
            *game = game.after(before);
        }
        will_do
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::book::distinct;

    #[test]
    fn the_number_of_drawn_positions_never_changes() {
        for (name, drawn) in [("morabaraba", 5570), ("nine-mens-morris", 21_554)] {
            let variant: Variant = name.parse().unwrap();
            let results = distinct(&variant, STANDARD_TURNS).unwrap().into_iter().map(|line| {
                let mut game = Game::new(variant);
                line.turns.iter().for_each(|&turn| game.play_legal(turn));
                v4::result_in_book(Cpu::fastest(), &game).unwrap()
            });
            assert_eq!(results.filter(|result| result.is_eq()).count(), drawn);
        }
    }
}
