//! Proving a goal from a more general one: an instance of it, with perhaps further hypotheses.

use peano_kernel::{Node, Term};

use super::reasoner::{Equal, Outcome, Reasoner};
use super::subgoal::{Fact, Subgoal};
use crate::signature::{Clause, Values};
use crate::tactic::{Pattern, Terms};

impl Reasoner<'_> {
    /// A proof of the conclusion of `goal` from `general`. That may conclude it, or the part in which
    /// its sides differ, or the opposite of a hypothesis.
    pub(super) fn subsumed(&mut self, goal: &Subgoal, general: Fact) -> Outcome<Option<Term>> {
        let clause = self.signature.clause(self.env, general.proof, general.claim);
        if let Some(proof) = self.concluded_within(goal, &clause, goal.conclusion)? {
            return Ok(Some(proof));
        }
        for &fact in &goal.hypotheses {
            let Some(claim) = self.denial(fact.claim) else { continue };
            if let Some(proof) = self.instance_concluding(goal, &clause, claim)? {
                let absurd = self.joined(fact, Fact { claim, proof });
                return Ok(absurd.map(|absurd| self.contradiction(absurd, goal.conclusion)));
            }
        }
        Ok(None)
    }

    fn concluded_within(
        &mut self,
        goal: &Subgoal,
        clause: &Clause,
        wanted: Term,
    ) -> Outcome<Option<Term>> {
        let direct = self.instance_concluding(goal, clause, wanted)?;
        let Some(sides) = self.sides(wanted).filter(|_| direct.is_none()) else {
            return Ok(direct);
        };
        let flipped = self.claim(sides.flipped());
        if let Some(proof) = self.instance_concluding(goal, clause, flipped)? {
            return Ok(Some(self.symmetry(sides.right, sides.left, proof)));
        }
        let ((head, ours), (other, theirs)) =
            (self.env.spine(sides.left), self.env.spine(sides.right));
        if head != other || ours.len() != theirs.len() || ours == theirs {
            return Ok(None);
        }
        let mut arguments = Vec::new();
        for (&our, &term) in ours.iter().zip(&theirs) {
            let part = self.equation(our, term);
            let part = self.claim(part);
            let proof = if our == term { None } else { self.concluded_within(goal, clause, part)? };
            if our != term && proof.is_none() {
                return Ok(None);
            }
            arguments.push(Equal { term, proof });
        }
        Ok(self.congruence(sides.left, (head, &ours), &arguments).proof)
    }

    fn instance_concluding(
        &mut self,
        goal: &Subgoal,
        clause: &Clause,
        wanted: Term,
    ) -> Outcome<Option<Term>> {
        let mut values = clause.no_values();
        let fits = clause.conclusion.fits(self.env, wanted, &mut values)
            && self.supplied(goal, clause, &mut values)?;
        Ok(fits.then(|| self.instance(clause, &values)))
    }

    /// Finds a proof for each premise. Those that a hypothesis is come first, since they give values.
    fn supplied(&mut self, goal: &Subgoal, clause: &Clause, values: &mut Values) -> Outcome<bool> {
        let open = || clause.premises.iter().copied().filter(|&premise| values[premise].is_none());
        let is_stated = |&premise: &usize| {
            let fits = |fact: &Fact| {
                self.fits_under_binders(clause.input(premise), 0, fact.claim, &mut values.clone())
            };
            goal.hypotheses.iter().any(fits)
        };
        let Some(premise) = open().find(is_stated).or(open().next()) else {
            return Ok(self.completed(goal, clause, values));
        };
        for &fact in &goal.hypotheses {
            let flipped = self.sides(fact.claim).map(|sides| self.flipped(sides, fact.proof));
            for fact in [fact].into_iter().chain(flipped) {
                self.spend()?;
                let mut extended = values.clone();
                extended[premise] = Some(fact.proof);
                if self.fits_under_binders(clause.input(premise), 0, fact.claim, &mut extended)
                    && self.supplied(goal, clause, &mut extended)?
                {
                    *values = extended;
                    return Ok(true);
                }
            }
        }
        let Some(wanted) = clause.input(premise).filled(self.env, values) else { return Ok(false) };
        values[premise] = self.specialisation(goal, wanted)?;
        Ok(values[premise].is_some() && self.supplied(goal, clause, values)?)
    }

    /// A proof of `wanted` as an instance of a hypothesis that has binders, or of a lemma.
    fn specialisation(&mut self, goal: &Subgoal, wanted: Term) -> Outcome<Option<Term>> {
        let inner = self.open(wanted);
        for (place, rule) in goal.hypotheses.iter().enumerate() {
            if !matches!(self.env.node(rule.claim), Node::Pi(..)) {
                continue;
            }
            let mut rest = goal.clone();
            rest.hypotheses.remove(place);
            rest.hypotheses.extend(&inner.hypotheses);
            let clause = self.signature.clause(self.env, rule.proof, rule.claim);
            if let Some(proof) = self.concluded_within(&rest, &clause, inner.conclusion)? {
                return Ok(Some(self.abstracted(inner.inputs(), proof)));
            }
        }
        for law in self.lemmas.laws.iter().filter(|law| law.clause.premises.is_empty()) {
            if let Some(proof) = self.instance_concluding(goal, &law.clause, wanted)? {
                self.note_use(law);
                return Ok(Some(proof));
            }
        }
        Ok(None)
    }

    fn fits_under_binders(
        &self,
        pattern: Pattern,
        depth: u32,
        target: Term,
        values: &mut Values,
    ) -> bool {
        match (self.env.node(pattern.term), self.env.node(target)) {
            _ if self.env.loose(pattern.term) <= depth => pattern.term == target,
            (Node::Bound(index), _) => {
                let value =
                    values[pattern.scope - 1 - (index - depth) as usize].get_or_insert(target);
                *value == target && self.env.loose(target) == 0
            }
            (Node::App(a, b), Node::App(c, d)) => {
                self.fits_under_binders(pattern.with(a), depth, c, values)
                    && self.fits_under_binders(pattern.with(b), depth, d, values)
            }
            (Node::Pi(a, b), Node::Pi(c, d)) | (Node::Lam(a, b), Node::Lam(c, d)) => {
                self.fits_under_binders(pattern.with(a), depth, c, values)
                    && self.fits_under_binders(pattern.with(b), depth + 1, d, values)
            }
            _ => false,
        }
    }

    /// Gives each variable that occurs nowhere some value, and checks the types.
    fn completed(&mut self, goal: &Subgoal, clause: &Clause, values: &mut Values) -> bool {
        for (value, &ty) in values.iter_mut().zip(&clause.inputs) {
            let own = || {
                goal.variables
                    .iter()
                    .copied()
                    .find(|&variable| self.env.type_of_local(variable) == ty)
            };
            *value = value.or_else(own).or_else(|| self.signature.constant_of_type(ty));
        }
        values.iter().all(Option::is_some) && self.are_well_typed(clause, values)
    }
}
