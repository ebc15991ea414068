//! The rules and the search written the plain, slow way, sharing no code with the crate: an array
//! for the board, loops over lines, and a new list of turns at every node.

pub mod search;

use std::fmt;

pub const POINTS: [&str; 25] = [
    "a1", "a4", "a7", "b2", "b4", "b6", "c3", "c4", "c5", "d1", "d2", "d3", "d4", "d5", "d6", "d7",
    "e3", "e4", "e5", "f2", "f4", "f6", "g1", "g4", "g7",
];
const OUTER_SIDES: &str = "a1 a4 a7, a7 d7 g7, g7 g4 g1, g1 d1 a1";
const INNER_SIDES: &str =
    "b2 b4 b6, b6 d6 f6, f6 f4 f2, f2 d2 b2, c3 c4 c5, c5 d5 e5, e5 e4 e3, e3 d3 c3";
const CROSSES: &str = "a4 b4 c4, d7 d6 d5, g4 f4 e4, d1 d2 d3";
const DIAGONALS: &str = "a1 b2 c3, a7 b6 c5, g7 f6 e5, g1 f2 e3";
const OUTER_DIAGONALS: &str = "a1 b2, a7 b6, g7 f6, g1 f2";
const THROUGH_THE_CENTRE: &str = "c4 d4 e4, d3 d4 d5";
const TO_THE_CENTRE: &str = "b4 c4 d4, f4 e4 d4, d2 d3 d4, d6 d5 d4";

