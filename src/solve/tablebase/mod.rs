//! The files of solved tables, and looking positions up in them.

mod block_cache;
pub mod census;
pub mod distance_file;
pub mod holes;
pub mod lookup;
pub mod sector_files;
mod table_file;
pub mod wdl_block;
pub mod wdl_file;
