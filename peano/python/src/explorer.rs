use pyo3::prelude::*;

use crate::boundary::{enter, input_error};
use crate::engine::Engine;

#[pyclass(module = "lemmata._peano")]
pub struct Explorer(peano_search::Explorer);

#[pymethods]
impl Explorer {
    #[new]
    fn new(py: Python<'_>, engine: &Engine, goals: Vec<String>) -> PyResult<Self> {
        enter(py, || engine.0.explorer(&goals).map(Explorer).map_err(input_error))
    }

    fn is_done(&self) -> bool {
        self.0.is_done()
    }

    fn algebra(&mut self, py: Python<'_>) -> PyResult<Vec<String>> {
        enter(py, || Ok(self.0.algebra()))
    }

    fn enumerate(&mut self, py: Python<'_>, work: i64) -> PyResult<Vec<String>> {
        enter(py, || Ok(self.0.enumerate(work)))
    }

    fn speculate(
        &mut self,
        py: Python<'_>,
        stuck: Vec<String>,
        depth: i64,
        work: i64,
    ) -> PyResult<Vec<String>> {
        enter(py, || self.0.speculate(&stuck, depth, work).map_err(input_error))
    }
}
