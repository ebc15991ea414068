//! Perfect play from solved tables, and another engine's where they do not reach.

use std::sync::Arc;

use itertools::Itertools;

use super::common::player::{Analysis, Engine, Forfeit, WIN};
use super::common::resources::Resources;
use super::v3::{V3, V3Spec, V3Weights};
use crate::base::dice::Dice;
use crate::base::error::Result;
use crate::game::{Game, Position, Rules, Turn};
use crate::solve::{Sector, Tablebase, TrueValue};

/// The score of a win whose distance the tables do not hold.
pub const UNTIMED_WIN: i32 = WIN - 1000;
/// The effort of the search that chooses where there are no distances.
const GUIDE_NODES: u64 = 5000;

pub struct Perfect {
    /// They serve the variant that it plays. Each part of them is checked when it is first read.
    tables: Arc<Tablebase>,
    fallback: Box<dyn Engine>,
    guide: V3,
}

/// The true score and all turns that keep it, where the tables reach.
pub fn look_up(tables: &Tablebase, position: Position) -> Result<Option<Analysis>> {
    let turns = tables.turns(position)?.unwrap_or_default();
    let Some(&(_, mut value)) = turns.first() else { return Ok(None) };
    let mut best = keeping(&turns, |other| other == value);
    if !tables.distances.has(Sector::of(position)) {
        value = TrueValue::untimed(value.result());
        best = keeping(&turns, |other| other.result() == value.result());
        best.sort_unstable();
    }
    let size = value.distance().map_or(UNTIMED_WIN, |turns| WIN - i32::from(turns));
    Ok(Some(Analysis::new(value.result() as i32 * size, best)))
}

fn keeping(turns: &[(Turn, TrueValue)], keeps: impl Fn(TrueValue) -> bool) -> Vec<Turn> {
    turns.iter().take_while(|turn| keeps(turn.1)).map(|turn| turn.0).collect()
}

/// How often the game has seen the position after a turn, or after a reply if that is more often.
fn repeats(game: &Game, turn: Turn) -> usize {
    let (rules, recent) = (game.rules(), game.recent());
    let after = rules.after(game.position(), turn);
    let replies = rules.turns(after).into_iter().map(|reply| rules.after(after, reply));
    let seen = |position| recent.iter().filter(|&&earlier| earlier == position).count();
    replies.map(seen).fold(seen(after), usize::max)
}

impl Perfect {
    pub fn new(
        tables: Arc<Tablebase>,
        fallback: Box<dyn Engine>,
        rules: Rules,
        resources: &Resources,
    ) -> Self {
        let mut spec = V3Spec::DEFAULT;
        spec.nodes = GUIDE_NODES;
        Self { tables, fallback, guide: V3::new(&spec, V3Weights::tuned(&rules), rules, resources) }
    }

    /// A win without a distance can be kept for ever. So it takes a turn that cannot be undone if
    /// there is one, and else keeps furthest from a repetition. The search chooses among those.
    fn guided(&mut self, game: &Game, mut turns: Vec<Turn>, wins: bool, dice: &mut Dice) -> Turn {
        if wins {
            let stalling = |&turn: &Turn| (turn.is_quiet(), repeats(game, turn));
            turns = turns.into_iter().min_set_by_key(stalling);
        }
        dice.shuffle(&mut turns);
        self.guide.best_turn(game, turns).0
    }
}

impl Engine for Perfect {
    fn new_game(&mut self) {
        self.fallback.new_game();
        self.guide.forget();
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        let position = game.position();
        let turns = self.tables.turns(position).map_err(Forfeit::damaged)?.unwrap_or_default();
        let Some(&(_, value)) = turns.first() else { return self.fallback.choose(game, dice) };
        let best = keeping(&turns, |other| other == value);
        if value.distance().is_some() || self.tables.distances.has(Sector::of(position)) {
            return Ok(*dice.pick(&best));
        }
        Ok(self.guided(game, best, value.result().is_gt(), dice))
    }
}
