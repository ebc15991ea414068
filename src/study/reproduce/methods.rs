//! The methods paragraph of a reproduction. Each experiment's folder can have a fuller one of its own.

use crate::render::table::{counted, listed};
use crate::run::store::Manifest;
use crate::run::store::identity::Reproduction;
use crate::study::report::methods::{CommandLine, Methods};

const DESIGN: &str = "They measure published claims about Morabaraba and Nine Men's Morris again, with alpha-beta \
    engines that were written from the published description. Games were played in pairs with the sides swapped, and \
    each experiment's section of the report gives its rules, engines, openings and games. Rates and scores have 95% \
    Wilson intervals on an effective sample size, which allows for pairs that share an opening. No stopping rule was \
    used. A published figure counts as consistent if it lies in the central 95% of a beta-binomial prediction for a \
    study of its size. The engine v0 and any fitted engine were chosen after seeing the data.";

pub fn methods(manifest: &Manifest, run: &Reproduction) -> Methods {
    let Reproduction { quick, seed, shard, names, games } = run;
    let size = match games {
        Some(games) => format!("with {} in each cell", counted(*games, "game")),
        None if *quick => "at their quick size".into(),
        None => "at their full size".into(),
    };
    let which = match names.is_empty() {
        true => "all its built-in experiments".into(),
        false => format!("its built-in experiments for {}", listed(names)),
    };
    let version = &manifest.program_version;
    let opening =
        format!("With millstat {version} and the seed {seed}, we played {which}, {size}.");
    let command = CommandLine::new("reproduce")
        .with(names)
        .with(quick.then_some("--quick"))
        .flag("games", games)
        .flag("seed", [seed])
        .flag("shard", shard.if_partial());
    Methods::new(manifest, vec![opening, DESIGN.into()], Some(command))
}
