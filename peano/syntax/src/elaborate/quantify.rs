//! Finding a text's implicit parameters with their types, and quantifying over them.

use peano_kernel::Term;

use super::elaborator::Elaborator;
use super::implicit::Implicit;
use crate::ast::{Expr, Name};
use crate::text::Fault;

const MAX_GUESSES: u32 = 64;
const MAX_ROUNDS: u32 = 32;

impl<'a> Elaborator<'a> {
    /// Reads the type of an axiom. Also gives the names of its first inputs.
    pub(crate) fn axiom(
        &mut self,
        written: &Expr<'a>,
    ) -> Result<(Term, Vec<Option<String>>), Fault> {
        let (body, parameters) =
            self.with_implicit(|elaborator| elaborator.proposition_or_type(written))?;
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
}