pub struct Rules {
    points: Vec<usize>,
    mills: Vec<[usize; 3]>,
    neighbours: Vec<Vec<usize>>,
    options: Vec<(String, String)>,
    fly_at: usize,
    slide_early: bool,
    ban_return: bool,
    plays_again: bool,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Turn {
    from: Option<usize>,
    to: usize,
    shot: Option<usize>,
}

/// A turn to no point.
const PASS: Turn = Turn { from: None, to: 25, shot: None };

#[derive(Clone, PartialEq, Debug)]
pub struct Position {
    /// The side on each point: 0 for first and 1 for second.
    board: [Option<usize>; 25],
    hands: [usize; 2],
    mover: usize,
    /// The `from` and `to` that each side may not make a mill with on its next turn.
    bans: [Option<(usize, usize)>; 2],
    /// The other side has earned another turn.
    is_skipped: bool,
}

/// The winning side, if any, and the name of the ending.
pub type Ending = (Option<usize>, &'static str);

impl Rules {
    /// From every option spelt out, later ones winning: `squares=3,diagonals=true,pieces=12,…`.
    pub fn new(options: &str) -> Self {
        let defaults = "squares=3,diagonals=false,pieces=9,fly_at=3,protection=unless-all,\
                        full_board=draw,blocked=loses,slide_early=false,ban_return=false,repetition=true,\
                        three_piece_limit=20,quiet_limit=0,turn_limit=1000,mill=shoots,centre=none";
        let all = defaults.split(',').chain(options.split(',')).filter_map(|o| o.split_once('='));
        let options = all.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        let (points, mills, neighbours) = (Vec::new(), Vec::new(), vec![Vec::new(); 25]);
        let mut rules = Self {
            points,
            mills,
            neighbours,
            options,
            fly_at: 0,
            slide_early: false,
            ban_return: false,
            plays_again: false,
        };
        rules.fly_at = rules.number("fly_at");
        rules.slide_early = rules.option("slide_early") == "true";
        rules.ban_return = rules.option("ban_return") == "true";
        rules.plays_again = rules.option("mill") == "plays-again";

        let index = |name: &str| POINTS.iter().position(|point| *point == name).unwrap();
        let lines = |text: &str| -> Vec<Vec<usize>> {
            text.split(", ").map(|line| line.split(' ').map(index).collect()).collect()
        };
        let (outer, diagonals, centre) =
            (lines(OUTER_SIDES).concat(), rules.option("diagonals"), rules.option("centre"));
        let points: Vec<usize> = (0..25)
            .filter(|p| rules.option("squares") == "3" || !outer.contains(p))
            .filter(|&p| centre != "none" || p != index("d4"))
            .collect();
        // Each kind of line, whether it carries moves, and whether it makes mills.
        let kinds = [
            (OUTER_SIDES, true, true),
            (INNER_SIDES, true, true),
            (CROSSES, true, true),
            (DIAGONALS, diagonals != "false", diagonals == "true"),
            (OUTER_DIAGONALS, centre != "none", false),
            (THROUGH_THE_CENTRE, true, true),
            (TO_THE_CENTRE, false, centre == "any"),
        ];
        let exists = |line: &[usize]| line.iter().all(|p| points.contains(p));
        for (text, carries_moves, makes_mills) in kinds {
            for line in lines(text) {
                if makes_mills && exists(&line) {
                    rules.mills.push([line[0], line[1], line[2]]);
                }
                for edge in line.windows(2).filter(|edge| carries_moves && exists(edge)) {
                    rules.neighbours[edge[0]].push(edge[1]);
                    rules.neighbours[edge[1]].push(edge[0]);
                }
            }
        }
        rules.points = points;
        rules
    }

    fn option(&self, key: &str) -> &str {
        &self.options.iter().rfind(|option| option.0 == key).unwrap().1
    }

    fn number(&self, key: &str) -> usize {
        self.option(key).parse().unwrap()
    }

    pub fn start(&self) -> Position {
        Position {
            board: [None; 25],
            hands: [self.number("pieces"); 2],
            mover: 0,
            bans: [None; 2],
            is_skipped: false,
        }
    }

    fn in_mill(&self, board: &[Option<usize>; 25], point: usize) -> bool {
        let is_closed = |line: &[usize; 3]| line.iter().all(|&p| board[p] == board[point]);
        self.mills.iter().any(|line| line.contains(&point) && is_closed(line))
    }

    /// The moves of the side to move, each with whether it makes a mill.
    fn moves(&self, position: &Position) -> Vec<(Turn, bool)> {
        let (me, mut moves) = (position.mover, Vec::new());
        let hand = position.hands[me];
        let flies = hand == 0 && position.on_board(me) <= self.fly_at;
        let mut add = |from: Option<usize>, to: usize| {
            if position.board[to].is_some() {
                return;
            }
            let mut board = position.board;
            from.inspect(|&from| board[from] = None);
            board[to] = Some(me);
            let is_mill = self.in_mill(&board, to);
            if !(is_mill && from.is_some_and(|from| position.bans[me] == Some((from, to)))) {
                moves.push((Turn { from, to, shot: None }, is_mill));
            }
        };
        if hand > 0 {
            self.points.iter().for_each(|&to| add(None, to));
        }
        for from in position.pieces(me).filter(|_| hand == 0 || self.slide_early) {
            let targets = if flies { &self.points } else { &self.neighbours[from] };
            targets.iter().for_each(|&to| add(Some(from), to));
        }
        moves
    }

    pub fn turns(&self, position: &Position) -> Vec<Turn> {
        if self.sits_out(position) {
            return vec![PASS];
        }
        let mut turns = Vec::new();
        for (turn, is_mill) in self.moves(position) {
            let shoots = is_mill && (turn.from.is_some() || !self.plays_again);
            let victims = if shoots { self.victims(position) } else { Vec::new() };
            turns.extend(victims.iter().map(|&victim| Turn { shot: Some(victim), ..turn }));
            turns.extend(victims.is_empty().then_some(turn));
        }
        if turns.is_empty() && self.option("blocked") == "passes" { vec![PASS] } else { turns }
    }

    fn sits_out(&self, position: &Position) -> bool {
        let [own, other] = [position.mover, 1 - position.mover].map(|side| position.hands[side]);
        position.is_skipped || self.plays_again && !self.slide_early && own == 0 && other > 0
    }

    fn victims(&self, position: &Position) -> Vec<usize> {
        let enemies: Vec<usize> = position.pieces(1 - position.mover).collect();
        let exposed = enemies.iter().copied().filter(|&p| !self.in_mill(&position.board, p));
        match (self.option("protection"), exposed.collect::<Vec<_>>()) {
            ("none", _) => enemies,
            ("unless-all", exposed) if exposed.is_empty() => enemies,
            (_, exposed) => exposed,
        }
    }

    pub fn after(&self, position: &Position, turn: Turn) -> Position {
        let (me, mut next) = (position.mover, position.clone());
        if turn == PASS {
            (next.bans[me], next.mover, next.is_skipped) = (None, 1 - me, false);
            return next;
        }
        match turn.from {
            Some(from) => next.board[from] = None,
            None => next.hands[me] -= 1,
        }
        next.board[turn.to] = Some(me);
        let mill_to_mill = |&from: &usize| {
            self.ban_return
                && self.in_mill(&position.board, from)
                && self.in_mill(&next.board, turn.to)
        };
        next.bans[me] = turn.from.filter(mill_to_mill).map(|from| (turn.to, from));
        next.is_skipped = self.plays_again
            && self.in_mill(&next.board, turn.to)
            && (turn.from.is_some() || next.hands[me] > 0);
        turn.shot.inspect(|&victim| next.board[victim] = None);
        next.mover = 1 - me;
        next
    }

    /// The ending that a position shows by itself.
    pub fn shown_ending(&self, position: &Position) -> Option<Ending> {
        let me = position.mover;
        if position.on_board(me) + position.hands[me] < 3 {
            Some((Some(1 - me), "two-pieces"))
        } else if self.points.iter().all(|&point| position.board[point].is_some()) {
            Some(((self.option("full_board") == "first-loses").then_some(1), "full-board"))
        } else if self.sits_out(position) || !self.moves(position).is_empty() {
            None
        } else if self.option("blocked") == "loses" {
            Some((Some(1 - me), "blocked"))
        } else {
            self.moves(&Position { mover: 1 - me, ..position.clone() })
                .is_empty()
                .then_some((None, "blocked"))
        }
    }

    /// The ending after `turns`, where `positions` are those before, between and after them.
    pub fn ending(&self, positions: &[Position], turns: &[Turn]) -> Option<Ending> {
        let now = positions.last().unwrap();
        let run = |counts: fn(&Position, &Turn) -> bool| {
            let played = positions.iter().zip(turns).rev();
            played.take_while(|(before, turn)| turn.shot.is_none() && counts(before, turn)).count()
        };
        let reached = |key: &str, count: usize| (1..=count).contains(&self.number(key));
        let on_three = |p: &Position, _: &Turn| {
            p.hands == [0, 0] && (p.on_board(0) == 3 || p.on_board(1) == 3)
        };
        let occurrences = positions.iter().filter(|position| *position == now).count();
        let draws = [
            ("repetition", self.option("repetition") == "true" && occurrences >= 3),
            ("three-piece-limit", reached("three_piece_limit", run(on_three))),
            (
                "quiet-limit",
                reached("quiet_limit", run(|_, turn| turn.from.is_some() || *turn == PASS)),
            ),
            ("turn-limit", reached("turn_limit", turns.len())),
        ];
        self.shown_ending(now).or(draws.iter().find(|draw| draw.1).map(|draw| (None, draw.0)))
    }
}

impl Position {
    fn pieces(&self, side: usize) -> impl Iterator<Item = usize> {
        (0..25).filter(move |&point| self.board[point] == Some(side))
    }

    fn on_board(&self, side: usize) -> usize {
        self.pieces(side).count()
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if *self == PASS {
            return f.write_str("pass");
        }
        let from = self.from.map_or(String::new(), |from| format!("{}-", POINTS[from]));
        let shot = self.shot.map_or(String::new(), |shot| format!("x{}", POINTS[shot]));
        write!(f, "{from}{}{shot}", POINTS[self.to])
    }
}
