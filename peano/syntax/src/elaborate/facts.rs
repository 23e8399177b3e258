//! What is known at one point of a proof.

use peano_kernel::Term;

use super::elaborator::Elaborator;
use crate::tactic::Equation;

/// A proved proposition, and its proof.
pub(super) type Fact = (Term, Term);

impl Elaborator<'_> {
    /// A proof of the normal `goal`, if it is a known fact or a reflexive equation.
    pub(crate) fn known(&mut self, goal: Term) -> Option<Term> {
        let local = self.context.iter().rev().find(|entry| entry.ty == goal);
        local
            .map(|entry| entry.value)
            .or_else(|| Equation::reflexivity(self.env, self.signature.equality(), goal))
            .or_else(|| self.signature.constant_of_type(goal))
    }

    /// What is known, as each type with its member: locals, newest first, then the theory's.
    pub(super) fn facts(&self, with_theory: bool) -> Vec<Fact> {
        let declarations = if with_theory { self.signature.declarations() } else { &[] };
        let locals = self.context.iter().rev().map(|entry| (entry.ty, entry.value));
        locals.chain(declarations.iter().map(|d| (d.ty, d.constant))).collect()
    }
}
