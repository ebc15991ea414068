//! The board in plain characters. Colour only repeats what they say.

use std::fmt::Write;

use console::{Style, style};

use super::scene::{Scene, margin};
use crate::base::input::Named;
use crate::game::{Point, PointSet, Side};

/// How many columns and lines of characters lie between two points of the grid.
const ACROSS: usize = 6;
const DOWN: usize = 2;

/// What the marks mean.
pub const LEGEND: &str =
    "[X] moved last, [ ] is where it came from, [*] was shot, and (X) stands in a mill.";

pub fn piece_letter(side: Side) -> char {
    if side == Side::First { 'X' } else { 'O' }
}

fn place(point: Point) -> (usize, usize) {
    let (column, row) = point.coordinates();
    (1 + ACROSS * usize::from(column), DOWN * (6 - usize::from(row)))
}

impl Scene {
    /// The board, with the names of its rows and columns and the pieces in hand.
    pub fn text(&self) -> String {
        let mut grid = vec![vec![style(' '); 6 * ACROSS + 3]; 6 * DOWN + 1];
        let mills = self.mills();
        for [one, other] in self.board.edges() {
            let is_mill = mills.iter().any(|mill| mill.contains(one) && mill.contains(other));
            let [(x, y), (x2, y2)] = match [one, other].map(place) {
                [a, b] if (a.1, a.0) < (b.1, b.0) => [a, b],
                [a, b] => [b, a],
            };
            if y == y2 {
                grid[y][x..x2].fill(style(if is_mill { '=' } else { '-' }));
            } else if x == x2 {
                (y..y2).for_each(|y| grid[y][x] = style(if is_mill { '#' } else { '|' }));
            } else {
                let slant = if x < x2 { '\\' } else { '/' };
                grid[y + 1][x.midpoint(x2)] = style(if is_mill { '#' } else { slant });
            }
        }
        for point in self.board.points.iter() {
            let (x, y) = place(point);
            let colour = match self.owner(point) {
                Some(Side::First) => Style::new().bold().blue(),
                Some(Side::Second) => Style::new().bold().yellow(),
                None => Style::new(),
            };
            let marks = self.marks(point, mills.iter().any(|mill| mill.contains(point)));
            grid[y][x - 1..=x + 1].clone_from_slice(&marks.map(|mark| colour.apply_to(mark)));
        }
        self.framed(&grid)
    }

    fn marks(&self, point: Point, is_in_mill: bool) -> [char; 3] {
        let [from, to, victim] = self.last.map_or([PointSet::EMPTY; 3], |turn| turn.points());
        let piece = self.owner(point).map_or('+', piece_letter);
        match PointSet::of(point) {
            set if set == to => ['[', piece, ']'],
            set if set == from => ['[', ' ', ']'],
            set if set == victim => ['[', '*', ']'],
            _ if is_in_mill => ['(', piece, ')'],
            _ => [' ', piece, ' '],
        }
    }

    fn framed(&self, grid: &[Vec<console::StyledObject<char>>]) -> String {
        let margin = margin(&self.board);
        let mut text = String::new();
        let unused = DOWN * margin;
        for (y, line) in grid.iter().enumerate().take(grid.len() - unused).skip(unused) {
            let name = if y % DOWN == 0 { (7 - y / DOWN).to_string() } else { " ".into() };
            let line = itertools::join(&line[ACROSS * margin..], "");
            let _ = writeln!(text, "{}", format!(" {name}  {line}").trim_end());
        }
        let letters = ('a'..='g').take(7 - margin).skip(margin);
        let _ = writeln!(text, "\n     {}\n", itertools::join(letters, &" ".repeat(ACROSS - 1)));
        for side in Side::all() {
            let (hand, placed) = (self.position.hand(side), self.position.pieces(side).count());
            let (letter, name) = (piece_letter(side), side.name());
            let _ = writeln!(text, " {letter}  {name:6} {placed:2} on the board, {hand:2} in hand");
        }
        text
    }
}
