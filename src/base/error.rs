//! The one error type of the library.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// What can go wrong.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is wrong. The message says where, why, and what would be right.
    #[error("{0}")]
    Input(String),
    /// Good input could not be acted on.
    #[error("{0}")]
    Failed(String),
    /// A file could not be written or read back.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl Error {
    /// Adds a line on what to do, if it is the input that is wrong.
    pub(crate) fn with_advice(self, advice: &str) -> Self {
        match self {
            Self::Input(why) => Self::Input(format!("{why}\n{advice}")),
            other => other,
        }
    }
}

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An [`Error::Input`] with a formatted message.
macro_rules! bad_input {
    ($($message:tt)*) => { $crate::base::error::Error::Input(format!($($message)*)) };
}
pub(crate) use bad_input;

pub(crate) trait Locate<T> {
    /// Puts the place of the input, such as a file and line, before the message.
    fn at(self, place: impl Display) -> Result<T>;
}

impl<T> Locate<T> for Result<T> {
    fn at(self, place: impl Display) -> Result<T> {
        self.map_err(|error| match error {
            Error::Input(message) => bad_input!("{place}: {message}"),
            other => other,
        })
    }
}

pub(crate) trait OnPath<T> {
    /// Names the file that an operation failed on.
    fn on(self, path: &Path) -> Result<T>;
}

impl<T> OnPath<T> for io::Result<T> {
    fn on(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { path: path.to_owned(), cause })
    }
}
