//! One combination of settings, played as side-swapped pairs.

use super::conditions::Conditions;
use super::keys::OPENING_TURNS;
use super::openings::Opening;
use super::plan::CellInfo;
use super::starts::{RandomTurns, STANDARD_TURNS};
use crate::base::dice::short_hash;
use crate::base::error::{Result, bad_input};
use crate::base::input::Name;
use crate::engine::{Clock, LoadedSpec};
use crate::game::{Game, Position, Variant};
use crate::render::table::counted;
use crate::stats::Design;

#[derive(Clone)]
pub struct Cell {
    pub variant: Variant,
    pub a: LoadedSpec,
    pub b: LoadedSpec,
    /// With any position that it starts from.
    pub opening: Opening,
    /// Turns played by `random` after that.
    pub opening_turns: u32,
    pub conditions: Conditions,
    /// How many earlier cells differ only in where their programs lie, and so in what those load.
    pub namesakes: u32,
}

impl Cell {
    /// The text that the cell's name and its games' random streams are hashes of.
    /// Changing it would change every seeded game.
    pub fn canonical(&self) -> String {
        let Self { variant, a, b, opening, opening_turns, .. } = self;
        let [a, b] = [a, b].map(|engine| engine.identity());
        format!("variant={variant};a={a};b={b};opening={opening};opening_turns={opening_turns}")
    }

    pub fn info(&self, games: u64, axes: Vec<String>) -> CellInfo {
        let openings = self.opening.list().map(|list| list.len());
        let [a, b] = self.engines();
        let repeats = self.engines_are_deterministic() && !self.pairs_share_chance();
        let refereeing: String =
            self.conditions.refereeing().given().map(|it| format!(";{it}")).collect();
        let namesakes = Some(self.namesakes).filter(|&count| count > 0);
        let namesakes = namesakes.map(|count| format!(";namesakes={count}")).unwrap_or_default();
        let [a_name, b_name] = self.names();
        CellInfo {
            cell: short_hash(&(self.canonical() + &refereeing + &namesakes)),
            variant: Name::new(self.variant),
            a: Name::new(a_name),
            b: Name::new(b_name),
            a_depth: a.depth(),
            b_depth: b.depth(),
            opening_turns: Some(self.random_turns().count()),
            opening: self.opening.to_string(),
            openings,
            axes,
            design: self.design(games / 2),
            unrepeatable: !(a.is_reproducible() && b.is_reproducible()) || self.is_clocked(),
            fallback_plays: [a, b].iter().any(|it| it.needs_fallback_in(self.start_positions())),
            exhausted_after: repeats.then_some(openings.unwrap_or(1)),
        }
    }

    /// The cell that a manifest describes, unless it needs more than names, such as a file of openings.
    pub fn from_info(info: &CellInfo) -> Option<Self> {
        let variant = *info.variant.meaning()?;
        let (opening, own_turns) = match info.has_standard_openings() {
            true => (Opening::Standard, STANDARD_TURNS),
            false => {
                (Opening::Fixed(info.fixed_opening()?.played_in(&mut Game::new(variant)).ok()?), 0)
            }
        };
        let cell = Self {
            variant,
            a: info.a.meaning()?.without_files()?,
            b: info.b.meaning()?.without_files()?,
            opening,
            opening_turns: info.opening_turns?.checked_sub(own_turns)?,
            conditions: Conditions::default(),
            namesakes: 0,
        };
        (short_hash(&cell.canonical()) == info.cell && cell.check_can_open().is_ok())
            .then_some(cell)
    }

    pub fn random_turns(&self) -> RandomTurns {
        RandomTurns { is_standard: self.opening.is_standard(), further: self.opening_turns }
    }

    /// Refuses a line after which no random turns are found that leave a game to play.
    pub fn check_can_open(&self) -> Result<()> {
        let (turns, mut game) = (self.random_turns(), Game::new(self.variant));
        for line in self.opening.lines() {
            line.played_in(&mut game)?;
            if !turns.can_follow(&mut game) {
                let line = Some(line.to_string()).filter(|it| !it.is_empty());
                return Err(bad_input!(
                    "in every trial, a game of {}{} was over after {}, which leaves the engines nothing to \
                     play: ask for fewer with {OPENING_TURNS}",
                    self.variant,
                    line.map(|line| format!(" that begins `{line}`")).unwrap_or_default(),
                    counted(turns.count(), "random turn")
                ));
            }
        }
        Ok(())
    }

    /// `a` and `b` as they play under their clocks.
    pub fn engines(&self) -> [LoadedSpec; 2] {
        [(&self.a, self.clocks()[0]), (&self.b, self.clocks()[1])].map(|(engine, clock)| {
            clock.map_or_else(|| engine.clone(), |clock| engine.under(clock))
        })
    }

    /// Those of `a` and `b`, if they can use them.
    pub fn clocks(&self) -> [Option<Clock>; 2] {
        let [a, b] = self.conditions.clocks;
        [a.filter(|_| self.a.can_use_a_clock()), b.filter(|_| self.b.can_use_a_clock())]
    }

    pub fn is_clocked(&self) -> bool {
        self.clocks() != [None; 2]
    }

    /// Before any opening turns.
    pub fn start_positions(&self) -> impl Iterator<Item = Position> {
        self.opening.lines().map(|line| line.position.unwrap_or(self.variant.start()))
    }

    /// Of `a` and `b`. One engine under two clocks is two players.
    pub fn names(&self) -> [String; 2] {
        let mut names = self.engines().map(|engine| engine.name_in(self.start_positions()));
        let clocks = self.clocks();
        if names[0] == names[1] && clocks[0] != clocks[1] {
            for (name, clock) in names.iter_mut().zip(clocks) {
                name.extend(clock.map(|clock| format!("@{clock}")));
            }
        }
        names
    }

    fn engines_are_deterministic(&self) -> bool {
        self.a.is_deterministic() && self.b.is_deterministic()
    }

    /// Whether a pair starts with random turns, or under a random symmetry.
    fn pairs_share_chance(&self) -> bool {
        self.random_turns().count() > 0
            || self.opening.is_reduced() && self.opening.starts(&self.variant, 0).has_images()
    }

    fn design(&self, pairs: u64) -> Design {
        let (list, pairs_share_chance) = (self.opening.list(), self.pairs_share_chance());
        let is_random = pairs_share_chance || !self.engines_are_deterministic();
        match list.filter(|list| list.len() > 1) {
            // A list that is not played through is a sample even of itself.
            Some(list) if list.is_sample || pairs < list.len() => Design::Clustered,
            _ if !is_random => Design::Deterministic,
            Some(_) => Design::Stratified,
            None if pairs_share_chance => Design::Paired,
            None => Design::Independent,
        }
    }
}
