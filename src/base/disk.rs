//! Single files, handled so that nothing is lost.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::SystemTime;

use atomic_write_file::AtomicWriteFile;

use crate::base::conveyor::locked;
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

/// True while no [`NewFile`] is unfinished, so that the process can end with nothing to clear away.
pub static IS_TIDY: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
/// Once this is set no file is committed, and someone must call [`discard_and_exit`].
pub static IS_ENDING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The hidden part of each [`NewFile`], by its number. Dropping one deletes it.
type Parts = BTreeMap<u64, AtomicWriteFile>;

/// They are kept in one place, as an interrupt does not return to those who write them.
fn with_parts<T>(change: impl FnOnce(&mut Parts) -> T) -> T {
    static PARTS: Mutex<Parts> = Mutex::new(BTreeMap::new());
    let mut parts = locked(&PARTS);
    IS_TIDY.store(false, SeqCst);
    let outcome = change(&mut parts);
    IS_TIDY.store(parts.is_empty(), SeqCst);
    outcome
}

/// Ends the process, and leaves no part of an unfinished file behind.
pub fn discard_and_exit(status: i32) {
    with_parts(|parts| {
        parts.clear();
        std::process::exit(status)
    })
}

/// A file that takes the place of another when it is committed, and otherwise leaves no trace.
pub struct NewFile {
    number: u64,
    pub content: File,
}

impl NewFile {
    pub fn commit(self) -> io::Result<()> {
        // The interrupt may have cut its input short, if that came through a pipe.
        while IS_ENDING.load(SeqCst) {
            std::thread::park();
        }
        with_parts(|parts| parts.remove(&self.number).expect("it is unfinished").commit())
    }
}

impl Drop for NewFile {
    fn drop(&mut self) {
        with_parts(|parts| drop(parts.remove(&self.number)));
    }
}

/// Of a symbolic link, it is the target that will be replaced.
pub fn open_atomically(path: &Path) -> Result<NewFile> {
    const MOST_LINKS: usize = 40;
    static OPENED: AtomicU64 = AtomicU64::new(0);
    let follow = |link: &PathBuf| Some(link.with_file_name("").join(link.read_link().ok()?));
    let target = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last();
    let number = OPENED.fetch_add(1, SeqCst);
    let content = with_parts(|parts| {
        let part = AtomicWriteFile::open(target.unwrap_or_default())?;
        part.as_file().try_clone().inspect(|_| _ = parts.insert(number, part))
    });
    Ok(NewFile { number, content: content.on(path)? })
}

pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let mut file = open_atomically(path)?;
    file.content.write_all(content.as_ref()).and_then(|()| file.commit()).on(path)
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

/// The length of a file, and when it was last changed.
pub type Stamp = Option<(u64, SystemTime)>;

pub fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok()
}

/// Whether two paths lead to one file or folder that exists.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

pub fn write_new_file(path: &Path, force: bool, content: &[u8]) -> Result<()> {
    check_is_new(path, force)?;
    write_atomically(path, content)
}

/// That of a file, which is `.` and not empty for the working folder.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}
