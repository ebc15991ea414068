use millstat::bindings::UndoableGame;
use millstat::{Side, Variant};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};

use crate::{raise, turns};

/// A game, which accepts only legal turns and knows when it is over.
#[pyclass(module = "millstat")]
#[derive(Clone)]
pub struct Game(UndoableGame);

/// How a game ended.
#[pyclass(module = "millstat", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Outcome(&'static str, String);

#[pymethods]
impl Outcome {
    #[getter]
    fn result(&self) -> &str {
        self.0
    }

    #[getter]
    fn winner(&self) -> Option<&str> {
        Some(self.0).filter(|&result| result != "draw")
    }

    #[getter]
    fn ending(&self) -> &str {
        &self.1
    }

    fn __repr__(&self) -> String {
        format!("Outcome(result='{}', ending='{}')", self.0, self.1)
    }
}

fn side(name: &str) -> PyResult<Side> {
    match name {
        "first" => Ok(Side::First),
        "second" => Ok(Side::Second),
        _ => Err(PyValueError::new_err(format!("a side is 'first' or 'second', not '{name}'"))),
    }
}

fn side_name(py: Python<'_>, side: Side) -> &Bound<'_, PyString> {
    if side == Side::First { intern!(py, "first") } else { intern!(py, "second") }
}

impl Game {
    pub fn inner(&self) -> &millstat::Game {
        self.0.game()
    }
}

/// What `pickle` keeps: the arguments of `Game`, and the turns since.
type Pickled<'py> = (Bound<'py, PyAny>, (String, String), Bound<'py, PyList>);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (variant = "morabaraba", position = None))]
    fn new(variant: &str, position: Option<&str>) -> PyResult<Self> {
        let variant: Variant = variant.parse().map_err(raise)?;
        let position = position.map_or(Ok(variant.start()), |text| variant.position(text));
        let game = millstat::Game::from_position(variant, position.map_err(raise)?);
        Ok(Self(UndoableGame::new(game)))
    }

    fn legal_turns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        turns::list(py, &self.inner().legal_turns())
    }

    fn play(&mut self, turn: &str) -> PyResult<()> {
        turn.parse().and_then(|turn| self.0.play(turn)).map_err(raise)
    }

    fn undo<'py>(&mut self, py: Python<'py>) -> PyResult<&'py Bound<'py, PyString>> {
        let turn = self.0.undo().ok_or_else(|| PyIndexError::new_err("no turn has been played"))?;
        Ok(turns::text(py, turn))
    }

    fn copy(&self) -> Self {
        self.clone()
    }

    fn pieces<'py>(&self, py: Python<'py>, side: &str) -> PyResult<Vec<&'py Bound<'py, PyString>>> {
        Ok(turns::points(py, self.inner().position().pieces(self::side(side)?)))
    }

    fn hand(&self, side: &str) -> PyResult<u32> {
        Ok(self.inner().position().hand(self::side(side)?))
    }

    #[getter]
    fn variant(&self) -> String {
        self.inner().variant().to_string()
    }

    #[getter]
    fn position(&self) -> String {
        self.inner().position().to_string()
    }

    #[getter]
    fn fen(&self) -> String {
        self.0.fen()
    }

    #[getter]
    fn side_to_move<'py>(&self, py: Python<'py>) -> &'py Bound<'py, PyString> {
        side_name(py, self.inner().position().side_to_move())
    }

    #[getter]
    fn opponent<'py>(&self, py: Python<'py>) -> &'py Bound<'py, PyString> {
        side_name(py, !self.inner().position().side_to_move())
    }

    #[getter]
    fn outcome(&self) -> Option<Outcome> {
        self.inner().outcome().map(|it| Outcome(it.result(), it.ending.to_string()))
    }

    #[getter]
    fn history<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        turns::list(py, self.inner().turns())
    }

    #[getter]
    fn lines<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        self.0.lines().into_iter().map(|line| PyTuple::new(py, turns::points(py, line))).collect()
    }

    #[getter]
    fn neighbours<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let all = PyDict::new(py);
        for (point, neighbours) in self.0.neighbours() {
            all.set_item(point.to_string(), turns::points(py, neighbours))?;
        }
        Ok(all)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Pickled<'py>> {
        let arguments = (self.variant(), self.0.start().to_string());
        Ok((py.get_type::<Self>().into_any(), arguments, self.history(py)?))
    }

    fn __setstate__(&mut self, history: Vec<String>) -> PyResult<()> {
        history.iter().try_for_each(|turn| self.play(turn))
    }

    fn __repr__(&self) -> String {
        format!("Game('{}', '{}')", self.variant(), self.position())
    }
}
