//! Implicit parameters: in an axiom, a quoted name that is never bound is quantified outermost.

use peano_kernel::{Env, Term};

use super::scope::Scope;
use crate::read::Fault;
use crate::read::ast::{Expr, Form, Name};

/// Implicit parameters are numbered from here, clear of the variables that a text binds.
const FIRST_NUMBER: u32 = 1 << 30;

#[derive(Default)]
pub(super) struct Implicit<'a> {
    /// Those whose type is known, each with its first occurrence.
    pub parameters: Vec<(Name<'a>, Term)>,
    /// Nothing else tells more types, so a name that stands alone in an arrow is a proposition.
    assume_propositions: bool,
}

impl<'a> Scope<'a> {
    /// Reads the type of an axiom. Also gives the names of its first inputs.
    pub(crate) fn axiom(
        &mut self,
        written: &Expr<'a>,
    ) -> Result<(Term, Vec<Option<String>>), Fault> {
        let (body, parameters) = self.with_implicit(|scope| scope.proposition_or_type(written))?;
        let ty =
            parameters.iter().rev().fold(body, |body, &(_, local)| self.env.forall(local, body));
        let implicit = parameters.iter().map(|(name, _)| Some(name.text.to_owned()));
        Ok((ty, implicit.chain(written.input_names()).collect()))
    }

    /// Repeats `read` for as long as each failed attempt finds the types of more parameters.
    pub(super) fn with_implicit<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<(T, Vec<(Name<'a>, Term)>), Fault> {
        let mut implicit = Implicit::default();
        loop {
            let found_before = implicit.parameters.len();
            self.implicit = Some(implicit);
            let attempt = read(self);
            implicit = self.implicit.take().unwrap_or_default();
            match attempt {
                Ok(result) => {
                    implicit.parameters.sort_by_key(|(name, _)| name.at);
                    return Ok((result, implicit.parameters));
                }
                Err(_) if implicit.parameters.len() > found_before => {}
                Err(_) if !implicit.assume_propositions => implicit.assume_propositions = true,
                Err(fault) => return Err(fault),
            }
        }
    }

    pub(super) fn default_sort(&self) -> Option<Term> {
        self.implicit.as_ref().filter(|implicit| implicit.assume_propositions).map(|_| Env::PROP)
    }

    /// What `name` refers to. A new implicit parameter takes the type `expected`.
    pub(super) fn name(&mut self, name: Name<'a>, expected: Option<Term>) -> Result<Term, Fault> {
        let may_be_implicit = name.text.starts_with('\'') && self.lookup(name.text).is_none();
        let Some(Implicit { parameters, .. }) = self.implicit.as_mut().filter(|_| may_be_implicit)
        else {
            return self.resolve(name);
        };
        if let Some((first, local)) = parameters.iter_mut().find(|(n, _)| n.text == name.text) {
            first.at = first.at.min(name.at);
            return Ok(*local);
        }
        let Some(ty) = expected else {
            let message = format!("cannot tell the type of `{0}`; bind it as ({0} : T)", name.text);
            return Err(Fault::new(name.at, message));
        };
        let local = self.env.local(FIRST_NUMBER + parameters.len() as u32, ty);
        parameters.push((name, local));
        Ok(local)
    }
}

impl Expr<'_> {
    /// The names written for the inputs of an arrow.
    pub(crate) fn input_names(&self) -> Vec<Option<String>> {
        let (mut names, mut rest) = (Vec::new(), self);
        while let Form::Arrow(inputs, result) = &rest.form {
            names.extend(inputs.iter().map(|input| input.name.map(|name| name.text.to_owned())));
            rest = result;
        }
        names
    }
}
