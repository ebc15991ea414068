//! The files of solved tables, and looking positions up in them.

pub mod census;
pub mod distance_file;
pub mod lookup;
mod signature;
pub mod wdl_cache;
pub mod wdl_file;
