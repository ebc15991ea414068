//! A random turn from the list of legal ones. The order in which it numbers its choices fixes every
//! seeded game.

use itertools::Itertools;

use crate::base::dice::Dice;
use crate::game::{PointSet, Position, Rules, Turn};

#[cold]
pub fn random_turn(rules: &Rules, position: Position, dice: &mut Dice) -> Turn {
    let mut legal = rules.turns(position);
    legal.sort_unstable_by_key(|turn| turn.number());
    if legal[0] == Turn::PASS {
        return Turn::PASS;
    }
    let moves = moves(rules, position);
    loop {
        // A flight takes two draws: the piece, and then the target.
        let chosen = match rules.flies(position.mover) {
            true => {
                let by_piece = moves.chunk_by(|a, b| a.from() == b.from()).collect_vec();
                let flights = *dice.pick(&by_piece);
                *dice.pick(flights)
            }
            false => *dice.pick(&moves),
        };
        match legal.iter().copied().filter(|&turn| move_of(turn) == chosen).collect_vec()[..] {
            // It is banned, and so drawn again.
            [] => {}
            [turn] if turn.shot().is_none() => return turn,
            ref shots => return *dice.pick(shots),
        }
    }
}

/// With any banned one. Placements go by their points and come before slides, which go by their
/// edges. Flights go by their points.
fn moves(rules: &Rules, position: Position) -> Vec<Turn> {
    let unbanned = Position { mover: position.mover.with_ban(PointSet::EMPTY), ..position };
    let edges = rules.board.edges().filter(|_| !rules.flies(position.mover)).collect_vec();
    let edge = |turn: &Turn| {
        let from = turn.from()?;
        edges.iter().position(|ends| ends.contains(&from) && ends.contains(&turn.to()))
    };
    let moves = rules.turns(unbanned).into_iter().map(move_of);
    moves.sorted_by_cached_key(|turn| (edge(turn), turn.number())).dedup().collect()
}

fn move_of(turn: Turn) -> Turn {
    turn.from().map_or(Turn::place(turn.to()), |from| Turn::shift(from, turn.to()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cpu::Cpu;
    use crate::engine::play_randomly;
    use crate::engine::random::player::{By, Random};
    use crate::game::Variant;
    use crate::{Engine, Game};

    #[test]
    fn both_fast_paths_play_the_plain_games_under_every_combination_of_rules() {
        let cpus = Cpu::available().into_iter().cycle();
        for ((seed, variant), cpu) in (0..).zip(Variant::combinations(&[])).zip(cpus) {
            let [mut plain, mut by_turns, mut whole] = [(); 3].map(|()| Game::new(variant));
            let [mut dice, mut for_turns, mut for_whole] = [seed; 3].map(Dice::new);
            while plain.outcome().is_none() {
                plain.play(random_turn(&variant.rules, plain.position(), &mut dice)).unwrap();
                let turn = Random { by: By::Move, cpu }.choose(&by_turns, &mut for_turns);
                by_turns.play(turn.unwrap()).unwrap();
            }
            play_randomly(cpu, &mut whole, seed as u32 % 31, &mut for_whole);
            assert_eq!(whole.turns().len(), plain.turns().len().min(seed as usize % 31));
            play_randomly(cpu, &mut whole, u32::MAX, &mut for_whole);
            for fast in [by_turns, whole] {
                assert_eq!(fast.turns(), plain.turns(), "{variant}");
                assert_eq!(fast.outcome(), plain.outcome(), "{variant}");
            }
        }
    }
}
