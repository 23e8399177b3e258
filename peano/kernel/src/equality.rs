//! The built-in equality: Leibniz's two axioms, and symmetry as a theorem.

use crate::error::Error;
use crate::term::{Env, Term};

/// The constants of equality.
#[derive(Clone, Copy, Debug)]
pub struct Equality {
    /// `(t : type) -> t -> t -> prop`
    pub eq: Term,
    /// `(t : type) -> (a : t) -> a = a`
    pub refl: Term,
    /// `(t : type) -> (a b : t) -> (p : t -> prop) -> a = b -> p a -> p b`
    pub subst: Term,
    /// `(t : type) -> (a b : t) -> a = b -> b = a`
    pub symm: Term,
}

impl Env {
    pub fn declare_equality(&mut self) -> Result<Equality, Error> {
        let t = self.local(0, Env::TYPE);
        let (a, b) = (self.local(1, t), self.local(2, t));
        let eq = self.assume(&[t, a, b], Env::PROP)?;
        let [a_is_a, a_is_b, b_is_a] =
            [[t, a, a], [t, a, b], [t, b, a]].map(|sides| self.apps(eq, &sides));
        let refl = self.assume(&[t, a], a_is_a)?;

        let predicate = self.pi(t, Env::PROP);
        let p = self.local(3, predicate);
        let (p_of_a, p_of_b) = (self.app(p, a), self.app(p, b));
        let (equal, holds) = (self.local(4, a_is_b), self.local(5, p_of_a));
        let subst = self.assume(&[t, a, b, p, equal, holds], p_of_b)?;

        let motive = self.lambda(b, b_is_a);
        let base = self.apps(refl, &[t, a]);
        let (mut statement, mut proof) =
            (b_is_a, self.apps(subst, &[t, a, b, motive, equal, base]));
        for input in [equal, b, a, t] {
            (statement, proof) = (self.forall(input, statement), self.lambda(input, proof));
        }
        let symmetry = self.theorem(statement, proof)?;
        Ok(Equality { eq, refl, subst, symm: self.admit(symmetry)? })
    }

    fn assume(&mut self, inputs: &[Term], result: Term) -> Result<Term, Error> {
        let ty = inputs.iter().rev().fold(result, |body, &input| self.forall(input, body));
        self.declare(ty)
    }
}
