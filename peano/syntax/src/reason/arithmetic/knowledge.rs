//! Gathering what is known of some integers: the hypotheses, and instances of rules at the
//! monomials that are at hand.

use std::sync::Arc;

use peano_kernel::{Node, Term};
use smallvec::SmallVec;

use super::certificates::Knowledge;
use super::elimination::System;
use super::polynomial::Polynomial;
use super::relations::{Related, Relation};
use crate::reason::law::Law;
use crate::reason::reasoner::{Equal, MAX_CONDITIONS, Outcome, Reasoner};
use crate::reason::subgoal::Fact;
use crate::tactic::Terms;

/// Instances bring new monomials, at which rules are instantiated again, so many times in all.
const ROUNDS: usize = 2;
/// Once a question has so many facts, no more rules are instantiated for it.
const MAX_FACTS: usize = 48;
/// Deriving so many rows takes about as long as one rewrite.
const ROWS_PER_WORK: usize = 4;

impl Reasoner<'_> {
    pub(super) fn has_integers(&self) -> bool {
        self.signature.program().integers().is_some()
    }

    /// Asks `question` of all that is known about the monomials of `subject`.
    pub(super) fn ask<T>(
        &mut self,
        subject: &Polynomial,
        question: impl FnOnce(&mut System) -> Option<T>,
    ) -> Outcome<Option<(Knowledge, T)>> {
        let mut known = Knowledge::default();
        if subject.as_constant().is_none() {
            self.gather(&mut known, subject)?;
        }
        let answer = question(&mut known.system);
        self.pay_for(&known)?;
        Ok(answer.map(|answer| (known, answer)))
    }

    pub(super) fn pay_for(&mut self, known: &Knowledge) -> Outcome<()> {
        (0..known.system.rows.len() / ROWS_PER_WORK).try_for_each(|_| self.spend())
    }

    fn gather(&mut self, known: &mut Knowledge, subject: &Polynomial) -> Outcome<()> {
        let (mut at_hand, mut done) = (SmallVec::<[Term; 8]>::new(), 0);
        self.note_monomials(subject, &mut at_hand);
        for place in 0..self.assumed.len() {
            if let Some(sum) = self.learn(known, self.assumed[place].fact) {
                self.note_monomials(&sum, &mut at_hand);
            }
        }
        for _ in 0..ROUNDS {
            for place in std::mem::replace(&mut done, at_hand.len())..at_hand.len() {
                for fact in self.instances_at(at_hand[place])? {
                    if known.facts.len() < MAX_FACTS
                        && known.facts.iter().all(|old| old.claim != fact.claim)
                        && let Some(sum) = self.learn(known, fact)
                    {
                        self.note_monomials(&sum, &mut at_hand);
                    }
                }
            }
        }
        Ok(())
    }

    /// No rule is instantiated at a variable, so comparing variables costs no matching.
    fn note_monomials(&self, sum: &Polynomial, at_hand: &mut SmallVec<[Term; 8]>) {
        for monomial in sum.monomials() {
            if !matches!(self.env.node(monomial), Node::Local(..)) && !at_hand.contains(&monomial) {
                at_hand.push(monomial);
            }
        }
    }

    fn instances_at(&mut self, monomial: Term) -> Outcome<Vec<Fact>> {
        if let Some(known) = self.instances[self.conditions].get(&monomial) {
            return Ok(known.clone());
        }
        let mut found = self.division_laws(monomial)?;
        let laws = self.assumed.iter().chain(&self.lemmas.laws);
        let triggered = laws.filter(|_| self.conditions < MAX_CONDITIONS).flat_map(|law| {
            self.triggers(law, monomial).into_iter().map(|trigger| (law.clone(), trigger))
        });
        for (law, trigger) in triggered.collect::<Vec<(Arc<Law>, Term)>>() {
            let mut values = law.clause.no_values();
            if law.clause.part(trigger).fits(self.env, monomial, &mut values)
                && self.satisfy(&law, &mut values)?
                && let Some(claim) = law.clause.conclusion.filled(self.env, &values)
            {
                self.spend()?;
                self.note_use(&law);
                let proof = self.instance(&law.clause, &values);
                found.push(self.with_normal_operands(Fact { claim, proof })?);
            }
        }
        self.instances[self.conditions].insert(monomial, found.clone());
        Ok(found)
    }

    /// The patterns in the conclusion of `law` that `monomial` fits. One that is more general than
    /// another, as `len xs` is than `len (double xs)`, would go on making larger terms.
    fn triggers(&self, law: &Law, monomial: Term) -> SmallVec<[Term; 4]> {
        let (notation, clause, mut found) = (self.notation(), &law.clause, SmallVec::new());
        let rewrites = || {
            law.directions.iter().any(|it| !it.is_ordered && !notation.0.is_ring_operation(it.head))
        };
        let related = self.related(clause.conclusion.term).filter(|_| !clause.inputs.is_empty());
        let related = related.filter(|it| it.relation != Relation::Equal || !rewrites());
        for side in related.into_iter().flat_map(|it| [it.left, it.right]) {
            notation.collect_monomials(self.env, side, &mut found);
        }
        let fits =
            |pattern, term| clause.part(pattern).fits(self.env, term, &mut clause.no_values());
        let is_trigger = |&pattern: &Term| {
            clause.part(pattern).variable(self.env).is_none()
                && fits(pattern, monomial)
                && !found.iter().any(|&other| fits(pattern, other) && !fits(other, pattern))
        };
        found.iter().copied().filter(is_trigger).collect()
    }

    /// The relation itself is left alone, since the rule that it comes from would rewrite it.
    fn with_normal_operands(&mut self, fact: Fact) -> Outcome<Fact> {
        let (Some(Related { left, relation, right }), Some(sides)) =
            (self.related(fact.claim), self.sides(fact.claim))
        else {
            return Ok(fact);
        };
        self.conditions += 1;
        let operands = self.normal_arguments(&[left, right])?;
        self.conditions -= 1;
        let (head, old) = self.env.spine(fact.claim);
        let mut new: Vec<_> = old.iter().map(|&each| Equal::same(each)).collect();
        match relation {
            Relation::Equal => new[1..].copy_from_slice(&operands),
            _ => {
                let relation = (self.env.head(sides.left), &[left, right][..]);
                new[1] = self.congruence(sides.left, relation, &operands);
            }
        }
        let claim = new.iter().fold(head, |applied, argument| self.env.app(applied, argument.term));
        Ok(Fact { claim, proof: self.forwards(fact.proof, (head, &old), &new) })
    }

    /// What defines `term`, if it is a quotient or a remainder whose divisor is known to be positive.
    pub(super) fn division_laws(&mut self, term: Term) -> Outcome<Vec<Fact>> {
        let Some((dividend, divisor)) = self.notation().division(self.env, term) else {
            return Ok(Vec::new());
        };
        let Some(positive) = self.is_positive(divisor)? else { return Ok(Vec::new()) };
        let integers = self.notation().0;
        let [quotient, remainder] = [integers.divide, integers.modulo]
            .map(|head| self.env.apps(head, &[dividend, divisor]));
        let multiple = self.env.apps(integers.multiply, &[divisor, quotient]);
        let laws = [
            ("int_div_mod", self.sum(multiple, remainder)),
            ("int_mod_low", self.at_most(integers.zero, remainder)),
            ("int_mod_high", self.at_most(divisor, remainder)),
        ];
        let instance = |(name, left)| self.by_law(name, &[positive], Some(left));
        Ok(laws.into_iter().filter_map(instance).collect())
    }

    /// The fact that `1 <= term`, if it is known.
    pub(super) fn is_positive(&mut self, term: Term) -> Outcome<Option<Fact>> {
        let integers = self.notation().0;
        let test = self.at_most(integers.one, term);
        // A numeral asks nothing further, so it needs no depth.
        let depth = usize::from(self.notation().value(self.env, term).is_none());
        if self.conditions + depth > MAX_CONDITIONS {
            return Ok(None);
        }
        self.conditions += depth;
        let answer = self.normal(test)?;
        self.conditions -= depth;
        let proof = answer.proof.filter(|_| answer.term == integers.answers[1]);
        Ok(proof.map(|proof| self.equated(test, answer.term, proof)))
    }
}
