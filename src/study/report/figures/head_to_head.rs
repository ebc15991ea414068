//! The heat map of each engine against each other one.

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::figure::{Figure, MOST_PANELS};
use crate::engine::PlayerName;
use crate::experiment::definition::Plan;
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::{CrossRow, SummaryRow};
use crate::render::charts::{HeatMap, HeatPanel, HeatTile};
use crate::render::table::{Bounds, Table, capitalised};
use crate::stats::elo;
use crate::study::report::labels::{EngineLabels, label, traits, varying};
use crate::study::report::view::RunView;

pub const MOST_ENGINES: usize = 24;

/// A league as a panel of the map.
pub struct Grid<'a> {
    pub cells: Vec<usize>,
    rows: Vec<&'a PlayerName>,
    columns: Vec<&'a PlayerName>,
}

#[derive(Default, Serialize)]
struct TileRow {
    panel: String,
    engine: String,
    opponent: String,
    bounds: Bounds,
    includes_even: Option<bool>,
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
struct Pairings<'a> {
    metric: Metric,
    /// By `a` and `b`, for the metric and for its mirror image.
    own: FxHashMap<[&'a str; 2], &'a SummaryRow>,
    mirrored: FxHashMap<[&'a str; 2], &'a SummaryRow>,
    cross_table: Vec<&'a CrossRow>,
}

impl<'a> Pairings<'a> {
    fn new(view: &'a RunView, grid: &Grid, metric: Metric) -> Self {
        let ids = grid.cells.iter().map(|&cell| &view.plan.cells[cell].cell).sorted().collect_vec();
        let of_league = |metric| {
            let rows = view.rows_of(metric).into_iter();
            let rows = rows.filter(|row| ids.binary_search(&&row.cell.cell).is_ok());
            rows.map(|row| ([&*row.cell.a, &*row.cell.b], row)).collect()
        };
        let setting = view.plan.cells[grid.cells[0]].setting();
        let is_here =
            |row: &&CrossRow| (&*row.variant, &*row.opening, row.opening_turns) == setting;
        Self {
            metric,
            own: of_league(metric),
            mirrored: of_league(metric.mirrored().0),
            cross_table: view.pairings.iter().filter(is_here).collect(),
        }
    }

    fn of(&self, engine: &str, opponent: &str) -> Option<Bounds> {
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

pub fn figure(view: &RunView, metric: Metric) -> Option<Figure> {
    let grids = Grid::all(view.plan);
    let pairings =
        grids.iter().take(MOST_PANELS).map(|grid| (grid, Pairings::new(view, grid, metric)));
    // A very long summary is read only in part.
    let pairings = pairings.filter(|(grid, it)| it.own.len() == grid.cells.len()).collect_vec();
    let setting = |pairings: &Pairings| {
        let mut setting =
            pairings.own.values().next().map(|row| traits(&row.cell)).unwrap_or_default();
        setting[1].clear();
        setting
    };
    let settings = pairings.iter().map(|(_, it)| setting(it)).collect_vec();
    let shown = varying(&settings);
    let (mut panels, mut data) = (Vec::new(), Vec::new());
    for ((grid, pairings), setting) in pairings.iter().zip(&settings) {
        let named =
            |engines: &[&PlayerName]| engines.iter().map(|it| view.labels.label(it)).collect_vec();
        let (engines, opponents) = (named(&grid.rows), named(&grid.columns));
        let mut panel = empty_panel(&engines, &opponents, label(setting, &shown));
        for ((row, engine), (column, opponent)) in
            iproduct!(engines.iter().enumerate(), opponents.iter().enumerate())
        {
            let Some(bounds) = pairings.of(engine, opponent) else { continue };
            panel.tiles.push(HeatTile { row, column, bounds });
            let (engine, opponent) = (engine.to_string(), opponent.to_string());
            let panel = panel.title.clone();
            data.push(TileRow { panel, engine, opponent, bounds, includes_even: None });
        }
        panels.push(panel);
    }
    let values = data.iter().filter_map(|row| row.bounds.estimate).filter(|it| it.is_finite());
    let (least, most) = values.minmax().into_option()?;
    let unit = metric.unit(false);
    let even = metric
        .even()
        .map(|even| (even, format!("the {} includes {}", view.interval(), unit.exactly(even))));
    let is_score = metric.is_about_a() && metric.is_share();
    let range = if is_score { [0.0, 1.0] } else { [least, most] };
    let chart = HeatMap { unit, range, even, panels };
    data.iter_mut().for_each(|row| row.includes_even = chart.is_marked(row.bounds));

    let mut caption =
        "A pairing that was played both ways round is pooled, and its interval allows for the \
        openings that both share. The figure's data has the intervals."
            .to_owned();
    if let more @ 1.. = view.plan.leagues().len() - chart.panels.len() {
        caption += &format!(" There is no room for {more} more of the leagues.");
    }
    let words = capitalised(&metric.in_words("the row"));
    let against = if metric.is_about_a() { " against the column" } else { " in each pairing" };
    Some(Figure {
        name: "head-to-head".into(),
        title: words + against,
        caption,
        doubt: view.doubt([metric]),
        chart: Box::new(chart),
        data: Table::of(data),
    })
}

/// What the engines of a side have in common stands in the title, and not in every label.
fn empty_panel(engines: &[PlayerName], opponents: &[PlayerName], setting: String) -> HeatPanel {
    let [rows, columns] = [engines, opponents].map(EngineLabels::of);
    let shared = match (&*rows.shared, &*columns.shared) {
        (one, other) if one == other => one.to_owned(),
        (one, "") => format!("{one} in the rows"),
        ("", other) => format!("{other} in the columns"),
        (one, other) => format!("{one} against {other}"),
    };
    let with_key = |value: &String| format!("{} {value}", rows.key).trim_start().to_owned();
    HeatPanel {
        title: [shared, setting].iter().filter(|part| !part.is_empty()).join(", "),
        rows: rows.values.iter().map(with_key).collect(),
        heading: format!("against {}", columns.key).trim_end().into(),
        columns: columns.values,
        tiles: Vec::new(),
    }
}
