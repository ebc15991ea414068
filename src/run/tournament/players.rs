//! The two engines of a cell, and how a pair of games follows from the seed.

use std::time::{Duration, Instant};

use super::referee::Referee;
use crate::base::dice::Key;
use crate::base::error::Result;
use crate::engine::Failing;
use crate::engine::TimeLeft;
use crate::engine::{Engine, Resources, play_randomly};
use crate::experiment::definition::Cell;
use crate::experiment::metrics::Record;
use crate::experiment::results::{Batch, GameDetails};
use crate::game::{Game, Side, Symmetry};

/// Of each cell. Logs travel through the journal, which more of them would swell.
const MOST_LOGGED_GAMES: u64 = 100;

/// One thread's engines and board for one cell.
pub struct Players<'a> {
    cell: &'a Cell,
    resources: Resources,
    /// `a` and `b`.
    engines: [Box<dyn Engine>; 2],
    game: Game,
    warnings: Vec<String>,
    /// Why no more games can be played.
    failure: Option<String>,
    /// Of the last game.
    details: GameDetails,
    forfeit_logs: usize,
    has_told_of_spare_lines: bool,
    game_key: Key,
    /// It owes nothing to the cell, so that all cells are played on the same openings.
    opening_key: Key,
}

/// The index into `engines` of first and of second.
fn seats(side_of_a: Side) -> [usize; 2] {
    if side_of_a == Side::First { [0, 1] } else { [1, 0] }
}

impl<'a> Players<'a> {
    pub fn new(cell: &'a Cell, seed: u64, resources: &Resources) -> Self {
        let mut measured = resources.clone();
        measured.is_measured = cell.conditions.notes_turns;
        Self {
            cell,
            engines: cell.engines().map(|spec| spec.build(&cell.variant, &measured)),
            resources: measured,
            failure: None,
            game: Game::new(cell.variant),
            warnings: Vec::new(),
            details: GameDetails::default(),
            forfeit_logs: 0,
            has_told_of_spare_lines: false,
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
            if !self.details.is_empty() || self.cell.conditions.notes_turns {
                batch.add_details(std::mem::take(&mut self.details));
            }
        }
        batch.failure.clone_from(&self.failure);
        (batch.work, batch.warnings) = (start.elapsed(), std::mem::take(&mut self.warnings));
        batch
    }

    /// Plays the game with this number. It is left unfinished if the resources are halted, or if a
    /// program has changed.
    pub fn play_game(&mut self, number: u64) -> &Game {
        self.open(number / 2);
        let (game, mut dice) = (&mut self.game, self.game_key.stream(number));
        if self.cell.a.is_plain_random()
            && self.cell.b.is_plain_random()
            && self.cell.conditions.are_plain()
        {
            play_randomly(self.resources.cpu, game, u32::MAX, &mut dice);
            return game;
        }
        let (specs, seats) = ([&self.cell.a, &self.cell.b], seats(Side::of_game(number)));
        for (engine, spec) in self.engines.iter_mut().zip(specs) {
            if self.cell.conditions.restarts_programs && spec.is_program() {
                *engine = spec.build(&self.cell.variant, &self.resources);
            }
            engine.new_game();
        }
        let mut referee =
            Referee::new(&self.cell.conditions, seats.map(|seat| self.cell.clocks()[seat]));
        let mut loser = None;
        while game.outcome().is_none() {
            let seat = seats[game.position().side_to_move() as usize];
            let forfeit = referee.take_turn(self.engines[seat].as_mut(), game, &mut dice);
            if let Some(forfeit) = forfeit.as_ref().filter(|it| it.failing == Failing::Changed) {
                self.failure = Some(format!("`{}` {forfeit}", specs[seat]));
            }
            if self.resources.is_halted() || self.failure.is_some() {
                game.restart();
                return game;
            }
            if let Some(forfeit) = forfeit {
                self.warnings.push(format!(
                    "`{}` forfeits game {number} ({}): {forfeit}",
                    specs[seat], forfeit.ending
                ));
                (self.details.forfeit, loser) = (Some(forfeit.reason), Some(seat));
                self.forfeit_logs += 1;
            }
        }
        for (engine, spec) in self.engines.iter().zip(specs) {
            if engine.remarks().has_spare_lines
                && !std::mem::replace(&mut self.has_told_of_spare_lines, true)
            {
                self.warnings.push(format!(
                    "`{spec}` writes lines that answer no request. They are dropped, and waiting for them slows its games"
                ));
            }
        }
        let is_asked_for = self.cell.conditions.keeps_logs && number < MOST_LOGGED_GAMES;
        for (log, seat) in self.details.logs.iter_mut().zip(seats) {
            if is_asked_for
                || loser == Some(seat) && self.forfeit_logs <= MOST_LOGGED_GAMES as usize
            {
                *log = self.engines[seat].take_log();
            }
        }
        self.details.turns = referee.notes;
        game
    }

    /// Asks `a` or `b` for the first turn of the first game, as if it were to move there.
    pub fn try_out(&mut self, seat: usize) -> Result<()> {
        self.open(0);
        if self.game.outcome().is_some() {
            self.game.restart();
        }
        let referee = Referee::new(&self.cell.conditions, self.cell.clocks());
        // One that is too slow for its clock can play all the same, and will lose on time.
        let lenient = |time| TimeLeft { margin: Duration::from_secs(10), ..time };
        let time = referee.time_left([Side::First, Side::Second][seat]).map(lenient);
        [&self.cell.a, &self.cell.b][seat].try_out(&self.game, time, &self.resources)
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
