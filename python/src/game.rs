use arrayvec::ArrayVec;
use millstat::bindings::{MOST_TURNS, UndoableGame};
use millstat::{Side, Variant};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::board::BoardObjects;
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
    /// `first` or `second` for the side that won, or `draw`.
    #[getter]
    fn result(&self) -> &str {
        self.0
    }

    /// The side that won, or None for a draw.
    #[getter]
    fn winner(&self) -> Option<&str> {
        Some(self.0).filter(|&result| result != "draw")
    }

    /// Why it ended, as in `games.csv`: `two-pieces`, `repetition` and so on.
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

    /// Whole turns, such as `a1-a4xg7`, in alphabetical order. None once the game is over.
    fn legal_turns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let mut texts = ArrayVec::<_, MOST_TURNS>::new();
        self.0.each_legal_turn(|turn| texts.push(turns::text(py, turn)));
        PyList::new(py, texts.iter().copied())
    }

    /// Play a turn, or raise a `ValueError` that says which rule it breaks.
    fn play(&mut self, turn: &str) -> PyResult<()> {
        turn.parse().and_then(|turn| self.0.play(turn)).map_err(raise)
    }

    /// Take the last turn back, and give it.
    fn undo<'py>(&mut self, py: Python<'py>) -> PyResult<&'py Bound<'py, PyString>> {
        let turn = self.0.undo().ok_or_else(|| PyIndexError::new_err("no turn has been played"))?;
        Ok(turns::text(py, turn))
    }

    /// Another game with the same history, to play on apart.
    fn copy(&self) -> Self {
        self.clone()
    }

    /// The points on which that side's pieces stand.
    fn pieces<'py>(&self, py: Python<'py>, side: &str) -> PyResult<Vec<&'py Bound<'py, PyString>>> {
        Ok(turns::points(py, self.inner().position().pieces(self::side(side)?)))
    }

    /// How many pieces that side has yet to place.
    fn hand(&self, side: &str) -> PyResult<u32> {
        Ok(self.inner().position().hand(self::side(side)?))
    }

    /// The name of the game, with any rule options.
    #[getter]
    fn variant(&self) -> String {
        self.inner().variant().to_string()
    }

    /// First's points, second's points, both hands and the side to move.
    #[getter]
    fn position(&self) -> String {
        self.inner().position().to_string()
    }

    /// The position in Sanmill's notation.
    #[getter]
    fn fen(&self) -> String {
        self.0.fen()
    }

    /// `first` or `second`.
    #[getter]
    fn side_to_move<'py>(&self, py: Python<'py>) -> &'py Bound<'py, PyString> {
        side_name(py, self.inner().position().side_to_move())
    }

    /// The side that is not to move.
    #[getter]
    fn opponent<'py>(&self, py: Python<'py>) -> &'py Bound<'py, PyString> {
        side_name(py, !self.inner().position().side_to_move())
    }

    /// None while the game goes on.
    #[getter]
    fn outcome(&self) -> Option<Outcome> {
        self.inner().outcome().map(|it| Outcome(it.result(), it.ending.to_string()))
    }

    /// The turns played so far.
    #[getter]
    fn history<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        turns::list(py, self.inner().turns())
    }

    /// The board's lines of three points, on which mills are made.
    #[getter]
    fn lines(&self, py: Python<'_>) -> PyResult<&Py<PyAny>> {
        Ok(&BoardObjects::of(py, &self.0)?.lines)
    }

    /// Every point of the board, with those next to it.
    #[getter]
    fn neighbours(&self, py: Python<'_>) -> PyResult<&Py<PyAny>> {
        Ok(&BoardObjects::of(py, &self.0)?.neighbours)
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
