//! Times a textbook alpha-beta that computes exactly `medium` in Morabaraba, as the yardstick for
//! `millstat bench medium`: sets as bits, a loop over the lines and shots first, with no caching.

use std::time::{Duration, Instant};

use arrayvec::ArrayVec;
use millstat::{Dice, EngineSpec, Game, Variant};

const GAMES: u64 = 100;
const OPENING_TURNS: usize = 4;
const WIN: i32 = 100_000;
const POINTS: &str = "a1 a4 a7 b2 b4 b6 c3 c4 c5 d1 d2 d3 d5 d6 d7 e3 e4 e5 f2 f4 f6 g1 g4 g7";
const LINES: &str = "a1 a4 a7,a7 d7 g7,g7 g4 g1,g1 d1 a1,b2 b4 b6,b6 d6 f6,f6 f4 f2,f2 d2 b2,\
                     c3 c4 c5,c5 d5 e5,e5 e4 e3,e3 d3 c3,a4 b4 c4,d7 d6 d5,g4 f4 e4,d1 d2 d3,\
                     a1 b2 c3,a7 b6 c5,g7 f6 e5,g1 f2 e3";

/// The side to move comes first.
#[derive(Clone, Copy)]
struct Position {
    pieces: [u32; 2],
    hands: [u32; 2],
}

type Children = ArrayVec<Position, 256>;

struct Board {
    lines: [u32; 20],
    /// A point on only two lines has the first of them twice.
    lines_through: [[u32; 3]; 24],
    neighbours: [u32; 24],
}

fn index(name: &str) -> usize {
    POINTS.split(' ').position(|point| point == name).expect("it is a point")
}

fn points(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let point = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        point
    })
}

impl Position {
    fn of(game: &Game) -> Self {
        let position = game.position();
        let sides = [position.side_to_move(), !position.side_to_move()];
        let set = |side| position.pieces(side).map(|point| 1 << index(&point.to_string())).sum();
        Self { pieces: sides.map(set), hands: sides.map(|side| position.hand(side)) }
    }

    fn empty(self) -> u32 {
        0xff_ffff & !(self.pieces[0] | self.pieces[1])
    }

    fn strength(self, side: usize) -> u32 {
        self.pieces[side].count_ones() + self.hands[side]
    }
}

impl Board {
    fn new() -> Self {
        let mut board = Self { lines: [0; 20], lines_through: [[0; 3]; 24], neighbours: [0; 24] };
        for (line, set) in LINES.split(',').zip(&mut board.lines) {
            let line: Vec<_> = line.split(' ').map(index).collect();
            *set = line.iter().map(|point| 1 << point).sum();
            for pair in line.windows(2) {
                board.neighbours[pair[0]] |= 1 << pair[1];
                board.neighbours[pair[1]] |= 1 << pair[0];
            }
        }
        for (point, through) in board.lines_through.iter_mut().enumerate() {
            let lines = board.lines.iter().filter(|&line| line >> point & 1 == 1).cycle();
            through.iter_mut().zip(lines).for_each(|(slot, line)| *slot = *line);
        }
        board
    }

    fn in_mill(&self, pieces: u32, point: usize) -> bool {
        self.lines_through[point].iter().any(|line| line & !pieces == 0)
    }

    /// Adds the position after each turn that shoots, or after each that does not.
    fn add_children(&self, position: Position, shots: bool, children: &mut Children) {
        let Position { pieces: [own, enemy], hands } = position;
        let mut add = |moved: u32, to: usize, hand: u32| {
            let child = |enemy| Position { pieces: [enemy, moved], hands: [hands[1], hand] };
            match (enemy != 0 && self.in_mill(moved, to), shots) {
                (true, true) => {
                    let exposed = points(enemy).filter(|&it| !self.in_mill(enemy, it));
                    let exposed = exposed.map(|point| 1 << point).sum();
                    let victims = if exposed == 0 { enemy } else { exposed };
                    children.extend(points(victims).map(|victim| child(enemy ^ 1 << victim)));
                }
                (false, false) => children.push(child(enemy)),
                _ => {}
            }
        };
        if hands[0] > 0 {
            points(position.empty()).for_each(|to| add(own | 1 << to, to, hands[0] - 1));
        }
        for from in points(own).filter(|_| hands[0] == 0) {
            let reach = if own.count_ones() == 3 { u32::MAX } else { self.neighbours[from] };
            points(reach & position.empty()).for_each(|to| add(own ^ 1 << from | 1 << to, to, 0));
        }
    }

    fn mobility(&self, position: Position, side: usize) -> u32 {
        let free = |point: usize| (self.neighbours[point] & position.empty()).count_ones();
        points(position.pieces[side]).map(free).sum()
    }

    fn evaluate(&self, position: Position, side: usize) -> i32 {
        let of_line = |line: &u32| match line & !position.pieces[side] {
            0 => 30,
            gap if gap & (gap - 1) == 0 && gap & position.empty() != 0 => 10,
            _ => 0,
        };
        let lines: u32 = self.lines.iter().map(of_line).sum();
        (100 * position.strength(side) + lines + 2 * self.mobility(position, side)) as i32
    }

    /// Beyond depth 0 come two turns of shots.
    fn search(&self, position: Position, depth: i32, ply: i32, alpha: i32, beta: i32) -> i32 {
        let slides = position.hands[0] == 0 && position.strength(0) > 3;
        if position.strength(0) >= 3 && position.empty() == 0 {
            return 0;
        } else if position.strength(0) < 3 || slides && self.mobility(position, 0) == 0 {
            return ply - WIN;
        }
        let mut best = -WIN;
        if depth <= 0 {
            best = self.evaluate(position, 0) - self.evaluate(position, 1);
            if depth == -2 || best >= beta {
                return best;
            }
        }
        for shots in [true, false].into_iter().filter(|&shots| shots || depth > 0) {
            let mut children = Children::new();
            self.add_children(position, shots, &mut children);
            for &child in &children {
                best = best.max(-self.search(child, depth - 1, ply + 1, -beta, -alpha.max(best)));
                if best >= beta {
                    return best;
                }
            }
        }
        best
    }

    /// The score, and how many turns have it.
    fn analyse(&self, position: Position) -> (i32, usize) {
        let (mut best, mut ties) = (-WIN, 0);
        let mut children = Children::new();
        self.add_children(position, true, &mut children);
        self.add_children(position, false, &mut children);
        for child in children {
            let score = -self.search(child, 3, 1, -WIN, 1 - best);
            ties = if score > best { 1 } else { ties + usize::from(score == best) };
            best = best.max(score);
        }
        (best, ties)
    }
}

/// `medium` plays, and only the textbook's search of each position is timed.
fn main() -> millstat::Result<()> {
    let (board, variant, medium): (_, _, EngineSpec) =
        (Board::new(), Variant::default(), "medium".parse()?);
    let (mut time, mut dice) = (Duration::ZERO, Dice::new(1));
    for _ in 0..GAMES {
        let mut game = Game::new(variant);
        while game.outcome().is_none() {
            let mut choices = game.legal_turns();
            if game.turns().len() >= OPENING_TURNS {
                let (position, began) = (Position::of(&game), Instant::now());
                let found = board.analyse(position);
                time += began.elapsed();
                let ours = medium.analyse(&variant, game.position())?;
                assert_eq!(found, (ours.score, ours.best.len()), "{}", game.position());
                choices = ours.best;
            }
            game.play(*dice.pick(&choices))?;
        }
    }
    println!("games_per_second {:.2}", GAMES as f64 / time.as_secs_f64());
    Ok(())
}
