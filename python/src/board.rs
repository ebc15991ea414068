//! A board's lines and neighbours as Python's objects, which are made once and shared.

use std::sync::Mutex;

use millstat::bindings::{BoardPlan, UndoableGame};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyDict, PyTuple};

use crate::turns;

pub struct BoardObjects {
    plan: BoardPlan,
    pub lines: Py<PyAny>,
    pub neighbours: Py<PyAny>,
}

impl BoardObjects {
    /// There are only a handful of boards, so each is kept for good.
    pub fn of(py: Python<'_>, game: &UndoableGame) -> PyResult<&'static Self> {
        static KNOWN: Mutex<Vec<&BoardObjects>> = Mutex::new(Vec::new());
        let plan = game.board();
        let mut known = KNOWN.lock_py_attached(py).expect("nothing here panics");
        if let Some(board) = known.iter().find(|board| board.plan == plan) {
            return Ok(board);
        }
        let board = Box::leak(Box::new(Self::new(py, plan)?));
        known.push(board);
        Ok(board)
    }

    fn new(py: Python<'_>, plan: BoardPlan) -> PyResult<Self> {
        let frozen = py.import("millstat._frozen")?;
        let (list, dict) = (frozen.getattr("FrozenList")?, frozen.getattr("FrozenDict")?);
        let lines = plan.lines().into_iter().map(|line| PyTuple::new(py, turns::points(py, line)));
        let lines = list.call1((lines.collect::<PyResult<Vec<_>>>()?,))?.unbind();
        let neighbours = PyDict::new(py);
        for (point, near) in plan.neighbours() {
            neighbours.set_item(point.to_string(), list.call1((turns::points(py, near),))?)?;
        }
        Ok(Self { plan, lines, neighbours: dict.call1((neighbours,))?.unbind() })
    }
}
