//! The multiverse, as one specification curve for each claim.

use itertools::{Itertools, chain};

use super::Figure;
use super::charts::{Axis, Curve, CurvePoint};
use super::labels::metric_label;
use crate::report::{Saved, SavedRow, Table, Value, row};

const VERDICTS: [&str; 3] = ["consistent", "inconclusive", "differs"];

pub fn curves(engines: &Saved, claims: &Saved) -> Vec<Figure> {
    let after_names = engines.columns().iter().skip(2);
    let keys = after_names.take_while(|column| *column != "estimate").collect_vec();
    claims.rows.iter().filter_map(|claim| curve(claim, engines, &keys)).collect()
}

fn curve(claim: &SavedRow, engines: &Saved, keys: &[&String]) -> Option<Figure> {
    let name = claim.text("claim");
    let rows = engines.having("claim", name).filter(|row| row.text("method") != "deterministic");
    let rows = rows.filter_map(|row| Some((row.number("estimate")?, row))).collect_vec();
    let values = |key: &str| rows.iter().map(|(_, row)| row.text(key)).unique().collect_vec();
    let varied = keys.iter().filter(|key| values(key).len() > 1);
    let settings =
        varied.flat_map(|key| values(key).into_iter().map(move |value| (key, value))).collect_vec();
    let ranked = rows.iter().sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();

    let point = |(value, row): &&(f64, &SavedRow)| CurvePoint {
        value: *value,
        interval: row.interval("low", "high"),
        kind: VERDICTS.iter().position(|verdict| *verdict == row.text("verdict")).unwrap_or(1),
        settings: settings.iter().positions(|(key, value)| row.text(key) == *value).collect(),
    };
    let claimed = ["published", "above", "below"].iter().find_map(|column| claim.number(column))?;
    let is_difference = claim.text("method").starts_with("mover");
    let curve = Curve {
        title: format!("{name}, across {} plausible engines", ranked.len()),
        axis: Axis::new(
            if is_difference { "Difference" } else { metric_label(claim.text("metric")) },
            true,
        )
        .guided(claimed),
        across: "Engines, in the order of their estimates",
        kinds: VERDICTS,
        settings: settings.iter().map(|(key, value)| format!("{key} {value}")).collect(),
        points: ranked.iter().map(point).collect(),
    };
    let data = (1_u32..).zip(&ranked).map(|(rank, (value, row))| {
        let rest = row![*value, row.number("low"), row.number("high"), row.text("verdict")];
        chain!(row![rank], keys.iter().map(|key| Value::infer(row.text(key))), rest).collect()
    });
    let caption = format!(
        "{}. The dashed line is the claim. The marks below each estimate are its engine's settings; the weights \
         are material/mill/two/mobility. Engines that leave no randomness in this measurement are not drawn.",
        claim.text("text")
    );
    let data = Table::new(
        &format!("rank,{},estimate,low,high,verdict", keys.iter().join(",")),
        data.collect_vec(),
    );
    (!ranked.is_empty()).then(|| Figure {
        name: format!("multiverse-{name}"),
        caption,
        svg: curve.svg(),
        data,
    })
}
