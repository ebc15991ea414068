//! A rating in words and as a table, for the terminal and the page alike.

use itertools::Itertools;

use super::digest::or_its_bound;
use super::view::RunView;
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::StandingRow;
use crate::experiment::results::{CaveatKind, Step};
use crate::render::table::{Bounds, Table, Unit, Value, counted, listed, percent, row, thousands};

/// Steps beyond so many of one kind are left to the table.
const MOST_NAMED: usize = 5;
/// Among so many steps, some would look decided by chance alone.
const MANY_STEPS: usize = 10;

pub fn question(view: &RunView) -> String {
    match &view.standings[..] {
        [only] => format!("How strong is {}?", only.engine),
        _ => "How strong is each engine, and which step gained or lost?".into(),
    }
}

/// The line that can be quoted, for the engine at this place.
pub fn line(view: &RunView, place: usize) -> String {
    let row = &view.standings[place];
    let StandingRow { engine, scale, .. } = row;
    let games = counted(row.games, "game");
    if row.rating().estimate.is_none() {
        let why =
            if row.games == 0 { "played no game".into() } else { format!("forfeited all {games}") };
        return format!("{engine} has no rating on {scale}, as it {why}.");
    }
    let (rating, level) = (or_its_bound(row.rating()).text().into_owned(), level(view));
    let entrant = view.plan.rating.as_ref().and_then(|rating| rating.entrants.get(place));
    let clock =
        view.plan.refereeing.a_clock.as_ref().filter(|_| entrant.is_some_and(|it| it.is_timed));
    let clock = clock.map(|clock| format!(" at {clock}")).unwrap_or_default();
    let forfeits = (row.forfeits > 0)
        .then(|| format!(", but it forfeited {} of them", thousands(row.forfeits)));
    let line = format!(
        "{engine}{clock} is rated {rating} on {scale}, with {level} confidence from {games}{}.",
        forfeits.unwrap_or_default()
    );
    let caveats = entrant.map(|it| view.caveats.of_entrant(view.plan, it)).unwrap_or_default();
    caveats.only(|it| it.kind != CaveatKind::Forfeits).qualify(&line)
}

/// Which steps gained, which lost, and which cannot be told.
pub fn steps(view: &RunView) -> Vec<String> {
    let count = view.standings.len().saturating_sub(1);
    let kinds = [
        (Step::Gained, "gained"),
        (Step::Lost, "lost"),
        (Step::Unclear, "cannot be told from no change"),
    ];
    let sentence = |(step, verb): (Step, &str)| {
        let rows = view.standings.iter().filter(|row| row.step == Some(step));
        let names = rows.map(|row| row.engine.to_string()).collect_vec();
        Some(match names.len() {
            0 => return None,
            1 => format!("The step to {} {verb}.", names[0]),
            2..=MOST_NAMED => format!("The steps to {} {verb}.", listed(&names)),
            many => format!("{many} of the {count} steps {verb}."),
        })
    };
    let mut sentences = kinds.into_iter().filter_map(sentence).collect_vec();
    let unrated = view.standings[..count].iter().positions(|row| row.rating().estimate.is_none());
    sentences.extend(unrated.map(|place| line(view, place)));
    let spoilt = view.caveats.only(|it| it.kind != CaveatKind::Rough);
    if count >= MANY_STEPS {
        let by_chance = count as f64 * (1.0 - view.plan.inference.confidence.level());
        sentences.push(format!(
            "Between equals, about {by_chance:.1} steps would look decided by chance."
        ));
    }
    if count > 0 {
        sentences.push(spoilt.qualify(
            "Each engine is compared with the one before it, on the same openings and luck.",
        ));
        sentences.push("A match between the two settles a close call.".into());
    }
    sentences
}

pub fn heading(view: &RunView) -> String {
    let StandingRow { scale, games, .. } = &view.standings[0];
    format!(
        "Ratings on {scale}, from {} each, with {} intervals",
        counted(*games, "game"),
        level(view)
    )
}

pub fn method(view: &RunView) -> String {
    let (Some(rating), Some(row)) = (&view.plan.rating, view.standings.first()) else {
        return String::new();
    };
    format!(
        "Each engine has played {} of {} on the standard openings, shared evenly among a ladder of {} \
         built-in engines. Its rating is the number at which Elo's formula expects its score against them all.",
        counted(row.games, "game"),
        rating.scale.variant,
        rating.scale.rungs.len()
    )
}

/// Each engine's score against each rung.
pub fn against_rungs(view: &RunView) -> Option<Table<'static>> {
    let rating = view.plan.rating.as_ref()?;
    let scores = view.rows_of(Metric::AScore);
    let of_entrant = rating.entrants.iter().flat_map(|entrant| {
        let cells = entrant.cells.clone().zip(&rating.scale.rungs);
        cells.map(|(cell, rung)| {
            let score = scores.get(cell).map_or(Bounds::default(), |row| row.bounds);
            let score = Value::from(Unit::Percent.round(score));
            row![&view.labels.label(&entrant.engine), &rung.engine, rung.rating, score]
        })
    });
    Some(Table::with_columns(["engine", "rung", "its rating", "score"], of_entrant.collect_vec()))
}

/// Where the last engine meets the rung that is nearest to it.
pub fn closest_cell(view: &RunView) -> Option<usize> {
    let plan = view.plan.rating.as_ref()?;
    let rating = view.standings.last()?.rating().estimate?;
    let distances = plan.scale.rungs.iter().map(|rung| (f64::from(rung.rating) - rating).abs());
    Some(plan.entrants.last()?.cells.start + distances.position_min_by(f64::total_cmp)?)
}

fn level(view: &RunView) -> String {
    percent(view.plan.inference.confidence.level())
}
