//! The report's answer to why the claims about even and odd depths differ.

use itertools::{Itertools, chain};

use super::explanations::V0_CAME_LATER;
use super::meaning::{PARITY, PlainWords, share};
use crate::engine::Effort;
use crate::experiment::results::Verdict;
use crate::experiment::results::tables::{ClaimRow, SummaryRow};
use crate::render::charts::ChartAxis;
use crate::render::table::{Unit, listed};
use crate::study::report::Section;
use crate::study::report::figures::{Dot, Figure, LineChart};

/// The experiments that play the old engine at several depths, those with more games first.
pub const SOURCES: [&str; 3] = ["parity", "parity-v0", "parity-sweep"];
const LINES: [(&str, &str); 2] = [("v1", "our old engine (v1)"), ("v0", "with the sign slip (v0)")];
pub const SECTION: &str = "why-parity-differs";

const SIGN_SLIP: &str = "An engine looks some turns ahead, which is its depth, and scores the positions that it reaches. \
    The score must be for the side to move there, so its sign changes with every turn. A sign slip is a fault that \
    scores them all for the first player instead. At an even depth the second player then seeks the worst positions \
    for itself, and at an odd depth the first player does, so the depth decides who wins.";

/// `summary` has the rows of the [`SOURCES`] that were played.
pub fn section(meaning: &PlainWords, summary: &[SummaryRow], interval: &str) -> Option<Section> {
    let claims = meaning.claims.iter().filter(|row| PARITY.contains(&&*row.claim)).collect_vec();
    let rows = as_claimed(claims.first()?, summary);
    let answer =
        chain!([meaning.parity()?], meaning.parity_with_slip(), other_depths(&rows)).join(" ");
    let question = match claims.iter().any(|row| row.verdict == Verdict::Differs) {
        true => "Why do the claims about even and odd depths differ?",
        false => "Does an even or an odd depth decide who wins?",
    };
    Some(Section {
        name: SECTION.into(),
        question: question.into(),
        answer,
        figures: figure(&claims, &rows, interval).into_iter().collect(),
        paragraphs: vec![SIGN_SLIP.into(), V0_CAME_LATER.into()],
        ..Section::default()
    })
}

/// Those of the old engines that are measured as this claim is, at any depth.
fn as_claimed<'a>(claim: &ClaimRow, summary: &'a [SummaryRow]) -> Vec<&'a SummaryRow> {
    let is_as_claimed = |row: &&SummaryRow| {
        claim.metric.meaning() == Some(&row.metric)
            && claim.variants.0.contains(&row.cell.variant)
            && row.cell.opening_turns.as_slice() == claim.opening_turns.0
            && LINES.iter().any(|(engine, _)| *engine == row.cell.a.bare())
    };
    summary.iter().filter(is_as_claimed).unique_by(|row| &row.cell.cell).collect()
}

/// The page names no depths, so the slip's fit at one even depth is not the whole story.
fn other_depths(rows: &[&SummaryRow]) -> Option<String> {
    let of_slip = rows.iter().filter(|row| row.cell.a.bare() == "v0");
    let even = of_slip.filter_map(|row| {
        Some((row.cell.a_depth.filter(|it| it % 2 == 0)?, share(row.bounds.estimate)?))
    });
    let even =
        even.sorted().map(|(depth, share)| format!("{share} at depth {depth}")).collect_vec();
    (even.len() > 1)
        .then(|| format!("How well it fits depends on the even depth: v0 gives {}.", listed(&even)))
}

fn figure(claims: &[&ClaimRow], rows: &[&SummaryRow], interval: &str) -> Option<Figure> {
    let dot = |row: &&SummaryRow| {
        let depth = row.cell.a_depth?;
        let claim = claims.iter().find(|it| it.claim == PARITY[depth as usize % 2])?;
        let traits = ["", "", "", &row.cell.a.bare()].map(String::from);
        Some(Dot { traits, x: depth.into(), y: row.bounds, mark: claim.published })
    };
    let y = ChartAxis::new("First player's share of all games", Unit::Percent);
    let chart = LineChart {
        name: "parity-explained".into(),
        title: "The first player's wins by depth, with and without the sign slip".into(),
        caption: "Each engine plays itself in Morabaraba, after two random turns.",
        marked: "published value".into(),
        glosses: &LINES,
        ..LineChart::by_effort(Effort::Depth, y, interval.into())
    };
    chart.figure(&rows.iter().filter_map(dot).collect_vec())
}
