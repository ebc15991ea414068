//! Turns and points as Python's strings.

use millstat::bindings::{TURN_NUMBERS, turn_number};
use millstat::{Point, Turn};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString};

/// Making a string costs more than finding the turn did, so each is made once.
static TEXTS: [PyOnceLock<Py<PyString>>; TURN_NUMBERS] = [const { PyOnceLock::new() }; _];

#[inline(always)]
pub fn text(py: Python<'_>, turn: Turn) -> &Bound<'_, PyString> {
    let make = || PyString::intern(py, &turn.to_string()).unbind();
    TEXTS[turn_number(turn)].get_or_init(py, make).bind(py)
}

pub fn list<'py>(py: Python<'py>, turns: &[Turn]) -> PyResult<Bound<'py, PyList>> {
    PyList::new(py, turns.iter().map(|&turn| text(py, turn)))
}

/// A point is written as a placement on it is.
pub fn points(
    py: Python<'_>,
    points: impl IntoIterator<Item = Point>,
) -> Vec<&Bound<'_, PyString>> {
    points.into_iter().map(|point| text(py, millstat::bindings::placement(point))).collect()
}
