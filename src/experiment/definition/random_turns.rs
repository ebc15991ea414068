//! The random turns that a pair opens with, among them those of the standard openings.

use crate::base::cpu::Cpu;
use crate::base::dice::Dice;
use crate::engine::{play_randomly, v4};
use crate::game::Game;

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
    use crate::game::Variant;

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
