//! The published claims beside our measurements, for the terminal.

use std::io::{self, Write};

use itertools::{Itertools, chain};

use super::exact::ExactFact;
use super::programme::Reproduction;
use crate::input::Named;
use crate::report::{digest, percent};
use crate::table::{Format, Table, row};

pub fn write_verdicts(found: &Reproduction, format: Format, to: &mut dyn Write) -> io::Result<()> {
    let (Reproduction { exact, parts, spread, .. }, claims) = (found, found.claims());
    let counts = |value: fn(&ExactFact) -> Option<f64>| {
        exact.iter().filter(|fact| fact.published.is_some()).filter_map(value).join(", ")
    };
    let board = row![
        "board",
        counts(|f| f.published),
        counts(|f| Some(f.value)),
        "exact",
        "",
        claims[0].verdict.name(),
        ""
    ];
    let Table { columns, rows } = digest::claims(&claims[1..]);
    let rows = rows.zip(&claims[1..]).map(|(row, claim)| {
        let spread = spread.iter().find(|spread| spread.claim == claim.claim);
        [row, row![spread.map(|it| format!("{} of {}", it.consistent, it.engines))]].concat()
    });
    Table::with_columns(chain(columns, ["engines".into()]), chain([board], rows))
        .write(format, to)?;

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
