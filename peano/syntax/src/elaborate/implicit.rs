//! Implicit parameters: in an axiom, a quoted name that is never bound is quantified outermost.

use peano_kernel::{Env, Term};

use super::scope::Scope;
use crate::read::Fault;
use crate::read::ast::{Expr, Form, Name};

/// Implicit parameters are numbered from here, clear of the variables that a text binds.
const FIRST_NUMBER: u32 = 1 << 30;
const MAX_GUESSES: u32 = 64;
const MAX_ROUNDS: u32 = 32;

#[derive(Default)]
pub(super) struct Implicit<'a> {
    /// Those whose type is known, each with its first occurrence.
    pub parameters: Vec<(Name<'a>, Term)>,
    /// Set once nothing else tells more types, so that the sort of a name that stands alone in an
    /// arrow must be guessed. It has a bit for each further parameter: `type` if set, else `prop`.
    guesses: Option<u32>,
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

    /// Runs `read` with each way to guess sorts in turn, until one fits.
    pub(super) fn with_implicit<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<(T, Vec<(Name<'a>, Term)>), Fault> {
        let (mut outcome, mut implicit) = self.infer_parameters(Implicit::default(), &mut read);
        let (certain, mut most) = (implicit.parameters.clone(), 0);
        for guesses in 0..MAX_GUESSES {
            if outcome.is_ok() || guesses >> most > 0 {
                break;
            }
            let guessing = Implicit { parameters: certain.clone(), guesses: Some(guesses) };
            let attempt;
            (attempt, implicit) = self.infer_parameters(guessing, &mut read);
            most = most.max(implicit.parameters.len() - certain.len()).min(16);
            if guesses == 0 || attempt.is_ok() {
                outcome = attempt;
            }
        }
        implicit.parameters.sort_by_key(|(name, _)| name.at);
        Ok((outcome?, implicit.parameters))
    }

    /// Repeats `read` for as long as each failed attempt finds the types of more parameters.
    fn infer_parameters<T>(
        &mut self,
        mut implicit: Implicit<'a>,
        read: &mut impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> (Result<T, Fault>, Implicit<'a>) {
        for _ in 1..MAX_ROUNDS {
            let found_before = implicit.parameters.len();
            self.implicit = Some(implicit);
            let attempt = read(self);
            implicit = self.implicit.take().unwrap_or_default();
            if attempt.is_ok() || implicit.parameters.len() == found_before {
                return (attempt, implicit);
            }
        }
        (read(self), implicit)
    }

    pub(super) fn default_sort(&self) -> Option<Term> {
        let guesses = self.implicit.as_ref()?.guesses?;
        Some(if guesses & 1 == 0 { Env::PROP } else { Env::TYPE })
    }

    /// What `name` refers to. A new implicit parameter takes the type `expected`.
    pub(super) fn name(&mut self, name: Name<'a>, expected: Option<Term>) -> Result<Term, Fault> {
        let may_be_implicit = name.text.starts_with('\'') && self.lookup(name.text).is_none();
        let Some(Implicit { parameters, guesses }) =
            self.implicit.as_mut().filter(|_| may_be_implicit)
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
        *guesses = guesses.map(|bits| bits >> 1);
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
