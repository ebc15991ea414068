//! Numbering positions.

pub mod layout;
pub mod sector;
pub mod subsets;
