//! The multiverse in a report, with one specification curve for each claim.

use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use super::tables::{EngineRow, FittedRow, SpreadRow};
use super::universe::GridSettings;
use crate::error::Result;
use crate::input::Named;
use crate::report::charts::{ChartAxis, Curve, CurvePoint};
use crate::report::figures::{Figure, metric_label};
use crate::report::{Section, with_interval};
use crate::results::Verdict;
use crate::results::tables::ClaimRow;
use crate::stats::Method;
use crate::table::{Bounds, Table, read_rows, row};

const VERDICTS: [Verdict; 3] = [Verdict::Consistent, Verdict::Inconclusive, Verdict::Differs];

#[derive(Default, Serialize)]
struct RankedRow {
    rank: u32,
    settings: GridSettings,
    bounds: Bounds,
    verdict: Verdict,
}

pub fn section(folder: &Path) -> Result<Section> {
    let (claims, engines): (Vec<ClaimRow>, _) = (read_rows(folder)?, read_rows(folder)?);
    let mut section = Section {
        title: "multiverse".into(),
        text: "Every engine-dependent claim, judged again for each of a grid of plausible engines."
            .into(),
        lead: Some(spread(&read_rows(folder)?)),
        figures: claims.iter().filter_map(|claim| curve(claim, &engines)).collect(),
        ..Section::default()
    };
    section.fold(
        "The engines that fit best, measured again on fresh seeds",
        &read_rows(folder)?,
        fitted,
    );
    Ok(section)
}

fn spread(rows: &[SpreadRow]) -> Table<'static> {
    let line = |row: &SpreadRow| {
        let [least, median, greatest] = [row.least, row.median, row.greatest]
            .map(|value| with_interval(Bounds::new(value, None), true));
        row![
            &row.claim,
            &row.holds_for,
            row.consistent,
            row.differs,
            row.inconclusive,
            least,
            median,
            greatest,
            &row.strongest_setting
        ]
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

fn fitted(rows: &[FittedRow]) -> Table<'static> {
    let line = |row: &FittedRow| {
        let measured = with_interval(row.bounds, true);
        row![
            &row.engine,
            row.claims_fitted_in_grid,
            row.claims_fitted_afresh,
            &row.claim,
            measured,
            row.verdict.name()
        ]
    };
    let columns = [
        "fitted engine",
        "claims matched in the grid",
        "and afresh",
        "claim",
        "measured",
        "verdict",
    ];
    Table::with_columns(columns, rows.iter().map(line).collect_vec())
}

fn curve(claim: &ClaimRow, engines: &[EngineRow]) -> Option<Figure> {
    let name = &claim.claim;
    let rows = engines
        .iter()
        .filter(|row| row.claim == *name)
        .filter_map(|row| Some((row.sampled()?, row)))
        .collect_vec();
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
    let claimed = claim.published.or(claim.above).or(claim.below)?;
    let is_difference = matches!(claim.method, Method::MoverPaired | Method::MoverIndependent);
    let label = if is_difference { "Difference" } else { metric_label(*claim.metric.meaning()?) };
    let curve = Curve {
        title: format!("{name}, across {} plausible engines", ranked.len()),
        axis: ChartAxis::new(label, true).guided(claimed),
        across: "Engines, in the order of their estimates",
        kinds: VERDICTS.map(Verdict::name),
        settings: settings.iter().map(|(key, value)| format!("{key} {value}")).collect(),
        points: ranked.iter().map(point).collect(),
    };
    let data = (1..).zip(&ranked).map(|(rank, (_, row))| RankedRow {
        rank,
        settings: row.settings.clone(),
        bounds: row.bounds,
        verdict: row.verdict,
    });
    let caption = format!(
        "{}. The dashed line is the claim. The marks below each estimate are its engine's settings; the weights \
         are material/mill/two/mobility. Engines that leave no randomness in this measurement are not drawn.",
        claim.text
    );
    Some(Figure {
        name: format!("multiverse-{name}"),
        caption,
        svg: curve.svg(),
        data: Table::of(data.collect_vec()),
    })
}
