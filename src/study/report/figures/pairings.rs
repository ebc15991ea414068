//! A league as rows and columns, with what its games say of each pairing.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::PlayerName;
use crate::experiment::definition::Plan;
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::{CrossRow, SummaryRow};
use crate::render::table::Bounds;
use crate::stats::elo;
use crate::study::report::labels::{Traits, traits};
use crate::study::report::view::RunView;

pub const MOST_ENGINES: usize = 24;

/// A league as a panel of the map.
pub struct Grid<'a> {
    pub cells: Vec<usize>,
    pub rows: Vec<&'a PlayerName>,
    pub columns: Vec<&'a PlayerName>,
}

impl<'a> Grid<'a> {
    /// Those that have room.
    pub fn all(plan: &'a Plan) -> Vec<Self> {
        let leagues = plan.leagues().into_iter().filter(|_| plan.rating.is_none());
        let grids = leagues.map(|cells| Self::new(plan, cells));
        grids.filter(|grid| grid.rows.len().max(grid.columns.len()) <= MOST_ENGINES).collect()
    }

    /// Where one list meets another, they are the rows and the columns. Otherwise every engine is both.
    fn new(plan: &'a Plan, cells: Vec<usize>) -> Self {
        let infos = || cells.iter().map(|&cell| &plan.cells[cell]);
        let rows = infos().map(|cell| &cell.a).unique_by(|name| &***name).collect_vec();
        let columns = infos().map(|cell| &cell.b).unique_by(|name| &***name).collect_vec();
        let all = plan.engines_in(&cells);
        let is_one_list = rows.len() == all.len() && columns.len() == all.len();
        match rows.len() * columns.len() == cells.len() && !is_one_list {
            true => Self { cells, rows, columns },
            false => Self { cells, rows: all.clone(), columns: all },
        }
    }

    pub fn is_square(&self) -> bool {
        self.rows == self.columns
    }

    pub fn is_gauntlet(&self) -> bool {
        self.rows.len().min(self.columns.len()) == 1
    }
}

/// What one league's games say of each of its pairings.
pub struct Pairings<'a> {
    metric: Metric,
    /// By `a` and `b`, for the metric and for its mirror image.
    own: FxHashMap<[&'a str; 2], &'a SummaryRow>,
    mirrored: FxHashMap<[&'a str; 2], &'a SummaryRow>,
    cross_table: Vec<&'a CrossRow>,
}

impl<'a> Pairings<'a> {
    /// `None` if the summary lacks some of its cells, as a very long one is read only in part.
    pub fn new(view: &'a RunView, grid: &Grid, metric: Metric) -> Option<Self> {
        let ids = grid.cells.iter().map(|&cell| &view.plan.cells[cell].cell).sorted().collect_vec();
        let of_league = |metric| {
            let rows = view.rows_of(metric).into_iter();
            let rows = rows.filter(|row| ids.binary_search(&&row.cell.cell).is_ok());
            rows.map(|row| ([&*row.cell.a, &*row.cell.b], row)).collect()
        };
        let setting = view.plan.cells[grid.cells[0]].setting();
        let is_here =
            |row: &&CrossRow| (&*row.variant, &*row.opening, row.opening_turns) == setting;
        let own: FxHashMap<_, _> = of_league(metric);
        (own.len() == grid.cells.len()).then(|| Self {
            metric,
            own,
            mirrored: of_league(metric.mirrored().0),
            cross_table: view.pairings.iter().filter(is_here).collect(),
        })
    }

    /// Its variant and openings, as people read them.
    pub fn setting(&self) -> Traits {
        let any_cell = self.own.values().next().map(|row| traits(&row.cell));
        let [variant, _, turns, opening] = any_cell.unwrap_or_default();
        [variant, String::new(), turns, opening]
    }

    pub fn of(&self, engine: &str, opponent: &str) -> Option<Bounds> {
        let is_theirs = |row: &&&CrossRow| [&*row.engine, &*row.opponent] == [engine, opponent];
        let pooled = self.cross_table.iter().filter(is_theirs).exactly_one().ok();
        match (self.metric, pooled) {
            (Metric::AScoreAs(_), _) => self.mean(engine, opponent),
            (metric, _) if metric.is_about_a() && engine == opponent => None,
            (Metric::AScore, Some(row)) => Some(row.bounds()),
            (Metric::Elo, Some(row)) => Some(row.bounds().map(elo)),
            _ => self.mean(engine, opponent),
        }
    }

    /// Of the two ways round. To average the ends too is right if their games are the same, and else safe.
    fn mean(&self, engine: &str, opponent: &str) -> Option<Bounds> {
        let own = self.own.get(&[engine, opponent]).map(|row| (row.total, row.bounds));
        let other = self.mirrored.get(&[opponent, engine]).filter(|_| engine != opponent);
        let other = other.map(|row| (row.total, self.metric.mirrored().1(row.bounds)));
        let parts = [own, other].into_iter().flatten().filter(|part| part.0 > 0).collect_vec();
        let all = parts.iter().map(|part| part.0 as f64).reduce(|a, b| a + b)?;
        let mean = |value: fn(&Bounds) -> Option<f64>| {
            let weighted = parts.iter().map(|(total, it)| Some(*total as f64 / all * value(it)?));
            weighted.sum::<Option<f64>>().filter(|sum| !sum.is_nan())
        };
        let estimate = Some(mean(|it| it.estimate)?);
        Some(Bounds { estimate, low: mean(|it| it.low), high: mean(|it| it.high) })
    }
}
