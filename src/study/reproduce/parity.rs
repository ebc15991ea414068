//! The report's answer to why the claims about even and odd depths differ.

use itertools::{Itertools, chain};

use super::explanations::V0_CAME_LATER;
use super::meaning::{PARITY, PlainWords};
use crate::engine::Effort;
use crate::experiment::results::Verdict;
use crate::experiment::results::tables::{ClaimRow, SummaryRow};
use crate::render::charts::ChartAxis;
use crate::render::table::Unit;
use crate::study::report::Section;
use crate::study::report::figures::{Dot, Figure, LineChart};

/// The experiments that play the old engine at several depths, those with more games first.
pub const SOURCES: [&str; 3] = ["parity", "parity-v0", "parity-sweep"];
const LINES: [(&str, &str); 2] = [("v1", "our old engine (v1)"), ("v0", "with the sign slip (v0)")];

const SIGN_SLIP: &str = "An engine looks some turns ahead, which is its depth, and scores the positions that it reaches. \
    The score must be for the side to move there, so its sign changes with every turn. A sign slip is a fault that \
    scores them all for the first player instead. At an even depth the second player then seeks the worst positions \
    for itself, and at an odd depth the first player does, so the depth decides who wins.";

/// `summary` has the rows of the [`SOURCES`] that were played.
pub fn section(meaning: &PlainWords, summary: &[SummaryRow], interval: &str) -> Option<Section> {
    let answer = chain([meaning.parity()?], meaning.parity_with_slip()).join(" ");
    let claims = meaning.claims.iter().filter(|row| PARITY.contains(&&*row.claim)).collect_vec();
    let question = match claims.iter().any(|row| row.verdict == Verdict::Differs) {
        true => "Why do the claims about even and odd depths differ?",
        false => "Does an even or an odd depth decide who wins?",
    };
    Some(Section {
        name: "why-parity-differs".into(),
        question: question.into(),
        answer,
        figures: figure(&claims, summary, interval).into_iter().collect(),
        paragraphs: vec![SIGN_SLIP.into(), V0_CAME_LATER.into()],
        ..Section::default()
    })
}

fn figure(claims: &[&ClaimRow], summary: &[SummaryRow], interval: &str) -> Option<Figure> {
    let is_as_claimed = |row: &&SummaryRow| {
        claims[0].metric.meaning() == Some(&row.metric)
            && claims[0].variants.0.contains(&row.cell.variant)
            && row.cell.opening_turns.as_slice() == claims[0].opening_turns.0
    };
    let dot = |row: &SummaryRow| {
        let &(_, name) = LINES.iter().find(|(engine, _)| *engine == row.cell.a.bare())?;
        let depth = row.cell.a_depth?;
        let claim = claims.iter().find(|it| it.claim == PARITY[depth as usize % 2])?;
        let traits = ["", "", "", name].map(String::from);
        Some(Dot { traits, x: depth.into(), y: row.bounds, mark: claim.published })
    };
    let rows = summary.iter().filter(is_as_claimed).unique_by(|row| &row.cell.cell);
    let y = ChartAxis::new("First player's share of all games", Unit::Percent);
    let chart = LineChart {
        name: "parity-explained".into(),
        title: "The first player's wins by depth, with and without the sign slip".into(),
        caption: "Each engine plays itself in Morabaraba, after two random turns.",
        marked: "published value".into(),
        ..LineChart::by_effort(Effort::Depth, y, interval.into())
    };
    chart.figure(&rows.filter_map(dot).collect_vec())
}
