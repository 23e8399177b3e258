use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use peano_search::{TOKEN_COLUMNS, Token};
use pyo3::prelude::*;

use crate::boundary::{engine_error, enter};
use crate::engine::Engine;

type NumbersAndTokens<'py> = (Bound<'py, PyArray1<i64>>, Bound<'py, PyArray2<i64>>);

#[pyclass(module = "lemmata._peano")]
pub struct Sampler(peano_search::Sampler);

#[pymethods]
impl Sampler {
    #[new]
    fn new(engine: &Engine, count: usize, limit: usize, label: usize, seed: u64) -> Self {
        Sampler(engine.0.sampler(count, limit, label, seed))
    }

    #[staticmethod]
    fn for_subgoal(
        py: Python<'_>,
        engine: &Engine,
        subgoal: &str,
        count: usize,
        limit: usize,
        seed: u64,
    ) -> PyResult<Self> {
        let sampler = || engine.0.lemma_sampler(subgoal, count, limit, seed);
        enter(py, || sampler().map(Sampler).map_err(engine_error))
    }

    fn is_done(&self) -> bool {
        self.0.pending().next().is_none()
    }

    fn pending<'py>(&self, py: Python<'py>) -> PyResult<NumbersAndTokens<'py>> {
        let (numbers, tokens): (Vec<i64>, Vec<Token>) =
            self.0.pending().map(|(number, token)| (number as i64, token)).unzip();
        let tokens =
            tokens.into_flattened().into_pyarray(py).reshape([numbers.len(), TOKEN_COLUMNS])?;
        Ok((numbers.into_pyarray(py), tokens))
    }

    fn advance(
        &mut self,
        py: Python<'_>,
        logits: Option<PyReadonlyArray2<'_, f32>>,
    ) -> PyResult<()> {
        let logits = logits.as_ref().map(|logits| logits.as_slice()).transpose()?;
        enter(py, || self.0.advance(logits).map_err(engine_error))
    }

    fn statements(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        enter(py, || Ok(self.0.statements()))
    }
}
