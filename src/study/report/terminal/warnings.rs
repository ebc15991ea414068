//! What a reader of the results should know, and the flag that helps.

use itertools::Itertools;

use crate::base::input::Named;
use crate::experiment::definition::{CellInfo, Labels, Plan};
use crate::experiment::metrics::{Metric, Stopped};
use crate::experiment::results::tables::ContrastRow;
use crate::experiment::results::{CellResult, Findings};
use crate::game::Ending;
use crate::render::table::thousands;
use crate::stats::{Design, EXACT_UP_TO};

/// A check of one cell, which says what is wrong with it.
type Check = fn(&CellInfo, &CellResult) -> Option<String>;

const CHECKS: [Check; 7] = [
    forfeits,
    no_randomness,
    many_duplicates,
    estimated_distinct,
    turn_limit,
    ran_out,
    reused_list,
];

/// One warning for each kind of trouble, which names the first cell that has it.
pub fn warnings(findings: &Findings) -> Vec<String> {
    let labels = Labels::of(&findings.plan);
    let warning = |check: &dyn Fn(&CellInfo, &CellResult) -> Option<String>| {
        let mut troubled =
            findings.cells().filter_map(|(cell, result)| Some((cell, check(cell, result)?)));
        let (cell, trouble) = troubled.next()?;
        Some(match troubled.count() {
            0 => format!("{}: {trouble}", labels.describe(cell)),
            more => format!("{} (and {more} more cells): {trouble}", labels.describe(cell)),
        })
    };
    let of_cells = CHECKS.iter().map(|check| warning(check));
    // This reads every cell, so it must not be asked for each of them.
    let main = findings.plan.main_metric();
    let rough = warning(&|cell, result| rough_metrics(&findings.plan, main, cell, result));
    of_cells.chain([rough]).flatten().chain(rough_questions(findings)).collect()
}

/// Those that the terminal shows.
fn rough_metrics(
    plan: &Plan,
    main: Metric,
    cell: &CellInfo,
    result: &CellResult,
) -> Option<String> {
    let mut shown = vec![main, Metric::FirstWinDecided, Metric::Draw, Metric::Turns];
    shown.extend((cell.a != cell.b).then_some(Metric::AScore));
    shown.extend((plan.cells.len() == 1).then_some(Metric::NormalizedElo));
    let is_rough = |metric: &Metric| {
        shown.contains(metric) && result.tally.estimate(*metric, plan.inference).is_rough
    };
    let names = Metric::all().filter(is_rough).map(Metric::name).collect_vec();
    let more = if cell.design == Design::Clustered { "openings" } else { "games" };
    (!names.is_empty()).then(|| format!("{}. It takes more {more}", rough_intervals(&names)))
}

fn rough_questions(findings: &Findings) -> impl Iterator<Item = String> {
    let claims = findings
        .judgements
        .iter()
        .filter(|it| it.estimate.is_rough)
        .map(|it| it.claim.name.clone());
    let contrasts =
        ContrastRow::all(findings).filter(|row| row.rough == Some(true)).map(|row| row.contrast);
    let leagues = findings.leagues.iter().filter(|league| !league.is_deterministic);
    let ratings = leagues.flat_map(|league| {
        let engines =
            league.engines.iter().filter(|it| it.1.is_rough).map(|it| it.0.familiar().to_string());
        engines.chain(league.first_move.is_rough.then(|| "the first move".into()))
    });
    [
        ("claims", claims.collect_vec()),
        ("contrasts", contrasts.collect()),
        ("ratings", ratings.unique().collect()),
    ]
    .into_iter()
    .filter(|(_, names)| !names.is_empty())
    .map(|(kind, names)| format!("{kind}: {}", rough_intervals(&names)))
}

fn rough_intervals(names: &[impl AsRef<str>]) -> String {
    const MOST_NAMED: usize = 5;
    let mut list = names.iter().take(MOST_NAMED).map(AsRef::as_ref).join(", ");
    if names.len() > MOST_NAMED {
        list += &format!(" and {} more", thousands((names.len() - MOST_NAMED) as u64));
    }
    match names.len() {
        1 => format!(
            "the interval of {list} is rough: it rests on so little that it may miss too often"
        ),
        _ => format!(
            "the intervals of {list} are rough: they rest on so little that they may miss too often"
        ),
    }
}

fn forfeits(_: &CellInfo, result: &CellResult) -> Option<String> {
    let endings = Ending::all().filter(|ending| ending.is_forfeit());
    let games: u64 = endings.map(|ending| result.tally.count(Metric::Ending(ending))).sum();
    (games > 0).then(|| format!("{} games were forfeited, and count as losses. With an output folder, forfeits.csv and logs/ tell why", thousands(games)))
}

fn no_randomness(cell: &CellInfo, _: &CellResult) -> Option<String> {
    (cell.design == Design::Deterministic).then(|| {
        "there is no randomness, so the same games repeat and no interval is given. Add variety \
         with --opening-turns 4 (`opening_turns` in a file), or with ties=random"
            .into()
    })
}

fn many_duplicates(cell: &CellInfo, CellResult { tally, .. }: &CellResult) -> Option<String> {
    let distinct = tally.distinct.filter(|_| cell.design != Design::Deterministic)?.count;
    (4 * distinct < 3 * tally.games).then(|| {
        format!(
            "only {} of {} games are distinct. Duplicates are valid samples, but they show few \
             lines of play: for more variety raise --opening-turns (`opening_turns` in a file)",
            thousands(distinct),
            thousands(tally.games)
        )
    })
}

fn estimated_distinct(_: &CellInfo, result: &CellResult) -> Option<String> {
    let limit = thousands(EXACT_UP_TO as u64);
    let message =
        format!("beyond {limit}, distinct_games is an estimate, with a standard error of 0.1%");
    (!result.tally.distinct?.exact).then_some(message)
}

fn turn_limit(_: &CellInfo, result: &CellResult) -> Option<String> {
    let cut_off = result.tally.count(Metric::Ending(Ending::TurnLimit));
    // A few long games in a hundred do not change a conclusion.
    (100 * cut_off > result.tally.games)
        .then(|| format!("{} games reached `turn_limit` and count as draws", thousands(cut_off)))
}

fn ran_out(_: &CellInfo, result: &CellResult) -> Option<String> {
    (result.stopped == Stopped::Cap).then(|| {
        "it reached the cap on games before its stopping rule was met: raise --games, with --resume".into()
    })
}

fn reused_list(cell: &CellInfo, result: &CellResult) -> Option<String> {
    let openings = cell.openings.filter(|_| cell.design == Design::Clustered)?;
    (!result.sprt_path.is_empty() && result.tally.games > 2 * openings).then(|| {
        format!("the SPRT went through the list of {openings} openings more than once, so its verdict is about this list alone")
    })
}
