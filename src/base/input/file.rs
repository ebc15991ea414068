//! Text files as editors and spreadsheets save them.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::value::quoted;
use crate::base::error::{Result, bad_input};

/// How a gzipped file begins.
pub const GZIP: [u8; 2] = [0x1f, 0x8b];

/// How a refusal goes on, in a command that has this flag.
pub const OR_NAME_ENCODING: &str = ", or name its encoding, as in --encoding windows-1252";

pub type ByteSource = Box<dyn Read + Send>;

/// A file, with the encoding that the user has named for it.
#[derive(Clone)]
pub struct TextFile {
    pub path: PathBuf,
    pub encoding: Option<&'static Encoding>,
}

impl From<&Path> for TextFile {
    fn from(path: &Path) -> Self {
        Self { path: path.to_owned(), encoding: None }
    }
}

pub fn encoding(label: &str) -> Result<&'static Encoding> {
    // The standard's labels lack `latin-1` and `utf_8`.
    let spellings = [label.to_owned(), label.replace('_', "-"), label.replace(['-', '_'], "")];
    let known = spellings.iter().find_map(|it| Encoding::for_label_no_replacement(it.as_bytes()));
    let advice = "give a label such as windows-1252, latin1 or shift_jis";
    known.ok_or_else(|| bad_input!("{} names no encoding: {advice}", quoted(label)))
}

/// Opens a file as UTF-8, also if it was saved with a byte-order mark, as UTF-16, or gzipped.
pub fn open(path: &Path) -> Result<ByteSource> {
    open_as(&path.into())
}

/// A byte-order mark goes before the encoding that is named.
pub fn open_as(TextFile { path, encoding }: &TextFile) -> Result<ByteSource> {
    let unreadable = |cause: &dyn Display| bad_input!("cannot read {}: {cause}", path.display());
    if path.is_dir() {
        return Err(unreadable(&"it is a folder, not a file"));
    }
    let file = File::open(path).map_err(|cause| unreadable(&cause))?;
    let mut file = BufReader::with_capacity(1 << 16, file);
    let source: ByteSource = match file.fill_buf().map_err(|cause| unreadable(&cause))? {
        start if start.starts_with(&GZIP) => Box::new(MultiGzDecoder::new(file)),
        [b'P', b'K', 3, 4, ..] => {
            return Err(unreadable(&"it is a workbook or a zip file: save it as text or CSV"));
        }
        _ => Box::new(file),
    };
    // UTF-8 passes as it is, so that a line which is not can be refused.
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding.filter(|&named| named != UTF_8)).utf8_passthru(true);
    Ok(Box::new(decoder.bom_override(true).strip_bom(true).build(source)))
}

/// At most so many bytes from the start of the file of that name.
pub fn head(source: &mut impl Read, most: u64, name: impl Display) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = source.take(most).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(|cause| bad_input!("cannot read {name}: {cause}"))
}

/// The text of a file of at most `megabytes`, with `\n` for every line ending.
pub fn read(path: &Path, megabytes: u64) -> Result<String> {
    let (name, limit) = (path.display(), megabytes << 20);
    let bytes = head(&mut open(path)?, limit + 1, &name)?;
    if bytes.len() as u64 > limit {
        return Err(bad_input!("{name} is larger than the limit of {megabytes} MB"));
    }
    if bytes.contains(&0) {
        return Err(bad_input!("{name} is not a text file: save it as UTF-8"));
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + good.iter().filter(|&&byte| byte == b'\n').count();
        bad_input!("{name}:{line}: this line is not UTF-8: save the file as UTF-8")
    })?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
