//! What the files of tables share: a first line with their kind, version and checksum.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use memmap2::Mmap;

use crate::base::error::{Error, OnPath, Result, bad_input};

pub struct Signature {
    pub kind: &'static str,
    /// The one that is written. All before it are read too.
    pub version: u32,
}

/// A file that is mapped into memory, and what its first line says.
pub struct Signed {
    pub file: Mmap,
    pub version: u32,
    pub checksum: u64,
    /// Where the second line starts.
    pub start: usize,
}

impl Signature {
    /// The file appears whole or not at all. It is written as `unfinished`, a fixed name, so that
    /// what a kill leaves behind is replaced on resuming.
    pub fn write<'a>(
        &self,
        path: &Path,
        unfinished: &Path,
        checksum: u64,
        parts: impl IntoIterator<Item = &'a [u8]>,
    ) -> Result<()> {
        let write = || {
            let mut file = BufWriter::with_capacity(1 << 20, File::create(unfinished)?);
            writeln!(file, "{} {} {checksum:016x}", self.kind, self.version)?;
            parts.into_iter().try_for_each(|part| file.write_all(part))?;
            file.into_inner()?.sync_data()?;
            std::fs::rename(unfinished, path)
        };
        write().on(path)
    }

    pub fn open(&self, path: &Path) -> Result<Signed> {
        let name = path.display();
        let file = map(path).map_err(|cause| bad_input!("cannot read {name}: {cause}"))?;
        let words = split_line(&file).and_then(|(first, _)| {
            Some((first.len() + 1, first.strip_prefix(self.kind)?.trim().split_once(' ')?))
        });
        let (start, (version, checksum)) =
            words.ok_or_else(|| damaged(path, "it is not a table"))?;
        match (version.parse::<u32>(), u64::from_str_radix(checksum, 16)) {
            (Ok(newer), _) if newer > self.version => {
                Err(bad_input!("{name} has format {newer}, which needs a newer millstat"))
            }
            (Ok(version @ 1..), Ok(checksum)) => Ok(Signed { file, version, checksum, start }),
            _ => Err(damaged(path, "its checksum is wrong")),
        }
    }
}

pub fn damaged(path: &Path, why: &str) -> Error {
    bad_input!("{} is damaged: {why}. Delete it and solve again", path.display())
}

pub fn split_line(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let end = bytes.iter().take(1000).position(|&byte| byte == b'\n')?;
    Some((str::from_utf8(&bytes[..end]).ok()?, &bytes[end + 1..]))
}

/// Tables outgrow the memory, and mapped ones cost only the pages that are in use.
#[allow(unsafe_code)]
fn map(path: &Path) -> std::io::Result<Mmap> {
    // SAFETY: the file must not change while it is mapped, and a table is only ever replaced whole.
    unsafe { Mmap::map(&File::open(path)?) }
}
