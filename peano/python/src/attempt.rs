//! Proofs that are built a step at a time, and the files whose theorems they prove.

use std::path::PathBuf;
use std::sync::Arc;

use peano_search::HypothesisText;
use peano_syntax::{Document, Printer, Role};
use pyo3::prelude::*;

use crate::boundary::{enter, from_json, input_error};
use crate::engine::Engine;

type Goals = Vec<(Vec<HypothesisText>, String)>;
type Outline = (String, usize, usize, String, Vec<String>, bool);
type Declared = (String, bool, bool, String, Option<String>);

#[pyclass(module = "lemmata._peano")]
pub struct Attempt {
    calculus: Arc<peano_search::Calculus>,
    attempt: peano_search::Attempt,
    /// The first goals are printed on the way, which saves a call.
    first: Option<Goals>,
}

#[pymethods]
impl Attempt {
    #[new]
    fn new(py: Python<'_>, engine: &Engine, statement: &str, settings: &str) -> PyResult<Self> {
        let (calculus, settings) = (engine.0.calculus.clone(), from_json(settings)?);
        enter(py, || {
            let attempt =
                peano_search::Attempt::new(&engine.0, statement, settings).map_err(input_error)?;
            Ok(Attempt { calculus, first: Some(attempt.goals()), attempt })
        })
    }

    fn rewind(&mut self, depth: usize) {
        self.attempt.rewind(depth);
    }

    fn run(&mut self, py: Python<'_>, steps: Vec<String>) -> PyResult<Goals> {
        self.first = None;
        enter(py, || self.attempt.run(&steps).map(|()| self.attempt.goals()).map_err(input_error))
    }

    fn goals(&mut self, py: Python<'_>) -> PyResult<Goals> {
        self.first.take().map_or_else(|| enter(py, || Ok(self.attempt.goals())), Ok)
    }

    fn moves(&mut self, py: Python<'_>) -> PyResult<Vec<(String, bool)>> {
        enter(py, || Ok(self.attempt.moves()))
    }

    fn script(&self) -> Vec<String> {
        self.attempt.script().to_vec()
    }

    fn declarations(&self, py: Python<'_>) -> PyResult<Vec<Declared>> {
        enter(py, || {
            let (env, signature) = (self.calculus.workspace(), self.calculus.signature());
            let mut printer = Printer::new(&env, signature);
            let visible = signature.declarations().iter().filter(|each| signature.is_visible(each));
            let describe = |each: &peano_syntax::Declaration| {
                let value = each.written.value.filter(|_| each.role == Role::Defined);
                let (ty, value) = (printer.show(each.written.ty), value.map(|v| printer.show(v)));
                (each.name.clone(), each.is_proof, each.role == Role::BuiltIn, ty, value)
            };
            Ok(visible.map(describe).collect())
        })
    }
}

/// A file that is checked once, however many of its theorems are opened.
#[pyclass(frozen, module = "lemmata._peano")]
pub struct CheckedFile(Document);

#[pymethods]
impl CheckedFile {
    #[new]
    fn new(py: Python<'_>, path: PathBuf, text: &str) -> PyResult<Self> {
        enter(py, || {
            let document = Document::from_text_at(&path, text);
            match document.errors.first() {
                Some(error) => Err(input_error(error)),
                None => Ok(CheckedFile(document)),
            }
        })
    }

    #[getter]
    fn source(&self) -> &str {
        &self.0.theory.source
    }

    fn theorems(&self, py: Python<'_>) -> PyResult<Vec<Outline>> {
        enter(py, || {
            let outlines = self.0.places.iter().map(|place| place.outline(&self.0.theory));
            let as_tuple = |each: peano_syntax::Outline| {
                let (start, end) = (each.extent.start, each.extent.end);
                (each.name, start, end, each.statement, each.steps, each.is_proved)
            };
            Ok(outlines.map(as_tuple).collect())
        })
    }

    fn before(&self, py: Python<'_>, theorem: usize) -> PyResult<Engine> {
        enter(py, || {
            let place = self.0.places.get(theorem).ok_or_else(|| input_error("no such theorem"))?;
            let engine = peano_search::Engine::new(place.theory_before(&self.0.theory), None);
            engine.map(Engine).map_err(input_error)
        })
    }
}
