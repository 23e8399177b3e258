//! Checking a whole file, item by item, with what it imports.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use peano_kernel::Term;

use super::annotations::Deferred;
use super::budget::allow_item;
use super::imports::{Imports, standard_file};
use super::outline::Place;
use super::suggestions::Suggestions;
use crate::ast::{GoalBlock, Item, Name};
use crate::read::peano::{Parser, before_brace};
use crate::text::{Diagnostic, Fault, Origin, Source};
use crate::theory::{Goal, Theory};

/// The outcome of one theorem or `verify` block.
pub struct Verdict {
    pub name: String,
    pub error: Option<Diagnostic>,
    /// Whether all that is wrong with it is an empty body.
    pub is_open: bool,
}

/// A checked file. An item that fails is left out of the theory, and checking goes on.
#[derive(Default)]
pub struct Document {
    pub theory: Theory,
    pub verdicts: Vec<Verdict>,
    /// Errors outside theorems.
    pub errors: Vec<Diagnostic>,
    /// Of the file's own theorems.
    pub places: Vec<Place>,
    /// Where the open goals stand in the source, those of imported files too.
    open: Vec<Place>,
    /// A script's goal is open even if it holds with no step.
    is_translation: bool,
    imports: Imports,
    annotations: Vec<Deferred>,
    suggestions: Suggestions,
}

impl Document {
    /// A Peano file. Fails only if the file cannot be read.
    pub fn from_file(path: &Path) -> Result<Self, String> {
        let mut document = Document::default();
        let text = document.imports.enter(path)?;
        document.load(path, text, path.parent());
        Ok(document.finish())
    }

    /// A text has no folder, so it can import only the standard files.
    pub fn from_text(name: &str, text: &str) -> Self {
        Document::of_text(name, text, false)
    }

    pub(super) fn of_text(name: &str, text: &str, is_translation: bool) -> Self {
        let mut document =
            Document { imports: Imports::inside_text(), is_translation, ..Document::default() };
        document.read(Source::new(Origin::start_of(name), text), None);
        document.finish()
    }

    /// `text` in place of what the file at `path` holds now.
    pub fn from_text_at(path: &Path, text: &str) -> Self {
        let mut document = Document { imports: Imports::inside(path), ..Document::default() };
        let name = path.display().to_string();
        document.read(Source::new(Origin::start_of(&name), text), path.parent());
        document.finish()
    }

    /// The files on disk that were read, in no order.
    pub fn files(&self) -> Vec<PathBuf> {
        self.imports.files().filter(|path| path.is_absolute()).cloned().collect()
    }

    /// The theory, if everything in the file holds.
    pub fn into_theory(self) -> Result<Theory, Vec<Diagnostic>> {
        let mut errors = self.errors;
        errors.extend(self.verdicts.into_iter().filter_map(|verdict| verdict.error));
        if errors.is_empty() { Ok(self.theory) } else { Err(errors) }
    }

    /// The theory and its goals, if all else in the file holds. Its source lacks the open goals.
    pub fn into_problem(mut self) -> Result<Theory, Vec<Diagnostic>> {
        let (mut source, mut copied) = (String::new(), 0);
        for place in &self.open {
            let extent = place.outline(&self.theory).extent;
            source.push_str(&self.theory.source[copied..extent.start]);
            copied = extent.end + usize::from(self.theory.source[extent.end..].starts_with('\n'));
        }
        self.theory.source = source + &self.theory.source[copied..];
        self.theory.signature.forget_failures();
        self.verdicts.retain(|verdict| !verdict.is_open);
        self.into_theory()
    }

    pub(super) fn refused(error: Diagnostic) -> Self {
        Document { errors: vec![error], ..Document::default() }
    }

    /// An open goal is no mistake.
    pub(super) fn first_mistake(&self) -> Option<&Diagnostic> {
        let closed = self.verdicts.iter().filter(|verdict| !verdict.is_open);
        self.errors.iter().chain(closed.filter_map(|verdict| verdict.error.as_ref())).next()
    }

    /// Takes a source that means the same, and differs only before the first theorem.
    pub(super) fn shorten_opening(&mut self, source: String) {
        let saved = self.theory.source.len().saturating_sub(source.len());
        for place in self.places.iter_mut().chain(&mut self.open) {
            (place.at, place.end) = (place.at - saved, place.end - saved);
        }
        self.theory.source = source;
    }

    /// `text` is what [`Imports`] gave on entering the file.
    fn load(&mut self, path: &Path, text: Option<String>, folder: Option<&Path>) {
        if let Some(text) = text {
            self.read(Source::new(Origin::start_of(&path.display().to_string()), &text), folder);
            self.imports.leave();
        }
    }

