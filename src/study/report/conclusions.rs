//! What a run's games bear out, in sentences: who is stronger, and how its tests and claims fare.

use itertools::Itertools;

use super::digest;
use super::view::RunView;
use crate::base::input::Named;
use crate::experiment::definition::CellInfo;
use crate::experiment::metrics::{Metric, StopRule, Stopped};
use crate::experiment::results::tables::{ClaimRow, RatingRow, SummaryRow};
use crate::experiment::results::{Caveat, CaveatKind, TestOutcome, Verdict};
use crate::render::table::{Bounds, Unit, counted, listed, percent, thousands};
use crate::run::archive::EVERYONE;
use crate::stats::{Hypothesis, elo};

/// More leagues or claims than this are left to their tables.
const MOST_TOLD: usize = 3;
/// Among so many cells, some would look decided by chance alone.
const MANY_CELLS: usize = 10;

/// Who is ahead in a run of one cell, with whatever could overturn that.
pub fn lead_in_match(view: &RunView) -> String {
    if let Some(why) = view.caveats.void() {
        return format!("There is no verdict, as {why}.");
    }
    let Some(row) = view.rows_of(Metric::AScore).pop() else { return "No game was played.".into() };
    let has_leader =
        row.cell.a != row.cell.b && row.bounds.interval().is_some_and(|it| !it.contains(0.5));
    let bears_on_it = |caveat: &Caveat| match caveat.kind {
        // The sentence has its own words for these.
        CaveatKind::NoRandomness | CaveatKind::OneStart => false,
        CaveatKind::Rough => has_leader,
        _ => true,
    };
    view.caveats.only(bears_on_it).qualify(&lead(view, [&row.cell.a, &row.cell.b], row.bounds))
}

fn lead(view: &RunView, [a, b]: [&str; 2], score: Bounds) -> String {
    let Some(value) = score.estimate else { return "No game was played.".into() };
    let (leader, other, score) =
        if value >= 0.5 { (a, b, score) } else { (b, a, score.complement()) };
    let (margin, player) = (Unit::Plain.round(score.map(elo)), view.plan.word_for_player());
    let level = percent(view.plan.inference.confidence.level());
    let only_start = view.plan.cells.first().and_then(CellInfo::only_start);
    let start = only_start.map(|start| format!(" {start}")).unwrap_or_default();
    // The tables of format 1 may have an interval for games that repeat.
    let repeats = view.caveats.iter().find(|it| it.kind == CaveatKind::NoRandomness);
    let interval = score.interval().filter(|_| repeats.is_none());
    let ahead = match score.estimate {
        Some(1.0) => format!("{leader} won every game against {other}{start}"),
        _ if interval.is_none() => format!("{leader} is ahead of {other}{start}"),
        _ => format!("{leader} is ahead of {other} by {margin} Elo{start}"),
    };
    let no_proof = match repeats.and_then(|it| it.pairs) {
        Some(_) => "but with the same games over and over that proves nothing",
        None => "but with no randomness that proves nothing",
    };
    let is_general =
        |least_score| only_start.is_none() && view.caveats.bear_out_a_stronger(least_score);
    let sprt_found_a_stronger = view.stopped == [Stopped::Sprt(Hypothesis::H1)]
        && matches!(view.plan.stop, Some(StopRule::Sprt(sprt)) if sprt.elo0 >= 0.0)
        && only_start.is_none()
        && view.caveats.void_test().is_none();
    match interval {
        _ if [a, b] == [EVERYONE; 2] => {
            "All players count as one, so any lead is that of moving first.".into()
        }
        _ if leader == other => format!("The {player}s are the same, so any lead is chance."),
        None if value == 0.5 => format!("The {player}s are level{start}, {no_proof}."),
        None => format!("{ahead}, {no_proof}."),
        Some(interval) if is_general(interval.low) => {
            format!("{ahead}, and is the stronger with {level} confidence.")
        }
        Some(interval) if interval.low > 0.5 && only_start.is_some() => {
            format!("{ahead}, but other openings may turn that around.")
        }
        Some(interval) if interval.low > 0.5 => format!("{ahead}."),
        Some(_) if sprt_found_a_stronger && leader == a => {
            format!("{ahead}, and the SPRT accepts it as the stronger.")
        }
        Some(_) if value == 0.5 => format!(
            "Neither {player} is ahead{start}: the difference is {margin} Elo with {level} confidence."
        ),
        Some(_) => format!("{ahead}, but that may be chance: the {level} interval includes 0."),
    }
}

/// The score of `a` in a run of one cell, and the games that it comes from.
pub fn score_in_match(view: &RunView) -> Option<String> {
    let row = view.rows_of(Metric::AScore).pop()?;
    let [.., [wins, draws, losses]] = view.pair.as_ref()?.results();
    let (wins, draws) = (counted(wins, "win"), counted(draws, "draw"));
    let losses = thousands(losses) + if losses == 1 { " loss" } else { " losses" };
    let score = Unit::Percent.round(row.bounds);
    Some(format!("{} scores {score}, from {wins}, {draws} and {losses}.", row.cell.a))
}

