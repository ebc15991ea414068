//! A result's caveats, and the words that they come to.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize};

use super::caveat::{Caveat, CaveatCause, CaveatKind, Severity};
use super::rough::TOO_FEW;
use crate::base::input::Named;
use crate::experiment::definition::{CellInfo, Entrant, FROM_THE_EMPTY_BOARD, Labels, Plan};
use crate::experiment::results::cell::are_most;
use crate::render::table::{Value, counted, thousands};
use crate::stats::Design;

/// Each cell's test has a line of its own, up to so many.
const MOST_TESTS_SHOWN: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Caveats {
    all: Vec<Caveat>,
    /// Where each cell's are. Those of the whole run are under the empty name.
    #[serde(skip)]
    places: FxHashMap<String, Vec<usize>>,
}

impl From<Vec<Caveat>> for Caveats {
    fn from(all: Vec<Caveat>) -> Self {
        let mut places = FxHashMap::<_, Vec<_>>::default();
        for (place, caveat) in all.iter().enumerate() {
            places.entry(caveat.cell.clone().unwrap_or_default()).or_default().push(place);
        }
        Self { all, places }
    }
}

impl<'de> Deserialize<'de> for Caveats {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Vec::deserialize(from)?.into_iter().map(Caveat::with_stored_cause).collect_vec().into())
    }
}

impl Caveats {
    pub fn iter(&self) -> impl Iterator<Item = &Caveat> {
        self.all.iter()
    }

    /// Those of some cells, and of the whole run.
    pub fn of(&self, cells: &[impl AsRef<str>]) -> Self {
        let places =
            cells.iter().map(AsRef::as_ref).chain([""]).filter_map(|cell| self.places.get(cell));
        places.flatten().map(|&place| self.all[place].clone()).collect_vec().into()
    }

    /// Those of a rated engine and its cells, and of the whole run.
    pub fn of_entrant(&self, plan: &Plan, entrant: &Entrant) -> Self {
        let cells = plan.cells[entrant.cells.clone()].iter().map(|cell| &cell.cell).collect_vec();
        let is_another = |engine: &String| *engine != *entrant.engine;
        self.of(&cells).only(|it| it.cell.is_some() || !it.engine.as_ref().is_some_and(is_another))
    }

    /// That of a cell, unless its games have turned out only to repeat.
    pub fn design_of(&self, cell: &CellInfo) -> Design {
        let repeats = self.of(&[&cell.cell]).iter().any(|it| it.kind == CaveatKind::NoRandomness);
        if repeats { Design::Deterministic } else { cell.design }
    }

    /// For readers who did not design the experiment. Advice follows a full stop or a colon.
    pub fn without_advice(&self) -> Self {
        let fact = |caveat: &Caveat| {
            let end = [". ", ": raise "].iter().filter_map(|mark| caveat.text.find(mark)).min();
            Caveat {
                text: caveat.text[..end.unwrap_or(caveat.text.len())].into(),
                ..caveat.clone()
            }
        };
        self.iter().map(fact).collect_vec().into()
    }

    pub fn only(&self, is_kept: impl Fn(&Caveat) -> bool) -> Self {
        self.iter().filter(|it| is_kept(it)).cloned().collect_vec().into()
    }

    pub fn to_json(&self) -> Value {
        Value::Json(serde_json::to_value(&self.all).expect("caveats are plain data"))
    }

    /// For a column beside a row's estimates: the kinds of those that spoil them.
    pub fn marks(&self) -> Value {
        let kinds = self.iter().filter(|it| it.spoils_results()).map(|it| it.kind);
        kinds.sorted().dedup().map(Named::name).join(", ").into()
    }

    /// Why the games of a cell bear out no verdict at all, if that is so.
    pub fn void(&self) -> Option<String> {
        let is_void = |it: &&Caveat| match (it.kind, it.games.zip(it.total)) {
            (CaveatKind::Forfeits, Some((games, total))) => games == total,
            (CaveatKind::Unplayed, Some((games, total))) => are_most(games, total),
            _ => false,
        };
        let kind = self.iter().find(is_void)?.kind;
        Some(clause(&self.iter().filter(|it| it.kind == kind).collect_vec()))
    }

    /// Why a rule that stopped one cell has shown nothing. It stops as soon as it can, so any pair that
    /// should not have counted may be the one that decided.
    pub fn void_test(&self) -> Option<String> {
        let is_void = |it: &&Caveat| it.is_about_unplayed_games() || it.is_about_repeats();
        self.iter().find(is_void).map(|caveat| clause(&[caveat]))
    }

    /// Whether a leader whose interval begins at this score is the stronger, in the cell that these
    /// are about. The lead must not owe itself to repeats, or to games that were not played.
    pub fn bear_out_a_stronger(&self, least_score: f64) -> bool {
        let unplayed = self.iter().filter(|it| it.is_about_unplayed_games());
        let share: f64 = unplayed.filter_map(|it| Some(it.games? as f64 / it.total? as f64)).sum();
        least_score - share > 0.5 && !self.iter().any(Caveat::is_about_repeats)
    }

