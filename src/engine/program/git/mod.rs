//! A program as it was in a commit: `git:REV:PATH`.

mod cache;
mod history;
mod repository;
mod version;

pub use history::History;
pub use version::Version;
