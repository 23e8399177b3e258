use std::sync::{Mutex, MutexGuard};

use peano_search::Derived;
use pyo3::prelude::*;

use crate::boundary::{Signals, engine_error, enter, input_error};
use crate::engine::Engine;

/// Python's signal handlers may run after so much work.
const SLICE: u64 = 10_000;

#[pyclass(frozen, module = "lemmata._peano")]
pub struct Saturation(Mutex<peano_search::Saturation>);

impl Saturation {
    fn lock(&self) -> PyResult<MutexGuard<'_, peano_search::Saturation>> {
        self.0.lock().map_err(|_| engine_error("this saturation has failed before"))
    }
}

fn as_pairs(all: &[Derived]) -> PyResult<String> {
    let pairs: Vec<_> = all.iter().map(|each| (&each.lemmas, &each.proof)).collect();
    serde_json::to_string(&pairs).map_err(engine_error)
}

#[pymethods]
impl Saturation {
    #[new]
    fn new(py: Python<'_>, engine: &Engine, goals: Vec<String>, prefix: &str) -> PyResult<Self> {
        enter(py, || {
            let saturation = peano_search::Saturation::new(&engine.0.calculus, &goals, prefix);
            Ok(Saturation(Mutex::new(saturation.map_err(input_error)?)))
        })
    }

    fn advance(&self, py: Python<'_>, mut work: u64) -> PyResult<String> {
        enter(py, || {
            let (mut saturation, mut signals) = (self.lock()?, Signals::default());
            while work > 0 && !saturation.is_done() {
                signals.check()?;
                saturation.advance(work.min(SLICE));
                work = work.saturating_sub(SLICE);
            }
            as_pairs(&saturation.take_proved())
        })
    }

    fn is_done(&self, py: Python<'_>) -> PyResult<bool> {
        py.detach(|| Ok(self.lock()?.is_done()))
    }

    fn laws(&self, py: Python<'_>, count: usize) -> PyResult<String> {
        enter(py, || as_pairs(&self.lock()?.laws(count)))
    }
}
