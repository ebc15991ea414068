//! Which figures a run gets. The first is that of its main metric.

use itertools::{Itertools, chain};

use super::figure::Figure;
use super::{cells, cost, first_moves, questions, series, standings};
use crate::experiment::metrics::Metric;
use crate::study::report::view::RunView;

pub fn of_run(view: &RunView) -> Vec<Figure> {
    if view.plan.rating.is_some() {
        return chain!(standings::over_rungs(view), standings::steps(view), cost::by_cost(view))
            .collect();
    }
    let (mut main, is_by_effort) = cells::by_axes(view);
    main.extend(cells::by_cell(view).filter(|_| main.is_empty() || !is_by_effort));
    // An answer about ratings stands above their figure, unless a line against one opponent shows more.
    let has_line = main.len() != 1 || is_by_effort;
    let line_leads = has_line && view.plan.cells.iter().map(|cell| &cell.b).all_equal();
    let ratings_lead = !line_leads && view.plan.main_metric() == Metric::AScore;
    let place = if ratings_lead { 0 } else { main.len() };
    main.splice(place..place, questions::ratings(view));
    let title = "Claims against measurements";
    let claims =
        questions::claims("claims", title, &view.claims, &view.interval(), |row| row.claim.clone());
    main.extend(cost::by_cost(view));
    main.extend(first_moves::boards(view));
    main.extend(chain!(claims, questions::contrasts(view), cells::endings(view)));
    main.extend(chain(series::branching(view), series::sprt_path(view)));
    main
}
