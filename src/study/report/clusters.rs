//! Which games of a run share an opening, within a cell and across cells.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::experiment::definition::{CellInfo, Plan, Shard};
use crate::experiment::results::Caveats;
use crate::render::table::{counted, thousands};
use crate::solve::are_alike_but_for_draws;
use crate::stats::Design;

/// Where a cell's openings come from. Cells with the same source are dealt the same ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source<'a> {
    /// Each pair has random turns after this line. Fewer turns are the beginning of more.
    Drawn(&'a str),
    /// The pairs go through this list, of so many openings.
    List(&'a str, u64),
    /// The games only repeat from this line.
    Repeated(&'a str),
    /// In this cell no game has anything to do with another.
    Independent(usize),
}

/// The cells of one source.
struct Family<'a> {
    source: Source<'a>,
    cells: Vec<&'a CellInfo>,
    /// The number of its first cluster.
    first: u64,
    /// The most games in any of its cells.
    games: u64,
    /// Where its games draw different openings for a pair, the first turns that tell those apart.
    telling_turns: Option<usize>,
}

pub struct Clusters<'a> {
    families: Vec<Family<'a>>,
    family_of_cell: Vec<usize>,
    /// Of the games that have an opening, and of all.
    games: [u64; 2],
    /// By family, pair and first turns, where those tell.
    numbers: FxHashMap<(usize, u64, String), u64>,
    next_number: u64,
}

impl<'a> Clusters<'a> {
    /// `games` has each cell's number of them.
    pub fn new(plan: &'a Plan, games: &[u64], caveats: &Caveats, shard: Shard) -> Self {
        let (mut families, mut family_of_cell) = (Vec::<Family>::new(), Vec::new());
        let (mut places, mut with_openings) = (FxHashMap::default(), 0);
        for (index, (cell, &games)) in plan.cells.iter().zip(games).enumerate() {
            let source = match (cell.openings.filter(|&length| length > 1), caveats.design_of(cell))
            {
                (Some(length), _) => Source::List(&cell.opening, length),
                (None, Design::Deterministic) => Source::Repeated(&cell.opening),
                (None, Design::Independent) => Source::Independent(index),
                (None, _) => Source::Drawn(&cell.opening),
            };
            let place = *places.entry(source).or_insert(families.len());
            if place == families.len() {
                families.push(Family {
                    source,
                    cells: Vec::new(),
                    first: 0,
                    games,
                    telling_turns: None,
                });
            }
            let family = &mut families[place];
            family.cells.push(cell);
            family.games = family.games.max(games);
            with_openings += if family.openings() > 0 { games } else { 0 };
            family_of_cell.push(place);
        }
        let mut next_number = 0;
        for family in &mut families {
            family.telling_turns = family.telling_turns(plan);
            family.first = next_number;
            next_number += match family.source {
                Source::Drawn(_) if family.telling_turns.is_some() => 0,
                Source::Drawn(_) => family.games / 2 * shard.count + shard.index - 1,
                Source::List(_, length) => length,
                Source::Repeated(_) => 1,
                Source::Independent(_) => family.games * shard.count + 2 * (shard.index - 1),
            };
        }
        let games = [with_openings, games.iter().sum()];
        Self { families, family_of_cell, games, numbers: FxHashMap::default(), next_number }
    }

    /// That of a game, by its cell's place, its number there and its turns.
    pub fn number(&mut self, cell: usize, game: u64, moves: &str) -> u64 {
        let (place, pair) = (self.family_of_cell[cell], game / 2);
        let family = &self.families[place];
        if let Some(turns) = family.telling_turns {
            let unused = self.next_number + self.numbers.len() as u64;
            return *self
                .numbers
                .entry((place, pair, moves.split(' ').take(turns).collect()))
                .or_insert(unused);
        }
        family.first
            + match family.source {
                Source::Drawn(_) => pair,
                Source::List(_, length) => pair % length,
                Source::Repeated(_) => 0,
                Source::Independent(_) => game,
            }
    }

    /// Such as `100 openings`. `None` if every game begins from its cell's one start.
    pub fn openings(&self) -> Option<String> {
        let count: u64 = self.families.iter().map(Family::openings).sum();
        let differ = self.families.iter().any(|family| family.telling_turns.is_some());
        let each = if differ { " for each variant" } else { "" };
        (count > 0).then(|| counted(count, "opening") + each)
    }

    /// A sentence to follow one that counts the games.
    pub fn in_words(&self) -> Option<String> {
        let (openings, [with_openings, all]) = (self.openings()?, self.games);
        let games = if with_openings == all {
            "The games".into()
        } else {
            format!("{} of the games", thousands(with_openings))
        };
        let is_shared = self.families.iter().any(|it| it.cells.len() > 1 && it.openings() > 0);
        let shared = if is_shared { ", which the cells share" } else { "" };
        Some(format!("{games} come from {openings}{shared}."))
    }
}

impl Family<'_> {
    fn openings(&self) -> u64 {
        match self.source {
            Source::Drawn(_) => self.games / 2,
            Source::List(_, length) => length.min(self.games / 2),
            Source::Repeated(_) | Source::Independent(_) => 0,
        }
    }

    /// Each game has its own standard openings, and another board has other points to draw from.
    fn telling_turns(&self, plan: &Plan) -> Option<usize> {
        let rules = || self.cells.iter().filter_map(|cell| Some(cell.variant.meaning()?.rules));
        let first = rules().next()?;
        let differ = match self.cells[0].has_standard_openings() {
            true => !rules().all(|other| are_alike_but_for_draws(&first, &other)),
            false => !rules().map(|rules| rules.board.points).all_equal(),
        };
        let lengths = self.cells.iter().filter_map(|cell| plan.opening_lengths(cell)).flatten();
        (differ && matches!(self.source, Source::Drawn(_))).then(|| lengths.min()).flatten()
    }
}