    fn read(&mut self, source: Source, folder: Option<&Path>) {
        let source = Arc::new(source);
        let (mut parser, mut copied) = (Parser::new(&source.text), 0);
        while !parser.at_end() {
            allow_item(&mut self.theory.env);
            let start = parser.position();
            let at = self.theory.source.len() + start - copied;
            let declarations = self.theory.signature.declarations().len();
            let mut is_open = false;
            let (proof_name, outcome) = match parser.item() {
                Err(broken) => (broken.proof_name, Err(broken.fault)),
                Ok(Item::Declare(declared)) => {
                    let outcome = self.theory.declare(&declared);
                    if let (Err(_), Some(name)) = (&outcome, declared.name) {
                        self.theory.signature.mark_failed(name.text);
                    }
                    (None, outcome)
                }
                Ok(Item::Data(group)) => (None, self.theory.declare_data(&group)),
                Ok(Item::Functions { is_assumed, group }) => {
                    (None, self.theory.define(&group, is_assumed))
                }
                Ok(Item::Integers) => (None, self.theory.declare_integers(start)),
                Ok(Item::Theorem { name, proof }) => {
                    let statement = self.posed(name, &proof);
                    let outcome = match statement {
                        Some(_) if self.is_translation => {
                            Err(Fault::new(name.at, "the goal is still open"))
                        }
                        _ => self.theory.prove(name, &proof),
                    };
                    is_open = statement.is_some() && outcome.is_err();
                    if let Some(statement) = statement.filter(|_| !self.imports.is_nested()) {
                        let text = before_brace(&source.text[proof.goal.at..parser.position()]);
                        let (name, text) = (name.text.to_owned(), text.trim().to_owned());
                        self.theory.goals.push(Goal { name, statement, text, is_open });
                    }
                    (Some(name), outcome)
                }
                Ok(Item::Verify { name, steps }) => {
                    let fault = self.theory.elaborator().verify(&steps).err();
                    let error = fault.map(|fault| self.diagnose(&source, fault));
                    self.verdicts.push(Verdict { name: name.text.to_owned(), error, is_open });
                    continue;
                }
                Ok(Item::Import { path, extent }) => {
                    self.theory.source.push_str(&source.text[copied..extent.start]);
                    copied = extent.end;
                    (None, self.import(path, folder))
                }
                Ok(Item::Annotate { .. }) => {
                    let extent = start..parser.position();
                    self.annotations.push(Deferred { source: source.clone(), extent });
                    continue;
                }
                Ok(Item::Using) => continue,
            };
            if proof_name.is_some() {
                let place = Place { at, end: at + parser.position() - start, declarations };
                self.places.extend((!self.imports.is_nested()).then_some(place));
                self.open.extend(is_open.then_some(place));
            }
            let error = outcome.err().map(|fault| self.diagnose(&source, fault));
            self.note(proof_name, error, is_open);
        }
        self.theory.source.push_str(&source.text[copied..]);
        if !self.theory.source.ends_with('\n') {
            self.theory.source.push('\n');
        }
    }

    /// What a theorem states, if its body is empty and nothing else is wrong with it.
    fn posed(&mut self, name: Name, proof: &GoalBlock) -> Option<Term> {
        proof.steps.is_empty().then(|| self.theory.pose(name, &proof.goal).ok())?
    }

    /// Annotations only guide search, so one that does not fit is no reason to refuse the theory.
    fn finish(mut self) -> Self {
        for annotation in std::mem::take(&mut self.annotations) {
            allow_item(&mut self.theory.env);
            if let Err(fault) = annotation.apply(&mut self.theory) {
                let mut warning = self.diagnose(&annotation.source, fault);
                warning.message.insert_str(0, "this annotation is ignored: ");
                self.theory.warnings.push(warning);
            }
        }
        self.theory.env.allow_terms(usize::MAX);
        self
    }

    fn diagnose(&mut self, source: &Source, fault: Fault) -> Diagnostic {
        self.suggestions.diagnose(source, &self.theory.signature, fault)
    }

    fn note(&mut self, theorem: Option<Name>, error: Option<Diagnostic>, is_open: bool) {
        let Some(name) = theorem else { return self.errors.extend(error) };
        if error.is_some() {
            self.theory.signature.mark_failed(name.text);
        }
        self.verdicts.push(Verdict { name: name.text.to_owned(), error, is_open });
    }

    fn import(&mut self, path: Name, folder: Option<&Path>) -> Result<(), Fault> {
        let (errors_before, beside) = (self.errors.len(), folder.map(|own| own.join(path.text)));
        let refusal = |reason| Fault::new(path.at, reason);
        match (standard_file(path.text), beside) {
            (Some(text), beside) if !beside.as_deref().is_some_and(Path::exists) => {
                let text = self.imports.enter_standard(path.text, text).map_err(refusal)?;
                self.load(Path::new(path.text), text, folder);
            }
            (_, Some(file)) => {
                let text = self.imports.enter(&file).map_err(refusal)?;
                self.load(&file, text, file.parent());
            }
            _ => return Err(refusal("only a file can import".to_owned())),
        }
        match self.errors.len() == errors_before {
            true => Ok(()),
            false => Err(Fault::new(path.at, format!("the imported {} has errors", path.text))),
        }
    }
}
