//! The report of a finished folder, with whatever each feature has to add to it.

use std::path::Path;

use crate::engine::Resources;
use crate::error::Result;
use crate::report::{Page, Section};
use crate::reproduce;
use crate::review::blunders;
use crate::store::{Folder, Keep, Manifest};

/// Adds the report to a folder, and gives the names of its files.
pub fn report(path: &Path) -> Result<Vec<String>> {
    let manifest = Folder::finished_run(path)?;
    let mut folder = Folder::open(path)?;
    page(path, &manifest)?.write(&mut folder)?;
    let files = folder.staged_in("");
    folder.commit(manifest, Keep::AllButFigures).map(|()| files)
}

fn page(path: &Path, manifest: &Manifest) -> Result<Page> {
    let resources = Resources::default();
    if manifest.kind.is_reproduction() {
        return reproduce::page(path, manifest, &resources);
    }
    let mut section = Section::of_run(path, manifest, &resources)?;
    blunders::add_to_section(&mut section, path)?;
    Ok(Page::new(manifest, vec![section]))
}
