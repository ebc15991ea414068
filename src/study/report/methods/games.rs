//! The sentences on what a run has played: its size, rules, engines and openings.

use std::collections::BTreeSet;

use itertools::{Itertools, chain};

use super::analysis;
use crate::engine::PlayerName;
use crate::experiment::definition::{
    CellInfo, Labels, Plan, RatingPlan, STANDARD_TURNS, is_set_up,
};
use crate::game::{Variant, VariantName};
use crate::render::table::{counted, listed, listed_up_to, thousands};
use crate::study::report::view::RunView;

/// Beyond so many, the tables name the rest.
const MOST_NAMED: usize = 20;
const MOST_DESCRIBED: usize = 3;

/// All but the first sentence and the last, which depend on the job.
pub fn sentences(view: &RunView) -> Vec<String> {
    let plan = view.plan;
    let variants = plan.cells.iter().map(|cell| &cell.variant);
    let played = (!plan.is_from_file()).then(|| chain(engines(plan), openings(view)));
    let played = played.into_iter().flatten();
    chain!(rules(variants), played, analysis::sentences(view)).collect()
}

/// Such as `9,600 games of Morabaraba`, with how many each cell has.
pub fn size(view: &RunView) -> String {
    let variants = titles(view.plan.cells.iter().map(|cell| &cell.variant));
    let of = if variants.is_empty() { variants } else { format!(" of {variants}") };
    let cells = match view.games.iter().minmax().into_option().filter(|_| view.games.len() > 1) {
        _ if view.plan.is_from_file() => String::new(),
        Some((least, most)) => {
            let each = [least, most].map(|games| thousands(*games)).iter().dedup().join(" to ");
            format!(
                ", {each} in each of {} combinations of settings (cells)",
                thousands(view.games.len() as u64)
            )
        }
        None => String::new(),
    };
    format!("{}{of}{cells}", counted(view.games.iter().sum::<u64>(), "game"))
}

pub fn titles<'a>(variants: impl Iterator<Item = &'a VariantName>) -> String {
    let title = |name: &VariantName| name.meaning().map_or(name.to_string(), Variant::title);
    let variants = variants.filter(|name| !name.is_empty()).unique_by(|name| &***name);
    listed_up_to(MOST_NAMED, &variants.map(title).collect_vec())
}

pub fn rules<'a>(variants: impl Iterator<Item = &'a VariantName>) -> Vec<String> {
    let variants =
        variants.unique_by(|name| &***name).filter_map(VariantName::meaning).collect_vec();
    let draws = variants.iter().map(|variant| variant.rules.draws_in_words()).collect_vec();
    let is_of_all = |draw: &&String| draws.iter().all(|own| own.contains(draw));
    let shared = draws.iter().take(1).flatten().filter(is_of_all).join("; or when ");
    let shared = (!shared.is_empty()).then(|| format!("A game is drawn when {shared}."));
    if variants.len() > MOST_DESCRIBED {
        return chain(["The rules of each variant are those in millstat's manual.".into()], shared)
            .collect();
    }
    let further = variants.iter().zip(&draws).filter_map(|(variant, draws)| {
        let own = draws.iter().filter(|draw| !is_of_all(draw)).join("; or when ");
        (!own.is_empty()).then(|| format!("{} is also drawn when {own}.", variant.title()))
    });
    let boards = variants.iter().map(|variant| variant.rules.in_brief()).unique().map(|brief| {
        let alike = variants.iter().filter(|variant| variant.rules.in_brief() == brief);
        let titles = alike.map(|variant| variant.title()).collect_vec();
        format!("{} {} {brief}.", listed(&titles), if titles.len() == 1 { "has" } else { "have" })
    });
    chain!(boards, shared, further).collect()
}

fn engines(plan: &Plan) -> Vec<String> {
    let a = with_depths(plan.cells.iter().map(|cell| (&cell.a, cell.a_depth)));
    let b = with_depths(plan.cells.iter().map(|cell| (&cell.b, cell.b_depth)));
    let has_depths = plan.cells.iter().filter_map(|cell| cell.a_depth).unique().count() > 1;
    let keeps_pace = has_depths && plan.cells.iter().all(|cell| cell.a_depth == cell.b_depth);
    let who = match (&plan.rating, round_robins(plan)) {
        (Some(RatingPlan { scale, .. }), _) => {
            format!(
                "{a} played the {} built-in engines of the ladder {}.",
                scale.rungs.len(),
                scale.name
            )
        }
        _ if plan.is_self_play() => format!("Each engine played itself: {a}."),
        (None, Some(leagues)) => {
            let itself =
                plan.cells.iter().any(|cell| cell.a == cell.b).then_some(" and themselves");
            let leagues = leagues.join("; and, apart from those, ");
            format!("These engines all played each other{}: {leagues}.", itself.unwrap_or_default())
        }
        _ if keeps_pace => {
            format!("On one side was {a}, and on the other {b}, always at equal depths.")
        }
        _ => format!("On one side was {a}, and on the other {b}."),
    };
    let opponents = plan.cells.iter().map(|cell| &cell.b).filter(|_| plan.rating.is_none());
    chain([who], described(chain(plan.cells.iter().map(|cell| &cell.a), opponents))).collect()
}

