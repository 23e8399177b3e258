use peano_search::Worth;
use pyo3::prelude::*;

use crate::boundary::{engine_error, enter, input_error};
use crate::theory::Calculus;

#[pyclass(frozen, module = "lemmata._peano")]
pub struct Critic(Calculus);

impl Critic {
    /// Each call works in an environment of its own, so none depends on an earlier one.
    fn each<T: Send>(
        &self,
        py: Python<'_>,
        statements: Vec<String>,
        ask: fn(&mut peano_search::Critic, &str) -> Result<T, String>,
    ) -> PyResult<Vec<T>> {
        enter(py, || {
            let mut critic = peano_search::Critic::new(self.0.0.clone());
            statements.iter().map(|text| ask(&mut critic, text).map_err(input_error)).collect()
        })
    }
}

#[pymethods]
impl Critic {
    #[new]
    fn new(calculus: &Calculus) -> Self {
        Critic(Calculus(calculus.0.clone()))
    }

    fn count_models(&self, py: Python<'_>) -> PyResult<usize> {
        enter(py, || Ok(self.0.0.models().count()))
    }

    fn worths(&self, py: Python<'_>, statements: Vec<String>) -> PyResult<Vec<&'static str>> {
        let name = |worth| match worth {
            Worth::Refuted => "refuted",
            Worth::Trivial => "trivial",
            Worth::Open => "open",
        };
        Ok(self.each(py, statements, peano_search::Critic::worth)?.into_iter().map(name).collect())
    }

    fn counterexamples(
        &self,
        py: Python<'_>,
        statements: Vec<String>,
    ) -> PyResult<Vec<Option<String>>> {
        self.each(py, statements, peano_search::Critic::counterexample)
    }

    fn essences(&self, py: Python<'_>, statements: Vec<String>) -> PyResult<Vec<Option<String>>> {
        self.each(py, statements, peano_search::Critic::essence)
    }

    fn appraisals(&self, py: Python<'_>, statements: Vec<String>) -> PyResult<String> {
        let appraisals = self.each(py, statements, peano_search::Critic::appraise)?;
        serde_json::to_string(&appraisals).map_err(engine_error)
    }

    fn pairs(&self, py: Python<'_>, statements: Vec<String>) -> PyResult<Vec<String>> {
        enter(py, || {
            peano_search::Critic::new(self.0.0.clone()).pairs(&statements).map_err(input_error)
        })
    }
}
