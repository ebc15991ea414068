//! Whether blunders follow the parity of the depth.

use itertools::Itertools;

use super::{Blunders, Rate};
use crate::engine::EngineSpec;
use crate::report::{Table, row};
use crate::stats::contrast::{Term, combine};

impl Blunders {
    /// For each engine at four or more depths in a row, how much higher a rate is at even ones.
    pub fn parity(&self) -> Table<'_> {
        let keyed = self.rates.iter().filter(|rate| !rate.metric.starts_with("true_"));
        let keyed = keyed.filter_map(|rate| {
            let (name, depth) = split_depth(&rate.engine)?;
            let opening = rate.cell.as_ref().map(|cell| (cell.opening_turns, &cell.opening));
            Some(((&rate.variant, name, rate.source(), opening, rate.metric), (depth, rate)))
        });
        let series = keyed.into_group_map().into_iter().sorted_by(|a, b| a.0.cmp(&b.0));
        let rows = series.filter_map(|((variant, engine, source, opening, metric), mut rates)| {
            rates.sort_by_key(|(depth, _)| *depth);
            let is_unbroken = rates.iter().tuple_windows().all(|(a, b)| a.0 + 1 == b.0);
            (is_unbroken && rates.len() >= 4).then(|| {
                let (from, to) = (rates[0].0, rates[rates.len() - 1].0);
                let estimate = combine(&terms(&rates), self.plan.inference.confidence);
                let opening_turns = opening.and_then(|opening| opening.0);
                let name = row![variant, engine, source, opening_turns, metric, from, to];
                [name, self.bounds(&estimate)].concat()
            })
        });
        let columns = "variant,engine,sample,opening_turns,metric,from_depth,to_depth,\
                       estimate,low,high,confidence,method";
        Table::new(columns, rows.collect_vec())
    }
}

/// Deeper searches err less, so plain means of the even and the odd depths would differ with no
/// parity effect at all. Each inner depth is therefore set against the mean of its two neighbours.
fn weights(depths: &[u32]) -> Vec<f64> {
    let mut weights = vec![0.0; depths.len()];
    for inner in 1..depths.len() - 1 {
        let sign = if depths[inner].is_multiple_of(2) { 1.0 } else { -1.0 };
        for (weight, share) in weights[inner - 1..].iter_mut().zip([-0.5, 1.0, -0.5]) {
            *weight += sign * share / (depths.len() - 2) as f64;
        }
    }
    weights
}

fn terms(rates: &[(u32, &Rate)]) -> Vec<Term> {
    let weights = weights(&rates.iter().map(|(depth, _)| *depth).collect_vec());
    let term = |(weight, (_, rate)): (f64, &(u32, &Rate))| Term {
        weight,
        estimate: rate.estimate,
        sample: rate.sample.clone(),
    };
    weights.into_iter().zip(rates).map(term).collect()
}

/// An engine's name without its depth, and the depth.
fn split_depth(engine: &str) -> Option<(String, u32)> {
    let depth = engine.parse::<EngineSpec>().ok()?.depth()?;
    let name = engine.replacen(&format!("depth={depth}"), "", 1).replace(":,", ":");
    Some((name.trim_end_matches(':').to_owned(), depth))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_contrast_finds_a_parity_effect_under_a_curved_trend() {
        let depths = [1, 2, 3, 4, 5, 6];
        let rate =
            |d: u32| 0.5 - 0.1 * f64::from(d) + 0.005 * f64::from(d * d) - 0.03 * f64::from(d % 2);
        let found: f64 = weights(&depths).iter().zip(depths).map(|(w, d)| w * rate(d)).sum();
        assert!((found - 0.03).abs() < 1e-12, "{found}");
    }
}
