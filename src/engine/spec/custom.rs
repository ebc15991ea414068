//! Engines that are not built in: another program, or one that a user of the library has written.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::base::error::{Result, bad_input};
use crate::engine::common::player::Engine;
use crate::engine::common::resources::Resources;
use crate::game::Variant;

/// The engines that a spec may name besides the built-in ones.
pub type CustomEngines = [Arc<dyn CustomEngine>];

/// A hash of each of some files, by its name.
pub type FileHashes = BTreeMap<String, String>;

/// In place of the hash of a file that is no longer there.
pub const GONE: &str = "gone";

pub trait CustomEngine: Send + Sync {
    fn name(&self) -> &str;

    /// Those that follow its name.
    fn settings(&self) -> &[(String, String)] {
        &[]
    }

    /// A setting's value, if it is known to have that setting.
    fn get(&self, _key: &str) -> Option<String> {
        None
    }

    /// The same engine with one setting changed.
    fn with(&self, _key: &str, _value: &str) -> Result<Arc<dyn CustomEngine>> {
        Err(bad_input!("`{}` takes no settings after its name", self.name()))
    }

    /// For another program, how it is run.
    fn declaration(&self) -> Option<String> {
        None
    }

    /// For another program, a hash of its files.
    fn content(&self) -> Option<&str> {
        None
    }

    /// For another program, where it lies. A copy elsewhere may load other files.
    fn own_file(&self) -> Option<&Path> {
        None
    }

    /// For a program from git, the first line of its commit's message.
    fn subject(&self) -> Option<&str> {
        None
    }

    /// Whether it tells which files it loads.
    fn is_watched(&self) -> bool {
        false
    }

    /// The further files that it has been seen to load so far.
    fn loaded(&self) -> FileHashes {
        FileHashes::new()
    }

    /// Counts a file among those, which it loaded in an earlier run.
    fn look_at(&self, _file: &str) {}

    /// Whether it is known to search for a time, and so never to repeat its games.
    fn is_timed(&self) -> bool {
        false
    }

    /// What these settings are unless they are given, where it says.
    fn defaults_of(&self, keys: &[&str], _: &Variant, _: &Resources) -> Vec<Option<String>> {
        vec![None; keys.len()]
    }

    /// What its cells are hashed from, if that is more than its name and settings.
    fn identity(&self) -> Option<String> {
        None
    }

    /// Refuses a variant that it cannot play.
    fn check(&self, _variant: &Variant) -> Result<()> {
        Ok(())
    }

    fn build(self: Arc<Self>, variant: &Variant, resources: &Resources) -> Box<dyn Engine>;
}

impl fmt::Debug for dyn CustomEngine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl PartialEq for dyn CustomEngine {
    fn eq(&self, other: &Self) -> bool {
        (self.name(), self.settings(), self.identity())
            == (other.name(), other.settings(), other.identity())
    }
}
