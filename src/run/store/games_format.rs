//! The formats of the games file.

use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use crate::base::error::{Result, bad_input};
use crate::base::input::Named;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GamesFormat {
    #[default]
    Csv,
    /// CSV compressed with gzip
    Gzip,
    #[cfg(feature = "parquet")]
    Parquet,
}

impl Named for GamesFormat {
    const KIND: &'static str = "format";
    const NAMES: &'static [(&'static str, Self)] = &[
        ("csv", Self::Csv),
        ("csv.gz", Self::Gzip),
        #[cfg(feature = "parquet")]
        ("parquet", Self::Parquet),
    ];
}

impl GamesFormat {
    /// A folder's games file, if it has one in a format that millstat reads too.
    pub fn find_in(folder: &Path) -> Option<PathBuf> {
        let files = [Self::Csv, Self::Gzip].map(|format| folder.join(format.file_name()));
        files.into_iter().find(|file| file.exists())
    }

    /// That which the name of a file asks for.
    pub fn of_name(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let has_ending = |ending: &str| name.to_lowercase().ends_with(&format!(".{ending}"));
        match Self::all().find(|format| has_ending(format.name())) {
            Some(format) => Ok(format),
            None if has_ending("parquet") => Err(bad_input!(
                "this build has no Parquet: install it with `--features parquet`, or name a .csv"
            )),
            None => Err(bad_input!("{name} must end in .csv, .csv.gz or .parquet")),
        }
    }

    /// That of the games file of the run in a folder, if it still has one.
    pub fn of_run(folder: &Path, manifest: &Manifest) -> Result<Option<Self>> {
        let mut files =
            manifest.files.iter().filter(|name| is_games_file(name) && folder.join(name).exists());
        let format = |name: &String| {
            let format = Self::all().find(|format| format.file_name() == name);
            format.ok_or_else(|| {
                bad_input!("this build of millstat cannot add to {}", folder.join(name).display())
            })
        };
        files.next().map(format).transpose()
    }

    pub fn is_csv(self) -> bool {
        matches!(self, Self::Csv | Self::Gzip)
    }

    /// About how much room so many bytes of CSV take.
    pub fn bytes_for(self, csv_bytes: usize) -> usize {
        if self == Self::Csv { csv_bytes } else { csv_bytes * 2 / 5 }
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Csv => "games.csv",
            Self::Gzip => "games.csv.gz",
            #[cfg(feature = "parquet")]
            Self::Parquet => "games.parquet",
        }
    }
}

/// Whether a path within a result folder is that of a games file, in any format.
pub fn is_games_file(name: &str) -> bool {
    name.rsplit('/').next().is_some_and(|file| file.starts_with("games."))
}
