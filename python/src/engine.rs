use millstat::EngineSpec;
use millstat::bindings::{analyse, choose};
use pyo3::prelude::*;

use crate::game::Game;
use crate::raise;

/// One of the built-in engines.
#[pyclass(module = "millstat", frozen)]
pub struct Engine(EngineSpec);

/// What a search found out about a position.
#[pyclass(module = "millstat", frozen, get_all)]
pub struct Analysis {
    score: i32,
    best: Vec<String>,
}

#[pymethods]
impl Analysis {
    fn __repr__(&self) -> String {
        format!("Analysis(score={}, best={:?})", self.score, self.best)
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(spec: &str) -> PyResult<Self> {
        spec.parse().map(Self).map_err(raise)
    }

    fn analyse(&self, py: Python, game: &Game) -> PyResult<Analysis> {
        let millstat::Analysis { score, best, .. } =
            py.detach(|| analyse(&self.0, game.inner())).map_err(raise)?;
        Ok(Analysis { score, best: best.iter().map(ToString::to_string).collect() })
    }

    #[pyo3(signature = (game, seed = 1))]
    fn choose(&self, py: Python, game: &Game, seed: u64) -> PyResult<String> {
        py.detach(|| choose(&self.0, game.inner(), seed)).map(|it| it.to_string()).map_err(raise)
    }

    fn __repr__(&self) -> String {
        format!("Engine('{}')", self.0)
    }
}
