//! Rewriting a term to normal form, innermost first, and meeting the conditions of rules.

use std::sync::Arc;

use peano_kernel::{Node, Term};
use smallvec::SmallVec;

use super::law::{Direction, Law};
use super::reasoner::{Equal, MAX_CONDITIONS, Outcome, Reasoner, Refusal};
use crate::signature::{Clause, Values};
use crate::tactic::{Equation, Terms};

/// Looking through so many takes as long as a rewrite.
const HYPOTHESES_PER_WORK: usize = 16;
const MAX_NESTING: usize = 4000;
/// In kernel nodes.
const MAX_SIZE: u32 = 1 << 16;

pub(super) type Arguments = SmallVec<[Equal; 4]>;

impl Reasoner<'_> {
    pub(super) fn normal(&mut self, term: Term) -> Outcome<Equal> {
        if let Some(&known) = self.normal_forms[self.conditions].get(&term) {
            return Ok(known);
        }
        self.nesting += 1;
        let mut reached = Equal::same(term);
        loop {
            if self.nesting > MAX_NESTING || self.env.size(reached.term) > MAX_SIZE {
                return Err(Refusal::Exhausted);
            }
            let (head, old) = self.env.spine(reached.term);
            let new = self.normal_arguments(&old)?;
            let inner = self.congruence(reached.term, (head, &old), &new);
            reached = self.chained(term, reached, inner);
            let Some(next) = self.rewritten(head, reached.term)? else { break };
            self.spend()?;
            self.rewrites += 1;
            reached = self.chained(term, reached, next);
        }
        self.nesting -= 1;
        let known = &mut self.normal_forms[self.conditions];
        known.insert(term, reached);
        if reached.proof.is_some() {
            known.insert(reached.term, Equal::same(reached.term));
        }
        Ok(reached)
    }

    pub(super) fn normal_arguments(&mut self, arguments: &[Term]) -> Outcome<Arguments> {
        let mut new = Arguments::new();
        for &argument in arguments {
            new.push(self.normal(argument)?);
        }
        Ok(new)
    }

    /// One rewrite of `term` itself, whose arguments are normal.
    fn rewritten(&mut self, head: Term, term: Term) -> Outcome<Option<Equal>> {
        if self.integers.is_some_and(|integers| integers.is_ring_operation(head)) {
            return Ok(self.collected(term));
        }
        if let Some(defined) = self.roles.definition(head) {
            for equation in &defined.equations {
                if let Some(next) = self.unfolded(equation, defined.is_recursive, term)? {
                    return Ok(Some(next));
                }
            }
        } else if let Some(next) = self.compared(term) {
            return Ok(Some(next));
        }
        (0..self.assumed.len() / HYPOTHESES_PER_WORK).try_for_each(|_| self.spend())?;
        for place in 0..self.assumed.len() {
            if self.assumed[place].directions.iter().any(|direction| direction.head == head)
                && let Some(next) = self.rewritten_by(&self.assumed[place].clone(), head, term)?
            {
                return Ok(Some(next));
            }
        }
        for law in self.lemmas.by_head.get(&head).into_iter().flatten() {
            if let Some(next) = self.rewritten_by(law, head, term)? {
                return Ok(Some(next));
            }
        }
        self.computed(term)
    }

    fn unfolded(
        &mut self,
        equation: &Clause,
        is_recursive: bool,
        term: Term,
    ) -> Outcome<Option<Equal>> {
        let Some(Equation { left, right, .. }) = self.sides(equation.conclusion.term) else {
            return Ok(None);
        };
        let mut values = equation.no_values();
        if !equation.part(left).fits(self.env, term, &mut values)
            || (is_recursive && equation.premises.is_empty() && self.always_recurs(left, right))
            || !self.meet(equation, 0, &mut values)?
        {
            return Ok(None);
        }
        let new = equation.part(right).filled(self.env, &values);
        Ok(new.map(|term| Equal { term, proof: Some(self.instance(equation, &values)) }))
    }

    /// The equation applies to any arguments, and calls its function again.
    fn always_recurs(&self, left: Term, right: Term) -> bool {
        let (head, patterns) = self.env.spine(left);
        patterns.iter().all(|&pattern| matches!(self.env.node(pattern), Node::Bound(_)))
            && self.env.any_part(right, |part| part == head)
    }

    fn rewritten_by(&mut self, law: &Law, head: Term, term: Term) -> Outcome<Option<Equal>> {
        for &Direction { sides, is_reversed, is_ordered, has_sum, .. } in
            law.directions.iter().filter(|it| it.head == head)
        {
            let (pattern, mut values) = (law.clause.part(sides.left), law.clause.no_values());
            let matched = match pattern.fits(self.env, term, &mut values) {
                true => Some(Equal::same(term)),
                false => has_sum.then(|| self.fitted_to_sums(pattern, term, &mut values)).flatten(),
            };
            let Some(matched) = matched else { continue };
            if !self.satisfy(law, &mut values)? {
                continue;
            }
            let Some(new) = law.clause.part(sides.right).filled(self.env, &values) else {
                continue;
            };
            if is_ordered {
                self.spend_on_comparing(term)?;
            }
            if new == term || (is_ordered && !self.order().falls(term, new)) {
                continue;
            }
            self.note_use(law);
            let proof = self.instance(&law.clause, &values);
            let proof = if is_reversed { self.symmetry(new, matched.term, proof) } else { proof };
            return Ok(Some(self.chained(term, matched, Equal { term: new, proof: Some(proof) })));
        }
        Ok(None)
    }

    /// Completes `values` with proofs of the conditions of `law`, if they can be met.
    pub(super) fn satisfy(&mut self, law: &Law, values: &mut Values) -> Outcome<bool> {
        if law.is_higher_order && !self.are_well_typed(&law.clause, values) {
            return Ok(false);
        }
        if !law.clause.premises.is_empty() {
            if self.conditions == MAX_CONDITIONS {
                return Ok(false);
            }
            self.spend()?;
            self.conditions += 1;
            let is_met = self.meet(&law.clause, 0, values)?;
            self.conditions -= 1;
            if !is_met || (law.is_higher_order && !self.are_well_typed(&law.clause, values)) {
                return Ok(false);
            }
        }
        Ok(values.iter().all(Option::is_some))
    }

    pub(super) fn are_well_typed(&mut self, clause: &Clause, values: &Values) -> bool {
        (0..values.len()).filter(|input| !clause.premises.contains(input)).all(|input| {
            values[input].is_none_or(|value| {
                self.env.infer(value).ok() == clause.input(input).filled(self.env, values)
            })
        })
    }

    /// Meets the premises from the `next` on. One that has open variables takes their values from
    /// the normal form of its left side, as a guard does, or else from a hypothesis.
    fn meet(&mut self, clause: &Clause, next: usize, values: &mut Values) -> Outcome<bool> {
        let Some(&premise) = clause.premises.get(next) else { return Ok(true) };
        let pattern = clause.input(premise);
        if let Some(sides) = self.sides(pattern.term)
            && (self.is_constructed(sides.right)
                || pattern.with(sides.right).filled(self.env, values).is_none())
            && let Some(tested) = pattern.with(sides.left).filled(self.env, values)
        {
            let (found, mut extended) = (self.normal(tested)?, values.clone());
            if pattern.with(sides.right).fits(self.env, found.term, &mut extended) {
                extended[premise] = Some(self.proof_of(found));
                *values = extended;
                return self.meet(clause, next + 1, values);
            }
            if self.env.loose(sides.right) == 0 && self.env.size(sides.right) == 1 {
                return Ok(false);
            }
        }
        if let Some(claim) = pattern.filled(self.env, values) {
            values[premise] = self.establish(claim)?;
            return Ok(values[premise].is_some() && self.meet(clause, next + 1, values)?);
        }
        for place in 0..self.assumed.len() {
            let (fact, mut extended) = (self.assumed[place].fact, values.clone());
            if pattern.fits(self.env, fact.claim, &mut extended) {
                self.spend()?;
                extended[premise] = Some(fact.proof);
                if self.meet(clause, next + 1, &mut extended)? {
                    *values = extended;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// A proof of `claim`, if rewriting and the rules that conclude it give one.
    pub(super) fn establish(&mut self, claim: Term) -> Outcome<Option<Term>> {
        if let Some(law) = self.assumed.iter().find(|law| law.fact.claim == claim) {
            return Ok(Some(law.fact.proof));
        }
        let (head, old) = self.env.spine(claim);
        let new = self.normal_arguments(&old)?;
        let reached =
            new.iter().fold(head, |applied, argument| self.env.app(applied, argument.term));
        let proof = match self.sides(reached) {
            Some(Equation { left, right, .. }) if left == right => Some(self.reflexivity(left)),
            Some(sides) => self.equal_by_bounds(sides)?,
            None => self.derive(reached)?,
        };
        Ok(proof.map(|proof| self.backwards(proof, (head, &old), &new)))
    }

    /// A proof of `atom`, which is normal and no equation, by a rule that concludes it.
    pub(super) fn derive(&mut self, atom: Term) -> Outcome<Option<Term>> {
        let head = self.env.head(atom);
        let own =
            self.assumed.iter().filter(|law| self.env.head(law.clause.conclusion.term) == head);
        let laws: Vec<Arc<Law>> =
            own.chain(self.lemmas.by_head.get(&head).into_iter().flatten()).cloned().collect();
        for law in laws {
            let mut values = law.clause.no_values();
            if law.clause.conclusion.fits(self.env, atom, &mut values)
                && self.satisfy(&law, &mut values)?
            {
                self.note_use(&law);
                return Ok(Some(self.instance(&law.clause, &values)));
            }
        }
        Ok(None)
    }
}
