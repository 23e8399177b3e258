//! What a claim says of two integers.

use peano_kernel::{Node, Term};
use smallvec::{SmallVec, smallvec};

use super::notation::Notation;
use super::polynomial::Polynomial;
use crate::reason::reasoner::Reasoner;
use crate::tactic::{Equation, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    AtMost,
    Above,
    Equal,
    Unequal,
}

#[derive(Clone, Copy, Debug)]
pub struct Related {
    pub left: Term,
    pub relation: Relation,
    pub right: Term,
}

impl Relation {
    /// What it makes nonnegative, where `difference` is its left side less its right.
    pub fn bounds(self, difference: &Polynomial) -> SmallVec<[Polynomial; 2]> {
        match self {
            Relation::AtMost => smallvec![difference.negated()],
            Relation::Above => smallvec![difference.clone().less_one()],
            Relation::Equal => smallvec![difference.negated(), difference.clone()],
            Relation::Unequal => smallvec![],
        }
    }
}

impl Reasoner<'_> {
    /// `claim` may have loose indices.
    pub(super) fn related(&self, claim: Term) -> Option<Related> {
        let integers = self.notation().0;
        let related = |(left, right), relation| Related { left, relation, right };
        if let Node::Pi(condition, conclusion) = self.env.node(claim) {
            let sides = self.sides(condition).filter(|sides| sides.ty == integers.sort)?;
            let denies = self.env.loose(conclusion) == 0 && self.is_absurd(conclusion);
            return denies.then(|| related((sides.left, sides.right), Relation::Unequal));
        }
        let Equation { ty, left, right } = self.sides(claim)?;
        if ty == integers.sort {
            return Some(related((left, right), Relation::Equal));
        }
        if let Some(operands) = Notation::operands(self.env, integers.at_most, left) {
            let answer = integers.answers.iter().position(|&answer| answer == right)?;
            return Some(related(operands, [Relation::Above, Relation::AtMost][answer]));
        }
        let operands = self.equality_tested(left)?;
        (self.roles.test(self.env.head(left))?.no == right)
            .then(|| related(operands, Relation::Unequal))
    }

    /// The two integers, if `term` tests whether they are equal.
    pub(super) fn equality_tested(&self, term: Term) -> Option<(Term, Term)> {
        let head = self.env.head(term);
        let test = self.roles.test(head).filter(|test| test.is_equality)?;
        (test.introduction.inputs[0] == self.notation().0.sort).then_some(())?;
        Notation::operands(self.env, head, term)
    }

    pub(super) fn difference(&mut self, left: Term, right: Term) -> Option<Polynomial> {
        self.notation().difference(self.env, left, right)
    }

    pub(super) fn at_most(&mut self, left: Term, right: Term) -> Term {
        self.env.apps(self.notation().0.at_most, &[left, right])
    }

    pub(super) fn sum(&mut self, left: Term, right: Term) -> Term {
        self.env.apps(self.notation().0.add, &[left, right])
    }

    /// The term `left - right`.
    pub(super) fn minus(&mut self, left: Term, right: Term) -> Term {
        let negated = self.env.app(self.notation().0.negate, right);
        self.sum(left, negated)
    }
}
