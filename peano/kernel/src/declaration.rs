//! Constants and theorems: what may be added to an environment.

use crate::error::Error;
use crate::term::{Constant, Env, Node, Term};

/// A closed statement with a closed proof of it, both checked.
#[derive(Clone, Copy, Debug)]
pub struct Theorem {
    statement: Term,
    proof: Term,
}

impl Theorem {
    pub fn statement(&self) -> Term {
        self.statement
    }

    pub fn proof(&self) -> Term {
        self.proof
    }
}

impl Env {
    /// Assumes a new constant of type `ty`.
    pub fn declare(&mut self, ty: Term) -> Result<Term, Error> {
        self.require_closed(ty)?;
        self.sort_of(ty)?;
        Ok(self.push(Constant { ty, value: None }))
    }

    /// A new constant that unfolds to `value`. It cannot occur in `value`, which exists before it.
    pub fn define(&mut self, ty: Term, value: Term) -> Result<Term, Error> {
        self.theorem(ty, value)?;
        Ok(self.push(Constant { ty, value: Some(value) }))
    }

    /// Checks that `proof` proves `statement` from the constants alone.
    pub fn theorem(&mut self, statement: Term, proof: Term) -> Result<Theorem, Error> {
        self.require_closed(statement)?;
        self.require_closed(proof)?;
        self.sort_of(statement)?;
        self.check(proof, statement)?;
        Ok(Theorem { statement, proof })
    }

    /// A new constant by which later proofs cite `theorem`. It never unfolds.
    pub fn admit(&mut self, theorem: Theorem) -> Result<Term, Error> {
        // It may come from another environment. If it comes from this one, the check is cached.
        self.theorem(theorem.statement, theorem.proof)?;
        Ok(self.push(Constant { ty: theorem.statement, value: None }))
    }

    fn require_closed(&self, term: Term) -> Result<(), Error> {
        match self.loose(term) == 0 && self.locals(term) == 0 {
            true => Ok(()),
            false => Err(Error::NotClosed),
        }
    }

    fn push(&mut self, constant: Constant) -> Term {
        self.constants.push(constant);
        self.intern(Node::Const(self.constants.len() as u32 - 1))
    }
}
