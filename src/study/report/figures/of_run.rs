//! Which figures a run gets. The first is that of its main metric.

use super::figure::Figure;
use super::{cells, cost, first_moves, questions, series};
use crate::study::report::view::RunView;

pub fn of_run(view: &RunView) -> Vec<Figure> {
    let main = [cells::by_effort(view).or_else(|| cells::by_cell(view)), questions::ratings(view)];
    let others = [
        questions::claims("claims", "Claims against measurements", &view.claims, &view.interval()),
        questions::contrasts(view),
        cells::endings(view),
        series::branching(view),
        series::sprt_path(view),
    ];
    main.into_iter()
        .flatten()
        .chain(cost::by_cost(view))
        .chain(first_moves::boards(view))
        .chain(others.into_iter().flatten())
        .collect()
}
