//! A folder's page, and its figures as PDF.

use std::path::Path;

use itertools::Itertools;

use super::row_types::sections;
use crate::base::error::Result;
use crate::base::input::choose;
use crate::engine::Resources;
use crate::run::store::{Folder, Job, Keep, Manifest, check_tables};
use crate::study::report::figures::PrintSize;
use crate::study::report::{PAGE, Page};
use crate::study::reproduce;

/// In points. Smaller text is hard to read on paper.
const SMALL_TEXT: f64 = 6.0;

pub struct PrintJob<'a> {
    /// The figures' names, or `all`.
    pub names: &'a [String],
    pub size: PrintSize,
    pub has_titles: bool,
}

/// Adds the report to a folder, and gives the names of its files.
pub fn report(path: &Path) -> Result<Vec<String>> {
    let (mut folder, manifest) = open_finished(path)?;
    page(path, &manifest)?.write(&mut folder)?;
    let files = folder.staged_in("");
    folder.commit(manifest, Keep::AllButFigures, None).map(|_| files)
}

/// Writes a folder's report again if it has one, as new tables outdate it. Those are safe by
/// now, so a failure is only a warning, which it gives.
pub fn refresh_report(path: &Path) -> Option<String> {
    Folder::finished_job(path).ok()?.files.iter().find(|name| *name == PAGE)?;
    let Err(cause) = report(path) else { return None };
    let page = path.join(PAGE);
    Some(format!("{} is out of date, and cannot be drawn again: {cause}", page.display()))
}

/// Adds PDFs to a folder, where a later report leaves them alone, and gives their names.
pub fn print_figures(
    path: &Path,
    order: &PrintJob,
    warnings: &mut Vec<String>,
) -> Result<Vec<String>> {
    let (mut folder, manifest) = open_finished(path)?;
    let sections = page(path, &manifest)?.sections;
    let figures = sections.into_iter().flat_map(|section| section.figures).collect_vec();
    let stems = figures.iter().map(|figure| figure.file_stem()).collect_vec();
    let each = stems.iter().enumerate().map(|(index, stem)| (&**stem, index..index + 1));
    let choices = each.chain([("all", 0..stems.len())]).collect_vec();
    let named = |name: &String| {
        let stem = Path::new(name.trim()).file_stem().unwrap_or_default();
        choose("figure", &stem.to_string_lossy(), &choices).cloned()
    };
    let chosen: Vec<_> = order.names.iter().map(named).try_collect()?;
    for index in chosen.into_iter().flatten().unique() {
        let name = format!("pdf/{}.pdf", stems[index]);
        let (pdf, text_size) = figures[index].pdf(order.size, order.has_titles);
        if text_size < SMALL_TEXT {
            warnings
                .push(format!("{name} fits only with text of {text_size:.1} points: raise --size"));
        }
        folder.write(&name, |to| to.write_all(&pdf))?;
    }
    let files = folder.staged_in("");
    folder.commit(manifest, Keep::Everything, None).map(|_| files)
}

fn open_finished(path: &Path) -> Result<(Folder, Manifest)> {
    let seen = Folder::finished_job(path)?;
    let folder = Folder::open(path)?;
    // Another job may have finished there before the lock was taken.
    let manifest = folder.finished.clone().unwrap_or(seen);
    Ok((folder, manifest))
}

fn page(path: &Path, manifest: &Manifest) -> Result<Page> {
    check_tables(path, manifest)?;
    match manifest.job {
        Job::Reproduce(_) => reproduce::page(path, manifest, &Resources::default()),
        _ => Ok(Page::new(manifest, sections(path, manifest)?)),
    }
}
