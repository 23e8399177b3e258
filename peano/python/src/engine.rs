use std::path::PathBuf;

use peano_search::{Description, ProofText, Statement};
use peano_syntax::{
    Document, Origin, Printer, Role, Theory, check_proof, notation, parse_statement,
};
use pyo3::prelude::*;

use crate::arrays::Encoded;
use crate::boundary::{engine_error, enter, from_json, input_error, to_json};
use crate::files::{Verdicts, problem_file, read_document, texts, verdicts, whole_theory};

type Checked = (Verdicts, usize, Vec<String>, Vec<String>, Option<Engine>);
type Problem = (Engine, Vec<(String, String)>, bool);

#[pyclass(frozen, module = "lemmata._peano")]
pub struct Engine(pub peano_search::Engine);

impl Engine {
    fn new(theory: Theory, premises: Option<Vec<String>>) -> PyResult<Self> {
        peano_search::Engine::new(theory, premises.as_deref()).map(Engine).map_err(input_error)
    }
}

#[pymethods]
impl Engine {
    #[staticmethod]
    fn from_file(py: Python<'_>, path: PathBuf, premises: Option<Vec<String>>) -> PyResult<Self> {
        Self::read_problem(py, path, premises, true).map(|(engine, ..)| engine)
    }

    #[staticmethod]
    fn read_problem(
        py: Python<'_>,
        path: PathBuf,
        premises: Option<Vec<String>>,
        whole: bool,
    ) -> PyResult<Problem> {
        enter(py, || {
            let theory = whole_theory(problem_file(&path, whole)?)?;
            let goals = theory.goals.iter().map(|goal| (goal.name.clone(), goal.text.clone()));
            let (goals, omits_premises) = (goals.collect(), theory.omits_premises);
            Ok((Self::new(theory, premises)?, goals, omits_premises))
        })
    }

    #[staticmethod]
    fn from_source(
        py: Python<'_>,
        name: &str,
        source: &str,
        premises: Option<Vec<String>>,
    ) -> PyResult<Self> {
        enter(py, || Self::new(whole_theory(Document::from_text(name, source))?, premises))
    }

    fn with_lemmas(&self, py: Python<'_>, lemmas: Vec<(u32, String, String)>) -> PyResult<Self> {
        enter(py, || self.0.with_lemmas(&lemmas).map(Engine).map_err(input_error))
    }

    #[getter]
    fn source(&self) -> &str {
        self.0.calculus.source()
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.calculus.warnings().iter().map(ToString::to_string).collect()
    }

    #[getter]
    fn premises(&self) -> Vec<String> {
        self.0.calculus.premises().to_vec()
    }

    #[getter]
    fn assumed(&self) -> Vec<&str> {
        self.0.calculus.signature().assumed_functions().collect()
    }

    #[getter]
    fn token_rows(&self) -> usize {
        self.0.token_rows()
    }

    #[getter]
    fn trait_rows(&self) -> usize {
        self.0.trait_rows()
    }

    #[getter]
    fn choices(&self) -> usize {
        self.0.choices()
    }

    #[staticmethod]
    fn check_file(py: Python<'_>, path: PathBuf) -> PyResult<Checked> {
        enter(py, || {
            let document = read_document(&path)?;
            let (verdicts, errors) = (verdicts(&document), texts(&document.errors));
            let mut warnings = texts(&document.theory.warnings);
            let open = document.verdicts.iter().filter(|verdict| verdict.is_open).count();
            let is_theory = verdicts.is_empty() && errors.is_empty();
            let engine = is_theory.then(|| peano_search::Engine::new(document.theory, None));
            let engine = engine.and_then(|engine| engine.map_err(|why| warnings.push(why)).ok());
            Ok((verdicts, open, errors, warnings, engine.map(Engine)))
        })
    }

    fn has_tester(&self, py: Python<'_>) -> PyResult<bool> {
        enter(py, || Ok(self.0.has_tester()))
    }

