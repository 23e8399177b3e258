use std::time::Instant;

use peano_search::{MoveSettings, Triage};
use pyo3::prelude::*;

use crate::boundary::{Signals, engine_error, enter, from_json, input_error, interruptibly};
use crate::engine::Engine;

#[pyclass(frozen, module = "lemmata._peano")]
pub struct Analyser {
    engine: peano_search::Engine,
    settings: MoveSettings,
}

impl Analyser {
    /// Each call works in an environment of its own, so none depends on an earlier one.
    fn each<T: Send>(
        &self,
        py: Python<'_>,
        statements: Vec<String>,
        ask: fn(&mut peano_search::Analyser, &str) -> Result<T, String>,
    ) -> PyResult<Vec<T>> {
        enter(py, || {
            let mut analyser = peano_search::Analyser::new(&self.engine, self.settings);
            interruptibly(&statements, |text| ask(&mut analyser, text).map_err(input_error))
        })
    }
}

#[pymethods]
impl Analyser {
    #[new]
    fn new(engine: &Engine, settings: &str) -> PyResult<Self> {
        Ok(Analyser { engine: engine.0.clone(), settings: from_json(settings)? })
    }

    fn triage(&self, py: Python<'_>, statements: Vec<String>) -> PyResult<Vec<&'static str>> {
        let name = |triage| match triage {
            Triage::Refuted => "refuted",
            Triage::Trivial => "trivial",
            Triage::Open => "open",
        };
        Ok(self
            .each(py, statements, |each, text| each.triage(text))?
            .into_iter()
            .map(name)
            .collect())
    }

    fn counterexamples(
        &self,
        py: Python<'_>,
        statements: Vec<String>,
    ) -> PyResult<Vec<Option<String>>> {
        self.each(py, statements, |each, text| each.counterexample(text))
    }

    fn hunt(
        &self,
        py: Python<'_>,
        statement: &str,
        seconds: f64,
        turns: u64,
    ) -> PyResult<Option<String>> {
        let (started, mut turns, mut signals) = (Instant::now(), 0..turns, Signals::default());
        enter(py, || {
            let mut analyser = peano_search::Analyser::new(&self.engine, self.settings);
            let mut interruption = Ok(());
            let found = analyser.hunt(statement, &mut || {
                interruption = signals.check();
                interruption.is_ok()
                    && turns.next().is_some()
                    && started.elapsed().as_secs_f64() < seconds
            });
            interruption.and(found.map_err(input_error))
        })
    }

    fn generalisations(
        &self,
        py: Python<'_>,
        statements: Vec<String>,
    ) -> PyResult<Vec<Option<String>>> {
        self.each(py, statements, |each, text| each.generalisation(text))
    }

    fn simplified(
        &self,
        py: Python<'_>,
        statements: Vec<String>,
    ) -> PyResult<Vec<Option<Vec<String>>>> {
        self.each(py, statements, |each, text| each.simplified(text))
    }

    fn appraisals(&self, py: Python<'_>, statements: Vec<String>) -> PyResult<String> {
        let appraisals = self.each(py, statements, |each, text| each.appraise(text))?;
        serde_json::to_string(&appraisals).map_err(engine_error)
    }

    fn pairs(&self, py: Python<'_>, statements: Vec<String>) -> PyResult<Vec<String>> {
        enter(py, || {
            let mut analyser = peano_search::Analyser::new(&self.engine, self.settings);
            analyser.pairs(&statements).map_err(input_error)
        })
    }
}
