//! Simplifying what is to be proved: a goal's conclusion, or a condition of a hypothesis.

use std::sync::Arc;

use peano_kernel::{Node, Term};

use super::law::Law;
use super::reasoner::{Equal, Outcome, Reasoner};
use crate::tactic::{Equation, Terms};

impl Reasoner<'_> {
    /// A proof of `claim` from the assumptions of what it adds to `open`.
    pub(super) fn reduce(&mut self, claim: Term, open: &mut Vec<Term>) -> Outcome<Term> {
        if let Some(law) = self.assumed.iter().find(|law| law.fact.claim == claim) {
            return Ok(law.fact.proof);
        }
        if let Node::Pi(..) = self.env.node(claim) {
            return Ok(self.postpone(claim, open));
        }
        let (head, old) = self.env.spine(claim);
        let new = self.normal_arguments(&old)?;
        let reached =
            new.iter().fold(head, |applied, argument| self.env.app(applied, argument.term));
        let proof = match self.sides(reached) {
            Some(sides) => self.reduce_equation(sides, open)?,
            None => self.derive(reached)?.unwrap_or_else(|| self.postpone(reached, open)),
        };
        Ok(self.backwards(proof, (head, &old), &new))
    }

    fn postpone(&mut self, claim: Term, open: &mut Vec<Term>) -> Term {
        open.extend(Some(claim).filter(|claim| !open.contains(claim)));
        self.assume(claim).proof
    }

    /// Its sides are normal.
    fn reduce_equation(&mut self, sides: Equation, open: &mut Vec<Term>) -> Outcome<Term> {
        let Equation { left, right, .. } = sides;
        if let Some(equal) = self.joinable(left, right)? {
            return Ok(self.proof_of(equal));
        }
        if let Some(proof) = self.reduce_integers(sides, open)? {
            return Ok(proof);
        }
        if self.is_constructed(left) && !self.is_constructed(right) {
            let proof = self.reduce_equation(sides.flipped(), open)?;
            return Ok(self.symmetry(right, left, proof));
        }
        let ((head, ours), (other, theirs)) = (self.env.spine(left), self.env.spine(right));
        if head == other && self.is_whole(left) && !self.clash(left, right) {
            let mut fields = Vec::new();
            for (&our, &term) in ours.iter().zip(&theirs) {
                let sides = self.equation(our, term);
                let proof =
                    if our == term { None } else { Some(self.reduce_equation(sides, open)?) };
                fields.push(Equal { term, proof });
            }
            let equal = self.congruence(left, (head, &ours), &fields);
            return Ok(self.proof_of(equal));
        }
        if let Some((test, _)) = self.test_of(left).filter(|(test, _)| test.yes == right)
            && let Some(proposition) = self.proposition_of(left)
        {
            let proof = self.reduce(proposition, open)?;
            return Ok(self.passed(left, proof).map_or(test.yes, |fact| fact.proof));
        }
        let claim = self.claim(sides);
        Ok(self.postpone(claim, open))
    }

    /// Whether two normal terms differ only by instances of equations that rewriting left unused.
    fn joinable(&mut self, left: Term, right: Term) -> Outcome<Option<Equal>> {
        if left == right {
            return Ok(Some(Equal::same(left)));
        }
        let is_idle =
            |law: &&Arc<Law>| law.sides.is_some() && law.directions.iter().all(|it| it.is_ordered);
        let own: Vec<Arc<Law>> = self.assumed.iter().filter(is_idle).cloned().collect();
        for law in own.iter().chain(&self.lemmas.unoriented) {
            for (ours, theirs) in [(left, right), (right, left)] {
                let (Some(sides), mut values) = (law.sides, law.clause.no_values()) else {
                    continue;
                };
                let ty = self.equation(left, right).ty;
                let mut parts =
                    [(sides.left, ours), (sides.right, theirs), (sides.ty, ty)].into_iter();
                if parts.all(|(pattern, term)| {
                    law.clause.part(pattern).fits(self.env, term, &mut values)
                }) && self.satisfy(law, &mut values)?
                {
                    self.note_use(law);
                    let proof = self.instance(&law.clause, &values);
                    let proof =
                        if ours == left { proof } else { self.symmetry(right, left, proof) };
                    return Ok(Some(Equal { term: right, proof: Some(proof) }));
                }
            }
        }
        let ((head, ours), (other, theirs)) = (self.env.spine(left), self.env.spine(right));
        if head != other
            || ours.len() != theirs.len()
            || (own.is_empty() && self.lemmas.unoriented.is_empty())
        {
            return Ok(None);
        }
        let mut arguments = Vec::new();
        for (&our, &their) in ours.iter().zip(&theirs) {
            let Some(equal) = self.joinable(our, their)? else { return Ok(None) };
            arguments.push(equal);
        }
        Ok(Some(self.congruence(left, (head, &ours), &arguments)))
    }
}
