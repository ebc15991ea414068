//! The ways in: the command line, the browser, the library and Python.

pub mod bindings;
pub mod cli;
#[cfg(feature = "fuzzing")]
#[allow(missing_docs)]
pub mod fuzz;
pub mod library;
mod play;
#[cfg(feature = "web")]
mod web;
