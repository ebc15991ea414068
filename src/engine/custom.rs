//! Engines that are not built in: another program, or one that a user of the library has written.

use std::fmt;
use std::sync::Arc;

use super::player::Engine;
use super::resources::Resources;
use crate::error::Result;

pub trait CustomEngine: Send + Sync {
    fn name(&self) -> &str;

    /// For another program, all that tells it from others of that name. Cells are hashed from this.
    fn declaration(&self) -> Option<String> {
        None
    }

    /// Finds out before any game whether it can play at all.
    fn try_out(&self, _resources: &Resources) -> Result<()> {
        Ok(())
    }

    fn build(self: Arc<Self>, resources: &Resources) -> Box<dyn Engine>;
}

impl fmt::Debug for dyn CustomEngine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl PartialEq for dyn CustomEngine {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name() && self.declaration() == other.declaration()
    }
}
