//! Names for cells and metrics, as short as they can be.

use itertools::Itertools;

use crate::engine::EngineSpec;
use crate::report::SavedRow;

/// What tells cells apart. Rule options and engine settings show in the names.
pub const TRAITS: usize = 4;

/// A cell's variant, engines, opening turns and opening, with one engine setting left out.
pub fn traits(row: &SavedRow, without: &str) -> [String; TRAITS] {
    let engine = |side: &str| without_setting(row.text(side), without);
    let engines = match row.text("a") == row.text("b") {
        true => engine("a"),
        false if without.is_empty() => format!("{} v {}", row.text("a"), row.text("b")),
        // The effort that varies is that of `a`, and that of `b` only where it is the same.
        false if setting(row, "a", without) == setting(row, "b", without) => {
            format!("{} v {}", engine("a"), engine("b"))
        }
        false => format!("{} v {}", engine("a"), row.text("b")),
    };
    let turns = match row.text("opening_turns") {
        "" => String::new(),
        "1" => "1 opening turn".into(),
        turns => format!("{turns} opening turns"),
    };
    [row.text("variant").into(), engines, turns, row.text("opening").into()]
}

pub fn without_setting(engine: &str, key: &str) -> String {
    let (name, settings) = engine.split_once(':').unwrap_or((engine, ""));
    let is_kept = |setting: &&str| !setting.is_empty() && setting.split('=').next() != Some(key);
    let kept = settings.split(',').filter(is_kept).join(",");
    if kept.is_empty() { name.to_owned() } else { format!("{name}:{kept}") }
}

/// The number that an engine has for a setting, which its name leaves out if it is the default.
pub fn setting(row: &SavedRow, column: &str, key: &str) -> Option<f64> {
    let mut settings = row.text(column).split([':', ',']).filter_map(|it| it.split_once('='));
    let named = settings.find(|setting| setting.0 == key).map(|setting| setting.1.to_owned());
    let value = named.or_else(|| row.text(column).parse::<EngineSpec>().ok()?.get(key));
    value?.parse().ok().filter(|&number| number > 0.0)
}

/// The traits in which cells differ.
pub fn varying(cells: &[[String; TRAITS]]) -> Vec<usize> {
    (0..TRAITS).filter(|&index| !cells.iter().map(|cell| &cell[index]).all_equal()).collect()
}

pub fn label(cell: &[String; TRAITS], shown: &[usize]) -> String {
    shown.iter().map(|&index| &cell[index]).filter(|text| !text.is_empty()).join(", ")
}

/// A label for each row's cell, from what differs between them.
pub fn cell_labels(rows: &[&SavedRow]) -> Vec<String> {
    let cells = rows.iter().map(|row| traits(row, "")).collect_vec();
    let shown = Some(varying(&cells)).filter(|shown| !shown.is_empty()).unwrap_or(vec![1]);
    cells.iter().map(|cell| label(cell, &shown)).collect()
}

pub fn metric_label(metric: &str) -> &str {
    match metric {
        "first_win_decided" => "First's wins among decided games",
        "first_win" => "First's wins among all games",
        "first_score" => "First's score",
        "a_score" => "Score of engine a",
        "full_board" => "Full boards",
        "draw" => "Draws",
        other => other,
    }
}
