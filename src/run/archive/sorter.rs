//! Sorting the rows of a games file into cells and pairs.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::pools::{TakenNames, cell_key, engines, name_pools, pool_info, pool_key};
use super::row::{GameRow, NO_GAME, given};
use super::row_parser::{ParsedGame, RowParser, pair_number};
use crate::base::error::{Result, bad_input};
use crate::base::input::quoted;
use crate::experiment::definition::{CellInfo, MOST_CELLS, Plan, Ratings};
use crate::experiment::metrics::{Metric, Record};
use crate::experiment::results::{CellResult, CellScore, Findings};
use crate::game::{MoveText, Turn};
use crate::render::table::{counted, counted_with, thousands};
use crate::run::store::Games;

/// Bounds the memory for a file whose pairs lie far apart.
const MOST_WAITING: usize = 500_000;
const MOST_POOLS: usize = 1000;

#[derive(Default)]
pub struct CellSorter {
    pub plan: Plan,
    /// How many games each cell should have, if a manifest tells. Otherwise the rows make the cells.
    expected: Option<Vec<u64>>,
    cells: OpenCells,
    pools: OpenCells,
    /// Only the pools are counted.
    is_pooled: bool,
    /// People and engines have pools of their own.
    parts_people_from_engines: bool,
    /// Games whose partner has not come yet, by the key of their cell and the `pair` column.
    waiting: FxHashMap<(String, String), (CellSlot, ParsedGame)>,
    taken: TakenNames,
    parser: RowParser,
}

#[derive(Default)]
struct OpenCells {
    numbers: FxHashMap<String, usize>,
    infos: Vec<CellInfo>,
    cells: Vec<OpenCell>,
}

struct OpenCell {
    score: Option<CellScore>,
    /// Takes the place of `score` as soon as the cell is full, which frees its memory.
    result: Option<Box<CellResult>>,
    games: u64,
    last_pair: Option<String>,
}

/// The cell and the pool that a game counts in.
#[derive(Clone, Copy)]
struct CellSlot {
    cell: Option<usize>,
    pool: Option<usize>,
}

impl CellSorter {
    pub fn knows(run: &Games, row: &GameRow) -> bool {
        let is_listed = |id: &str| run.cells.iter().any(|cell| cell.cell.eq_ignore_ascii_case(id));
        row.cell.is_some_and(is_listed)
    }

    pub fn known(run: Games) -> Self {
        let expected = Some(run.cells.iter().map(|cell| cell.games).collect());
        let (plan, mut cells) = (run.experiment, OpenCells::default());
        for info in &plan.cells {
            cells.open(&plan, &info.cell, info.clone());
        }
        let parser = RowParser::of_run(&plan);
        Self { expected, parser, plan, cells, ..Self::default() }
    }

    pub fn unknown(plan: Plan, is_pooled: bool) -> Self {
        let plan = Plan { ratings: Some(Ratings { anchor: None }), ..plan };
        Self { plan, is_pooled, parts_people_from_engines: !is_pooled, ..Self::default() }
    }

    /// `moves` are the row's, and `player` is the one whose scores to give.
    pub fn add(
        &mut self,
        row: &GameRow,
        moves: Result<MoveText>,
        player: &str,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        if given(row.first).is_none() || given(row.second).is_none() {
            return Err(bad_input!("{NO_GAME}"));
        }
        let Some(mut game) = self.parser.read(row, moves)? else { return Ok(()) };
        let (key, seat) = self.seat(row, player, notes)?;
        if let Some(pool) = seat.pool {
            game.pair = pair_number(row, self.pools.cells[pool].games);
            self.pools.cells[pool].games += 1;
        }
        let pair = given(row.pair).map(str::to_owned);
        if let Some(number) = seat.cell {
            let cell = &mut self.cells.cells[number];
            game.seat(row, &self.cells.infos[number], cell.games)?;
            cell.games += 1;
            if let Some(pair) = pair.as_ref().filter(|_| cell.last_pair == pair) {
                return Err(bad_input!("pair {} has more than two games", quoted(pair)));
            }
        }
        let Some(key) = pair.map(|pair| (key, pair)) else { return self.count(seat, &[game]) };
        match self.waiting.remove(&key) {
            Some((_, partner)) => {
                seat.cell.inspect(|&cell| self.cells.cells[cell].last_pair = Some(key.1));
                self.count(seat, &[partner, game])
            }
            None if self.waiting.len() == MOST_WAITING => {
                Err(bad_input!("too many games wait for their partner: sort the file by `pair`"))
            }
            None => Ok(_ = self.waiting.insert(key, (seat, game))),
        }
    }

    /// Also gives the key of the row's cell.
    fn seat(
        &mut self,
        row: &GameRow,
        player: &str,
        notes: &mut Vec<String>,
    ) -> Result<(String, CellSlot)> {
        if self.expected.is_some() {
            let key = row.cell.unwrap_or_default().to_ascii_lowercase();
            let Some(&cell) = self.cells.numbers.get(&key) else {
                Err(bad_input!("the manifest.json beside this file has no cell {}", quoted(&key)))?
            };
            return Ok((key, CellSlot { cell: Some(cell), pool: None }));
        }
        let pool_key = pool_key(row);
        let key = cell_key(row, &pool_key);
        let engines = if self.parts_people_from_engines { engines(row) } else { 0 };
        let pool_key = pool_key + &"\n".repeat(engines);
        let pool = match self.pools.numbers.get(&pool_key) {
            Some(&pool) => pool,
            None if self.pools.cells.len() == MOST_POOLS => {
                return Err(bad_input!("the file has over 1,000 variants, which is the limit"));
            }
            None => {
                self.pools.open(&Plan::default(), &pool_key, pool_info(row, &pool_key, engines))
            }
        };
        let cell = match self.cells.numbers.get(&key) {
            Some(&cell) => Some(cell),
            None if self.is_pooled => None,
            None if self.cells.cells.len() == MOST_CELLS => {
                notes.push("the file has over 100,000 pairings, which is the limit for cells and ratings, so all players are pooled".into());
                (self.cells, self.taken, self.is_pooled) =
                    (OpenCells::default(), TakenNames::default(), true);
                None
            }
            None => Some(self.cells.open(&self.plan, &key, self.taken.new_cell(row, &key, player))),
        };
        Ok((key, CellSlot { cell, pool: Some(pool) }))
    }

