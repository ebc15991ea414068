//! What differs between two runs besides the engine under test.

use itertools::{Itertools, chain};

use crate::experiment::definition::{Plan, Shard};
use crate::experiment::results::{Caveat, CaveatKind, Severity};
use crate::run::store::ProgramTraces;

/// What a manifest tells besides the plan.
pub struct ComparedRun {
    pub shard: Shard,
    pub programs: ProgramTraces,
}

/// `pairs` are the numbers of the cells that are compared.
pub fn differing_settings(
    plans: [&Plan; 2],
    runs: [&ComparedRun; 2],
    pairs: &[[usize; 2]],
) -> Vec<Caveat> {
    let caveat = |severity, text| Caveat::new(CaveatKind::Settings, severity, text);
    let [old, new] = [0, 1]
        .map(|side| chain(plans[side].settings(), [("shard", Some(runs[side].shard.to_string()))]));
    let of_keys = old.zip(new).filter(|(old, new)| old != new).map(|((key, old), (_, new))| {
        let [old, new] = [old, new].map(|value| value.unwrap_or("not set".into()));
        let text = format!("`{key}` is {old} before and {new} after");
        match key {
            "seed" => caveat(Severity::Note, format!(
                "{text}. The runs have different seeds, and so different openings: with one seed the intervals would be narrower"
            )),
            _ if plans[0].refereeing.settings().iter().any(|it| it.0 == key) => caveat(Severity::Serious, text),
            _ => caveat(Severity::Note, text),
        }
    });

    let cells =
        pairs.iter().map(|pair| [0, 1].map(|side| &plans[side].cells[pair[side]])).collect_vec();
    let is_sampled_otherwise =
        cells.iter().any(|[old, new]| old.openings.is_some() && old.design != new.design);
    let text = "the list of openings is a sample in one run, and itself the question in the other";
    let sampling = is_sampled_otherwise.then(|| caveat(Severity::Note, text.into()));

    // A program keeps its name when it changes, so the cells do not show this.
    let programs = plans[0].contents.iter().filter_map(|(name, content)| {
        let declared = |plan: &Plan| {
            let prefix = format!("the engine `{name}` ");
            plan.external.iter().find_map(|it| Some(it.strip_prefix(&prefix)?.to_owned()))
        };
        let is_edited = plans[1].contents.get(name)? != content
            || runs[0].programs.change(name, &runs[1].programs, name).is_some();
        let (old, new) = (declared(plans[0])?, declared(plans[1])?);
        let changes = [
            is_edited.then(|| "has other files after than before".to_owned()),
            (old != new).then(|| format!("{old} before, and {new} after")),
        ];
        let changes =
            Some(changes.into_iter().flatten().join(", and ")).filter(|it| !it.is_empty())?;
        // Where the other engine changes too, neither can claim the difference.
        let is_second_change = cells.iter().any(|[old, new]| {
            new.a.bare() == *name && old.b != new.b || new.b.bare() == *name && old.a != new.a
        });
        let severity = if is_second_change { Severity::Serious } else { Severity::Note };
        Some(caveat(severity, format!("the program `{name}` {changes}")))
    });
    chain!(of_keys, sampling, programs).collect()
}
