//! Drawing an exam's positions from games, with solved tables for the answers.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::questions::{Question, Questions};
use crate::base::dice::{Dice, Key};
use crate::base::error::{Result, bad_input};
use crate::base::progress::Progress;
use crate::engine::{LoadedSpec, Resources, take_turn};
use crate::game::{Game, Position, Symmetry, Variant};
use crate::solve::Tablebase;
use crate::study::review::judging::TurnValues;

/// Each side of each game is one of these. None has learnt from the tables.
const PLAYERS: [&str; 6] =
    ["easy", "easy:noise=0.1", "medium", "mcts:playouts=100", "v3:nodes=500", "v3:nodes=5000"];
/// A game opens with two random turns, and up to so many more.
const MORE_RANDOM_TURNS: u32 = 4;
const BATCH: u64 = 256;

/// Each comes from a game of its own, so that they are independent, and no two are alike up to symmetry.
pub fn make_questions(
    tables: &Tablebase,
    (count, seed): (usize, u64),
    resources: &Resources,
    progress: &dyn Progress,
) -> Result<Questions> {
    let (variant, key) = (tables.label.named, Key::new(seed, "exam"));
    let players: Vec<_> = PLAYERS.iter().map(|name| LoadedSpec::open(name)).try_collect()?;
    let (mut questions, mut seen) = (Vec::new(), FxHashSet::default());
    progress.expect(count as u64);
    for batch in 0.. {
        let of_game = |number| {
            let positions =
                positions_of_a_game(&variant, &players, resources, &mut key.stream(number));
            first_with_a_stake(tables, positions)
        };
        let games = (batch * BATCH..(batch + 1) * BATCH).into_par_iter();
        let drawn = games.map(of_game).collect::<Result<Vec<_>>>()?.into_iter().flatten();
        let is_new =
            |it: &Question| seen.insert(Symmetry::canonical(&variant.rules.board, it.position).0);
        let new = drawn.filter(is_new).take(count - questions.len()).collect_vec();
        if new.is_empty() {
            return Err(bad_input!(
                "the games led to only {} different positions that the tables reach and in which a turn can change the value",
                questions.len()
            ));
        }
        progress.advance(new.len() as u64);
        questions.extend(new);
        if questions.len() == count {
            break;
        }
    }
    Ok(Questions { variant: tables.variant, all: questions })
}

/// Those in which the engines were to move, in a random order.
fn positions_of_a_game(
    variant: &Variant,
    players: &[LoadedSpec],
    resources: &Resources,
    dice: &mut Dice,
) -> Vec<Position> {
    let mut engines = [(); 2].map(|()| dice.pick(players).build(variant, resources));
    let (mut game, mut positions) = (Game::new(*variant), Vec::new());
    let random_turns = 2 + dice.below(MORE_RANDOM_TURNS + 1) as usize;
    while game.outcome().is_none() {
        if game.turns().len() < random_turns {
            game.play_legal(*dice.pick(&game.legal_turns()));
        } else {
            positions.push(game.position());
            take_turn(&mut *engines[game.position().side_to_move() as usize], &mut game, dice);
        }
    }
    dice.shuffle(&mut positions);
    positions
}

fn first_with_a_stake(tables: &Tablebase, positions: Vec<Position>) -> Result<Option<Question>> {
    for position in positions {
        if let Some(values) = TurnValues::at(tables, position)?.filter(|it| it.stake().is_some()) {
            return Ok(Some(Question { position, best: values.keeping() }));
        }
    }
    Ok(None)
}
