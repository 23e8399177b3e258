use numpy::PyReadonlyArray1;
use peano_search::{Lockstep, Policy};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::to_dict;
use crate::boundary::{engine_error, enter, from_json};
use crate::engine::Engine;

#[pyclass(module = "lemmata._peano")]
pub struct Searches(Lockstep);

#[pymethods]
impl Searches {
    #[new]
    fn new(
        engine: &Engine,
        statements: Vec<String>,
        settings: &str,
        uniform: bool,
    ) -> PyResult<Self> {
        let policy = if uniform { Policy::Uniform } else { Policy::Network };
        Ok(Searches(Lockstep::new(engine.0.clone(), &statements, from_json(settings)?, policy)))
    }

    fn is_done(&self) -> bool {
        self.0.is_done()
    }

    fn advance<'py>(
        &mut self,
        py: Python<'py>,
        threads: usize,
    ) -> PyResult<Option<Bound<'py, PyDict>>> {
        enter(py, || Ok(self.0.advance(threads)))?.map(|batch| to_dict(py, batch)).transpose()
    }

    fn answer(
        &mut self,
        py: Python<'_>,
        logits: PyReadonlyArray1<'_, f32>,
        values: PyReadonlyArray1<'_, f32>,
    ) -> PyResult<()> {
        let (logits, values) = (logits.as_slice()?, values.as_slice()?);
        enter(py, || self.0.answer(logits, values).map_err(engine_error))
    }

    fn take_reports(&mut self, py: Python<'_>) -> PyResult<String> {
        enter(py, || serde_json::to_string(&self.0.take_reports()).map_err(engine_error))
    }
}
