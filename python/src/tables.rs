use std::path::PathBuf;

use millstat::bindings::{PlainValue, SolvedTables};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::game::Game;
use crate::{positions, raise, turns};

/// The tables that `millstat solve` wrote to a folder.
#[pyclass(module = "millstat", frozen)]
pub struct Tables(SolvedTables);

/// What perfect play gives the side to move.
#[pyclass(module = "millstat", frozen, get_all, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Value {
    /// `win`, `draw` or `loss`.
    result: &'static str,
    /// How long a win or a loss takes, if the tables have distances.
    turns: Option<u16>,
}

impl From<PlainValue> for Value {
    fn from((result, turns): PlainValue) -> Self {
        Self { result, turns }
    }
}

#[pymethods]
impl Value {
    fn __repr__(&self) -> String {
        let turns = self.turns.map_or("None".into(), |turns| turns.to_string());
        format!("Value(result='{}', turns={turns})", self.result)
    }
}

#[pymethods]
impl Tables {
    #[new]
    fn new(folder: PathBuf) -> PyResult<Self> {
        SolvedTables::open(&folder).map(Self).map_err(raise)
    }

    /// The game that they are of.
    #[getter]
    fn variant(&self) -> String {
        self.0.variant().to_string()
    }

    /// The value of a game as it stands, or None where the tables do not reach.
    fn value(&self, game: &Game) -> PyResult<Option<Value>> {
        Ok(self.0.value(game.inner()).map_err(raise)?.map(Value::from))
    }

    /// The value of each of many positions, which are texts or games.
    fn values(&self, positions: &Bound<PyAny>) -> PyResult<Vec<Option<Value>>> {
        let mut values = Vec::new();
        positions::visit_each(positions, self.0.usual_variant(), |game| {
            self.0.value(game).map(|value| values.push(value.map(Value::from)))
        })?;
        Ok(values)
    }

    /// What each legal turn is worth to the side that plays it.
    fn turns<'py>(&self, py: Python<'py>, game: &Game) -> PyResult<Option<Bound<'py, PyDict>>> {
        let Some(values) = self.0.turns(game.inner()).map_err(raise)? else { return Ok(None) };
        let all = PyDict::new(py);
        for (turn, value) in values {
            all.set_item(turns::text(py, turn), Value::from(value))?;
        }
        Ok(Some(all))
    }
}
