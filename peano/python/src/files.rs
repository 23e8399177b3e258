//! Peano text: reading, checking and exporting files, and writing statements for people.

use std::path::{Path, PathBuf};

use peano_syntax::{Diagnostic, Document, Exported, Extent, Role, Target, Theory};
use pyo3::prelude::*;

use crate::boundary::{enter, input_error};

pub type Verdicts = Vec<(String, Option<String>)>;
type Declarations = Vec<(String, String, &'static str, bool, String, Option<String>)>;

#[derive(IntoPyObject)]
pub enum Export {
    Declarations(Declarations),
    File(String),
}

/// The theory and its goals. A theorem that fails is an error, unless it is an open goal.
pub fn whole_theory(document: Document) -> PyResult<Theory> {
    document.into_problem().map_err(|errors| input_error(texts(&errors).join("\n")))
}

pub fn texts(errors: &[Diagnostic]) -> Vec<String> {
    errors.iter().map(Diagnostic::to_string).collect()
}

pub fn problem_file(path: &Path, whole: bool) -> PyResult<Document> {
    let extent = if whole { Extent::Whole } else { Extent::Needed };
    Document::from_problem_file(path, extent).map_err(input_error)
}

pub fn read_document(path: &Path) -> PyResult<Document> {
    let document = problem_file(path, true)?;
    let has_no_items = document.verdicts.is_empty() && document.errors.is_empty();
    if has_no_items && document.theory.signature.declarations().is_empty() {
        return Err(input_error(format!("{} is empty: it declares nothing", path.display())));
    }
    Ok(document)
}

pub fn verdicts(document: &Document) -> Verdicts {
    let verdicts = document.verdicts.iter();
    verdicts.map(|it| (it.name.clone(), it.error.as_ref().map(Diagnostic::to_string))).collect()
}

#[pyfunction]
pub fn check_file(py: Python<'_>, path: PathBuf) -> PyResult<(Verdicts, Vec<String>)> {
    enter(py, || read_document(&path).map(|it| (verdicts(&it), texts(&it.errors))))
}

#[pyfunction]
pub fn files_read_for(py: Python<'_>, path: PathBuf) -> PyResult<Vec<PathBuf>> {
    enter(py, || Ok(Document::from_file(&path).map(|it| it.files()).unwrap_or_default()))
}

#[pyfunction]
pub fn convert_file(py: Python<'_>, path: PathBuf, whole: bool) -> PyResult<String> {
    enter(py, || {
        let document = problem_file(&path, whole)?;
        let source = document.theory.source.clone();
        whole_theory(document).map(|_| source)
    })
}

#[pyfunction]
pub fn export_file(py: Python<'_>, path: PathBuf, to_lean: bool) -> PyResult<Export> {
    enter(py, || {
        let theory = whole_theory(problem_file(&path, false)?)?;
        let program = theory.signature.program();
        Ok(match program.datatypes().is_empty() && program.functions().is_empty() {
            true => Export::Declarations(export(theory, to_lean)),
            false => Export::File(peano_syntax::export_program(theory, target(to_lean))),
        })
    })
}

#[pyfunction]
pub fn export_text(py: Python<'_>, text: &str, to_lean: bool) -> PyResult<Declarations> {
    enter(py, || {
        let theory = Document::from_text("text", text).into_theory();
        Ok(export(theory.map_err(|errors| input_error(texts(&errors).join("\n")))?, to_lean))
    })
}

fn target(to_lean: bool) -> Target {
    if to_lean { Target::Lean } else { Target::Coq }
}

fn export(theory: Theory, to_lean: bool) -> Declarations {
    let as_tuple = |Exported { original, name, role, is_proof, ty, value }| {
        let role = match role {
            Role::Assumed | Role::BuiltIn => "assumed",
            Role::Defined => "defined",
            Role::Proved if value.is_none() => "open",
            Role::Proved => "proved",
        };
        (original, name, role, is_proof, ty, value)
    };
    peano_syntax::export(theory, target(to_lean)).into_iter().map(as_tuple).collect()
}

#[pyfunction]
pub fn read_text(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    enter(py, || peano_syntax::read_text(&path).map_err(input_error))
}