/// The engines of each league, if they all met within it and the run has nothing else.
fn round_robins(plan: &Plan) -> Option<Vec<String>> {
    let leagues = Some(plan.leagues())
        .filter(|all| all.iter().map(Vec::len).sum::<usize>() == plan.cells.len())?;
    let engines_of = |league: &Vec<usize>| {
        let cells = || league.iter().map(|&cell| &plan.cells[cell]);
        let pairings = cells()
            .filter(|cell| cell.a != cell.b)
            .map(|cell| BTreeSet::from([&*cell.a, &*cell.b]));
        let count = plan.engines_in(league).len();
        let seats = cells().flat_map(|cell| [(&cell.a, cell.a_depth), (&cell.b, cell.b_depth)]);
        (pairings.unique().count() == count * (count - 1) / 2).then(|| with_depths(seats))
    };
    let all: Vec<_> = leagues.iter().map(engines_of).collect::<Option<_>>()?;
    Some(all.into_iter().unique().collect_vec()).filter(|all| all.len() <= MOST_NAMED)
}

/// Such as `v1 at depths 1 to 6 and random`.
fn with_depths<'a>(engines: impl Iterator<Item = (&'a PlayerName, Option<u32>)>) -> String {
    let engines = engines.unique_by(|(name, _)| &***name);
    let engines = engines.map(|(name, depth)| (name.without(&["depth"]), depth)).collect_vec();
    let depths_of = engines.iter().map(|(name, depth)| (name, *depth)).into_group_map();
    let told = |name: &String| {
        let depths = depths_of[name].iter().flatten().sorted().collect_vec();
        match depths[..] {
            [] => name.clone(),
            [only] => format!("{name} at depth {only}"),
            [least, _, .., most] if (most - least) as usize + 1 == depths.len() => {
                format!("{name} at depths {least} to {most}")
            }
            _ => format!("{name} at depths {}", listed_up_to(MOST_NAMED, &depths)),
        }
    };
    listed_up_to(MOST_NAMED, &engines.iter().map(|(name, _)| name).unique().map(told).collect_vec())
}

pub fn described<'a>(engines: impl Iterator<Item = &'a PlayerName>) -> Option<String> {
    let kinds = engines.unique_by(|name| &***name).unique_by(|name| name.bare());
    let (ours, others): (Vec<_>, Vec<_>) = kinds.partition(|name| name.meaning().is_some());
    let ours = ours
        .iter()
        .filter_map(|name| Some(format!("{} is {}", name.bare(), name.meaning()?.in_words())));
    let ours = Some(ours.format("; ").to_string()).filter(|it| !it.is_empty());
    let ours = ours.map(|ours| format!("Unless its settings say otherwise, {ours}."));
    let others = match &others.iter().map(|name| name.bare()).collect_vec()[..] {
        [] => None,
        [only] => Some(format!("{only} is not part of millstat.")),
        many => Some(format!("{} are not part of millstat.", listed(many))),
    };
    chain(ours, others).reduce(|ours, others| format!("{ours} {others}"))
}

/// How the games of cells with one `opening` begin.
fn start(cells: &[&CellInfo], labels: &Labels) -> String {
    let CellInfo { opening, openings, .. } = cells[0];
    let own_turns = if cells[0].has_standard_openings() { STANDARD_TURNS } else { 0 };
    let start = match openings {
        _ if own_turns > 0 => format!(
            "the standard openings ({own_turns} random turns, drawn again until the position is a true draw \
             where that is known)"
        ),
        Some(length) => {
            format!("the list {} ({})", labels.opening(opening), counted(*length, "line"))
        }
        None if opening.is_empty() => "the empty board".into(),
        None if is_set_up(opening) => format!("a set-up position ({opening})"),
        None => format!("the opening {opening}"),
    };
    let turns = cells.iter().filter_map(|cell| cell.opening_turns?.checked_sub(own_turns));
    match &turns.sorted().dedup().collect_vec()[..] {
        [] | [0] => start,
        [only] => format!("{start} followed by {}", counted(*only, "random turn")),
        [others @ .., last] => {
            format!("{start} followed by {} or {last} random turns", others.iter().join(", "))
        }
    }
}

fn openings(view: &RunView) -> Vec<String> {
    let by_opening = view.plan.cells.iter().into_group_map_by(|cell| &cell.opening);
    let in_order = view.plan.cells.iter().map(|cell| &cell.opening).unique();
    let kinds = in_order.map(|opening| start(&by_opening[opening], &view.labels));
    let starts = listed_up_to(MOST_NAMED, &kinds.collect_vec());
    let pairs = format!(
        "The games were played in pairs with the sides swapped, both from the same start: {starts}."
    );
    let count = view.clusters().and_then(|clusters| clusters.in_words());
    let has_shared_luck = view.plan.cells.iter().any(CellInfo::has_standard_openings);
    let luck = has_shared_luck
        .then(|| "On a standard opening, every game also has the same random choices.".into());
    chain!([pairs], count, luck).collect()
}
