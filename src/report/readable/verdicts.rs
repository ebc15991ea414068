//! The published claims beside our measurements.

use std::io::{self, Write};

use itertools::chain;

use super::numbers::percent;
use super::overview::{CLAIM_COLUMNS, claim_row};
use crate::claims::multiverse::{Spread, Universe};
use crate::claims::{ExactFact, Findings, Judgement, board_claim};
use crate::input::Named;
use crate::report::{Format, Table, row};

pub fn write_verdicts(
    exact: &[ExactFact],
    parts: &[Findings],
    universes: &[Universe],
    format: Format,
    to: &mut dyn Write,
) -> io::Result<()> {
    let counts = |value: fn(&ExactFact) -> Option<f64>| {
        let published = exact.iter().filter(|fact| fact.published.is_some());
        itertools::join(published.filter_map(value), ", ")
    };
    let verdict = board_claim(exact).1.name();
    let board =
        row!["board", counts(|f| f.published), counts(|f| Some(f.value)), "exact", "", verdict, ""];
    let engines_that_agree = |judgement: &Judgement| {
        let claim = universes
            .first()?
            .judgements
            .iter()
            .position(|j| j.claim.name == judgement.claim.name)?;
        let spread = Spread::of(universes, claim);
        Some(format!("{} of {}", spread.consistent, spread.engines()))
    };
    let judged = parts.iter().flat_map(|part| &part.judgements);
    let rows = judged
        .map(|judgement| [claim_row(judgement), row![engines_that_agree(judgement)]].concat());
    Table::new(&format!("{CLAIM_COLUMNS},engines"), chain([board], rows)).write(format, to)?;

    let full_board =
        exact.last().map(|fact| format!("{:.5}%", 100.0 * fact.value)).unwrap_or_default();
    let level = percent(parts.first().map_or(0.95, |part| part.plan.inference.confidence.level()));
    writeln!(
        to,
        "\nIntervals are {level}. `predicted` is what a study of the published size would find if we are right.\n\
         `engines` counts the plausible engines of the multiverse that are consistent with the claim. Where\n\
         it is given, `differs` means that our reconstruction behaves differently, not that the page is wrong.\n\
         The exact chance that random players fill the board is {full_board}."
    )
}
