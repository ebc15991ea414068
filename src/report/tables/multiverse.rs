//! The tables of the multiverse.

use itertools::{Itertools, chain};

use super::bounded;
use crate::claims::multiverse::{Effect, Spread, Universe};
use crate::input::Named;
use crate::report::{Table, Value, row};

pub const FILE_NAMES: [&str; 4] = ["engines.csv", "spread.csv", "effects.csv", "fitted.csv"];

/// In the order of [`FILE_NAMES`]. `fitted` are the best-fitting engines, measured afresh.
pub fn all<'a>(universes: &'a [Universe], fitted: &'a [Universe]) -> [Table<'a>; 4] {
    [engines(universes), spread(universes), effects(universes), refitted(universes, fitted)]
}

fn claims(universes: &[Universe]) -> std::ops::Range<usize> {
    0..universes[0].judgements.len()
}

fn engines(universes: &[Universe]) -> Table<'_> {
    let rows = claims(universes).cartesian_product(universes).map(|(claim, universe)| {
        let judgement = &universe.judgements[claim];
        let settings = universe.settings().map(|(_, value)| Value::infer(&value));
        let verdict = row![
            judgement.estimate.total,
            judgement.estimate.method.name(),
            judgement.verdict.name()
        ];
        let names = row![&judgement.claim.name, universe.engine.to_string()];
        chain!(names, settings, bounded(&judgement.estimate), verdict).collect()
    });
    let settings = universes[0].settings().map(|(name, _)| name).join(",");
    Table::new(&format!("claim,engine,{settings},estimate,low,high,total,method,verdict"), rows)
}

fn spread(universes: &[Universe]) -> Table<'_> {
    let rows = claims(universes).map(|claim| {
        let spread = Spread::of(universes, claim);
        let Spread { consistent, differs, inconclusive, .. } = spread;
        let share = consistent as f64 / spread.engines() as f64;
        let strongest = Effect::all(universes, claim).first().map(|effect| effect.setting);
        chain!(
            row![
                &spread.claim.name,
                spread.engines(),
                consistent,
                differs,
                inconclusive,
                share,
                spread.holds_for()
            ],
            spread.quantiles.map(Value::from),
            row![strongest],
        )
        .collect()
    });
    let columns = "claim,engines,consistent,differs,inconclusive,share_consistent,holds_for,\
                   least,lower_quartile,median,upper_quartile,greatest,strongest_setting";
    Table::new(columns, rows)
}

fn effects(universes: &[Universe]) -> Table<'_> {
    let rows = claims(universes).flat_map(move |claim| {
        let name = &universes[0].judgements[claim].claim.name;
        Effect::all(universes, claim).into_iter().flat_map(move |effect| {
            let (setting, range) = (effect.setting, effect.range());
            effect
                .means
                .into_iter()
                .map(move |(value, mean)| row![name, setting, value, mean, range])
        })
    });
    Table::new("claim,setting,value,mean_estimate,range_of_means", rows)
}

fn refitted<'a>(universes: &'a [Universe], fitted: &'a [Universe]) -> Table<'a> {
    let rows = fitted.iter().flat_map(move |fresh| {
        let in_grid =
            universes.iter().find(|u| u.engine == fresh.engine).map(Universe::claims_fitted);
        fresh.judgements.iter().map(move |judgement| {
            let engine = row![
                fresh.engine.to_string(),
                "fitted",
                in_grid,
                fresh.claims_fitted(),
                &judgement.claim.name
            ];
            let verdict = row![judgement.estimate.total, judgement.verdict.name()];
            [engine, bounded(&judgement.estimate), verdict].concat()
        })
    });
    let columns = "engine,label,claims_fitted_in_grid,claims_fitted_afresh,claim,estimate,low,high,total,verdict";
    Table::new(columns, rows)
}
