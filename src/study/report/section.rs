//! One part of a report: a question, its answer, and what shows it.

use std::path::Path;

use itertools::Itertools;

use super::answer::{answer, is_match, question};
use super::digest;
use super::figures::{self, Figure};
use super::replays::{self, Replay};
use super::standings;
use super::view::RunView;
use crate::base::error::Result;
use crate::engine::Resources;
use crate::experiment::results::tables::{ClaimRow, PairsRow, StandingRow};
use crate::experiment::results::{CaveatKind, Severity};
use crate::render::board::Scene;
use crate::render::table::{FileRow, Table, counted};
use crate::run::archive::caveats_of;
use crate::run::store::Manifest;

const NO_CAVEATS: &str = "this folder holds no caveats, nor the games to work them out from, so any forfeits, \
    duplicates or rough intervals show only in its CSV files. Repeat its command to see them here";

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
    /// Folded away, each under its title.
    pub tables: Vec<SectionTable>,
    pub boards: Vec<BoardFigure>,
    pub replays: Vec<Replay>,
}

pub struct SectionTable {
    pub title: &'static str,
    /// The file that has all its rows, from the folder of the page. With none, they are all shown.
    pub file: Option<String>,
    pub table: Table<'static>,
    /// For each row of verdicts, the prose under it and the section that it comes from.
    pub notes: Vec<(String, String)>,
}

impl SectionTable {
    pub fn of<R: FileRow>(title: &'static str, table: Table<'static>) -> Self {
        Self { title, file: Some(R::FILE.into()), table, notes: Vec::new() }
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
}

impl Section {
    /// What the tables of a run lend themselves to. `None` for a job that sums up no games.
    pub fn of_run(
        folder: &Path,
        manifest: &Manifest,
        resources: &Resources,
    ) -> Result<Option<Self>> {
        let Some(run) = manifest.job.games() else { return Ok(None) };
        let plan = &run.experiment;
        let caveats = caveats_of(folder, manifest);
        let has_caveats = caveats.is_some();
        let view = RunView { caveats: caveats.unwrap_or_default(), ..RunView::read(folder, run)? };
        let distinct = match &view.summary[..] {
            [row, ..] if plan.cells.len() == 1 && row.distinct_games.is_some() => {
                let verb = if row.distinct_games == Some(1) { "is" } else { "are" };
                format!(", of which {} {verb} distinct,", digest::distinct_games(row))
            }
            _ => String::new(),
        };
        let question = question(&view);
        let about = Some(plan.description.trim_end_matches('.'))
            .filter(|it| !it.is_empty() && **it != question);
        let size = format!(
            "{}This rests on {}{distinct} in {}.",
            about.map(|about| format!("{about}. ")).unwrap_or_default(),
            counted(run.count(), "game"),
            counted(plan.cells.len(), "cell")
        );
        let sides = view.sides_table().filter(|_| is_match(&view));
        let claimed_cell = plan.claims.first().map(|claim| claim.measurement.cells[0]);
        let main_cell = claimed_cell.or(standings::closest_cell(&view)).unwrap_or(0);
        let replays =
            manifest.job.played().map(|run| replays::of(folder, run, main_cell, resources));
        let mut section = Self {
            name: plan.name.clone(),
            question,
            answer: answer(&view),
            figures: figures::of_run(&view),
            caveats: match has_caveats {
                // A lone cell needs no naming, and the answer tells of its test.
                true if plan.cells.len() == 1 => view
                    .caveats
                    .iter()
                    .filter(|it| it.kind != CaveatKind::Test)
                    .sorted_by_key(|it| it.kind)
                    .map(|it| (it.severity, it.text.clone()))
                    .collect(),
                true => view.caveats.lines(plan),
                false => vec![(Severity::Warning, NO_CAVEATS.into())],
            },
            lead: SectionTable::of_verdicts(&view.claims, view.claims_table())
                .or(sides.map(|table| SectionTable::of::<PairsRow>("Results by side", table))),
            paragraphs: vec![size],
            replays: replays.transpose()?.unwrap_or_default(),
            ..Self::default()
        };
        if let Some(scores) = standings::against_rungs(&view) {
            let ratings = digest::standings(&view.standings, true);
            let has_steps = view.standings.len() > 1;
            section.lead = has_steps.then(|| SectionTable::of::<StandingRow>("Ratings", ratings));
            section.paragraphs = vec![standings::method(&view)];
            section.fold("Scores against the rungs", &view.summary, |_| scores);
        } else if !view.summary.is_empty() {
            let digest = view.usual_digest();
            let shared = view.shared_settings(&digest.shared);
            let shared = shared.replace("engine = ", &format!("{} = ", plan.word_for_player()));
            if !shared.is_empty() {
                section.paragraphs.push(format!("All cells have {shared}."));
            }
            section.fold("Cells", &view.summary, |_| view.cells_table(digest.table));
        }
        section.paragraphs.splice(..0, digest::overall(&view.overall).into_iter().skip(1));
        section.fold("Ratings", &view.ratings, |rows| view.headed(digest::ratings(rows)));
        section.fold("Contrasts", &view.contrasts, |_| view.contrasts_table());
        Ok(Some(section))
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
