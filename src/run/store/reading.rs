//! Reading a folder's manifest, of any format.

use std::io::ErrorKind;
use std::path::Path;

use serde::Deserialize;

use super::format_1;
use super::manifest::{FORMAT_VERSION, MANIFEST, Manifest};
use crate::base::error::{Result, bad_input};

#[derive(Deserialize)]
struct Origin {
    program: String,
    format_version: u32,
}

/// `None` if there is none, or it is some other program's.
pub fn read_manifest(folder: &Path) -> Result<Option<Manifest>> {
    let path = folder.join(MANIFEST);
    let name = path.display();
    let text = match std::fs::read(&path) {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        read => read.map_err(|cause| bad_input!("cannot read {name}: {cause}"))?,
    };
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
    let damaged = |cause: &dyn std::fmt::Display| bad_input!("{name} is damaged: {cause}");
    let format = match serde_json::from_slice::<Origin>(text) {
        Ok(origin) if origin.program == env!("CARGO_PKG_NAME") => origin.format_version,
        Err(cause) if String::from_utf8_lossy(text).contains("\"millstat\"") => {
            return Err(damaged(&cause));
        }
        Ok(_) | Err(_) => return Ok(None),
    };
    let manifest = match format {
        ..=1 => format_1::read(text),
        FORMAT_VERSION => serde_json::from_slice(text),
        _ => Err(bad_input!(
            "{name} has format {format}, and this release reads up to {FORMAT_VERSION}: update millstat"
        ))?,
    };
    let manifest = manifest.map_err(|cause| damaged(&cause))?;
    if let Some(games) = manifest.job.games() {
        games.experiment.check().map_err(|cause| damaged(&cause))?;
    }
    Ok(Some(manifest))
}
