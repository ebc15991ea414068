//! A folder's page, and its figures as PDF.

use std::path::Path;

use itertools::{Itertools, iproduct};

use super::absent::why_absent;
use super::methods::methods_of;
use super::row_types::sections;
use crate::base::error::{Result, bad_input};
use crate::base::input::{Named, choose};
use crate::engine::Resources;
use crate::experiment::metrics::Metric;
use crate::run::store::{Folder, Job, Keep, Manifest, check_tables};
use crate::study::report::figures::PrintSize;
use crate::study::report::methods::METHODS;
use crate::study::report::{PAGE, Page};
use crate::study::reproduce;

/// In points. Smaller text is hard to read on paper.
const SMALL_TEXT: f64 = 6.0;

pub struct PrintJob<'a> {
    /// The figures' names, or `all`.
    pub names: &'a [String],
    pub metrics: &'a [Metric],
    pub size: PrintSize,
    pub has_titles: bool,
}

/// Adds the report to a folder, and gives the names of its files. It draws these further metrics, and
/// any that earlier reports of the folder drew.
pub fn report(path: &Path, metrics: &[Metric], warnings: &mut Vec<String>) -> Result<Vec<String>> {
    let (mut folder, mut manifest) = open_finished(path)?;
    page(path, &mut manifest, metrics)?.write(&methods_of(path, &manifest)?, &mut folder)?;
    let is_foreign = folder.reserve([METHODS]).is_err();
    warnings
        .extend(is_foreign.then(|| format!("{METHODS} is not millstat's, so it is left alone")));
    let files = folder.staged_in("");
    folder.commit(manifest, Keep::AllButFigures, None).map(|_| files)
}

/// Writes a folder's report again if it has one, as new tables outdate it. Those are safe by
/// now, so a failure is only a warning, which it gives.
pub fn refresh_report(path: &Path) -> Option<String> {
    Folder::finished_job(path).ok()?.files.iter().find(|name| *name == PAGE)?;
    let Err(cause) = report(path, &[], &mut Vec::new()) else { return None };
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
    let stem = |name: &String| {
        Path::new(name.trim()).file_stem().unwrap_or_default().display().to_string()
    };
    let names = order.names.iter().map(stem).collect_vec();
    let metrics =
        names.iter().filter_map(|name| metric_in(name)).chain(order.metrics.iter().copied());
    let sections = page(path, &mut manifest.clone(), &metrics.collect_vec())?.sections;
    let figures = sections.into_iter().flat_map(|section| section.figures).collect_vec();
    let stems = figures.iter().map(|figure| figure.file_stem()).collect_vec();
    let each = stems.iter().enumerate().map(|(index, stem)| (&**stem, index..index + 1));
    let choices = each.chain([("all", 0..stems.len())]).collect_vec();
    let named = |name: &String| {
        let explained =
            |unknown| why_absent(name, path, &manifest).map_or(unknown, |why| bad_input!("{why}"));
        choose("figure", name, &choices).cloned().map_err(explained)
    };
    let chosen: Vec<_> = names.iter().map(named).try_collect()?;
    let chosen = chosen.into_iter().flatten().collect_vec();
    // With --metric, a name also stands for the same figure of that metric.
    let of_metrics = iproduct!(&chosen, order.metrics).filter_map(|(&index, metric)| {
        stems.iter().position(|stem| *stem == format!("{}-{}", stems[index], metric.name()))
    });
    for index in chosen.iter().copied().chain(of_metrics).unique() {
        let name = format!("pdf/{}.pdf", stems[index]);
        let (pdf, text_size) = figures[index].pdf(order.size, order.has_titles);
        if text_size < SMALL_TEXT {
            warnings
                .push(format!("{name} fits only with text of {text_size:.1} points: raise --size"));
        }
        warnings.extend(figures[index].doubt.iter().map(|doubt| format!("{name}: {doubt}")));
        folder.write(&name, |to| to.write_all(&pdf))?;
    }
    let files = folder.staged_in("");
    folder.commit(manifest, Keep::Everything, None).map(|_| files)
}

fn open_finished(path: &Path) -> Result<(Folder, Manifest)> {
    Folder::finished_job(path)?;
    let folder = Folder::open(path)?;
    // Another job may have finished there before the lock was taken.
    let manifest = folder.finished.clone().map_or_else(|| Folder::finished_job(path), Ok)?;
    Ok((folder, manifest))
}

/// The manifest gains these metrics. One that gives no figure is refused.
fn page(path: &Path, manifest: &mut Manifest, metrics: &[Metric]) -> Result<Page> {
    check_tables(path, manifest)?;
    let drawn = manifest.drawn_metrics.iter().chain(metrics).copied();
    manifest.drawn_metrics = drawn.unique_by(|metric| metric.name()).collect();
    let page = match manifest.job {
        Job::Reproduce(_) => reproduce::page(path, manifest, &Resources::default())?,
        _ => Page::new(manifest, sections(path, manifest)?),
    };
    let figures = || page.sections.iter().flat_map(|section| &section.figures);
    let is_drawn = |metric: &&Metric| figures().any(|it| metric_in(&it.name) == Some(**metric));
    let Some(metric) = metrics.iter().find(|metric| !is_drawn(metric)) else { return Ok(page) };
    let why = match manifest.job {
        Job::Exam(_) | Job::Review(_) => format!("it is {}", manifest.job.description()),
        _ => "none of its games counts towards that".into(),
    };
    Err(bad_input!("--metric: {} has no figure of `{}`, as {why}", path.display(), metric.name()))
}

/// The one that a figure's name ends in. `by-turn_limit` is a line over that rule.
fn metric_in(name: &str) -> Option<Metric> {
    let (_, metric) = name.rsplit_once('-').filter(|(kind, _)| !kind.ends_with("by"))?;
    Metric::all().find(|it| it.name() == metric)
}