    /// A sentence, with the serious ones before its full stop.
    pub fn qualify(&self, verdict: &str) -> String {
        let serious = self.iter().filter(|it| it.severity == Severity::Serious);
        let kinds = serious.sorted_by_key(|it| it.kind).chunk_by(|it| it.kind);
        let clauses = kinds.into_iter().map(|(_, same)| clause(&same.collect_vec())).join(", and ");
        if clauses.is_empty() {
            return verdict.into();
        }
        let link = if verdict.contains(", but ") { "and" } else { "but" };
        let (words, stop) = verdict.strip_suffix('.').map_or((verdict, ""), |words| (words, "."));
        format!("{words}, {link} {clauses}{stop}")
    }

    /// A line for each kind, which names the first cell that has it. The notes come first.
    pub fn lines(&self, plan: &Plan) -> Vec<(Severity, String)> {
        let labels = Labels::of(plan);
        let line = |caveat: &Caveat, more: usize| {
            let Caveat { cell, severity, text, .. } = caveat;
            let cell = cell.as_ref().and_then(|id| plan.cells.iter().find(|cell| cell.cell == *id));
            let line = match cell.map(|cell| labels.describe(cell)) {
                None => text.clone(),
                Some(place) if more == 0 => format!("{place}: {text}"),
                Some(place) => format!("{place} (and {}): {text}", counted(more, "more cell")),
            };
            (*severity, line)
        };
        let mut lines = Vec::new();
        let sorted = self.iter().sorted_by_key(|it| (it.kind, it.cell.is_none())).collect_vec();
        for same in sorted.chunk_by(|a, b| a.kind == b.kind && a.cell.is_some() && b.cell.is_some())
        {
            if same[0].kind != CaveatKind::Test {
                lines.push(line(same[0], same.len() - 1));
                continue;
            }
            lines.extend(same.iter().take(MOST_TESTS_SHOWN).map(|it| line(it, 0)));
            if let more @ 1.. = same.len().saturating_sub(MOST_TESTS_SHOWN) {
                let cells = counted(more, "more cell");
                lines.push((Severity::Note, format!("manifest.json has the tests of {cells}")));
            }
        }
        lines
    }
}

pub(super) fn only_distinct(distinct: u64, all: u64, unit: &str) -> String {
    let verb = if distinct == 1 { "is" } else { "are" };
    format!("only {} of {} {verb} distinct", thousands(distinct), counted(all, unit))
}

/// Serious caveats of one kind, in a few words.
fn clause(same: &[&Caveat]) -> String {
    let count: u64 = same.iter().filter_map(|it| it.games).sum();
    let (games, place) = match same {
        [Caveat { total: Some(1), .. }] => ("the one game".into(), String::new()),
        [Caveat { total: Some(total), .. }] if *total == count => {
            (format!("all {} games", thousands(count)), String::new())
        }
        [Caveat { total: Some(total), .. }] => {
            (format!("{} of {} games", thousands(count), thousands(*total)), String::new())
        }
        _ => (counted(count, "game"), format!(" in {} cells", same.len())),
    };
    let (is, was) = if count == 1 { ("is", "was") } else { ("are", "were") };
    let only_engine = same.iter().map(|caveat| &caveat.engine).all_equal_value();
    match same[0].kind {
        CaveatKind::Forfeits if let Ok(Some(engine)) = only_engine => {
            format!("{engine} forfeited {games}{place}")
        }
        CaveatKind::Forfeits => format!("{games}{place} {was} forfeited"),
        CaveatKind::Unplayed => {
            let is_by_tables = same[0].cause == Some(CaveatCause::Tables);
            let ender = if is_by_tables { "tables" } else { "the opening" };
            format!("{ender} ended {games}{place} before an engine had played a turn")
        }
        CaveatKind::Adjudicated => format!("{games}{place} {was} adjudicated and not played out"),
        CaveatKind::NoRandomness | CaveatKind::FewDistinct
            if same.iter().all(|it| it.pairs.is_some()) =>
        {
            let distinct: u64 = same.iter().filter_map(|it| it.pairs).sum();
            let games: u64 = same.iter().filter_map(|it| it.total).sum();
            only_distinct(distinct, games / 2, "pair") + &place
        }
        CaveatKind::NoRandomness => {
            format!("there is no randomness{place}, so the same games repeat")
        }
        CaveatKind::FewDistinct => format!("only {games}{place} {is} distinct"),
        CaveatKind::OneStart => {
            let is_empty_board =
                same.iter().all(|caveat| caveat.cause == Some(CaveatCause::EmptyBoard));
            let start = if is_empty_board { FROM_THE_EMPTY_BOARD } else { "from one position" };
            format!("all games{place} are {start}, and other openings may turn that around")
        }
        CaveatKind::Fallback => {
            format!("a fallback played for `perfect` wherever its tables did not reach{place}")
        }
        CaveatKind::ReusedList => {
            format!("the test went through its list of openings more than once{place}")
        }
        CaveatKind::Refereeing => "the two sides were not under the same clock".into(),
        CaveatKind::Rough if same[0].cell.is_none() => format!("{TOO_FEW} the interval"),
        CaveatKind::Rough => format!("{TOO_FEW} the interval{place}"),
        _ => same.iter().map(|it| &it.text).join(", and "),
    }
}
