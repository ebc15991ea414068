//! Single files, handled so that nothing is lost.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::base::error::{OnPath, Result, bad_input};

/// What is gone already is no failure.
pub fn remove<'a>(how: fn(&'a Path) -> io::Result<()>, path: &'a Path) -> Result<()> {
    how(path)
        .or_else(|e| if e.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(e) })
        .on(path)
}

/// Opens or creates a file, and holds it against other processes.
pub fn lock(path: &Path) -> io::Result<File> {
    // Windows cannot lock a file that is open only for appending.
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another millstat is writing to it")),
        Err(TryLockError::Error(cause)) if cause.kind() == io::ErrorKind::PermissionDenied => {
            Err(cause)
        }
        // Some network file systems have no locks at all, which is no reason to refuse.
        _ => Ok(file),
    }
}

/// A file that takes the place of `path` when it is committed. Of a symbolic link, it is the target.
pub fn open_atomically(path: &Path) -> Result<AtomicWriteFile> {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.with_file_name("").join(link.read_link().ok()?));
    let target = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last();
    AtomicWriteFile::open(target.unwrap_or_default()).on(path)
}

pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let mut file = open_atomically(path)?;
    file.write_all(content.as_ref()).and_then(|()| file.commit()).on(path)
}

/// The room on the disk that a path is or would be on, where the system tells.
pub fn free_space(path: &Path) -> Option<u64> {
    #[cfg(unix)]
    let of = |path: &Path| rustix::fs::statvfs(path).ok().map(|disk| disk.f_bavail * disk.f_frsize);
    #[cfg(not(unix))]
    let of = |_: &Path| None;
    std::path::absolute(path).ok()?.ancestors().find_map(of)
}

pub fn check_has_folder(file: &Path) -> Result<()> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir());
    folder
        .map_or(Ok(()), |folder| Err(bad_input!("the folder {} does not exist", folder.display())))
}

/// Refuses a path that a new file cannot take without loss.
pub fn check_is_new(path: &Path, force: bool) -> Result<()> {
    if path.is_dir() {
        Err(bad_input!("{} is a folder: name a file", path.display()))
    } else if path.exists() && !force {
        Err(bad_input!("{} exists: replace it with --force", path.display()))
    } else {
        check_has_folder(path)
    }
}

/// Refuses to write over the file that is being read.
pub fn check_is_other(output: &Path, input: &Path) -> Result<()> {
    match is_same_file(output, input) {
        true => {
            Err(bad_input!("{} is the file that is being read: name another", output.display()))
        }
        false => Ok(()),
    }
}

/// Whether two paths lead to one file or folder that exists.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

pub fn write_new_file(path: &Path, force: bool, content: &[u8]) -> Result<()> {
    check_is_new(path, force)?;
    write_atomically(path, content)
}
