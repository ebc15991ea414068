//! The command line: one file for each command. This is not part of the library's API.

mod analyze;
mod bench;
mod blunders;
mod board;
mod calibrate;
mod commands;
mod compare;
mod convert;
mod export;
mod init;
mod interrupt;
mod manual;
mod r#match;
mod merge;
mod openings;
mod options;
mod perft;
mod plan;
mod play;
mod probe;
mod progress;
mod report;
mod reproduce;
mod review;
mod run;
mod search;
mod show;
mod solve;
mod stats;
mod terminal;
mod tune;
mod uci;
mod variants;
mod verify;
mod web;

pub use commands::{main, run_words};
