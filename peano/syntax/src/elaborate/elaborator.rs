//! The local context in which a text is elaborated.

use peano_kernel::{Env, Error, Term};

use super::implicit::Implicit;
use super::trace::TracedBlock;
use crate::print::{Printer, kernel_message};
use crate::signature::Signature;
use crate::text::Fault;

/// Something at hand inside a term or a proof: a variable, a fact or a constructed object.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub name: Option<&'a str>,
    pub value: Term,
    /// In normal form.
    pub ty: Term,
}

/// The state of elaboration at one point of a text.
pub struct Elaborator<'a> {
    pub(crate) env: &'a mut Env,
    pub(crate) signature: &'a Signature,
    pub(crate) context: Vec<Entry<'a>>,
    /// Present while reading a text whose unbound quoted names are parameters.
    pub(super) implicit: Option<Implicit<'a>>,
    /// Present while tracing: the blocks that are finished, and that no step has claimed yet.
    pub(crate) traced: Option<Vec<TracedBlock>>,
}

impl<'a> Elaborator<'a> {
    pub(crate) fn new(env: &'a mut Env, signature: &'a Signature) -> Self {
        Elaborator { env, signature, context: Vec::new(), implicit: None, traced: None }
    }

    /// Adds a new variable of the well-formed type `ty`.
    pub(crate) fn bind(
        &mut self,
        name: Option<&'a str>,
        ty: Term,
        at: usize,
    ) -> Result<Term, Fault> {
        let local = self.env.local(self.context.len() as u32, ty);
        self.record(name, local, at)?;
        Ok(local)
    }

    /// Checks `value` and makes it known.
    pub(crate) fn record(
        &mut self,
        name: Option<&'a str>,
        value: Term,
        at: usize,
    ) -> Result<(), Fault> {
        let ty = self.kernel(at, |env| env.infer(value))?;
        self.context.push(Entry { name, value, ty });
        Ok(())
    }

    /// Runs `work`, then forgets what it added.
    pub(crate) fn inner<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context.len();
        let result = work(self);
        self.context.truncate(outer);
        result
    }

    /// Calls the kernel, and puts its error at `at`.
    pub(crate) fn kernel<T>(
        &mut self,
        at: usize,
        call: impl FnOnce(&mut Env) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        call(self.env).map_err(|error| Fault::new(at, kernel_message(&mut self.printer(), error)))
    }

    pub(crate) fn normal(&mut self, term: Term, at: usize) -> Result<Term, Fault> {
        self.kernel(at, |env| env.normalise(term))
    }

    pub(crate) fn quote(&self, term: Term) -> String {
        self.printer().quote(term)
    }

    fn printer(&self) -> Printer<'_> {
        Printer::new(self.env, self.signature).with_locals(self.named_locals())
    }

    pub(super) fn named_locals(&self) -> impl Iterator<Item = (Term, String)> {
        // Reversed, so that a variable keeps its own name when a later step gives it another.
        let named = self.context.iter().rev();
        let named = named.filter_map(|entry| Some((entry.value, entry.name?.to_owned())));
        let implicit = self.implicit.iter().flat_map(|implicit| &implicit.parameters);
        let implicit = implicit.map(|(name, local)| (*local, name.text.to_owned()));
        named.chain(implicit)
    }
}
