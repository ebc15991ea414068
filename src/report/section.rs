//! One experiment's part of a report.

use std::path::Path;

use itertools::Itertools;

use super::digest;
use super::figures::{self, Figure};
use super::numbers::thousands;
use super::replays::{self, Replay};
use crate::engine::Resources;
use crate::error::Result;
use crate::results::tables::{ClaimRow, ContrastRow, CrossRow, RatingRow, SummaryRow};
use crate::store::Manifest;
use crate::table::{Table, read_rows};

#[derive(Default)]
pub struct Section {
    pub title: String,
    pub text: String,
    /// Shown before the figures.
    pub lead: Option<Table<'static>>,
    pub figures: Vec<Figure>,
    /// Folded away after them, each under its title.
    pub tables: Vec<(&'static str, Table<'static>)>,
    pub replays: Vec<Replay>,
}

impl Section {
    /// What the tables of a run lend themselves to.
    pub fn of_run(folder: &Path, manifest: &Manifest, resources: &Resources) -> Result<Self> {
        let (plan, games) =
            (&manifest.experiment, manifest.cells.iter().map(|cell| cell.games).sum());
        let cells = if plan.cells.len() == 1 { "cell" } else { "cells" };
        let size = format!("{} games in {} {cells}.", thousands(games), plan.cells.len());
        let sentences =
            [plan.description.trim_end_matches('.'), if games > 0 { &size } else { "" }];
        let claims: Vec<ClaimRow> = read_rows(folder)?;
        let mut section = Self {
            title: "Results".into(),
            text: sentences.iter().filter(|text| !text.is_empty()).join(". "),
            lead: (!claims.is_empty()).then(|| digest::claims(&claims)),
            figures: figures::of_run(folder)?,
            tables: Vec::new(),
            replays: replays::of(folder, manifest, resources)?,
        };
        section.fold::<SummaryRow>("Cells", &read_rows(folder)?, digest::summary);
        section.fold::<RatingRow>("Ratings", &read_rows(folder)?, digest::ratings);
        section.fold::<CrossRow>("Cross table", &read_rows(folder)?, digest::cross_table);
        section.fold::<ContrastRow>("Contrasts", &read_rows(folder)?, digest::contrasts);
        Ok(section)
    }

    /// Adds a table, unless it has no rows.
    pub fn fold<R>(&mut self, title: &'static str, rows: &[R], digest: fn(&[R]) -> Table<'static>) {
        self.tables.extend((!rows.is_empty()).then(|| (title, digest(rows))));
    }
}
