//! Perfect play from solved tables, and another engine's where they do not reach.

use std::sync::Arc;

use itertools::Itertools;

use super::common::player::{Analysis, Engine, Forfeit, WIN};
use super::common::resources::Resources;
use super::v3::{V3, V3Spec, V3Weights};
use crate::base::dice::Dice;
use crate::base::error::Result;
use crate::game::{Game, Rules, Turn};
use crate::solve::{Sector, Tablebase, TrueValue};

/// The score of a win whose distance the tables do not hold.
pub const UNTIMED_WIN: i32 = WIN - 1000;
const GUIDE_NODES: u64 = 5000;

pub struct Perfect {
    /// They serve the variant that it plays. Each part of them is checked when it is first read.
    tables: Arc<Tablebase>,
    fallback: Box<dyn Engine>,
    guide: V3,
}

/// The true score and all turns that keep it, where the tables reach.
pub fn look_up(tables: &Tablebase, game: &Game) -> Result<Option<Analysis>> {
    let Some((value, turns)) = tables.value_and_turns(game)? else { return Ok(None) };
    let size = value.distance().map_or(UNTIMED_WIN, |turns| WIN - i32::from(turns));
    let keeps = |other: TrueValue| match value.distance() {
        Some(_) => other == value,
        None => other.result() == value.result(),
    };
    let best = turns.iter().filter(|it| keeps(it.value)).map(|it| it.turn).sorted().collect();
    Ok(Some(Analysis::new(value.result() as i32 * size, best)))
}

/// The search that chooses among turns which the tables cannot tell apart.
pub fn guide(rules: Rules, resources: &Resources) -> V3 {
    let mut spec = V3Spec::DEFAULT;
    spec.nodes = GUIDE_NODES;
    V3::new(&spec, V3Weights::tuned(&rules), rules, resources)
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
        Self { tables, fallback, guide: guide(rules, resources) }
    }

    /// Tables of an earlier release show no way, so a winner first keeps furthest from a repetition.
    fn guided(&mut self, game: &Game, mut turns: Vec<Turn>, wins: bool, dice: &mut Dice) -> Turn {
        if wins {
            turns = turns.into_iter().min_set_by_key(|&turn| repeats(game, turn));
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
        let Some(best) = self.tables.best_turns(game).map_err(Forfeit::damaged)? else {
            return self.fallback.choose(game, dice);
        };
        let (value, best) = (best[0].value, best.iter().map(|it| it.turn).collect_vec());
        if value.distance().is_some() || self.tables.distances.has(Sector::of(game.position())) {
            return Ok(*dice.pick(&best));
        }
        Ok(self.guided(game, best, value.result().is_gt(), dice))
    }
}
