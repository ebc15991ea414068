//! The figures of one claim across all engines.

use itertools::Itertools;
use serde::Serialize;

use super::settings::GridSettings;
use super::tables::EngineRow;
use crate::base::input::Named;
use crate::experiment::results::Verdict;
use crate::render::charts::{ChartAxis, Curve, CurvePoint, Tile, Tiles};
use crate::render::table::{Bounds, Table, Unit, percent};
use crate::study::report::RunView;
use crate::study::report::figures::{Figure, capitalised};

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
pub fn grid(rows: &[EngineRow], view: &RunView) -> Option<Figure> {
    let (name, published) = (&rows[0].claim, percent(rows[0].claimed(view)?.published?));
    let is_across =
        |(key, _): &(String, String)| ["depth", "quiescence", "shot_ply"].contains(&&**key);
    let split = |row: &EngineRow| -> [(Vec<_>, Vec<_>); 2] {
        let (across, down): (Vec<_>, Vec<_>) = row.settings.each().into_iter().partition(is_across);
        [across, down].map(|settings| settings.into_iter().unzip())
    };
    let tile = |row: &EngineRow| {
        let [(_, column), (_, down)] = split(row);
        let kind = [Verdict::Consistent, Verdict::Differs]
            .iter()
            .position(|it| *it == row.verdict)
            .unwrap_or(2);
        Tile {
            row: down,
            column,
            text: row.sampled().map_or("–".into(), |it| format!("{:.0}", 100.0 * it)),
            kind,
        }
    };
    let count = |verdict| rows.iter().filter(|row| row.verdict == verdict).count();
    let kinds = [
        format!("consistent with {published} ({})", count(Verdict::Consistent)),
        format!("differs ({})", count(Verdict::Differs)),
        format!("inconclusive, with – for no randomness ({})", count(Verdict::Inconclusive)),
    ];
    let [(column_keys, _), (row_keys, _)] = split(&rows[0]);
    Some(Figure {
        name: format!("multiverse-{name}-grid"),
        title: format!("Which of the {} engines give the published {published}?", rows.len()),
        caption: format!(
            "Each tile is one engine, and shows the {} in percent. {WEIGHTS}",
            rows[0].claimed(view)?.metric?.in_words("")
        ),
        chart: Box::new(Tiles {
            row_keys,
            column_keys,
            kinds,
            tiles: rows.iter().map(tile).collect(),
        }),
        data: Table::of(rows.iter().map(TileRow::of).collect_vec()),
    })
}

/// A specification curve.
pub fn curve(all: &[EngineRow], view: &RunView) -> Option<Figure> {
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
    let label = if unit == Unit::Points {
        "Difference".into()
    } else {
        capitalised(&claimed.metric?.in_words("the better engine"))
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
    Some(Figure {
        name: format!("multiverse-{name}"),
        title: format!("{name}, with {engines} engines"),
        caption: format!("{WEIGHTS}{left_out}"),
        chart: Box::new(curve),
        data: Table::of(
            (1..)
                .zip(&ranked)
                .map(|(rank, (_, row))| RankedRow { rank, row: TileRow::of(row) })
                .collect_vec(),
        ),
    })
}
