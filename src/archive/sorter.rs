//! Sorting the rows of a games file into cells and pairs.

use std::fmt::Write;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::reader::GameRow;
use super::row_parser::{ParsedGame, RowParser};
use crate::dice::short_hash;
use crate::engine::PlayerName;
use crate::error::{Result, bad_input};
use crate::experiment::{CellInfo, MOST_CELLS, Plan, Ratings};
use crate::game::{Turn, VariantName};
use crate::input::quoted;
use crate::measure::Record;
use crate::results::{CellResult, CellScore, Findings};
use crate::stats::Design;
use crate::store::Manifest;

/// Bounds the memory for a file whose pairs lie far apart.
const MOST_WAITING: usize = 500_000;

pub struct CellSorter {
    pub plan: Plan,
    /// How many games each cell should have, if a manifest tells. Otherwise the rows make the cells.
    expected: Option<Vec<u64>>,
    numbers: FxHashMap<String, usize>,
    cells: Vec<OpenCell>,
    /// Games whose partner has not come yet, by cell and the `pair` column.
    waiting: FxHashMap<(usize, String), ParsedGame>,
    parser: RowParser,
    /// A buffer for the key into `numbers`.
    key: String,
}

struct OpenCell {
    score: Option<CellScore>,
    /// Takes the place of `score` as soon as the cell is full, which frees its memory.
    result: Option<CellResult>,
    games: u64,
    last_pair: Option<String>,
}

impl CellSorter {
    pub fn knows(manifest: &Manifest, row: &GameRow) -> bool {
        let is_listed =
            |id: &str| manifest.cells.iter().any(|cell| cell.cell.eq_ignore_ascii_case(id));
        manifest.kind.played_its_games() && row.cell.is_some_and(is_listed)
    }

    pub fn known(manifest: Manifest) -> Self {
        let expected = Some(manifest.cells.iter().map(|cell| cell.games).collect());
        let parser = RowParser::of_run(&manifest.experiment);
        let mut cells =
            Self { expected, parser, plan: manifest.experiment, ..Self::unknown(Plan::default()) };
        for (number, info) in cells.plan.cells.iter().enumerate() {
            cells.numbers.insert(info.cell.clone(), number);
            cells.cells.push(OpenCell::new(&cells.plan, info));
        }
        cells
    }

    pub fn unknown(plan: Plan) -> Self {
        let plan = Plan { ratings: Some(Ratings { anchor: None }), ..plan };
        let (numbers, cells, waiting, parser, key) = Default::default();
        Self { plan, expected: None, numbers, cells, waiting, parser, key }
    }

    /// In a new cell, `a` is `player`, or failing that whoever is first in this game.
    pub fn add(&mut self, row: &GameRow, player: &str) -> Result<()> {
        let number = self.cell_of(row, player)?;
        let game = self.parser.read(row, &self.plan.cells[number], self.cells[number].games)?;
        let (cell, pair) = (&mut self.cells[number], row.pair.filter(|pair| !pair.is_empty()));
        cell.games += 1;
        match pair.map(|pair| (number, pair.to_owned())) {
            None => cell.add(&[game])?,
            Some((_, pair)) if cell.last_pair.as_ref() == Some(&pair) => {
                return Err(bad_input!("pair {} has more than two games", quoted(&pair)));
            }
            Some(key) => match self.waiting.remove(&key) {
                Some(partner) => {
                    cell.last_pair = Some(key.1);
                    cell.add(&[partner, game])?;
                }
                None if self.waiting.len() == MOST_WAITING => {
                    return Err(bad_input!(
                        "too many games wait for their partner: sort the file by `pair`"
                    ));
                }
                None => _ = self.waiting.insert(key, game),
            },
        }
        let is_full =
            self.expected.as_ref().is_some_and(|games| games.get(number) == Some(&cell.games));
        if is_full && !self.waiting.keys().any(|(waiting, _)| *waiting == number) {
            cell.result = cell.finish(&self.plan);
        }
        Ok(())
    }

