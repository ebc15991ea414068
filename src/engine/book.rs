//! Every distinct opening of a given length, and those of them that are drawn or balanced.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::base::dice::Key;
use crate::base::error::{Result, bad_input};
use crate::base::progress::Progress;
use crate::engine::{Forfeit, LoadedSpec, Resources, take_turn};
use crate::game::{Game, Position, Side, Symmetry, Turn, Variant};
use crate::solve::Tablebase;

/// About as many as a file of openings may hold.
const MOST_OPENINGS: usize = 500_000;

pub struct BookLine {
    pub turns: Vec<Turn>,
    position: Position,
}

/// How to tell that an opening gives both sides a fair chance.
pub struct Balance {
    /// It plays each opening against itself.
    pub judge: LoadedSpec,
    pub games: u64,
    /// How far the first player's score may lie from a half.
    pub margin: f64,
    pub seed: u64,
}

/// One opening for each position that `length` turns can reach, up to symmetry: the first in
/// alphabetical order of those found. Openings that end the game are left out.
pub fn distinct(variant: &Variant, length: u32) -> Result<Vec<BookLine>> {
    let rules = &variant.rules;
    let mut openings = vec![BookLine { turns: Vec::new(), position: rules.start() }];
    for played in 1..=length {
        let (mut seen, mut longer) = (FxHashSet::default(), Vec::new());
        for opening in &openings {
            let mut turns = rules.turns(opening.position);
            turns.sort_unstable();
            for turn in turns {
                let position = rules.after(opening.position, turn);
                let is_new = seen.insert(Symmetry::canonical(&rules.board, position).0);
                if is_new && rules.ending(position).is_none() {
                    let turns = [&opening.turns[..], &[turn]].concat();
                    longer.push(BookLine { turns, position });
                }
            }
            if longer.len() > MOST_OPENINGS {
                return Err(bad_input!(
                    "there are over 500,000 openings of {played} turns: ask for at most {}",
                    played - 1
                ));
            }
        }
        openings = longer;
    }
    openings.retain(|opening| replayed(variant, opening).is_some());
    Ok(openings)
}

/// The game after an opening, unless a limit of the variant has ended it.
fn replayed(variant: &Variant, opening: &BookLine) -> Option<Game> {
    let mut game = Game::new(*variant);
    opening.turns.iter().try_for_each(|&turn| game.play(turn)).ok()?;
    game.outcome().is_none().then_some(game)
}

/// Those after which perfect play draws.
pub fn drawn(openings: Vec<BookLine>, tables: &Tablebase) -> Result<Vec<BookLine>> {
    let keep = |opening: BookLine| {
        let value = tables.value_in_reach(opening.position)?;
        Ok(value.result().is_eq().then_some(opening))
    };
    openings.into_iter().map(keep).filter_map(Result::transpose).collect()
}

impl Balance {
    pub fn keep(
        &self,
        openings: Vec<BookLine>,
        variant: &Variant,
        resources: &Resources,
        progress: &dyn Progress,
    ) -> Result<Vec<BookLine>> {
        progress.expect(openings.len() as u64);
        let judge = || self.judge.build(variant, resources);
        let judged = openings.into_par_iter().map_init(judge, |judge, opening| {
            let Some(start) = replayed(variant, &opening) else { return Ok(None) };
            let key = Key::new(self.seed, &format!("balance of {}", opening.position));
            let mut half_points = 0;
            for number in 0..self.games {
                let (mut game, mut dice) = (start.clone(), key.stream(number));
                judge.new_game();
                while game.outcome().is_none() {
                    let failure = take_turn(judge.as_mut(), &mut game, &mut dice);
                    if let Some(why) = failure.filter(Forfeit::ends_the_job) {
                        return Err(why.as_error(&self.judge));
                    }
                }
                half_points +=
                    game.outcome().map_or(1, |end| 1 + i64::from(end.sign_for(Side::First)));
            }
            progress.advance(1);
            let score = half_points as f64 / (2 * self.games) as f64;
            Ok(((score - 0.5).abs() <= self.margin + 1e-9).then_some(opening))
        });
        judged.filter_map(Result::transpose).collect()
    }
}
