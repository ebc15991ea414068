//! Names for cells and metrics, as short as they can be.

use itertools::Itertools;

use crate::engine::{Effort, PlayerName};
use crate::game::{Ending, Side};
use crate::input::Named;
use crate::measure::Metric;
use crate::results::tables::{CellColumns, SummaryRow};

/// What tells cells apart. Rule options and engine settings show in the names.
pub const TRAITS: usize = 4;

/// A cell's variant, engines, opening turns and opening, less an effort that varies.
pub fn traits(cell: &CellColumns, varied: Option<Effort>) -> [String; TRAITS] {
    let CellColumns { a, b, .. } = cell;
    let name = |engine: &PlayerName| engine.without(varied.map(Effort::name).as_slice());
    let engines = match varied {
        _ if a == b => name(a),
        // The effort that varies is that of `a`, and that of `b` only where it is the same.
        Some(effort) if a.effort(effort) != b.effort(effort) => format!("{} v {b}", name(a)),
        _ => format!("{} v {}", name(a), name(b)),
    };
    let turns = match cell.opening_turns {
        None => String::new(),
        Some(1) => "1 opening turn".into(),
        Some(turns) => format!("{turns} opening turns"),
    };
    [cell.variant.to_string(), engines, turns, cell.opening.clone()]
}

/// The traits in which cells differ.
pub fn varying(cells: &[[String; TRAITS]]) -> Vec<usize> {
    (0..TRAITS).filter(|&index| !cells.iter().map(|cell| &cell[index]).all_equal()).collect()
}

pub fn label(cell: &[String; TRAITS], shown: &[usize]) -> String {
    shown.iter().map(|&index| &cell[index]).filter(|text| !text.is_empty()).join(", ")
}

/// A label for each row's cell, from what differs between them.
pub fn cell_labels(rows: &[&SummaryRow]) -> Vec<String> {
    let cells = rows.iter().map(|row| traits(&row.cell, None)).collect_vec();
    let shown = Some(varying(&cells)).filter(|shown| !shown.is_empty()).unwrap_or(vec![1]);
    cells.iter().map(|cell| label(cell, &shown)).collect()
}

pub fn metric_label(metric: Metric) -> &'static str {
    match metric {
        Metric::FirstWinDecided => "First's wins among decided games",
        Metric::Win(Side::First) => "First's wins among all games",
        Metric::FirstScore => "First's score",
        Metric::AScore => "Score of engine a",
        Metric::Ending(Ending::FullBoard) => "Full boards",
        Metric::Draw => "Draws",
        other => other.name(),
    }
}
