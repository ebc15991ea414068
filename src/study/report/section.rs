//! One part of a report: a question, its answer, and what shows it.

use std::path::Path;

use itertools::Itertools;

use super::answer::{answer, question};
use super::digest;
use super::figures::{self, Figure};
use super::replays::{self, Replay};
use super::view::RunView;
use crate::base::error::Result;
use crate::engine::Resources;
use crate::experiment::results::Severity;
use crate::experiment::results::tables::ClaimRow;
use crate::render::board::Scene;
use crate::render::table::{Table, thousands};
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
    pub lead: Option<Table<'static>>,
    /// Prose under each row of `lead`.
    pub row_notes: Vec<String>,
    pub paragraphs: Vec<String>,
    /// Folded away, each under its title.
    pub tables: Vec<(&'static str, Table<'static>)>,
    pub boards: Vec<BoardFigure>,
    pub replays: Vec<Replay>,
}

/// A position to look at.
pub struct BoardFigure {
    pub title: String,
    pub caption: String,
    pub scene: Scene,
}

impl Section {
    /// What the tables of a run lend themselves to.
    pub fn of_run(folder: &Path, manifest: &Manifest, resources: &Resources) -> Result<Self> {
        let plan = &manifest.experiment;
        let manifest = &Manifest { caveats: caveats_of(folder, manifest), ..manifest.clone() };
        let (view, games) =
            (RunView::read(folder, manifest)?, manifest.cells.iter().map(|cell| cell.games).sum());
        let distinct = match &view.summary[..] {
            [row, ..] if plan.cells.len() == 1 && row.distinct_games.is_some() => {
                format!(", of which {} are distinct", digest::distinct_games(row))
            }
            _ => String::new(),
        };
        let question = question(&view);
        let about = Some(plan.description.trim_end_matches('.'))
            .filter(|it| !it.is_empty() && **it != question);
        let size = format!(
            "{}This rests on {} games{distinct}{} in {} {}.",
            about.map(|about| format!("{about}. ")).unwrap_or_default(),
            thousands(games),
            if distinct.is_empty() { "" } else { "," },
            thousands(plan.cells.len() as u64),
            if plan.cells.len() == 1 { "cell" } else { "cells" }
        );
        let mut section = Self {
            name: plan.name.clone(),
            question,
            answer: answer(&view),
            figures: figures::of_run(&view),
            caveats: match manifest.caveats {
                // A lone cell needs no naming.
                Some(_) if plan.cells.len() == 1 => view
                    .caveats
                    .iter()
                    .sorted_by_key(|it| it.kind)
                    .map(|it| (it.severity, it.text.clone()))
                    .collect(),
                Some(_) => view.caveats.lines(plan),
                None => vec![(Severity::Warning, NO_CAVEATS.into())],
            },
            lead: (!view.claims.is_empty()).then(|| view.claims_table()),
            paragraphs: vec![size],
            replays: replays::of(folder, manifest, resources)?,
            ..Self::of_verdicts(&view.claims)
        };
        if !view.summary.is_empty() {
            let digest =
                digest::summary(&view.summary, &digest::usual_metrics(plan, &view.summary));
            section.paragraphs.extend(
                (!digest.shared.is_empty()).then(|| format!("All cells have {}.", digest.shared)),
            );
            section.tables.push(("Cells", view.cells_table(digest.table)));
        }
        section.paragraphs.splice(..0, digest::overall(&view.overall).into_iter().skip(1));
        section.fold("Ratings", &view.ratings, digest::ratings);
        section
            .tables
            .extend((!view.contrasts.is_empty()).then(|| ("Contrasts", view.contrasts_table())));
        Ok(section)
    }

    /// Nothing but the verdicts, each with its claim in words and its reason.
    pub fn of_verdicts(claims: &[ClaimRow]) -> Self {
        let note = |row: &ClaimRow| match row.text.trim_end_matches('.') {
            "" => digest::trace(row),
            text => format!("Claim: {text}. {}", digest::trace(row)),
        };
        Self {
            lead: (!claims.is_empty()).then(|| digest::claims(claims)),
            row_notes: claims.iter().map(note).collect(),
            ..Self::default()
        }
    }

    /// Adds a table, unless it has no rows.
    pub fn fold<R>(&mut self, title: &'static str, rows: &[R], digest: fn(&[R]) -> Table<'static>) {
        self.tables.extend((!rows.is_empty()).then(|| (title, digest(rows))));
    }
}
