//! The multiverse in a report, with the figures of each claim across all engines.

use std::path::Path;

use itertools::{Itertools, chain};
use serde::Serialize;

use super::tables::{EngineRow, FittedRow, GridSettings, SpreadRow, name_with_slip};
use crate::base::error::Result;
use crate::base::input::Named;
use crate::experiment::results::Verdict;
use crate::render::charts::{ChartAxis, Curve, CurvePoint, Tile, Tiles};
use crate::render::table::{Bounds, Table, Unit, capitalised, percent, read_rows, row, thousands};
use crate::study::report::figures::Figure;
use crate::study::report::{RunView, Section, SectionTable};

pub const SECTION: &str = "multiverse";
const FEW_GAMES: &str = "Each engine plays few games, so a figure is consistent more easily here than among the \
    verdicts and explanations.";

pub fn section(folder: &Path, view: &RunView) -> Result<Option<Section>> {
    let spread: Vec<SpreadRow> = read_rows(folder)?;
    let engines: Vec<EngineRow> = read_rows(folder)?;
    let Some(first) = spread.first() else { return Ok(None) };
    let claims = engines.chunk_by(|a, b| a.claim == b.claim).collect_vec();
    let rows_of = |claim: &str| claims.iter().find(|rows| rows[0].claim == claim);
    let unit = |claim: &str| rows_of(claim).map_or(Unit::Percent, |rows| rows[0].unit(view));
    let first_move = rows_of("first-move").and_then(|rows| grid(rows, view));
    let curves = claims.iter().filter_map(|rows| curve(rows, view));
    let fitted: Vec<FittedRow> = read_rows(folder)?;
    let method = format!(
        "Each of {} engines stands in for medium, and every claim that depends on an engine is judged again. \
         A claim whose name ends in v0 has the sign slip in its old engine. The ranges leave out the engines \
         whose games have no randomness.",
        first.engines
    );
    let fitted_title = "The engines that fit best, measured again on a fresh seed";
    Ok(Some(Section {
        name: SECTION.into(),
        question: "Which claims hold for any plausible engine, and which only for a few?".into(),
        answer: chain([answer(&spread, first.engines)], fitted.first().map(fitted_in_words))
            .join("\n"),
        lead: Some(SectionTable::of::<SpreadRow>("Claims", spread_table(&spread, &unit))),
        paragraphs: vec![method, FEW_GAMES.into()],
        figures: chain(first_move, curves).collect(),
        tables: vec![SectionTable::of::<FittedRow>(fitted_title, fitted_table(&fitted, &unit))],
        ..Section::default()
    }))
}

fn answer(spread: &[SpreadRow], engines: u64) -> String {
    let count =
        |claim: &str| spread.iter().find(|row| row.claim == claim).map(|row| row.consistent);
    let parity =
        |name: fn(&str) -> String| count(&name("parity-even")).zip(count(&name("parity-odd")));
    let parity_sentence = |search: &str, (even, odd)| {
        format!(
            "With {search}, the figure for an even depth holds for {even} of them, and that for an odd one for {odd}."
        )
    };
    let first_move = count("first-move").map(|count| {
        format!("The published first-move rate holds for {count} of {engines} plausible engines.")
    });
    let correct = parity(str::to_owned).map(|counts| parity_sentence("a correct search", counts));
    let slipped = parity(name_with_slip).map(|counts| parity_sentence("the sign slip", counts));
    chain!(first_move, correct, slipped).join(" ")
}

fn fitted_in_words(row: &FittedRow) -> String {
    format!(
        "The fitted engine is {}, with {} as its old engine. We picked it after seeing the data, because it matched the \
         most claims in the full run, so it is no independent test. On a fresh seed it matches {} of them.",
        row.engine, row.old_engine, row.claims_fitted_afresh
    )
}

fn spread_table(rows: &[SpreadRow], unit: &dyn Fn(&str) -> Unit) -> Table<'static> {
    let line = |row: &SpreadRow| {
        let [least, median, greatest] = [row.least, row.median, row.greatest]
            .map(|it| unit(&row.claim).round(Bounds::bare(it)));
        let holds_for = if row.consistent == row.engines { "all" } else { &row.holds_for };
        let verdicts = row![row.consistent, row.differs, row.inconclusive];
        let range = row![least, median, greatest];
        [row![&row.claim, holds_for], verdicts, range, row![&row.strongest_setting]].concat()
    };
    let columns = [
        "claim",
        "holds for",
        "consistent",
        "differs",
        "inconclusive",
        "least",
        "median",
        "greatest",
        "moved most by",
    ];
    Table::with_columns(columns, rows.iter().map(line).collect_vec())
}

fn fitted_table(rows: &[FittedRow], unit: &dyn Fn(&str) -> Unit) -> Table<'static> {
    let line = |row: &FittedRow| {
        let measured = unit(&row.claim).round(row.bounds);
        let (in_grid, afresh) = (row.claims_fitted_in_grid, row.claims_fitted_afresh);
        let (games, verdict) = (thousands(row.total), row.verdict.name());
        row![&row.engine, &row.old_engine, in_grid, afresh, &row.claim, measured, games, verdict]
    };
    let columns = [
        "fitted engine",
        "old engine",
        "claims matched in the grid",
        "and afresh",
        "claim",
        "measured",
        "games counted",
        "verdict",
    ];
    Table::with_columns(columns, rows.iter().map(line).collect_vec())
}

