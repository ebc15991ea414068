//! How far a review's judge is to be trusted.

use itertools::{Itertools, chain};
use serde::Deserialize;

use super::judging::TABLES;
use super::summary::ReviewRow;
use crate::engine::PlayerName;
use crate::experiment::results::Severity;
use crate::game::VariantName;
use crate::render::table::{built_in_rows, listed, thousands};
use crate::solve::are_alike_but_for_draws;

/// `scripts/judges.py` measures these.
const MEASURED: &str = include_str!("../../../data/solved/judges.csv");

/// A judge's verdicts on games of `easy`, beside those of the tables.
#[derive(Deserialize)]
struct JudgeRow {
    variant: VariantName,
    judge: PlayerName,
    games: u64,
    flagged: u64,
    mistakes: u64,
    flagged_mistakes: u64,
}

/// For each game that an engine has judged: its measured accuracy, and the players that it cannot see beyond.
pub fn trust(rows: &[ReviewRow]) -> Vec<(Severity, String)> {
    let by_variant =
        rows.chunk_by(|a, b| a.variant == b.variant).filter(|rows| *rows[0].judge != *TABLES);
    let caveats = by_variant.flat_map(|rows| chain([accuracy(&rows[0])], weakness(rows)));
    caveats.unique_by(|(_, text)| text.clone()).collect()
}

fn accuracy(ReviewRow { variant, judge, threshold, .. }: &ReviewRow) -> (Severity, String) {
    let is_it = |row: &JudgeRow| {
        let games = row.variant.meaning().zip(variant.meaning());
        row.judge == *judge
            && threshold.is_none()
            && games.is_some_and(|(a, b)| are_alike_but_for_draws(&a.rules, &b.rules))
    };
    let name = judge.familiar();
    let Some(measured) = built_in_rows(MEASURED).into_iter().find(is_it) else {
        let at = if threshold.is_some() { "at this threshold " } else { "" };
        let text = format!(
            "the judge is {name}, whose accuracy {at}is not measured for {variant}, so take its verdicts as opinions"
        );
        return (Severity::Warning, text);
    };
    let JudgeRow { variant, games, flagged, mistakes, flagged_mistakes, .. } = measured;
    let share_of = |whole: u64| (100.0 * flagged_mistakes as f64 / whole as f64).round();
    let (games, right, found) = (thousands(games), share_of(flagged), share_of(mistakes));
    let text = format!(
        "the judge is {name}. In {games} games of easy in {variant}, {right}% of the turns that it flagged were true mistakes, \
         and it flagged {found}% of those. A stronger player's mistakes are harder to see"
    );
    (if 2 * flagged_mistakes < flagged { Severity::Warning } else { Severity::Note }, text)
}

fn weakness(rows: &[ReviewRow]) -> Option<(Severity, String)> {
    let (judge, strength) = (&rows[0].judge, |name: &PlayerName| name.meaning()?.rough_strength());
    let players = rows.iter().map(|row| &row.engine).dedup();
    let peers = players.filter(|player| strength(player) >= strength(judge));
    let peers = peers.map(PlayerName::familiar).collect_vec();
    let text = format!(
        "the judge, {}, is no stronger than {}, so what it flags there may well be its own mistakes",
        judge.familiar(),
        listed(&peers)
    );
    (!peers.is_empty()).then_some((Severity::Warning, text))
}
