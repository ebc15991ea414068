//! The compiled part of the Python package. `millstat/_native.pyi` describes it.

mod board;
mod engine;
mod game;
mod positions;
mod tables;
mod turns;

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

fn raise(error: millstat::Error) -> PyErr {
    match error {
        millstat::Error::Input(message) => PyValueError::new_err(message),
        millstat::Error::Io { .. } => PyOSError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::engine::{Analysis, Engine};
    #[pymodule_export]
    use super::game::{Game, Outcome};
    #[pymodule_export]
    use super::positions::encode;
    #[pymodule_export]
    use super::tables::{Tables, Value};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn check_table(py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| millstat::bindings::check_table(&path)).map_err(super::raise)
    }

    #[pyfunction]
    fn parquet_as_text(py: Python, path: PathBuf) -> PyResult<Vec<Vec<String>>> {
        py.detach(|| millstat::bindings::parquet_as_text(&path)).map_err(super::raise)
    }

    #[pyfunction]
    fn caveats(py: Python, folder: PathBuf) -> PyResult<String> {
        py.detach(|| millstat::bindings::caveats(&folder)).map_err(super::raise)
    }

    #[pyfunction]
    fn run_command(py: Python, words: Vec<OsString>) -> u8 {
        py.detach(|| millstat::cli::run_words(words))
    }
}
