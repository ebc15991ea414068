//! Which figures a run gets. The first is that of its main metric.

use itertools::{Itertools, chain};

use super::figure::Figure;
use super::forests::MOST_ROWS;
use super::pairings::Grid;
use super::{cells, cost, first_moves, head_to_head, questions, series, standings};
use crate::experiment::metrics::Metric;
use crate::study::report::view::RunView;

/// `asked` are further metrics to draw.
pub fn of_run(view: &RunView, asked: &[Metric]) -> Vec<Figure> {
    let grids = Grid::all(view.plan);
    let mut figures = match view.plan.rating {
        Some(_) => chain(standings::over_rungs(view), standings::steps(view)).collect(),
        None => of_main_metric(view, &grids),
    };
    for &metric in asked {
        let (of_cells, _) = of_cells(view, metric, &grids);
        let own = chain!(
            head_to_head::figure(view, &grids, metric),
            of_cells,
            questions::parity(view, metric)
        );
        figures.extend(own.map(|figure| figure.named_for(metric)));
    }
    figures.extend(cost::by_cost(view));
    if view.plan.rating.is_none() {
        figures.extend(others(view));
    }
    figures.into_iter().unique_by(|figure| figure.name.clone()).collect()
}

fn of_main_metric(view: &RunView, grids: &[Grid]) -> Vec<Figure> {
    let main = view.plan.main_metric();
    let (mut figures, has_line) = of_cells(view, main, grids);
    let (map, ratings) =
        (head_to_head::figure(view, grids, Metric::AScore), questions::ratings(view));
    let is_gauntlet = grids.iter().all(Grid::is_gauntlet);
    let of_league = if is_gauntlet { chain(ratings, map) } else { chain(map, ratings) };
    // An answer about a league stands above its figures, unless a line against one opponent shows more.
    let line_leads = has_line && view.plan.cells.iter().map(|cell| &cell.b).all_equal();
    let place = if main == Metric::AScore && !line_leads { 0 } else { figures.len() };
    figures.splice(place..place, of_league);
    if main != Metric::AScore && !is_gauntlet && !view.plan.is_from_file() {
        figures.splice(..0, head_to_head::figure(view, grids, main).map(|map| map.named_for(main)));
    }
    figures.extend(questions::parity(view, main));
    figures
}

/// Also tells whether they begin with a line.
fn of_cells(view: &RunView, metric: Metric, grids: &[Grid]) -> (Vec<Figure>, bool) {
    let (mut figures, is_by_effort) = cells::by_axes(view, metric, grids);
    let has_line = !figures.is_empty();
    let is_left_to_the_map =
        !grids.is_empty() && (is_by_effort || view.plan.cells.len() > MOST_ROWS);
    let is_drawn_already = has_line && is_by_effort || is_left_to_the_map;
    if !is_drawn_already {
        figures.extend(cells::by_cell(view, metric));
    }
    (figures, has_line)
}

fn others(view: &RunView) -> Vec<Figure> {
    let title = "Claims against measurements";
    let claims =
        questions::claims("claims", title, &view.claims, &view.interval(), |row| row.claim.clone());
    let mut figures = first_moves::boards(view);
    figures.extend(chain!(claims, questions::contrasts(view), cells::endings(view)));
    figures.extend(chain(series::branching(view), series::sprt_path(view)));
    figures
}