/// In how many of several cells `a` is the stronger.
pub fn lead_in_cells(view: &RunView) -> Option<String> {
    let rows = view.scores_against_others();
    let leads = |side: fn(Bounds) -> Bounds| {
        let is_borne_out = |row: &&&SummaryRow| {
            let caveats = view.caveats.of(&[&row.cell.cell]);
            side(row.bounds).low.is_some_and(|low| caveats.bear_out_a_stronger(low))
        };
        rows.iter().filter(is_borne_out).count()
    };
    let (stronger, weaker) = (leads(|score| score), leads(Bounds::complement));
    let has_one_start = view.plan.cells.iter().any(|it| it.a != it.b && it.only_start().is_some());
    let [ahead, behind] =
        if has_one_start { ["ahead", "behind"] } else { ["the stronger", "the weaker"] };
    let player = view.plan.word_for_player();
    let a = rows.iter().map(|row| row.cell.a.to_string()).all_equal_value();
    let a = a.unwrap_or(format!("The {player} named first"));
    let level = view.plan.inference.confidence.level();
    let by_chance = match rows.len() {
        0 => return None,
        _ if stronger + weaker == 0 => {
            return Some(format!("No cell shows which {player} is {ahead}."));
        }
        1..MANY_CELLS => String::new(),
        cells => format!(
            " Between equals, about {:.1} cells would look decided by chance.",
            cells as f64 * (1.0 - level)
        ),
    };
    let count = format!(
        "{a} is {ahead} in {stronger} of {} and {behind} in {weaker}, each with {} confidence.",
        counted(rows.len(), "cell"),
        percent(level)
    );
    Some(view.caveats.qualify(&count) + &by_chance)
}

/// The two best of each league.
pub fn lead_in_leagues(view: &RunView) -> Option<String> {
    let leagues = view.ratings.chunk_by(|a, b| a.league == b.league).collect_vec();
    let sentence = |league: &&[RatingRow]| {
        let [best, next, ..] = league else { return None };
        let place = match leagues.len() {
            1 => String::new(),
            _ => format!("In league {} ({}), ", best.league, view.setting_of(best)),
        };
        let gap = if is_lead_in_doubt(best, next) { ", but their intervals overlap" } else { "" };
        let highest = format!("{} has the highest rating, {} Elo", best.engine, digest::elo(best));
        let second = format!("{} the next, {}", next.engine, digest::elo(next));
        Some(view.caveats.qualify(&format!("{place}{highest}, and {second}{gap}.")))
    };
    match leagues.len() {
        0 => None,
        1..=MOST_TOLD => Some(leagues.iter().filter_map(sentence).join(" ")),
        _ => Some(best_of_many_leagues(view, &leagues)),
    }
}

fn is_lead_in_doubt(best: &RatingRow, next: &RatingRow) -> bool {
    best.rating().low.zip(next.rating().high).is_some_and(|(low, high)| low <= high)
}

fn best_of_many_leagues(view: &RunView, leagues: &[&[RatingRow]]) -> String {
    let best = leagues.iter().map(|league| &*league[0].engine).unique().collect_vec();
    let close = leagues
        .iter()
        .filter(|league| matches!(league, [best, next, ..] if is_lead_in_doubt(best, next)));
    let but = match close.count() {
        0 => String::new(),
        count => format!(", but in {count} of them the lead may be chance"),
    };
    let (count, best) = (leagues.len(), listed(&best));
    view.caveats
        .qualify(&format!("The highest ratings in the {count} leagues are those of {best}{but}."))
}

/// How the stopping rule has ended: in full for one cell, and as counts for the tests of several.
pub fn tests(view: &RunView) -> Option<String> {
    if view.plan.cells.len() == 1 {
        let test = view.caveats.iter().find(|caveat| caveat.kind == CaveatKind::Test)?;
        return Some(test.text.clone());
    }
    let StopRule::Sprt(sprt) = view.plan.stop? else { return None };
    let outcome = |(cell, &stopped): (&CellInfo, &Stopped)| {
        TestOutcome::of(stopped, &view.caveats.of(&[&cell.cell]))
    };
    let counts = view.plan.cells.iter().zip(&view.stopped).map(outcome).counts();
    let told = TestOutcome::all()
        .map(|it| Some(format!("{} in {}", it.verb(), counted(*counts.get(&it)?, "cell"))));
    let told = listed(&told.flatten().collect_vec());
    let sentence = format!("The test of {} against {} Elo {told}.", sprt.elo0, sprt.elo1);
    Some(view.caveats.only(|it| it.kind != CaveatKind::Rough).qualify(&sentence))
}

/// That all claims hold, or why some do not.
pub fn claims(rows: &[ClaimRow]) -> Option<String> {
    let others = rows.iter().filter(|row| row.verdict != Verdict::Consistent);
    let why = |row: &&ClaimRow| {
        let claim =
            Some(row.text.trim_end_matches('.')).filter(|it| !it.is_empty()).unwrap_or(&row.claim);
        let verdict =
            if row.verdict == Verdict::Differs { "differs from" } else { "is left open by" };
        format!("The claim “{claim}” {verdict} our games. {}", row.reason)
    };
    let consistent = match rows.len() {
        0 => return None,
        1 => "The games are consistent with the claim.".into(),
        2 => "The games are consistent with both claims.".into(),
        count => format!("The games are consistent with all {count} claims."),
    };
    Some(match &others.sorted_by_key(|row| row.verdict).collect_vec()[..] {
        [] => consistent,
        few if few.len() <= MOST_TOLD => few.iter().map(why).join(" "),
        many => {
            let (count, all) = (many.len(), rows.len());
            format!("{count} of the {all} claims differ or are left open. {}", why(&many[0]))
        }
    })
}
