//! Times a textbook alpha-beta that computes exactly `medium`, as the yardstick for
//! `millstat bench medium`. It is the plain implementation that the tests hold the tuned one to.

#[path = "../tests/plain/mod.rs"]
mod plain;

use std::time::Instant;

use millstat::Dice;
use plain::search::Search;

const GAMES: u64 = 150;
const OPENING_TURNS: usize = 4;

fn main() {
    let rules = plain::Rules::new("diagonals=true,pieces=12");
    let medium = Search {
        depth: 4,
        quiescence: 2,
        shot_ply: false,
        weights: [100, 30, 10, 2, 0, 0, 0],
        alpha_beta: true,
    };
    let (began, mut dice) = (Instant::now(), Dice::new(1));
    for _ in 0..GAMES {
        let (mut positions, mut turns) = (vec![rules.start()], Vec::new());
        while rules.ending(&positions, &turns).is_none() {
            let position = &positions[turns.len()];
            let choices = match turns.len() {
                ..OPENING_TURNS => rules.turns(position),
                _ => medium.analyse(&rules, position).1,
            };
            let turn = *dice.pick(&choices);
            positions.push(rules.after(position, turn));
            turns.push(turn);
        }
    }
    println!("games_per_second {:.2}", GAMES as f64 / began.elapsed().as_secs_f64());
}
