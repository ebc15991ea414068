//! The position and the mirror image that each pair of a cell is dealt. Playing and reading games
//! both ask here, so no journal needs to store them.

use itertools::Itertools;

use crate::base::dice::{Dice, Key};
use crate::game::{Position, Symmetry, Variant};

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