const VERDICTS: [Verdict; 3] = [Verdict::Consistent, Verdict::Inconclusive, Verdict::Differs];
const WEIGHTS: &str = "The weights are material/mill/two/mobility.";

#[derive(Default, Serialize)]
struct TileRow {
    settings: GridSettings,
    bounds: Bounds,
    verdict: Verdict,
}

#[derive(Default, Serialize)]
struct RankedRow {
    rank: u32,
    row: TileRow,
}

impl TileRow {
    fn of(row: &EngineRow) -> Self {
        Self { settings: row.settings.clone(), bounds: row.bounds, verdict: row.verdict }
    }
}

/// Every engine's estimate in its place among the settings, to show at a glance which give a figure.
fn grid(rows: &[EngineRow], view: &RunView) -> Option<Figure> {
    let (name, published) = (&rows[0].claim, percent(rows[0].claimed(view)?.published?));
    let is_across =
        |(key, _): &(String, String)| ["depth", "quiescence", "shot_ply"].contains(&&**key);
    let split = |row: &EngineRow| -> [(Vec<_>, Vec<_>); 2] {
        let (across, down): (Vec<_>, Vec<_>) = row.settings.each().into_iter().partition(is_across);
        [across, down].map(|settings| settings.into_iter().unzip())
    };
    let tile = |row: &EngineRow| {
        let [(_, column), (_, down)] = split(row);
        let kind = match row.verdict {
            Verdict::Consistent => 0,
            Verdict::Differs => 1,
            Verdict::Inconclusive => 2,
        };
        let text = row.sampled().map_or("–".into(), |share| format!("{:.0}", 100.0 * share));
        Tile { row: down, column, text, kind }
    };
    let count = |verdict| rows.iter().filter(|row| row.verdict == verdict).count();
    let kinds = [
        format!("consistent with {published} ({})", count(Verdict::Consistent)),
        format!("differs ({})", count(Verdict::Differs)),
        format!("inconclusive, with – for no randomness ({})", count(Verdict::Inconclusive)),
    ];
    let [(column_keys, _), (row_keys, _)] = split(&rows[0]);
    let tiles = rows.iter().map(tile).collect();
    let metric = rows[0].claimed(view)?.metric?.in_words("");
    Some(Figure {
        name: format!("multiverse-{name}-grid"),
        title: format!("Which of the {} engines give the published {published}?", rows.len()),
        caption: format!("Each tile is one engine, and shows the {metric} in percent. {WEIGHTS}"),
        doubt: None,
        chart: Box::new(Tiles { row_keys, column_keys, kinds, tiles }),
        data: Table::of(rows.iter().map(TileRow::of).collect_vec()),
    })
}

/// A specification curve.
fn curve(all: &[EngineRow], view: &RunView) -> Option<Figure> {
    let (name, claimed, unit) = (&all[0].claim, all[0].claimed(view)?, all[0].unit(view));
    let rows = all.iter().filter_map(|row| Some((row.sampled()?, row))).collect_vec();
    let each = rows.iter().map(|(_, row)| row.settings.each()).collect_vec();
    let values = (0..each.first()?.len())
        .map(|index| each.iter().map(|own| &own[index]).unique().collect_vec());
    let settings = values.filter(|values| values.len() > 1).flatten().collect_vec();
    let ranked = rows.iter().sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();

    let point = |(value, row): &&(f64, &EngineRow)| CurvePoint {
        value: *value,
        interval: row.bounds.interval(),
        kind: VERDICTS.iter().position(|verdict| *verdict == row.verdict).unwrap_or(1),
        settings: settings.iter().positions(|named| row.settings.each().contains(named)).collect(),
    };
    let guide = (claimed.published.map(|it| (it, "published:")))
        .or(claimed.above.map(|it| (it, "claimed only to lie above")))
        .or(claimed.below.map(|it| (it, "claimed only to lie below")))?;
    let label = match unit {
        Unit::Points => "Difference".into(),
        _ => capitalised(&claimed.metric?.in_words("the better engine")),
    };
    let curve = Curve {
        axis: ChartAxis::new(label, unit)
            .guided([guide.0], format!("{} {}", guide.1, unit.exactly(guide.0))),
        across: "Engines, in the order of their estimates",
        kinds: VERDICTS.map(Verdict::name),
        interval: view.interval(),
        setting: "the engine has this setting",
        settings: settings.iter().map(|(key, value)| format!("{key} {value}")).collect(),
        points: ranked.iter().map(point).collect(),
    };
    let (engines, left_out) = match all.len() - rows.len() {
        0 => (format!("all {}", all.len()), String::new()),
        count => (
            format!("{} of the {}", rows.len(), all.len()),
            format!(
                " The other {count} engines are inconclusive, as their games have no randomness or none is decided."
            ),
        ),
    };
    let data = (1..).zip(&ranked).map(|(rank, (_, row))| RankedRow { rank, row: TileRow::of(row) });
    Some(Figure {
        name: format!("multiverse-{name}"),
        title: format!("{name}, with {engines} engines"),
        caption: format!("{WEIGHTS}{left_out}"),
        doubt: None,
        chart: Box::new(curve),
        data: Table::of(data.collect_vec()),
    })
}
