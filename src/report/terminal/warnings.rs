//! What a reader of the results should know, and the flag that helps.

use crate::experiment::{CellInfo, Labels};
use crate::game::Ending;
use crate::input::Named;
use crate::measure::{Metric, Stopped};
use crate::table::thousands;

use crate::results::{CellResult, Findings};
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
    let warning = |check: &Check| {
        let mut troubled =
            findings.cells().filter_map(|(cell, result)| Some((cell, check(cell, result)?)));
        let (cell, trouble) = troubled.next()?;
        Some(match troubled.count() {
            0 => format!("{}: {trouble}", labels.describe(cell)),
            more => format!("{} (and {more} more cells): {trouble}", labels.describe(cell)),
        })
    };
    CHECKS.iter().filter_map(warning).collect()
}

fn forfeits(_: &CellInfo, result: &CellResult) -> Option<String> {
    let endings = Ending::all().filter(|ending| ending.is_forfeit());
    let games: u64 = endings.map(|ending| result.tally.count(Metric::Ending(ending))).sum();
    (games > 0).then(|| format!("{} games were forfeited, and count as losses", thousands(games)))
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
