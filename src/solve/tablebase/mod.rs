//! The files of solved tables, and looking positions up in them.

pub mod block;
mod block_cache;
pub mod census;
pub mod distance_file;
pub mod holes;
pub mod label;
pub mod lookup;
pub mod packed_file;
pub mod sector_files;
mod serving;
mod table_file;
mod thinning;
pub mod way_block;
pub mod wdl_block;