    fn tester(&self, py: Python<'_>) -> PyResult<Option<&'static str>> {
        let name = |method| match method {
            peano_search::Method::FiniteModels => "finite_models",
            peano_search::Method::Evaluation => "evaluation",
            peano_search::Method::Sifting => "sifting",
        };
        enter(py, || Ok(self.0.tester().map(name)))
    }

    fn has_datatypes(&self) -> bool {
        !self.0.calculus.signature().program().datatypes().is_empty()
    }

    fn describe(&self, py: Python<'_>, settings: &str) -> PyResult<String> {
        let settings = from_json(settings)?;
        enter(py, || {
            serde_json::to_string(&Description::of(&self.0.calculus, settings))
                .map_err(engine_error)
        })
    }

    fn scaled(&self, cap: u32) -> u32 {
        self.0.calculus.scaled(cap)
    }

    fn declares(&self, name: &str) -> bool {
        self.0.calculus.signature().get(name).is_some()
    }

    fn assumptions(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        enter(py, || Ok(self.0.calculus.signature().assumptions(&mut self.0.calculus.workspace())))
    }

    fn read_statement(
        &self,
        py: Python<'_>,
        text: &str,
        file: &str,
        line: usize,
        start: usize,
    ) -> PyResult<String> {
        enter(py, || {
            let (mut env, signature) = (self.0.calculus.workspace(), self.0.calculus.signature());
            let start = text.char_indices().nth(start).map_or(text.len(), |(byte, _)| byte);
            let statement =
                parse_statement(&mut env, signature, Origin { file, line }, text, start);
            Ok(Printer::new(&env, signature).show(statement.map_err(input_error)?))
        })
    }

    fn read_statements(&self, py: Python<'_>, texts: Vec<String>) -> PyResult<String> {
        enter(py, || {
            let mut env = self.0.calculus.workspace();
            to_json(texts.iter().map(|text| Statement::read(&self.0.calculus, &mut env, text)))
        })
    }

    fn check_proofs(
        &self,
        py: Python<'_>,
        proofs: Vec<ProofText>,
        discount: f32,
    ) -> PyResult<String> {
        enter(py, || to_json(self.0.check_proofs(&proofs, discount)))
    }

    fn assumed_by(&self, py: Python<'_>, proof: ProofText) -> PyResult<Vec<String>> {
        enter(py, || self.0.assumed_by(&proof).map_err(input_error))
    }

    fn encode_proofs(
        &self,
        py: Python<'_>,
        proofs: Vec<ProofText>,
        settings: &str,
    ) -> PyResult<(Vec<Encoded>, Vec<Vec<usize>>)> {
        let settings = from_json(settings)?;
        let (choices, own) =
            enter(py, || self.0.encode_proofs(&proofs, settings).map_err(engine_error))?;
        Ok((choices.into_iter().map(Encoded).collect(), own))
    }

    fn check_lemmas(
        &self,
        py: Python<'_>,
        lemmas: Vec<(String, String, String)>,
    ) -> PyResult<Option<String>> {
        enter(py, || {
            let (mut env, mut signature) =
                (self.0.calculus.workspace(), self.0.calculus.signature().clone());
            let mut admit = |name: &str, text: &str, script: &str| {
                let statement =
                    self.0.calculus.statement(&mut env, text).map_err(|e| e.to_string())?;
                let theorem = check_proof(&mut env, &signature, statement, script)
                    .map_err(|e| e.to_string())?;
                let constant = env.admit(theorem).map_err(|error| format!("{error:?}"))?;
                signature
                    .add_unwritten(&mut env, name, constant, Role::Proved)
                    .map_err(|e| format!("{e:?}"))
            };
            Ok(lemmas.iter().find_map(|(name, text, script)| {
                admit(name, text, script)
                    .err()
                    .map(|reason| format!("the lemma {name} does not check: {reason}"))
            }))
        })
    }

    fn notations(&self, py: Python<'_>, statements: Vec<String>) -> PyResult<Vec<String>> {
        enter(py, || {
            let env = self.0.calculus.workspace();
            let written =
                |text: String| notation(&env, self.0.calculus.signature(), &text).unwrap_or(text);
            Ok(statements.into_iter().map(written).collect())
        })
    }

    fn describe_symbols(&self, py: Python<'_>) -> PyResult<String> {
        enter(py, || serde_json::to_string(&self.0.describe_symbols()).map_err(engine_error))
    }

    fn encode_rules(&self, py: Python<'_>) -> PyResult<Vec<(u32, Encoded)>> {
        enter(py, || {
            Ok(self.0.encode_rules().into_iter().map(|(n, rule)| (n, Encoded(rule))).collect())
        })
    }

    fn encode_lessons(
        &self,
        py: Python<'_>,
        lessons: Vec<(String, Option<String>)>,
        settings: &str,
    ) -> PyResult<Vec<Option<Encoded>>> {
        let settings = from_json(settings)?;
        enter(py, || wrap(self.0.encode_lessons(&lessons, settings)))
    }

    fn encode_conjectures(
        &self,
        py: Python<'_>,
        labelled: Vec<(usize, String)>,
        limit: usize,
    ) -> PyResult<Vec<Option<Encoded>>> {
        enter(py, || wrap(self.0.encode_conjectures(&labelled, limit)))
    }

    fn encode_lemmas(
        &self,
        py: Python<'_>,
        pairs: Vec<(String, String)>,
        limit: usize,
    ) -> PyResult<Vec<Option<Encoded>>> {
        enter(py, || wrap(self.0.encode_lemmas(&pairs, limit)))
    }
}

fn wrap(
    encoded: Result<Vec<Option<peano_search::Encoded>>, String>,
) -> PyResult<Vec<Option<Encoded>>> {
    Ok(encoded.map_err(engine_error)?.into_iter().map(|one| one.map(Encoded)).collect())
}
