//! Finding a text's implicit parameters with their types, and quantifying over them.

use peano_kernel::Term;
use rustc_hash::FxHashSet;

use super::elaborator::Elaborator;
use super::implicit::Implicit;
use crate::ast::{Expr, Name};
use crate::tactic::Terms;
use crate::text::Fault;

const MAX_GUESSES: u32 = 64;
const MAX_ROUNDS: u32 = 32;

impl<'a> Elaborator<'a> {
    /// Reads what an axiom or a theorem states. Also gives the names of its first inputs.
    pub(crate) fn quantified(
        &mut self,
        written: &Expr<'a>,
    ) -> Result<(Term, Vec<Option<String>>), Fault> {
        let (body, parameters) =
            self.with_implicit(|elaborator| elaborator.proposition_or_type(written))?;
        let implicit = parameters.iter().map(|(name, _)| Some(name.text.to_owned()));
        Ok((self.quantify(&parameters, body)?, implicit.chain(written.input_names()).collect()))
    }

    /// As [`Self::quantified`], but only a proposition will do.
    pub(crate) fn proposition(&mut self, written: &Expr<'a>) -> Result<Term, Fault> {
        let (body, parameters) = self.with_implicit(|elaborator| elaborator.term(written))?;
        let statement = self.quantify(&parameters, body)?;
        self.normal(statement, written.at)?;
        if !self.env.is_proposition(statement) {
            let found = self.quote(statement);
            return Err(Fault::new(written.at, format!("expected a proposition, found {found}")));
        }
        Ok(statement)
    }

    fn quantify(&mut self, parameters: &[(Name, Term)], body: Term) -> Result<Term, Fault> {
        let mut in_scope: FxHashSet<Term> = self.context.iter().map(|entry| entry.value).collect();
        for &(Name { text, at }, local) in parameters {
            let mut needed = Vec::new();
            self.env.collect_locals(self.env.type_of_local(local), &mut needed);
            if !needed.iter().all(|variable| in_scope.contains(variable)) {
                let message = format!(
                    "the type of `{text}` has a variable that is bound later; bind it as ({text} : T)"
                );
                return Err(Fault::new(at, message));
            }
            in_scope.insert(local);
        }
        Ok(parameters.iter().rev().fold(body, |body, &(_, local)| self.env.forall(local, body)))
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
}
