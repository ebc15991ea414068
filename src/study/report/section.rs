//! One part of a report: a question, its answer, and what shows it.

use std::path::Path;

use itertools::{Itertools, chain};

use super::answer::{answer, is_match, question};
use super::digest;
use super::figures::{self, Figure};
use super::parity::ParityEffects;
use super::replays::{self, Replay};
use super::standings;
use super::view::RunView;
use crate::base::error::Result;
use crate::engine::Resources;
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::{ClaimRow, PairsRow, ParityRow, StandingRow, SummaryRow};
use crate::experiment::results::{Caveat, CaveatKind, Severity};
use crate::render::board::Scene;
use crate::render::table::{FileRow, Table, counted};
use crate::run::archive::caveats_of;
use crate::run::store::Manifest;

const NO_CAVEATS: &str = "this folder holds no caveats, nor the games to work them out from, so any forfeits, \
    duplicates or uncertain intervals show only in its CSV files. Repeat its command to see them here";

#[derive(Default)]
pub struct Section {
    /// What links to it say.
    pub name: String,
    pub question: String,
    pub answer: String,
    pub caveats: Vec<(Severity, String)>,
    /// The first follows the answer and its caveats at once.
    pub figures: Vec<Figure>,
    /// What stands between the first figure and the others.
    pub lead: Option<SectionTable>,
    pub paragraphs: Vec<String>,
    /// Commands and the like, which are set as they are.
    pub to_copy: Vec<String>,
    /// Folded away, each under its title.
    pub tables: Vec<SectionTable>,
    pub boards_title: &'static str,
    pub boards: Vec<BoardFigure>,
    pub replays_title: &'static str,
    pub replays: Vec<Replay>,
}

pub struct SectionTable {
    pub title: &'static str,
    /// The file that has all its rows, from the folder of the page. With none, they are all shown.
    pub file: Option<String>,
    pub table: Table<'static>,
    /// For each row of verdicts, the prose under it and the section that it comes from.
    pub notes: Vec<(String, String)>,
    /// What makes some of its intervals uncertain, as a clause.
    pub doubt: Option<String>,
}

impl SectionTable {
    pub fn of<R: FileRow>(title: &'static str, table: Table<'static>) -> Self {
        Self { title, file: Some(R::FILE.into()), table, notes: Vec::new(), doubt: None }
    }

    /// Each verdict with its claim in words and its reason.
    pub fn of_verdicts(claims: &[ClaimRow], table: Table<'static>) -> Option<Self> {
        let note = |row: &ClaimRow| {
            let section = if row.experiment.is_empty() { &row.claim } else { &row.experiment };
            let prose = match row.text.trim_end_matches('.') {
                "" => digest::trace(row),
                text => format!("Claim: {text}. {}", digest::trace(row)),
            };
            (prose, section.clone())
        };
        let notes = claims.iter().map(note).collect();
        (!claims.is_empty()).then(|| Self { notes, ..Self::of::<ClaimRow>("Verdicts", table) })
    }
}

/// A position to look at.
pub struct BoardFigure {
    pub title: String,
    pub caption: String,
    pub scene: Scene,
    /// The id of its game's replay.
    pub replay: Option<String>,
}

impl Section {
    /// What the tables of a run lend themselves to, with the figures of any further metrics that are
    /// `asked` for. `None` for a job that sums up no games.
    pub fn of_run(
        folder: &Path,
        manifest: &Manifest,
        asked: &[Metric],
        resources: &Resources,
    ) -> Result<Option<Self>> {
        let Some(run) = manifest.job.games() else { return Ok(None) };
        let plan = &run.experiment;
        let caveats = caveats_of(folder, manifest);
        let has_caveats = caveats.is_some();
        let view = RunView::read(folder, run, asked)?;
        let view = RunView { caveats: caveats.unwrap_or_default(), ..view };
        let sides = view.sides_table().filter(|_| is_match(&view));
        let claimed_cell = plan.claims.first().map(|claim| claim.measurement.cells[0]);
        let main_cell = claimed_cell.or(standings::closest_cell(&view)).unwrap_or(0);
        let mut section = Self {
            name: plan.name.clone(),
            question: question(&view),
            answer: answer(&view),
            figures: figures::of_run(&view, asked),
            caveats: match has_caveats {
                true => leading_caveats(&view),
                false => vec![(Severity::Warning, NO_CAVEATS.into())],
            },
            lead: SectionTable::of_verdicts(&view.claims, view.claims_table())
                .or(sides.map(|table| SectionTable::of::<PairsRow>("Results by side", table))),
            paragraphs: digest::overall(&view.overall).into_iter().skip(1).collect(),
            replays_title: "Games to replay",
            replays: replays::of(folder, manifest, main_cell, resources)?,
            ..Self::default()
        };
        match standings::against_rungs(&view) {
            Some(scores) => section.add_standings(&view, scores),
            None => section.add_cells(&view),
        }
        section.fold("Ratings", &view.ratings, |rows| view.headed(digest::ratings(rows)));
        section.fold("Contrasts", &view.contrasts, |_| view.contrasts_table());
        let parity = ParityEffects::of(&view, plan.main_metric());
        if !parity.all.is_empty() {
            section.tables.push(SectionTable::of::<ParityRow>("The parity effect", parity.table()));
        }
        let others = asked.iter().filter(|&&metric| metric != plan.main_metric());
        section.paragraphs.extend(others.filter_map(|&it| ParityEffects::of(&view, it).in_words()));
        Ok(Some(section))
    }

