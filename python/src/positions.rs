//! Many positions at once, each a `Game` or a position's text.

use millstat::Variant;
use millstat::bindings::encoder;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::game::Game;
use crate::raise;

/// A text is read as a position of `variant`, and a game keeps its own.
pub fn visit_each(
    positions: &Bound<PyAny>,
    variant: Variant,
    mut visit: impl FnMut(&millstat::Game) -> millstat::Result<()>,
) -> PyResult<()> {
    if positions.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("expected a list of positions: put this one in brackets"));
    }
    for (index, item) in positions.try_iter()?.enumerate() {
        positions.py().check_signals()?;
        let item = item?;
        if let Ok(game) = item.cast::<Game>() {
            visit(game.borrow().inner())
        } else if let Ok(text) = item.extract::<&str>() {
            let position = variant.position(text);
            let bad = |cause| PyValueError::new_err(format!("position {index}: {cause}"));
            visit(&millstat::Game::from_position(variant, position.map_err(bad)?))
        } else {
            let message = format!("position {index} is {item:?}, and not a text or a Game");
            return Err(PyTypeError::new_err(message));
        }
        .map_err(raise)?;
    }
    Ok(())
}

/// The length of a row of `millstat.encode`, and the rows with a byte for each number.
#[pyfunction]
pub fn encode(positions: &Bound<PyAny>, variant: &str) -> PyResult<(usize, Vec<u8>)> {
    let variant = variant.parse().map_err(raise)?;
    let ((columns, encode), mut rows) = (encoder(variant), Vec::new());
    visit_each(positions, variant, |game| encode(game).map(|row| rows.extend(row)))?;
    Ok((columns, rows))
}
