//! The sentences on a run's games: rules, engines, openings, intervals, stopping and caveats.

use std::collections::BTreeSet;

use itertools::{Itertools, chain};
use rustc_hash::FxHashSet;

use crate::base::input::Named;
use crate::engine::PlayerName;
use crate::experiment::definition::{CellInfo, Plan, RatingPlan, STANDARD_TURNS, is_set_up};
use crate::experiment::metrics::StopRule;
use crate::experiment::results::{Caveat, CaveatKind, Severity};
use crate::game::{Variant, VariantName};
use crate::render::table::{counted, listed, listed_up_to, percent, thousands};
use crate::stats::{Design, EloScale, RateInterval};
use crate::study::report::conclusions::tests;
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
    chain!(
        rules(variants),
        played,
        [intervals(view)],
        estimates(view),
        stopping(view),
        caveats(view)
    )
    .collect()
}

/// Such as `9,600 games of Morabaraba, in 48 cells of 200`.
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

fn openings(view: &RunView) -> Vec<String> {
    let by_opening = view.plan.cells.iter().map(|cell| (&cell.opening, cell)).into_group_map();
    let kinds = view.plan.cells.iter().map(|cell| &cell.opening).unique().map(|opening| {
        let cells = &by_opening[opening];
        let own = if cells[0].has_standard_openings() { STANDARD_TURNS } else { 0 };
        let turns = cells.iter().filter_map(|cell| cell.opening_turns).map(|turns| turns.saturating_sub(own));
        let turns = turns.sorted().dedup().collect_vec();
        let start = match cells[0].openings {
            _ if own > 0 => format!("the standard openings ({own} random turns, drawn again until the position is a true draw where that is known)"),
            Some(length) => format!("the list {} ({})", view.labels.opening(opening), counted(length, "line")),
            None if opening.is_empty() => "the empty board".into(),
            None if is_set_up(opening) => format!("a set-up position ({opening})"),
            None => format!("the opening {opening}"),
        };
        match &turns[..] {
            [] | [0] => start,
            [only] => format!("{start} followed by {}", counted(*only, "random turn")),
            [others @ .., last] => format!("{start} followed by {} or {last} random turns", others.iter().join(", ")),
        }
    });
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

fn intervals(view: &RunView) -> String {
    let inference = view.plan.inference;
    let designs = view.plan.cells.iter().map(|cell| view.caveats.design_of(cell)).collect_vec();
    let of_rates = match inference.interval {
        _ if inference.sequential => {
            "beta-binomial confidence sequences, which hold whenever a run is stopped,"
        }
        RateInterval::Wilson => "Wilson intervals",
        RateInterval::ClopperPearson => "Clopper–Pearson intervals",
    };
    let unit = match () {
        () if designs.contains(&Design::Clustered) => "openings",
        () if designs.contains(&Design::Stratified) => "the pairs of each opening",
        () if view.plan.is_from_file() => "games, or any pairs",
        () => "pairs",
    };
    if designs.iter().all(|design| *design == Design::Deterministic) {
        return "A score counts a draw as half a win. The games only repeat each other, and so give no intervals.".into();
    }
    format!(
        "A score counts a draw as half a win. Rates and scores have {} {of_rates} on an effective sample size, which \
         comes from the variance between {unit}{}.",
        percent(inference.confidence.level()),
        if inference.sequential { "" } else { ", and means have Student's intervals" }
    )
}

/// Those that combine cells.
fn estimates(view: &RunView) -> impl Iterator<Item = String> {
    let plan = view.plan;
    let has_differences = plan.has_parity || !plan.contrasts.is_empty();
    let seatings: FxHashSet<_> = plan.cells.iter().map(|cell| (&*cell.a, &*cell.b)).collect();
    let has_both_ways = plan.rating.is_none()
        && seatings.iter().any(|&(a, b)| a != b && seatings.contains(&(b, a)));
    let sentences = [
        (
            has_both_ways,
            "Pairings that were played both ways round may repeat each other's games, which their pooled intervals allow for.",
        ),
        (
            plan.rating.is_some(),
            "A rating is the number at which Elo's formula expects the engine's score against the whole ladder.",
        ),
        (
            plan.ratings.is_some(),
            "Ratings come from a Bradley–Terry fit with terms for draws and for moving first, and their intervals allow for shared openings.",
        ),
        (
            plan.has_parity,
            "The parity effect sets each inner depth against the mean of its two neighbours, and averages those differences as even less odd.",
        ),
        (
            has_differences,
            "Differences between cells have intervals by the method of variance estimates recovery (MOVER), paired by opening where the cells allow it.",
        ),
        (
            !plan.claims.is_empty(),
            "A published figure counts as consistent if it lies in the range that we predict for a study of its size.",
        ),
        (plan.cells.len() > 1, "No interval is adjusted for multiple comparisons."),
    ];
    sentences.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned())
}

fn stopping(view: &RunView) -> Vec<String> {
    let plan = view.plan;
    let cap = counted(plan.games, "game");
    let rule = match plan.stop {
        None if plan.is_from_file() => return Vec::new(),
        None => "No stopping rule was used.".into(),
        Some(StopRule::Sprt(sprt)) => {
            let scale = if sprt.scale == EloScale::Logistic {
                String::new()
            } else {
                format!("{} ", sprt.scale.name())
            };
            format!(
                "Play was stopped by a sequential probability ratio test of {} against {} {scale}Elo, with alpha {} and beta {}, or else after {cap}.",
                sprt.elo0, sprt.elo1, sprt.alpha, sprt.beta
            )
        }
        Some(StopRule::Precision { half_width, metric }) => {
            let (subject, width) = match plan.rating {
                Some(_) => ("each rating".into(), half_width.to_string()),
                None => (
                    format!("the {}", view.in_words(metric)),
                    metric.unit(true).exactly(half_width),
                ),
            };
            format!(
                "Play was stopped once the interval of {subject} was within ±{width}, or else after {cap} in a cell."
            )
        }
    };
    chain([rule], tests(view)).collect()
}

/// Those that change no verdict and concern one interval are left to its figure.
fn caveats(view: &RunView) -> impl Iterator<Item = String> {
    let is_told = |it: &Caveat| match it.kind {
        CaveatKind::Test => false,
        CaveatKind::Rough => it.severity == Severity::Serious,
        _ => true,
    };
    let lines = view.caveats.only(is_told).without_advice().lines(view.plan);
    lines.into_iter().map(|(_, line)| format!("Caveat: {line}."))
}
