//! Checking a whole file, item by item, with what it imports.

use std::path::Path;
use std::sync::Arc;

use super::annotations::Deferred;
use super::budget::allow_item;
use super::imports::Imports;
use super::outline::Place;
use super::suggestions::Suggestions;
use crate::ast::{Item, Name};
use crate::read::peano::Parser;
use crate::text::{Diagnostic, Fault, Origin, Source};
use crate::theory::Theory;

/// The outcome of one theorem or `verify` block.
pub struct Verdict {
    pub name: String,
    pub error: Option<Diagnostic>,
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
    imports: Imports,
    annotations: Vec<Deferred>,
    suggestions: Suggestions,
}

impl Document {
    /// Fails only if the file cannot be read.
    pub fn from_file(path: &Path) -> Result<Self, String> {
        let mut document = Document::default();
        document.load(path)?;
        Ok(document.finish())
    }

    /// A text has no folder, so it cannot import.
    pub fn from_text(name: &str, text: &str) -> Self {
        let mut document = Document::default();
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

    /// The theory, if everything in the file holds.
    pub fn into_theory(self) -> Result<Theory, Vec<Diagnostic>> {
        let mut errors = self.errors;
        errors.extend(self.verdicts.into_iter().filter_map(|verdict| verdict.error));
        if errors.is_empty() { Ok(self.theory) } else { Err(errors) }
    }

    fn load(&mut self, path: &Path) -> Result<(), String> {
        if let Some(text) = self.imports.enter(path)? {
            let name = path.display().to_string();
            self.read(Source::new(Origin::start_of(&name), &text), path.parent());
            self.imports.leave();
        }
        Ok(())
    }

    fn read(&mut self, source: Source, folder: Option<&Path>) {
        let source = Arc::new(source);
        let (mut parser, mut copied) = (Parser::new(&source.text), 0);
        while !parser.at_end() {
            allow_item(&mut self.theory.env);
            let start = parser.position();
            let at = self.theory.source.len() + start - copied;
            let declarations = self.theory.signature.declarations().len();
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
                Ok(Item::Theorem { name, proof }) => (Some(name), self.theory.prove(name, &proof)),
                Ok(Item::Verify { name, steps }) => {
                    let fault = self.theory.elaborator().verify(&steps).err();
                    let error = fault.map(|fault| self.diagnose(&source, fault));
                    self.verdicts.push(Verdict { name: name.text.to_owned(), error });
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
            if proof_name.is_some() && !self.imports.is_nested() {
                self.places.push(Place { at, end: at + parser.position() - start, declarations });
            }
            let error = outcome.err().map(|fault| self.diagnose(&source, fault));
            self.note(proof_name, error);
        }
        self.theory.source.push_str(&source.text[copied..]);
        if !self.theory.source.ends_with('\n') {
            self.theory.source.push('\n');
        }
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

    fn note(&mut self, theorem: Option<Name>, error: Option<Diagnostic>) {
        let Some(name) = theorem else { return self.errors.extend(error) };
        if error.is_some() {
            self.theory.signature.mark_failed(name.text);
        }
        self.verdicts.push(Verdict { name: name.text.to_owned(), error });
    }

    fn import(&mut self, path: Name, folder: Option<&Path>) -> Result<(), Fault> {
        let folder = folder.ok_or_else(|| Fault::new(path.at, "only a file can import"))?;
        let errors_before = self.errors.len();
        self.load(&folder.join(path.text)).map_err(|reason| Fault::new(path.at, reason))?;
        match self.errors.len() == errors_before {
            true => Ok(()),
            false => Err(Fault::new(path.at, format!("the imported {} has errors", path.text))),
        }
    }
}
