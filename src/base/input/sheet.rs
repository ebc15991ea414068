//! Tables as spreadsheets save them: any usual separator, a title above the header, blank rows,
//! stray spaces, and columns in any order and letter case. Rows are streamed.

use std::fmt::Display;
use std::io::{self, Chain, Cursor, Read};

use csv::{ByteRecord, Reader, ReaderBuilder};
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::value::quoted;
use crate::base::error::{Error, Result, bad_input};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header must lie within this many lines and bytes of the top.
const HEAD_LINES: u64 = 200;
const HEAD_BYTES: u64 = 1 << 16;
/// Twice the longest game, so that a file with no line ends cannot fill the memory.
const LONGEST_ROW: usize = 2 << 20;

pub struct Sheet<R> {
    reader: Reader<LineEnds<Chain<Cursor<Vec<u8>>, R>>>,
    file: String,
    /// In lower case, with `_` for spaces.
    header: Vec<String>,
    header_line: u64,
    pub separator: u8,
    /// What else to do about a line that is not UTF-8.
    pub advice: &'static str,
    record: ByteRecord,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub line: u64,
    record: &'a ByteRecord,
}

/// A row that outlives the reading of the next.
pub struct OwnedRow {
    line: u64,
    record: ByteRecord,
}

impl<R: Read> Sheet<R> {
    /// Looks near the top for a line whose column names `is_header` accepts.
    pub fn find(
        mut source: R,
        file: &str,
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<Option<Self>> {
        let head = super::file::head(&mut source, HEAD_BYTES, file)?;
        if head.contains(&0) {
            return Err(bad_input!("{file} is not a text file: save it as CSV"));
        }
        let line_end = if head.contains(&b'\n') { b'\n' } else { b'\r' };
        let mut start = 0;
        let lines = head.split_inclusive(|&byte| byte == line_end);
        for (header_line, line) in (1..=HEAD_LINES).zip(lines) {
            let splits =
                SEPARATORS.iter().rev().map(|&separator| (names(line, separator), separator));
            let headers = splits.filter(|(names, _)| is_header(names));
            if let Some((header, separator)) = headers.max_by_key(|(names, _)| names.len()) {
                let rest = Cursor::new(head[start + line.len()..].to_vec()).chain(source);
                let lines = LineEnds { source: rest, line_end, since_row: 0 };
                let reader = reader(separator).from_reader(lines);
                let (file, record) = (file.to_owned(), ByteRecord::new());
                let sheet =
                    Self { reader, file, header, header_line, separator, advice: "", record };
                return Ok(Some(sheet));
            }
            start += line.len();
        }
        Ok(None)
    }

    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The column with the first of these names that the header has.
    pub fn column(&self, names: &[&str]) -> Result<Option<usize>> {
        for name in names {
            let mut columns = self.header.iter().positions(|column| column == name);
            let Some(column) = columns.next() else { continue };
            return match columns.next() {
                None => Ok(Some(column)),
                Some(_) => {
                    Err(self.error(self.header_line, format!("two columns are named `{name}`")))
                }
            };
        }
        Ok(None)
    }

    /// The next row that is neither blank nor the header again.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        loop {
            self.reader.get_mut().since_row = 0;
            let read = self.reader.read_byte_record(&mut self.record);
            let newlines = memchr::memchr_iter(b'\n', self.record.as_slice()).count();
            // The reader's position is past the row, and past the blank lines that it skipped.
            let line = self.header_line + self.reader.position().line() - 1 - newlines as u64;
            if !read.map_err(|cause| self.error(line + 1, cause))? {
                return Ok(None);
            }
            if self.reader.get_ref().line_end == 0 && self.record.as_slice().ends_with(b"\n") {
                return Err(self.error(line + 1, "a quote is left open, and takes in all the rest"));
            }
            let filled = |field: &[u8]| !field.trim_ascii().is_empty();
            let is_name = |(field, name): (&[u8], &String)| {
                // Where files were joined, each may have begun with a byte-order mark.
                let field = field.strip_prefix("\u{feff}".as_bytes()).unwrap_or(field);
                field.trim_ascii().eq_ignore_ascii_case(name.as_bytes())
            };
            if !self.record.iter().any(filled) || self.record.iter().zip(&self.header).all(is_name)
            {
                continue;
            }
            let mut beyond = self.record.iter().skip(self.header.len());
            if let Some(extra) = beyond.find(|field| filled(field)) {
                let extra = quoted(&String::from_utf8_lossy(extra));
                let advice = "put quotes around a value with a separator in it";
                return Err(
                    self.error(line, format!("{extra} lies beyond the last column: {advice}"))
                );
            }
            if !self.record.as_slice().is_ascii() {
                // An accent can be stored in two ways, which must not make two names of one.
                let composed = |field| str::from_utf8(field).map(|text| text.nfc().collect());
                let fields: Result<Vec<String>, _> = self.record.iter().map(composed).collect();
                let message = "this line is not UTF-8: save the file as CSV UTF-8";
                let not_text = |_| self.error(line, format!("{message}{}", self.advice));
                self.record = fields.map_err(not_text)?.into();
            }
            return Ok(Some(Row { line, record: &self.record }));
        }
    }

    fn error(&self, line: u64, message: impl Display) -> Error {
        bad_input!("{}:{line}: {message}", self.file)
    }
}

impl<'a> Row<'a> {
    pub fn width(&self) -> usize {
        self.record.len()
    }

    pub fn to_owned(self) -> OwnedRow {
        // A clone would copy all the room that the longest row so far has needed.
        let mut record = ByteRecord::with_capacity(self.record.as_slice().len(), self.width());
        record.extend(self.record);
        OwnedRow { line: self.line, record }
    }

    /// A value without the spaces around it; empty where the row is short.
    pub fn get(&self, column: usize) -> &'a str {
        str::from_utf8(self.record.get(column).unwrap_or_default()).unwrap_or_default().trim()
    }
}

impl OwnedRow {
    pub fn borrow(&self) -> Row<'_> {
        Row { line: self.line, record: &self.record }
    }

    pub fn bytes(&self) -> usize {
        self.record.as_slice().len()
    }
}

fn reader(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(1 << 16);
    builder.terminator(csv::Terminator::Any(b'\n'));
    builder
}

fn names(line: &[u8], separator: u8) -> Vec<String> {
    let mut record = ByteRecord::new();
    let _ = reader(separator).from_reader(line.trim_ascii_end()).read_byte_record(&mut record);
    record.iter().map(|field| column_name(&String::from_utf8_lossy(field))).collect()
}

/// A column's name as a [`Sheet`] knows it.
pub fn column_name(text: &str) -> String {
    text.trim().trim_matches('"').to_lowercase().replace([' ', '-'], "_")
}

/// Ends every line with `\n`, the last too, and refuses a row that never ends.
struct LineEnds<R> {
    source: R,
    /// 0 once the source is used up.
    line_end: u8,
    since_row: usize,
}

impl<R: Read> Read for LineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.since_row > LONGEST_ROW {
            return Err(io::Error::other("this row is over 2 MB long: is a quote left open?"));
        }
        let count = self.source.read(buffer)?;
        if count == 0 && self.line_end != 0 && !buffer.is_empty() {
            (buffer[0], self.line_end) = (b'\n', 0);
            return Ok(1);
        }
        if self.line_end == b'\r' {
            let returns = buffer[..count].iter_mut().filter(|byte| **byte == b'\r');
            returns.for_each(|byte| *byte = b'\n');
        }
        self.since_row += count;
        Ok(count)
    }
}
