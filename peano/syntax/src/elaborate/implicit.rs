//! Implicit parameters: in an axiom or a statement, a quoted name that is never bound is
//! quantified outermost.

use peano_kernel::{Env, Term};

use crate::ast::Name;
use crate::text::{Fault, same_name};

/// Implicit parameters are numbered from here, clear of the variables that a text binds.
const FIRST_NUMBER: u32 = 1 << 30;

#[derive(Default)]
pub(super) struct Implicit<'a> {
    /// Those whose type is known, each with its first occurrence.
    pub parameters: Vec<(Name<'a>, Term)>,
    /// Set once nothing else tells more types, so that the sort of a name that stands alone in an
    /// arrow must be guessed. It has a bit for each further parameter: `type` if set, else `prop`.
    pub guesses: Option<u32>,
}

impl<'a> Implicit<'a> {
    /// The sort of a new parameter that stands alone in an arrow.
    pub fn default_sort(&self) -> Option<Term> {
        Some(if self.guesses? & 1 == 0 { Env::PROP } else { Env::TYPE })
    }

    /// The parameter called `name`. A new one takes the type `expected`.
    pub fn parameter(
        &mut self,
        env: &mut Env,
        name: Name<'a>,
        expected: Option<Term>,
    ) -> Result<Term, Fault> {
        let Implicit { parameters, guesses } = self;
        if let Some((first, local)) =
            parameters.iter_mut().find(|(n, _)| same_name(n.text, name.text))
        {
            first.at = first.at.min(name.at);
            return Ok(*local);
        }
        let Some(ty) = expected else {
            let message = format!("cannot tell the type of `{0}`; bind it as ({0} : T)", name.text);
            return Err(Fault::new(name.at, message));
        };
        let local = env.local(FIRST_NUMBER + parameters.len() as u32, ty);
        parameters.push((name, local));
        *guesses = guesses.map(|bits| bits >> 1);
        Ok(local)
    }
}
