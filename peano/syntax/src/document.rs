//! Checking a whole file, item by item, with what it imports.

use std::path::{Path, PathBuf};

use peano_kernel::{Env, Error, Term};

use crate::elaborate::Scope;
use crate::outline::Place;
use crate::print::{Printer, kernel_message};
use crate::read::ast::{Claim, Declare, Item, Name};
use crate::read::{Diagnostic, Fault, Origin, Parser, Source, read_text};
use crate::signature::{Role, Signature, Written};

/// How many distinct terms checking may make for one item, and for a file with its imports.
pub(crate) const MAX_NEW_TERMS: usize = 4_000_000;
const MAX_TERMS: usize = 25_000_000;
const MAX_IMPORT_DEPTH: usize = 200;

/// Declarations, and the theorems that were proved from them.
#[derive(Clone, Default)]
pub struct Theory {
    pub env: Env,
    pub signature: Signature,
    /// The text with its imports spliced in, from which the theory can be rebuilt anywhere.
    pub source: String,
}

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
    loaded: Vec<PathBuf>,
    /// The chain of imports being read.
    loading: Vec<PathBuf>,
}

impl Document {
    /// Fails only if the file cannot be read.
    pub fn from_file(path: &Path) -> Result<Self, String> {
        let mut document = Document::default();
        document.load(path)?;
        Ok(document)
    }

    /// A text has no folder, so it cannot import.
    pub fn from_text(name: &str, text: &str) -> Self {
        let mut document = Document::default();
        document.read(&Source::new(Origin::start_of(name), text), None);
        document
    }

    /// `text` in place of what the file at `path` holds now.
    pub fn from_text_at(path: &Path, text: &str) -> Self {
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut document = Document { loading: vec![identity], ..Document::default() };
        let name = path.display().to_string();
        document.read(&Source::new(Origin::start_of(&name), text), path.parent());
        document
    }

    /// The theory, if everything in the file holds.
    pub fn into_theory(self) -> Result<Theory, Vec<Diagnostic>> {
        let mut errors = self.errors;
        errors.extend(self.verdicts.into_iter().filter_map(|verdict| verdict.error));
        if errors.is_empty() { Ok(self.theory) } else { Err(errors) }
    }

    fn load(&mut self, path: &Path) -> Result<(), String> {
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if self.loading.contains(&identity) {
            return Err(format!("imports form a cycle through {}", path.display()));
        }
        if self.loading.len() >= MAX_IMPORT_DEPTH {
            return Err(format!("imports nest deeper than the limit of {MAX_IMPORT_DEPTH}"));
        }
        if self.loaded.contains(&identity) {
            return Ok(());
        }
        let (text, name) = (read_text(path)?, path.display().to_string());
        self.loaded.push(identity.clone());
        self.loading.push(identity);
        self.read(&Source::new(Origin::start_of(&name), &text), path.parent());
        self.loading.pop();
        Ok(())
    }

