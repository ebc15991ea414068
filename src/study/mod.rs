//! Questions asked of games, with their pages.

pub mod blunders;
pub mod compare;
pub mod exam;
pub mod export;
pub mod positions;
pub mod report;
pub mod reproduce;
pub mod review;
pub mod training;
pub mod tuning;
