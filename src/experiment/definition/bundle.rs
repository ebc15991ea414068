//! An experiment as a result folder keeps it: its keys after every flag, and copies of the small
//! files that it read. That is enough to play it again on another machine.

use std::path::Path;

use itertools::Itertools;
use toml_writer::{ToTomlKey, ToTomlValue};

use super::fields::{Field, Fields};
use super::keys;
use crate::base::input::UsedFile;

/// Its paths from the result folder.
pub const BUNDLE_FOLDER: &str = "experiment/";
pub const BUNDLED_EXPERIMENT: &str = "experiment/experiment.toml";

pub const HEADING: &str =
    "# What was played into the folder above. `millstat run FOLDER --out NEW` repeats it.";

/// Each file's path from the result folder, and its content.
pub fn bundle(fields: &Fields, used: Vec<(String, UsedFile)>) -> Vec<(String, Vec<u8>)> {
    let (mut files, mut places) = (Vec::new(), String::new());
    for (name, file) in used {
        let place = match file {
            UsedFile::At(path) => path.display().to_string(),
            UsedFile::Commit(commit) => commit,
            UsedFile::Copied(content) => {
                let copy = format!("{}-{}", files.len() + 1, plain_file_name(&name));
                files.push((format!("{BUNDLE_FOLDER}{copy}"), content));
                copy
            }
        };
        places += &format!("{} = {}\n", name.to_toml_key(), place.to_toml_value());
    }

    let kept = fields.iter().filter(|field| ![keys::FILES, keys::QUICK].contains(&&*field.key));
    let kept = kept.sorted_by_key(|field| field.key != keys::FORMAT.name);
    let (sections, keys): (Vec<_>, Vec<_>) =
        kept.partition(|field| field.tables().is_ok_and(|it| !it.is_empty()));
    let mut text = format!("{HEADING}\n{}\n", keys.into_iter().map(assignment).join("\n"));
    for field in sections {
        let [open, close] = if field.is_list { ["[[", "]]"] } else { ["[", "]"] };
        for table in field.tables().unwrap_or_default() {
            let assignments = table.iter().map(assignment).join("\n");
            text += &format!("\n{open}{}{close}\n{assignments}\n", field.key);
        }
    }
    if !places.is_empty() {
        text += &format!("\n# Where the files that are named above lie now.\n[files]\n{places}");
    }
    files.push((BUNDLED_EXPERIMENT.into(), text.into()));
    files
}

fn assignment(field: &Field) -> String {
    let inline = |table: &Fields| format!("{{ {} }}", table.iter().map(assignment).join(", "));
    let tables = field.tables().unwrap_or_default().iter().map(inline);
    let items =
        field.list().unwrap_or_default().iter().map(|text| value(text)).chain(tables).join(", ");
    let [open, close] = if field.is_list { ["[", "]"] } else { [""; 2] };
    format!("{} = {open}{items}{close}", field.written.to_toml_key())
}

/// Every value is read as text, so quotes are left out only where the text stays the same.
fn value(text: &str) -> String {
    let is_number =
        text.parse::<f64>().is_ok_and(|it| it.abs() < 1e15 && (it + 0.0).to_string() == text);
    if is_number || text.parse::<bool>().is_ok() { text.to_owned() } else { text.to_toml_value() }
}

/// The copy of a text is plain, even if the file was compressed.
fn plain_file_name(name: &str) -> String {
    let name =
        Path::new(name.trim_end_matches(".gz")).file_name().unwrap_or_default().to_string_lossy();
    let safe = |c: char| if c.is_ascii_alphanumeric() || "._".contains(c) { c } else { '-' };
    name.chars().take(60).map(safe).collect()
}
