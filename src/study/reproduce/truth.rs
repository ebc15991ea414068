//! The measured rates beside what perfect play gives.

use itertools::Itertools;
use serde::Serialize;

use super::solved::{SolvedOpenings, StartValue, Truth, start_values};
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::SummaryRow;
use crate::game::{Point, PointSet, Side, Turn};
use crate::render::charts::{Bars, ChartAxis, Forest, ForestRow, Reference, Tile, Tiles};
use crate::render::table::{Bounds, Table, Unit};
use crate::study::report::Section;
use crate::study::report::figures::{Figure, forest};

/// The experiments whose rates are set beside the truth.
pub const MEASURED: [&str; 3] = ["corner", "first-move", "family"];

const METHOD: &str = "The true values come from solving the games whole, with no draws by repetition or by \
    counting turns. They are exact, and rest on no engine.";

const RESULTS: [(Metric, &str); 3] = [
    (Metric::Win(Side::First), "first wins"),
    (Metric::Draw, "draw"),
    (Metric::Win(Side::Second), "second wins"),
];

#[derive(Clone, Default, Serialize)]
struct FirstMoveRow {
    variant: String,
    first_move: String,
    true_score: f64,
    bounds: Bounds,
}

#[derive(Default, Serialize)]
struct ShareRow {
    label: String,
    part: &'static str,
    share: f64,
}

/// `summary` has the rows of those of the [`MEASURED`] experiments that were played.
pub fn section(summary: &[SummaryRow], interval: &str) -> Option<Section> {
    if summary.is_empty() {
        return None;
    }
    let games = SolvedOpenings::all();
    let figures =
        [first_moves(&games, summary, interval), results(&games, summary), Some(starts())];
    Some(Section {
        name: "truth".into(),
        question: "What does perfect play give?".into(),
        answer: games.iter().filter_map(in_words).join(" "),
        figures: figures.into_iter().flatten().collect(),
        paragraphs: vec![METHOD.into()],
        ..Section::default()
    })
}

fn after_first_move(game: &SolvedOpenings, point: Point) -> Option<Truth> {
    game.truth(game.variant.rules.after(game.variant.start(), Turn::place(point)))
}

fn in_words(game: &SolvedOpenings) -> Option<String> {
    let after = |points: PointSet| {
        let truths = points.iter().filter_map(|point| after_first_move(game, point));
        truths.unique().map(Truth::in_words).join(" or ")
    };
    Some(format!(
        "{} is {}: a corner as the first move gives {}, and a midpoint {}.",
        game.variant.title(),
        game.truth(game.variant.start())?.in_words(),
        after(PointSet::CORNERS),
        after(PointSet::MIDPOINTS),
    ))
}

fn rows_of<'a>(
    game: &'a SolvedOpenings,
    summary: &'a [SummaryRow],
) -> impl Iterator<Item = &'a SummaryRow> {
    summary.iter().filter(|row| row.cell.variant.meaning() == Some(&game.variant))
}

fn first_moves(games: &[SolvedOpenings], summary: &[SummaryRow], interval: &str) -> Option<Figure> {
    let mut rows = Vec::new();
    for game in games {
        let scores = rows_of(game, summary).filter(|row| row.metric == Metric::FirstScore);
        rows.extend(scores.filter_map(|row| {
            let truth = after_first_move(game, row.cell.opening().parse().ok()?)?;
            Some(FirstMoveRow {
                variant: game.variant.title(),
                first_move: row.cell.opening(),
                true_score: truth.first_score(),
                bounds: row.bounds,
            })
        }));
    }
    let line = |row: &FirstMoveRow| ForestRow {
        label: format!("{}, {}", row.variant, row.first_move),
        bounds: row.bounds,
        reference: Some(Reference::Value(row.true_score)),
        ..ForestRow::default()
    };
    let axis = ChartAxis::new("First player's score", Unit::Percent);
    let chart =
        Forest { marked: "perfect play".into(), ..forest(axis, rows.iter().map(line), interval) };
    (!rows.is_empty()).then(|| Figure {
        name: "true-first-moves".into(),
        title: "Each first move, at the medium level and with perfect play".into(),
        caption: "The corners are a1, b2 and c3, and the midpoints d1, d2 and d3.".into(),
        doubt: None,
        chart: Box::new(chart),
        data: Table::of(rows),
    })
}

fn results(games: &[SolvedOpenings], summary: &[SummaryRow]) -> Option<Figure> {
    let mut bars = Vec::new();
    for game in games {
        let unforced = rows_of(game, summary).filter(|row| row.cell.opening().is_empty());
        for rows in unforced.collect_vec().chunk_by(|a, b| a.cell.cell == b.cell.cell) {
            let share = |metric| rows.iter().find(|row| row.metric == metric)?.bounds.estimate;
            let measured: Option<Vec<f64>> =
                RESULTS.iter().map(|&(metric, _)| share(metric)).collect();
            let turns = rows[0].cell.opening_turns.unwrap_or(0);
            let start = match turns {
                0 => game.variant.title(),
                _ => format!("{}, {turns} random turns", game.variant.title()),
            };
            let truth = game.shares_after(turns).map(Vec::from);
            bars.extend(measured.map(|shares| (format!("{start}: medium"), shares)));
            bars.extend(truth.map(|shares| (format!("{start}: perfect"), shares)));
        }
    }
    let data = bars.iter().flat_map(|(label, shares)| {
        let parts = RESULTS.iter().zip(shares);
        parts.map(|(&(_, part), &share)| ShareRow { label: label.clone(), part, share })
    });
    let data = Table::of(data.collect_vec());
    let parts = RESULTS.map(|(_, name)| name.into()).into();
    let axis = ChartAxis::new("Share of games", Unit::Percent);
    (!bars.is_empty()).then(|| Figure {
        name: "true-results".into(),
        title: "Results at the medium level and with perfect play".into(),
        caption: "After random turns, the true shares are taken over all openings of that length."
            .into(),
        doubt: None,
        chart: Box::new(Bars { axis, parts, bars }),
        data,
    })
}

fn starts() -> Figure {
    let values = start_values();
    let tile = |start: &StartValue| Tile {
        row: vec![start.diagonals.to_string(), start.full_board.clone()],
        column: vec![format!("{:2}", start.pieces)],
        text: start.value.clone(),
        kind: ["win", "loss"].iter().position(|&word| word == start.value).unwrap_or(2),
    };
    let chart = Tiles {
        row_keys: vec!["diagonals".into(), "full_board".into()],
        column_keys: vec!["pieces".into()],
        kinds: ["first wins", "second wins", "draw"].map(String::from),
        tiles: values.iter().map(tile).collect(),
    };
    Figure {
        name: "true-starts".into(),
        title: "The value of the game for the first player, by its rules".into(),
        caption: "Only with twelve pieces can the board fill up.".into(),
        doubt: None,
        chart: Box::new(chart),
        data: Table::of(values),
    }
}
