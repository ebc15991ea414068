//! The two engines of a cell, and how a pair of games follows from the seed.

use std::time::Instant;

use crate::dice::Key;
use crate::engine::{Engine, Resources, play_randomly, take_turn};
use crate::experiment::Cell;
use crate::game::{Game, Side, Symmetry};
use crate::measure::Record;
use crate::results::Batch;

/// One thread's engines and board for one cell.
pub struct Players<'a> {
    cell: &'a Cell,
    resources: &'a Resources,
    /// `a` and `b`.
    engines: [Box<dyn Engine>; 2],
    game: Game,
    warnings: Vec<String>,
    game_key: Key,
    /// It owes nothing to the cell, so that all cells are played on the same openings.
    opening_key: Key,
}

impl<'a> Players<'a> {
    pub fn new(cell: &'a Cell, seed: u64, resources: &'a Resources) -> Self {
        Self {
            cell,
            resources,
            engines: [&cell.a, &cell.b].map(|spec| spec.build(&cell.variant, resources)),
            game: Game::new(cell.variant),
            warnings: Vec::new(),
            game_key: Key::new(seed, &format!("games of {}", cell.canonical())),
            opening_key: Key::new(seed, "openings"),
        }
    }

    /// Plays the pairs with these numbers, or those that it can before it is halted.
    pub fn play(&mut self, pairs: impl Iterator<Item = u64>, keep_turns: bool) -> Batch {
        let (start, mut batch) = (Instant::now(), Batch::default());
        for number in pairs.flat_map(|pair| [2 * pair, 2 * pair + 1]) {
            let game = self.play_game(number);
            let Some(outcome) = game.outcome() else { break };
            let record = Record::new(Side::of_game(number), outcome, game.turns());
            batch.push(record, if keep_turns { game.turns() } else { &[] }.iter().copied());
        }
        (batch.work, batch.warnings) = (start.elapsed(), std::mem::take(&mut self.warnings));
        batch
    }

    /// Plays the game with this number. It is left unfinished if the resources are halted.
    pub fn play_game(&mut self, number: u64) -> &Game {
        self.open(number / 2);
        let (game, mut dice) = (&mut self.game, self.game_key.stream(number));
        if self.cell.a.is_plain_random() && self.cell.b.is_plain_random() {
            play_randomly(self.resources.cpu, game, u32::MAX, &mut dice);
            return game;
        }
        self.engines.iter_mut().for_each(|engine| engine.new_game());
        while game.outcome().is_none() {
            let b_moves = game.position().side_to_move() != Side::of_game(number);
            let forfeit = take_turn(self.engines[usize::from(b_moves)].as_mut(), game, &mut dice);
            if self.resources.is_halted() {
                game.restart();
                break;
            }
            let name = if b_moves { &self.cell.b } else { &self.cell.a };
            self.warnings.extend(
                forfeit.map(|f| format!("`{name}` forfeits game {number} ({}): {f}", f.ending)),
            );
        }
        game
    }

    pub fn nodes(&self) -> u64 {
        self.engines.iter().map(|engine| engine.nodes()).sum()
    }

    fn open(&mut self, pair: u64) {
        let Cell { opening, opening_turns, variant, .. } = self.cell;
        let reduced = opening.list().is_some_and(|list| list.reduced);
        let mut dice = (reduced || *opening_turns > 0).then(|| self.opening_key.stream(pair));
        let image = dice.as_mut().filter(|_| reduced).map_or(0, |dice| dice.below(Symmetry::COUNT));
        let symmetry = Symmetry::new(&variant.rules.board, image);
        self.game.restart();
        for &turn in opening.turns(pair) {
            self.game.play_legal(symmetry.turn(turn));
        }
        if let Some(dice) = &mut dice {
            play_randomly(self.resources.cpu, &mut self.game, *opening_turns, dice);
        }
    }
}
