//! The two engines of a cell, and how a pair of games follows from the seed.

use std::time::{Duration, Instant};

use super::referee::Referee;
use crate::base::dice::Key;
use crate::base::error::Result;
use crate::engine::{Engine, Forfeit, PlayerSpec, Resources, TimeLeft, play_randomly};
use crate::experiment::definition::{Cell, Starts};
use crate::experiment::metrics::Record;
use crate::experiment::results::TurnNote;
use crate::experiment::results::{Batch, GameDetails};
use crate::game::{Game, Side};

/// Of each cell. Logs travel through the journal, which more of them would swell.
const MOST_LOGGED_GAMES: u64 = 100;

/// One thread's engines and board for one cell.
pub struct Players<'a> {
    cell: &'a Cell,
    resources: Resources,
    /// `a` and `b`.
    engines: [Box<dyn Engine>; 2],
    /// `a` plays both sides, and so finds its last search of use. That changes no turn.
    plays_both_sides: bool,
    game: Game,
    warnings: Vec<String>,
    /// Which engine can play no more games, and why.
    failure: Option<(String, Forfeit)>,
    /// Of the last game.
    details: GameDetails,
    forfeit_logs: usize,
    has_spare_lines: [bool; 2],
    /// That of the games' streams, or under standard openings that of the pairs'.
    luck: Key,
    starts: Starts,
}

/// The index into `engines` of first and of second.
fn seats(side_of_a: Side) -> [usize; 2] {
    if side_of_a == Side::First { [0, 1] } else { [1, 0] }
}

impl<'a> Players<'a> {
    pub fn new(cell: &'a Cell, seed: u64, resources: &Resources) -> Self {
        let mut measured = resources.clone();
        measured.is_measured = cell.conditions.notes_turns;
        let purpose = match cell.opening.is_standard() {
            true => "luck of pairs".into(),
            false => format!("games of {}", cell.canonical()),
        };
        Self {
            cell,
            engines: cell.engines().map(|spec| spec.build(&cell.variant, &measured)),
            plays_both_sides: matches!((&*cell.a, &*cell.b), (PlayerSpec::Minimax(a), PlayerSpec::Minimax(b)) if a == b)
                && cell.conditions.are_plain(),
            resources: measured,
            failure: None,
            game: Game::new(cell.variant),
            warnings: Vec::new(),
            details: GameDetails::default(),
            forfeit_logs: 0,
            has_spare_lines: [false; 2],
            luck: Key::new(seed, &purpose),
            starts: cell.opening.starts(&cell.variant, seed),
        }
    }

    /// From the next game on, `a` or `b` plays with other values for settings that it has. A program
    /// is told of them where it can be, and so need not start again.
    pub fn change_settings(&mut self, seat: usize, settings: &[(String, String)]) -> Result<()> {
        self.plays_both_sides = false;
        if !self.engines[seat].take_settings(settings) {
            let spec = self.cell.engines()[seat].with(settings)?;
            self.engines[seat] = spec.build(&self.cell.variant, &self.resources);
        }
        Ok(())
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
        let Cell { a, b, conditions, opening, .. } = self.cell;
        let is_all_random = a.is_plain_random() && b.is_plain_random();
        if is_all_random && conditions.are_plain() && !opening.is_standard() {
            self.open(number / 2);
            play_randomly(
                self.resources.cpu,
                &mut self.game,
                u32::MAX,
                &mut self.luck.stream(number),
            );
            return &self.game;
        }
        let (forfeit, notes) = loop {
            let played = self.referee(number);
            if !self.end_game() || self.game.outcome().is_none() {
                break played;
            }
        };
        let (specs, seats) = ([a, b], seats(Side::of_game(number)));
        let loser = forfeit.as_ref().map(|it| it.0);
        if let Some((seat, forfeit)) = forfeit {
            self.warnings.push(format!(
                "`{}` forfeits game {number} ({}): {forfeit}",
                specs[seat], forfeit.ending
            ));
            (self.details.forfeit, self.forfeit_logs) =
                (Some(forfeit.reason), self.forfeit_logs + 1);
        }
        let is_asked_for = conditions.keeps_logs && number < MOST_LOGGED_GAMES;
        for (log, seat) in self.details.logs.iter_mut().zip(seats) {
            if is_asked_for
                || loser == Some(seat) && self.forfeit_logs <= MOST_LOGGED_GAMES as usize
            {
                *log = self.engines[seat].take_log();
            }
        }
        self.details.turns = notes;
        &self.game
    }

    /// Has the engines play a game. It gives any forfeit with its seat, and the notes on the turns.
    fn referee(&mut self, number: u64) -> (Option<(usize, Forfeit)>, Vec<TurnNote>) {
        self.open(number / 2);
        self.engines.iter_mut().for_each(|engine| engine.new_game());
        let (cell, seats) = (self.cell, seats(Side::of_game(number)));
        let mut referee = Referee::new(&cell.conditions, seats.map(|seat| cell.clocks()[seat]));
        let (game, mut dice, mut forfeit) = (&mut self.game, self.luck.stream(number), None);
        while game.outcome().is_none() {
            if cell.opening.is_standard() {
                // Whoever is to move, and whatever was drawn before, a turn has the same luck in both games.
                dice = self.luck.part_of_stream(number / 2, game.turns().len() as u32);
            }
            let seat = seats[game.position().side_to_move() as usize];
            let engine = &mut self.engines[if self.plays_both_sides { 0 } else { seat }];
            forfeit = referee.take_turn(engine.as_mut(), game, &mut dice).map(|it| (seat, it));
            if forfeit.as_ref().is_some_and(|(_, why)| why.ends_the_job()) {
                self.failure =
                    forfeit.take().map(|(_, why)| ([&cell.a, &cell.b][seat].to_string(), why));
            }
            if self.resources.is_halted() || self.failure.is_some() {
                game.restart();
                return (None, Vec::new());
            }
        }
        (forfeit, referee.notes)
    }

    /// Tells whether the game must be played again, because a program is newly found to write spare
    /// lines, of which one may have passed for its answer.
    fn end_game(&mut self) -> bool {
        let before = self.has_spare_lines;
        self.has_spare_lines =
            self.engines.each_mut().map(|it| it.end_game(self.cell.conditions.restarts_programs));
        for seat in (0..2).filter(|&seat| self.has_spare_lines[seat] && !before[seat]) {
            self.warnings.push(format!(
                "`{}` writes lines that answer no request. They are dropped, and waiting for them slows its games",
                [&self.cell.a, &self.cell.b][seat]
            ));
        }
        self.has_spare_lines != before
    }

    /// Asks `a` or `b` for the first turn of the first game, as if it were to move there.
    pub fn try_out(&mut self, seat: usize) -> Result<()> {
        self.open(0);
        self.game.play_passes();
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
        let (opening, random_turns) = (&self.cell.opening, self.cell.random_turns());
        let (position, symmetry, mut dice) = self.starts.deal(pair, random_turns.count() > 0);
        self.game.restart_from(position);
        for &turn in &opening.line(pair).turns {
            self.game.play_legal(symmetry.turn(turn));
        }
        if let Some(dice) = &mut dice {
            random_turns.play(self.resources.cpu, &mut self.game, dice);
        }
    }
}