    fn add_standings(&mut self, view: &RunView, scores: Table<'static>) {
        let ratings = digest::standings(&view.standings, true);
        let has_steps = view.standings.len() > 1;
        self.lead = has_steps.then(|| SectionTable::of::<StandingRow>("Ratings", ratings));
        self.paragraphs.push(standings::method(view));
        self.fold("Scores against the rungs", &view.summary, |_| scores);
    }

    fn add_cells(&mut self, view: &RunView) {
        self.paragraphs.push(size(view));
        if view.summary.is_empty() {
            return;
        }
        let digest = view.usual_digest();
        let shared = view.shared_settings(&digest.shared);
        let shared = shared.replace("engine = ", &format!("{} = ", view.plan.word_for_player()));
        if !shared.is_empty() {
            self.paragraphs.push(format!("All cells have {shared}."));
        }
        let table = SectionTable::of::<SummaryRow>("Cells", view.cells_table(digest.table));
        let doubt = view.doubt(digest::usual_metrics(view.plan, &view.summary));
        self.tables.push(SectionTable { doubt, ..table });
    }

    pub fn replays_id(&self) -> String {
        format!("{}-replays", self.name)
    }

    /// Adds a table, unless it has no rows.
    pub fn fold<R: FileRow>(
        &mut self,
        title: &'static str,
        rows: &[R],
        digest: impl FnOnce(&[R]) -> Table<'static>,
    ) {
        self.tables.extend((!rows.is_empty()).then(|| SectionTable::of::<R>(title, digest(rows))));
    }

    /// The names of the files behind its tables.
    pub fn files(&mut self) -> impl Iterator<Item = &mut Option<String>> {
        self.lead.iter_mut().chain(&mut self.tables).map(|table| &mut table.file)
    }
}

/// Those that bear on the answer. A rough interval is told of beside its own figure.
fn leading_caveats(view: &RunView) -> Vec<(Severity, String)> {
    let has_own_place = |it: &Caveat| it.kind == CaveatKind::Rough && view.plan.rating.is_none();
    let caveats = view.caveats.only(|it| !has_own_place(it));
    if view.plan.cells.len() > 1 {
        return caveats.lines(view.plan);
    }
    // A lone cell needs no naming, and the answer tells of its test.
    let shown = caveats.iter().filter(|it| it.kind != CaveatKind::Test);
    shown.sorted_by_key(|it| it.kind).map(|it| (it.severity, it.text.clone())).collect()
}

/// What the run is, and how many games and openings it rests on.
fn size(view: &RunView) -> String {
    let plan = view.plan;
    let about = Some(plan.description.trim_end_matches('.'));
    let about = about.filter(|it| !it.is_empty() && **it != question(view));
    let distinct = match &view.summary[..] {
        [row, ..] if plan.cells.len() == 1 && row.distinct_games.is_some() => {
            let verb = if row.distinct_games == Some(1) { "is" } else { "are" };
            format!(", of which {} {verb} distinct,", digest::distinct_games(row))
        }
        _ => String::new(),
    };
    let games = counted(view.games.iter().sum::<u64>(), "game");
    let size = format!("This rests on {games}{distinct} in {}.", counted(plan.cells.len(), "cell"));
    let openings = view.clusters().and_then(|clusters| clusters.in_words());
    chain!(about.map(|about| format!("{about}.")), [size], openings).join(" ")
}
