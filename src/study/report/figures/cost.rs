//! Strength against what a turn costs, for a run that has `turns.csv`.

use itertools::{Itertools, chain};

use super::figure::Figure;
use super::series::{Dot, LineChart};
use crate::engine::PlayerName;
use crate::render::charts::ChartAxis;
use crate::render::table::{Bounds, Unit};
use crate::run::store::TurnCosts;
use crate::study::report::labels::opening_turns;
use crate::study::report::view::RunView;

/// With more engines than this, those of one name share a line.
const MOST_NAMED: usize = 8;

/// One engine in one setting.
struct Strength<'a> {
    engine: &'a PlayerName,
    /// The cells that it is measured in.
    cells: Vec<&'a str>,
    setting: [String; 3],
    bounds: Bounds,
}

fn strengths<'a>(view: &'a RunView) -> (Vec<Strength<'a>>, ChartAxis) {
    if let Some(rating) = &view.plan.rating {
        let rated = view.standings.iter().zip(&rating.entrants).map(|(row, entrant)| {
            let cells = view.plan.cells[entrant.cells.clone()].iter().map(|cell| &*cell.cell);
            let setting = [rating.scale.variant.clone(), String::new(), String::new()];
            Strength { engine: &row.engine, cells: cells.collect(), setting, bounds: row.rating() }
        });
        let has_two_ends =
            |it: &Strength| it.bounds.interval().is_some_and(|it| it.half_width().is_finite());
        return (rated.filter(has_two_ends).collect(), ChartAxis::new("Rating", Unit::Plain));
    }
    if !view.ratings.is_empty() {
        let rated = view.ratings.iter().map(|row| {
            let cells = view.plan.cells.iter().filter(|cell| *cell.variant == *row.variant);
            let setting =
                [row.variant.to_string(), format!("league {}", row.league), String::new()];
            let cells = cells.map(|cell| &*cell.cell).collect();
            Strength { engine: &row.engine, cells, setting, bounds: row.rating() }
        });
        return (rated.collect(), ChartAxis::new("Elo", Unit::Plain));
    }
    let scores = view.scores_against_others();
    let mut all = Vec::new();
    for row in &scores {
        let cell = &row.cell;
        let against = if scores.len() == 1 { String::new() } else { format!("against {}", cell.b) };
        let opening = format!("{} {}", cell.opening(), opening_turns(cell.opening_turns));
        let setting = [cell.variant.to_string(), opening.trim().into(), against];
        let mut add = |engine, bounds| {
            all.push(Strength { engine, cells: vec![&cell.cell], setting: setting.clone(), bounds })
        };
        add(&cell.a, row.bounds);
        if scores.len() == 1 {
            add(&cell.b, row.bounds.complement());
        }
    }
    (all, ChartAxis::new("Score", Unit::Percent).guided([0.5], "an even score"))
}

pub fn by_cost(view: &RunView) -> Vec<Figure> {
    if view.costs.is_empty() {
        return Vec::new();
    }
    let (strengths, axis) = strengths(view);
    let is_crowded = strengths.iter().map(|it| &**it.engine).unique().count() > MOST_NAMED;
    let figure = |name: &str, unit: &str, cost: fn(TurnCosts) -> f64| {
        let dot = |Strength { engine, cells, setting, bounds }: &Strength| {
            let own = view.costs.iter().filter(|(_, player, _)| player == *engine);
            let own = own.filter(|(cell, ..)| cells.contains(&&**cell));
            let costs: TurnCosts = own.map(|(.., costs)| *costs).sum();
            let mean = format!("{:.2e}", cost(costs) / costs.turns as f64);
            let x = mean.parse().ok().filter(|&x| x > 0.0)?;
            let series = if is_crowded { engine.bare() } else { engine.to_string() };
            let [variant, opening, against] = setting.clone();
            Some(Dot::new([variant, opening, against, series], x, *bounds))
        };
        let dots = strengths.iter().filter_map(dot).collect_vec();
        let (least, most) =
            dots.iter().map(|dot| dot.x).minmax().into_option().filter(|_| dots.len() > 1)?;
        let mut chart = LineChart {
            name: format!("strength-by-{name}"),
            title: format!("Strength against {name}"),
            caption: "The cost is the mean over an engine's own turns. Time differs between machines and runs, and engines count nodes in different ways.",
            ..LineChart::new(&format!("{unit} per turn"), axis.clone(), view.interval())
        };
        chart.x.is_logarithmic = most > 100.0 * least;
        chart.figure(&dots)
    };
    let by_time = figure("time", "milliseconds", |costs| costs.ms);
    chain(by_time, figure("nodes", "nodes", |costs| costs.nodes)).collect()
}