    fn cell_of(&mut self, row: &GameRow, player: &str) -> Result<usize> {
        let [first, second] = [row.first, row.second].map(Option::unwrap_or_default);
        if first.is_empty() || second.is_empty() {
            return Err(bad_input!("a player's name is missing"));
        }
        self.key.clear();
        self.key += row.cell.unwrap_or_default();
        if self.expected.is_none() {
            let lower =
                |name: &str| name.bytes().map(|byte| byte.to_ascii_lowercase()).collect::<Vec<_>>();
            let [one, other] =
                if lower(first) <= lower(second) { [first, second] } else { [second, first] };
            let _ = write!(self.key, "\n{}\n{one}\n{other}", row.variant.unwrap_or_default());
        }
        self.key.make_ascii_lowercase();
        if let Some(&number) = self.numbers.get(&self.key) {
            return Ok(number);
        }
        if self.expected.is_some() {
            return Err(bad_input!(
                "the manifest.json beside this file has no cell {}",
                quoted(&self.key)
            ));
        }
        if self.cells.len() == MOST_CELLS {
            return Err(bad_input!("the file has more than 100,000 pairings, which is the limit"));
        }
        let [a, b] =
            if second.eq_ignore_ascii_case(player) { [second, first] } else { [first, second] };
        let info = self.describe(row, a, b);
        self.numbers.insert(self.key.clone(), self.cells.len());
        self.cells.push(OpenCell::new(&self.plan, &info));
        self.plan.cells.push(info);
        Ok(self.cells.len() - 1)
    }

    /// A cell that no manifest describes.
    fn describe(&self, row: &GameRow, a: &str, b: &str) -> CellInfo {
        let spelling = |name: &str| {
            let mut known = self.plan.cells.iter().take(1000).flat_map(|cell| [&cell.a, &cell.b]);
            known
                .find(|known| known.eq_ignore_ascii_case(name))
                .cloned()
                .unwrap_or_else(|| PlayerName::new(name))
        };
        // A person may be called `easy`, so only our own spelling tells of a depth.
        let depth =
            |name: &PlayerName| name.meaning().filter(|spec| spec.to_string() == **name)?.depth();
        let (a, b) = (spelling(a), spelling(if a.eq_ignore_ascii_case(b) { a } else { b }));
        let given =
            row.cell.filter(|id| !id.is_empty() && self.plan.cells.iter().all(|c| c.cell != *id));
        CellInfo {
            cell: given.map_or_else(|| short_hash(&self.key), str::to_owned),
            variant: VariantName::new(row.variant.unwrap_or_default()),
            a_depth: depth(&a),
            b_depth: depth(&b),
            a,
            b,
            opening_turns: None,
            opening: String::new(),
            openings: None,
            axes: Vec::new(),
            design: if row.pair.is_some() { Design::Paired } else { Design::Independent },
            unrepeatable: false,
            exhausted_after: None,
        }
    }

    pub fn finish(mut self, notes: &mut Vec<String>) -> Findings {
        if !self.waiting.is_empty() {
            notes.push(format!(
                "{} games have no partner in their pair, and count alone",
                self.waiting.len()
            ));
        }
        for ((cell, _), game) in self.waiting {
            let _a_cell_that_waits_is_not_finished = self.cells[cell].add(&[game]);
        }
        notes.extend(self.parser.notes());
        let games: Vec<u64> = self.cells.iter().map(|cell| cell.games).collect();
        match &self.expected {
            Some(expected) if *expected != games => notes.push(format!(
                "the file holds {} games, but the manifest.json beside it lists {}",
                games.iter().sum::<u64>(),
                expected.iter().sum::<u64>()
            )),
            Some(_) => {}
            None => {
                self.plan.games = games.into_iter().max().unwrap_or(0);
                let players =
                    self.plan.cells.iter().filter(|c| c.a != c.b).flat_map(|c| [&*c.a, &*c.b]);
                let is_league = players.unique().nth(2).is_some();
                self.plan.ratings.take_if(|_| !is_league);
            }
        }
        let results = self.cells.iter_mut().filter_map(|cell| cell.finish(&self.plan)).collect();
        Findings::new(self.plan, results)
    }
}

impl OpenCell {
    fn new(plan: &Plan, info: &CellInfo) -> Self {
        Self { score: Some(CellScore::new(plan, info)), result: None, games: 0, last_pair: None }
    }

    fn finish(&mut self, plan: &Plan) -> Option<CellResult> {
        self.result.take().or_else(|| Some(self.score.take()?.finish(plan)))
    }

    fn add(&mut self, games: &[ParsedGame]) -> Result<()> {
        let Some(score) = &mut self.score else {
            return Err(bad_input!(
                "this cell has more games than the manifest.json beside the file lists"
            ));
        };
        let records: Vec<Record> = games.iter().map(|game| game.record).collect();
        let turns: Vec<&[Turn]> = games.iter().map(|game| &game.turns[..]).collect();
        score.add(games[0].pair, &records, &turns);
        Ok(())
    }
}
