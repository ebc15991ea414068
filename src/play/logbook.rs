//! A games file that grows by one game at a time, in whatever form it was last saved.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use crate::disk::check_has_folder;
use crate::error::{OnPath, Result, bad_input};
use crate::input::file;
use crate::input::sheet::Sheet;
use crate::store::Manifest;
use crate::table::Value;

const NEEDED: [&str; 5] = ["variant", "first", "second", "result", "moves"];
const COLUMNS: &str = "game,variant,first,second,result,ending,turns,moves,hints,undos";

pub struct Logbook {
    path: PathBuf,
    /// `None` while there is nothing in the file.
    header: Option<Vec<String>>,
    separator: u8,
    pub games: u64,
}

impl Logbook {
    /// Checks that a game can be added, and changes nothing.
    pub fn open(path: &Path) -> Result<Self> {
        let (name, folder) = (path.display().to_string(), path.parent().unwrap_or(Path::new("")));
        let mut book = Self { path: path.to_owned(), header: None, separator: b',', games: 0 };
        check_has_folder(path)?;
        if fs::metadata(path).map_or(true, |file| file.is_file() && file.len() == 0) {
            return Ok(book);
        }
        let is_listed = |run: Manifest| run.files.iter().any(|file| path.ends_with(file));
        if Manifest::read(folder)?.is_some_and(is_listed) {
            return Err(bad_input!("{name} belongs to the run beside it: name a file of your own"));
        }
        let is_header =
            |header: &[String]| NEEDED.iter().all(|it| header.contains(&it.to_string()));
        let mut sheet = Sheet::find(file::open(path)?, &name, is_header)?.ok_or_else(|| {
            bad_input!("{name} is no games file: it needs the columns {}", NEEDED.join(", "))
        })?;
        let mut magic = [0; 2];
        let opened = File::options().read(true).append(true).open(path);
        opened
            .and_then(|mut file| file.read_exact(&mut magic))
            .map_err(|cause| bad_input!("cannot add to {name}: {cause}"))?;
        if magic == file::GZIP {
            return Err(bad_input!("{name} is compressed: unpack it, or name another file"));
        }
        while sheet.next_row()?.is_some() {
            book.games += 1;
        }
        Ok(Self { header: Some(sheet.header().to_vec()), separator: sheet.separator, ..book })
    }

    /// Adds a row. `value` gives what belongs in a column of a given name.
    pub fn append(self, value: impl Fn(&str) -> Value) -> Result<()> {
        let old =
            if self.path.exists() { fs::read(&self.path).on(&self.path)? } else { Vec::new() };
        let encode = |text: &str| match old[..] {
            [0xff, 0xfe, ..] => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            [0xfe, 0xff, ..] => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.as_bytes().to_vec(),
        };
        let has = |text: &&str| memchr::memmem::find(&old, &encode(text)).is_some();
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(has).unwrap_or("\n");
        let lead = match &self.header {
            None => format!("{COLUMNS}\n"),
            Some(_) if old.ends_with(&encode(line_end)) => String::new(),
            Some(_) => line_end.into(),
        };
        let header = self.header.unwrap_or_else(|| COLUMNS.split(',').map(str::to_owned).collect());
        let mut writer =
            csv::WriterBuilder::new().delimiter(self.separator).from_writer(Vec::new());
        let fields = header.iter().map(|column| value(column).csv_text());
        writer.write_record(fields).expect("memory takes any record");
        let row = String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default();
        let added = encode(&format!("{lead}{}{line_end}", row.trim_end_matches('\n')));
        let file = File::options().create(true).append(true).open(&self.path);
        file.and_then(|mut file| file.write_all(&added)).on(&self.path)
    }
}
