//! Reading what people type and save, with messages that say what would be right.

pub mod file;
pub mod pgn;
mod setting;
pub mod sheet;
mod sources;
mod spec;
mod value;

pub(crate) use setting::setting;
pub use setting::{Setting, Settings};
pub use sources::{Sources, UsedFile};
pub use spec::{
    GIT, Meaning, Name, Spec, Spelling, Stated, is_from_git, plain_key, split_name, split_spec,
};
pub use value::{
    Named, boolean, choose, folded, is_same_name, number, quoted, respaced, unknown, whole,
};
pub(crate) use value::{named, serde_by_name};