    fn count(&mut self, seat: CellSlot, games: &[ParsedGame]) -> Result<()> {
        let records: Vec<Record> = games.iter().map(|game| game.record).collect();
        let turns: Vec<&[Turn]> = games.iter().map(|game| &game.turns[..]).collect();
        if let Some(pool) = seat.pool {
            self.pools.cells[pool].add(games[0].pair, &records, &turns)?;
        }
        let Some(number) = seat.cell.filter(|_| !self.is_pooled) else { return Ok(()) };
        let cell = &mut self.cells.cells[number];
        cell.add(games[0].pair, &records, &turns)?;
        let is_full =
            self.expected.as_ref().is_some_and(|games| games.get(number) == Some(&cell.games));
        if is_full && !self.waiting.values().any(|(seat, _)| seat.cell == Some(number)) {
            cell.result = cell.finish(&self.plan).map(Box::new);
        }
        Ok(())
    }

    pub fn finish(mut self, notes: &mut Vec<String>) -> Result<Findings> {
        if !self.waiting.is_empty() {
            let verbs = [
                "has no partner in its pair, and counts alone",
                "have no partner in their pair, and count alone",
            ];
            notes.push(counted_with(self.waiting.len(), "game", verbs));
        }
        let (lone, expected) = (std::mem::take(&mut self.waiting), self.expected.take());
        lone.into_values().try_for_each(|(seat, game)| self.count(seat, &[game]))?;
        notes.extend(self.parser.notes());
        let (mut plan, mut cells, mut pools) = (self.plan, self.cells, self.pools);
        name_pools(&mut pools.infos);
        let has_set_ups = pools.infos.iter().any(|info| !info.opening.is_empty());
        if has_set_ups {
            plan.axes = vec!["opening".into()];
            for info in cells.infos.iter_mut().chain(&mut pools.infos) {
                info.axes = vec![info.opening.clone()];
            }
        }
        if self.is_pooled {
            cells = std::mem::take(&mut pools);
        }
        let games = cells.cells.iter().map(|cell| cell.games).collect_vec();
        match expected {
            Some(expected) if expected != games => notes.push(format!(
                "the file holds {}, but the manifest.json beside it lists {}",
                counted(games.iter().sum::<u64>(), "game"),
                thousands(expected.iter().sum())
            )),
            Some(_) => {}
            None => {
                plan.games = games.into_iter().max().unwrap_or(0);
                let meetings = cells.infos.iter().filter(|it| it.a != it.b);
                let is_league = meetings.flat_map(|it| [&*it.a, &*it.b]).unique().count() > 2;
                plan.cells.clone_from(&cells.infos);
                if plan.leagues().is_empty() {
                    plan.ratings = None;
                }
                let played = cells.infos.iter().zip(&cells.cells);
                let unrated = played.filter(|(info, _)| is_league && !info.has_known_players());
                if let games @ 1.. = unrated.map(|(_, cell)| cell.games).sum::<u64>() {
                    let verbs = [
                        "has a player who is not known, and counts towards no rating",
                        "have a player who is not known, and count towards no rating",
                    ];
                    notes.push(counted_with(games, "game", verbs));
                }
                plan.has_pools = !self.is_pooled && cells.infos.len() > pools.infos.len();
                plan.metric = (plan.has_pools && is_league).then_some(Metric::FirstWinDecided);
            }
        }
        let (results, pooled) = (cells.results(&plan), pools.results(&plan));
        let pools = pools.infos.into_iter().zip(pooled).filter(|_| plan.has_pools).collect();
        Ok(Findings { pools, ..Findings::new(Plan { cells: cells.infos, ..plan }, results) })
    }
}

impl OpenCells {
    fn open(&mut self, plan: &Plan, key: &str, info: CellInfo) -> usize {
        self.numbers.insert(key.to_owned(), self.cells.len());
        let score = Some(CellScore::new(plan, &info));
        self.cells.push(OpenCell { score, result: None, games: 0, last_pair: None });
        self.infos.push(info);
        self.cells.len() - 1
    }

    fn results(&mut self, plan: &Plan) -> Vec<CellResult> {
        let cells = std::mem::take(&mut self.cells);
        cells.into_iter().filter_map(|mut cell| cell.finish(plan)).collect()
    }
}

impl OpenCell {
    fn finish(&mut self, plan: &Plan) -> Option<CellResult> {
        self.result.take().map(|result| *result).or_else(|| Some(self.score.take()?.finish(plan)))
    }

    fn add(&mut self, pair: u64, records: &[Record], turns: &[&[Turn]]) -> Result<()> {
        let score = self.score.as_mut().ok_or_else(|| {
            bad_input!("this cell has more games than the manifest.json beside the file lists")
        })?;
        score.add(pair, records, turns);
        Ok(())
    }
}
