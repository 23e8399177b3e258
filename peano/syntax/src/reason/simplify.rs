//! Simplifying a whole goal: its hypotheses with each other, then its conclusion with them.

use std::sync::Arc;

use peano_kernel::{Node, Term};

use super::law::Law;
use super::reasoner::{Outcome, Reasoner, Refusal};
use super::subgoal::{Fact, Subgoal};
use crate::signature::Values;

/// How many facts the forward rules may add to one goal.
const MAX_DERIVED: usize = 16;

impl Reasoner<'_> {
    /// A proof of `statement` under `variables` and `facts`, from the goals that remain.
    pub(super) fn simplify(
        &mut self,
        variables: &[Term],
        facts: &[Fact],
        statement: Term,
    ) -> Outcome<Term> {
        let goal = self.open(statement);
        let (variables, facts) =
            ([variables, &goal.variables].concat(), [facts, &goal.hypotheses].concat());
        self.in_scope.clone_from(&variables);
        self.assume_only(&facts);
        let proof = match self.saturate()? {
            Some(absurd) => self.contradiction(absurd, goal.conclusion),
            None => self.conclude(&variables, goal.conclusion)?,
        };
        Ok(self.abstracted(&goal.inputs, proof))
    }

    fn conclude(&mut self, variables: &[Term], conclusion: Term) -> Outcome<Term> {
        let mut open = Vec::new();
        let mut proof = self.reduce(conclusion, &mut open)?;
        let kept = self.assumed.iter().filter(|law| law.defines(self.env).is_none());
        let facts: Vec<Fact> = kept.map(|law| law.fact).collect();
        for claim in open {
            let rest = match self.env.node(claim) {
                Node::Pi(..) => self.simplify(variables, &facts, claim)?,
                _ => self.settle(variables, &facts, claim)?,
            };
            proof = self.discharged(proof, Fact { claim, proof: rest });
        }
        Ok(proof)
    }

    /// `claim` is normal, and rewriting does not prove it.
    fn settle(&mut self, variables: &[Term], facts: &[Fact], claim: Term) -> Outcome<Term> {
        if let Some(proof) = self.denied_test(variables, facts, claim)? {
            return Ok(proof);
        }
        if self.is_absurd(claim)
            && let Some((place, denial)) = (0..facts.len())
                .rev()
                .find_map(|place| Some((place, self.denial(facts[place].claim)?)))
        {
            // A goal reads better, and is shared more often, as the denial of its last test.
            let others = [&facts[..place], &facts[place + 1..]].concat();
            let denied = Fact { claim: denial, proof: self.leave(variables, &others, denial) };
            let absurd = self.joined(facts[place], denied).ok_or(Refusal::Unfit)?;
            return Ok(self.contradiction(absurd, claim));
        }
        if let Some(sides) = self.sides(claim).filter(|_| self.orients && facts.is_empty())
            && let (statement, _) = Subgoal::close(self.env, variables, &[], claim)
            && self.is_backwards(statement)
        {
            let turned = self.claim(sides.flipped());
            let proof = self.leave(variables, facts, turned);
            return Ok(self.symmetry(sides.right, sides.left, proof));
        }
        Ok(self
            .refuted_denial(facts, claim)?
            .unwrap_or_else(|| self.leave(variables, facts, claim)))
    }

    /// Whether `statement`, as a lemma, would rewrite from right to left.
    pub fn is_backwards(&self, statement: Term) -> bool {
        let law = Law::new(&self.order(), Fact { claim: statement, proof: statement }, true);
        matches!(law.directions[..], [only] if only.is_reversed)
    }

    /// A proof of `claim`, if its denial meets the conditions of rules that contradict the facts.
    fn refuted_denial(&mut self, facts: &[Fact], claim: Term) -> Outcome<Option<Term>> {
        let (Some(sides), Some(denial)) =
            (self.sides(claim), self.denial(claim).filter(|_| !facts.is_empty()))
        else {
            return Ok(None);
        };
        let denial = self.assume(denial);
        self.assume_only(&[facts, &[denial]].concat());
        let Some(absurd) = self.saturate()? else { return Ok(None) };
        Ok(Some(self.by_contradiction((sides.left, sides.right), |_, _| Some(absurd)).proof))
    }

    /// To show that a test says no, its proposition is assumed.
    fn denied_test(
        &mut self,
        variables: &[Term],
        facts: &[Fact],
        claim: Term,
    ) -> Outcome<Option<Term>> {
        let Some(sides) = self.sides(claim) else { return Ok(None) };
        let denied = self.test_of(sides.left).filter(|(test, _)| test.no == sides.right);
        let (Some((test, _)), Some(proposition)) = (denied, self.proposition_of(sides.left)) else {
            return Ok(None);
        };
        let absurd = self.equation(test.yes, test.no);
        let absurd = self.claim(absurd);
        let negation = self.env.pi(proposition, absurd);
        let refutation = self.simplify(variables, facts, negation)?;
        let proved = self.by_contradiction((sides.left, test.no), |own, yes| {
            let holds = own.meaning(sides.left, yes.proof)?;
            Some(Fact { claim: absurd, proof: own.applied(refutation, &[holds.proof]) })
        });
        Ok(Some(proved.proof))
    }

    /// Simplifies each hypothesis with the others until none changes. Gives an absurd one, if any.
    fn saturate(&mut self) -> Outcome<Option<Fact>> {
        let (mut place, mut settled, mut derived) = (0, 0, Vec::new());
        loop {
            if settled >= self.assumed.len() {
                let Some(fact) = self.derived_forwards(&derived)? else { return Ok(None) };
                derived.push(fact.claim);
                (place, settled) = (self.assumed.len(), 0);
                self.assumed.push(self.law(fact));
            }
            place %= self.assumed.len();
            let old = self.assumed.remove(place);
            self.forget_normal_forms();
            let new = self.simplified(old.fact)?;
            self.forget_normal_forms();
            if let Some(&absurd) = new.iter().find(|fact| self.is_absurd(fact.claim)) {
                return Ok(Some(absurd));
            }
            let laws: Vec<Arc<Law>> = match new[..] {
                [only] if only.claim == old.fact.claim => {
                    settled += 1;
                    vec![old]
                }
                _ => {
                    settled = if new.is_empty() { settled } else { 0 };
                    new.iter().map(|&fact| self.law(fact)).collect()
                }
            };
            let count = laws.len();
            self.assumed.splice(place..place, laws);
            place += count;
        }
    }

    /// A new fact that a forward rule concludes from the hypotheses.
    fn derived_forwards(&mut self, derived: &[Term]) -> Outcome<Option<Fact>> {
        let own: Vec<Arc<Law>> =
            self.assumed.iter().filter(|law| law.is_forward).cloned().collect();
        for law in own.iter().chain(&self.lemmas.forward).filter(|_| derived.len() < MAX_DERIVED) {
            let first = law.clause.input(law.clause.premises[0]);
            for place in 0..self.assumed.len() {
                let mut values: Values = law.clause.no_values();
                if first.fits(self.env, self.assumed[place].fact.claim, &mut values)
                    && self.satisfy(law, &mut values)?
                    && let Some(claim) = law.clause.conclusion.filled(self.env, &values)
                    && !derived.contains(&claim)
                    && self.establish(claim)?.is_none()
                {
                    self.note_use(law);
                    return Ok(Some(Fact { claim, proof: self.instance(&law.clause, &values) }));
                }
            }
        }
        Ok(None)
    }
}
