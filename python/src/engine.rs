use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use millstat::EngineSpec;
use millstat::bindings::OneSearch;
use pyo3::prelude::*;

use crate::game::Game;
use crate::raise;

const LOOK_FOR_SIGNALS_EVERY: Duration = Duration::from_millis(20);

/// One of the built-in engines, such as `medium` or `v2:depth=5`.
#[pyclass(module = "millstat", frozen)]
pub struct Engine(EngineSpec);

/// What a search found out about a position.
#[pyclass(module = "millstat", frozen, get_all)]
pub struct Analysis {
    /// For the side to move. A loss in `n` turns scores `n - 100000`.
    score: i32,
    /// Every turn with that score, or for v3 and v4 one.
    best: Vec<String>,
    /// From v4, the chances that the side to move has a win, a draw and a loss.
    chances: Option<(f64, f64, f64)>,
}

#[pymethods]
impl Analysis {
    fn __repr__(&self) -> String {
        format!("Analysis(score={}, best={:?})", self.score, self.best)
    }
}

impl Engine {
    /// Python handles Ctrl-C on its own thread only, so a long search gets another.
    fn ask<T: Send>(
        &self,
        py: Python,
        game: &Game,
        work: impl Send + FnOnce(&OneSearch) -> millstat::Result<T>,
    ) -> PyResult<T> {
        let search = &OneSearch::new(&self.0, game.inner()).map_err(raise)?;
        if search.is_quick() {
            return py.detach(|| work(search)).map_err(raise);
        }
        py.detach(|| {
            std::thread::scope(|scope| {
                let (is_done, until_done) = channel::<()>();
                let searching = scope.spawn(move || (work(search), drop(is_done)).0);
                while until_done.recv_timeout(LOOK_FOR_SIGNALS_EVERY)
                    == Err(RecvTimeoutError::Timeout)
                {
                    Python::attach(|py| py.check_signals()).inspect_err(|_| search.halt())?;
                }
                searching.join().expect("a search does not panic").map_err(raise)
            })
        })
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(spec: &str) -> PyResult<Self> {
        spec.parse().map(Self).map_err(raise)
    }

    /// The score and the best turns, for an engine that scores positions.
    fn analyse(&self, py: Python, game: &Game) -> PyResult<Analysis> {
        let millstat::Analysis { score, best, chances, .. } =
            self.ask(py, game, |it| it.analyse())?;
        let chances = chances.map(|all| all.map(|it| f64::from(it) / 1000.0).into());
        Ok(Analysis { score, chances, best: best.iter().map(ToString::to_string).collect() })
    }

    /// The turn that it plays, with all its randomness taken from the seed.
    #[pyo3(signature = (game, seed = 1))]
    fn choose(&self, py: Python, game: &Game, seed: u64) -> PyResult<String> {
        self.ask(py, game, |it| it.choose(seed)).map(|turn| turn.to_string())
    }

    fn __repr__(&self) -> String {
        format!("Engine('{}')", self.0)
    }
}
