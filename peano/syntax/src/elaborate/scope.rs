use peano_kernel::{Env, Error, Term};

use super::implicit::Implicit;
use crate::print::{Printer, kernel_message};
use crate::read::Fault;
use crate::read::ast::Name;
use crate::signature::Signature;
use crate::tactic::Equation;

/// Something at hand inside a term or a proof: a variable, a fact or a constructed object.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub name: Option<&'a str>,
    pub value: Term,
    /// In normal form.
    pub ty: Term,
}

/// What is in scope at one point of a text.
pub struct Scope<'a> {
    pub(crate) env: &'a mut Env,
    pub(super) signature: &'a Signature,
    pub(super) entries: Vec<Entry<'a>>,
    /// Present while reading an axiom, whose unbound quoted names are parameters.
    pub(super) implicit: Option<Implicit<'a>>,
}

impl<'a> Scope<'a> {
    pub(crate) fn new(env: &'a mut Env, signature: &'a Signature) -> Self {
        Scope { env, signature, entries: Vec::new(), implicit: None }
    }

    /// Adds a new variable of the well-formed type `ty`.
    pub(super) fn bind(
        &mut self,
        name: Option<&'a str>,
        ty: Term,
        at: usize,
    ) -> Result<Term, Fault> {
        let local = self.env.local(self.entries.len() as u32, ty);
        self.record(name, local, at)?;
        Ok(local)
    }

    /// Checks `value` and makes it known.
    pub(super) fn record(
        &mut self,
        name: Option<&'a str>,
        value: Term,
        at: usize,
    ) -> Result<(), Fault> {
        let ty = self.kernel(at, |env| env.infer(value))?;
        self.entries.push(Entry { name, value, ty });
        Ok(())
    }

    /// Runs `work`, then forgets what it added.
    pub(super) fn inner<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.entries.len();
        let result = work(self);
        self.entries.truncate(outer);
        result
    }

    pub(super) fn lookup(&self, name: &str) -> Option<Term> {
        let local = self.entries.iter().rev().find(|entry| entry.name == Some(name));
        local.map(|entry| entry.value).or_else(|| match name {
            "prop" => Some(Env::PROP),
            "type" => Some(Env::TYPE),
            _ => self.signature.get(name).map(|declaration| declaration.constant),
        })
    }

    pub(super) fn resolve(&self, Name { text, at }: Name) -> Result<Term, Fault> {
        self.lookup(text).ok_or_else(|| {
            let quoted = format!("'{text}");
            let similar = [&quoted, text.trim_start_matches('\'')]
                .into_iter()
                .find(|other| self.lookup(other).is_some())
                .or_else(|| self.signature.nearest(text));
            let message = match similar {
                _ if self.signature.failed.contains(text) => {
                    format!("this depends on `{text}`, which failed")
                }
                Some(other) => format!("`{text}` is not declared; did you mean `{other}`?"),
                None => format!("`{text}` is not declared"),
            };
            Fault::new(at, message)
        })
    }

    /// A proof of the normal `goal`, if it is a known fact or a reflexive equation.
    pub(super) fn known(&mut self, goal: Term) -> Option<Term> {
        let local = self.entries.iter().rev().find(|entry| entry.ty == goal);
        local
            .map(|entry| entry.value)
            .or_else(|| Equation::reflexivity(self.env, self.signature.equality(), goal))
            .or_else(|| self.signature.constant_of_type(goal))
    }

    /// What is known, as each type with its member: locals, newest first, then the theory's.
    pub(super) fn facts(&self, with_theory: bool) -> Vec<(Term, Term)> {
        let declarations = if with_theory { self.signature.declarations() } else { &[] };
        let locals = self.entries.iter().rev().map(|entry| (entry.ty, entry.value));
        locals.chain(declarations.iter().map(|d| (d.ty, d.constant))).collect()
    }

    /// Calls the kernel, and puts its error at `at`.
    pub(crate) fn kernel<T>(
        &mut self,
        at: usize,
        call: impl FnOnce(&mut Env) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        call(self.env).map_err(|error| Fault::new(at, kernel_message(&mut self.printer(), error)))
    }

    pub(super) fn normal(&mut self, term: Term, at: usize) -> Result<Term, Fault> {
        self.kernel(at, |env| env.normalise(term))
    }

    pub(super) fn quote(&self, term: Term) -> String {
        self.printer().quote(term)
    }

    fn printer(&self) -> Printer<'_> {
        // Reversed, so that a variable keeps its own name when a later step gives it another.
        let named = self.entries.iter().rev();
        let named = named.filter_map(|entry| Some((entry.value, entry.name?.to_owned())));
        let implicit = self.implicit.iter().flat_map(|implicit| &implicit.parameters);
        let implicit = implicit.map(|(name, local)| (*local, name.text.to_owned()));
        Printer::new(self.env, self.signature).with_locals(named.chain(implicit))
    }
}