    fn read(&mut self, source: &Source, folder: Option<&Path>) {
        let mut parser = Parser::new(&source.text);
        let (mut annotations, mut copied) = (Vec::new(), 0);
        while !parser.at_end() {
            let room = MAX_TERMS.saturating_sub(self.theory.env.count_terms());
            self.theory.env.allow_terms(room.min(MAX_NEW_TERMS));
            let place = Place {
                at: self.theory.source.len() + parser.position() - copied,
                declarations: self.theory.signature.declarations().len(),
            };
            let (result, outcome) = match parser.item() {
                Err(broken) => (broken.result, Err(broken.fault)),
                Ok(Item::Declare(declared)) => {
                    let outcome = self.declare(&declared);
                    if let (Err(_), Some(name)) = (&outcome, declared.name) {
                        self.theory.signature.mark_failed(name.text);
                    }
                    (None, outcome)
                }
                Ok(Item::Theorem { name, proof }) => (Some(name), self.prove(name, &proof)),
                Ok(Item::Verify { name, steps }) => {
                    let error = self.scope().verify(&steps).err().map(|f| source.locate(f));
                    self.verdicts.push(Verdict { name: name.text.to_owned(), error });
                    continue;
                }
                Ok(Item::Import { path, extent }) => {
                    self.theory.source.push_str(&source.text[copied..extent.start]);
                    copied = extent.end;
                    (None, self.import(path, folder))
                }
                Ok(Item::Annotate { rule, annotation }) => {
                    annotations.push((rule, annotation));
                    continue;
                }
                Ok(Item::Using) => continue,
            };
            self.places.extend(result.filter(|_| self.loading.len() <= 1).map(|_| place));
            self.note(result, outcome.err().map(|fault| source.locate(fault)));
        }
        // Annotations may precede their rule.
        for (rule, annotation) in annotations {
            match self.scope().annotate(rule, &annotation) {
                Ok(usage) => self.theory.signature.set_usage(rule.text, usage),
                Err(fault) => self.errors.push(source.locate(fault)),
            }
        }
        self.theory.env.allow_terms(usize::MAX);
        self.theory.source.push_str(&source.text[copied..]);
        if !self.theory.source.ends_with('\n') {
            self.theory.source.push('\n');
        }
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

    fn declare(&mut self, Declare { name, ty: written, value }: &Declare) -> Result<(), Fault> {
        let generated;
        let name = match name {
            Some(name) => *name,
            None => {
                generated = self.name_for_assumption();
                Name { text: &generated, at: written.at }
            }
        };
        let mut scope = self.scope();
        if let Some(value) = value {
            let ty = scope.proposition_or_type(written)?;
            let value = scope.term_of_type(value, ty)?;
            if name.text == "=" {
                return Err(Fault::new(name.at, "equality is built in, and cannot be defined"));
            }
            self.require_new(name, Role::Defined)?;
            let written = Written { ty, value: Some(value), parameters: written.input_names() };
            return self.add(name, Role::Defined, written, |env| env.define(ty, value));
        }
        let (ty, parameters) = scope.axiom(written)?;
        if (name.text, ty) == ("prop", Env::TYPE) {
            return Ok(());
        }
        self.require_new(name, Role::Assumed)?;
        if name.text == "=" {
            return self.switch_on_equality(ty, name.at);
        }
        self.add(name, Role::Assumed, Written { ty, value: None, parameters }, |env| {
            env.declare(ty)
        })
    }

    /// Search and scripts cite rules by name, so `assume` gets one.
    fn name_for_assumption(&self) -> String {
        let signature = &self.theory.signature;
        let names = (signature.declarations().len()..).map(|number| format!("assumed${number}"));
        names.into_iter().find(|name| signature.get(name).is_none()).unwrap_or_default()
    }

    fn switch_on_equality(&mut self, ty: Term, at: usize) -> Result<(), Fault> {
        let env = &mut self.theory.env;
        let (near, far) = (env.bound(0), env.bound(1));
        let expected = [far, near, Env::TYPE].iter().fold(Env::PROP, |body, &d| env.pi(d, body));
        if env.def_eq(ty, expected) != Ok(true) {
            return Err(Fault::new(at, "`=` must have the type [('t : type) -> 't -> 't -> prop]"));
        }
        self.theory.signature.add_equality(env).map_err(|error| self.refusal(at, error))
    }

    fn prove(&mut self, name: Name, Claim { goal, steps }: &Claim) -> Result<(), Fault> {
        self.require_new(name, Role::Proved)?;
        let mut scope = self.scope();
        let statement = scope.proposition_or_type(goal)?;
        let theorem = scope.theorem(statement, steps, name.at)?;
        let (value, parameters) = (Some(theorem.proof()), goal.input_names());
        self.add(name, Role::Proved, Written { ty: statement, value, parameters }, |env| {
            env.admit(theorem)
        })
    }

    fn require_new(&self, Name { text, at }: Name, role: Role) -> Result<(), Fault> {
        let signature = &self.theory.signature;
        let reason = match signature.get(text) {
            _ if ["prop", "type", "lambda"].contains(&text) => "is a reserved word",
            Some(taken) if taken.role == Role::BuiltIn && role == Role::Proved => return Ok(()),
            Some(taken) if taken.role == Role::BuiltIn => "is a built-in rule of equality",
            None if !signature.failed.contains(text) => return Ok(()),
            _ => "is already declared",
        };
        Err(Fault::new(at, format!("`{text}` {reason}")))
    }

    fn add(
        &mut self,
        name: Name,
        role: Role,
        written: Written,
        make: impl FnOnce(&mut Env) -> Result<Term, Error>,
    ) -> Result<(), Fault> {
        let Theory { env, signature, .. } = &mut self.theory;
        make(env)
            .and_then(|constant| signature.add(env, name.text, constant, role, written))
            .map_err(|error| self.refusal(name.at, error))
    }

    fn refusal(&self, at: usize, error: Error) -> Fault {
        let mut printer = Printer::new(&self.theory.env, &self.theory.signature);
        Fault::new(at, kernel_message(&mut printer, error))
    }

    fn scope(&mut self) -> Scope<'_> {
        Scope::new(&mut self.theory.env, &self.theory.signature)
    }
}
