//! Questions asked of games, with their pages.

pub mod compare;
pub mod export;
pub mod report;
pub mod reproduce;
pub mod review;
