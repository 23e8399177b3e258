//! Equations between integers: cancelling one that is to be proved, and solving one that is assumed.

use peano_kernel::{Env, Node, Term};

use super::polynomial::Polynomial;
use super::relations::{Related, Relation};
use crate::reason::reasoner::{Outcome, Reasoner};
use crate::reason::subgoal::Fact;
use crate::tactic::{Equation, Terms};

impl Reasoner<'_> {
    pub(in crate::reason) fn are_distinct_numerals(&self, left: Term, right: Term) -> bool {
        let value = |term| self.notation().value(self.env, term);
        self.has_integers()
            && value(left).is_some_and(|ours| value(right).is_some_and(|it| it != ours))
    }

    /// That `false = true`, from an equation between distinct numerals. Proofs are wanted.
    pub(in crate::reason) fn numerals_clashed(&mut self, fact: Fact) -> Option<Fact> {
        self.clashed(&[], fact)
    }

    /// A proof that two normal terms are equal, if they are integers and what is known squeezes them.
    pub(in crate::reason) fn equal_by_bounds(&mut self, sides: Equation) -> Outcome<Option<Term>> {
        let Some(difference) = self.integer_difference(sides) else { return Ok(None) };
        let found = self.ask(&difference, |system| system.refute_nonzero(&difference))?;
        Ok(found.map(|(known, how)| {
            self.certified(|own| own.squeezed((&known, how), (sides.left, sides.right)))
        }))
    }

    /// As [`Self::reduce`], for normal sides. Nothing if arithmetic leaves the equation as it is.
    pub(in crate::reason) fn reduce_integers(
        &mut self,
        sides: Equation,
        open: &mut Vec<Term>,
    ) -> Outcome<Option<Term>> {
        let Some(difference) = self.integer_difference(sides) else { return Ok(None) };
        let (left, right) = self.cancelled_sides(&difference);
        if (left, right) != (sides.left, sides.right) && is_solvable(&difference) {
            self.spend()?;
            let claim = self.claim(Equation { left, right, ..sides });
            let fact = Fact { claim, proof: self.reduce(claim, open)? };
            return Ok(Some(self.certified(|own| own.restated(fact, (sides.left, sides.right)))));
        }
        if let Some(proof) = self.equal_by_bounds(sides)? {
            return Ok(Some(proof));
        }
        let bounds = Relation::Equal.bounds(&difference);
        if self.ask(&difference, |system| system.refute(&bounds))?.is_none() {
            return Ok(None);
        }
        let (claim, goal) = (self.absurd_claim(), self.claim(sides));
        let absurd = Fact { claim, proof: self.reduce(claim, open)? };
        Ok(Some(self.contradiction(absurd, goal)))
    }

    /// A better way to say `fact`, whose sides are normal: a bound that is met exactly is an equation,
    /// and an equation is absurd or is solved.
    pub(in crate::reason) fn improved(&mut self, fact: Fact) -> Outcome<Option<Fact>> {
        let Some(Related { left, relation, right }) =
            self.has_integers().then(|| self.related(fact.claim)).flatten()
        else {
            return Ok(None);
        };
        let Some(difference) = self.difference(left, right) else { return Ok(None) };
        match relation {
            Relation::Unequal => Ok(None),
            Relation::Equal if left == right => Ok(None),
            Relation::Equal => self.improved_equation(fact, (left, right), &difference),
            Relation::AtMost => self.met_exactly(fact, (left, right)),
            Relation::Above => {
                let Some(fact) = self.by_law("int_le_discrete", &[fact], None) else {
                    return Ok(None);
                };
                let next = self.sum(right, self.notation().0.one);
                self.met_exactly(fact, (next, left))
            }
        }
    }

    /// `fact` says that `low <= high`.
    fn met_exactly(&mut self, fact: Fact, (low, high): (Term, Term)) -> Outcome<Option<Fact>> {
        let Some(gap) = self.difference(high, low) else { return Ok(None) };
        let found = self.ask(&gap, |system| system.refute(&[gap.clone().less_one()]))?;
        Ok(found.map(|(known, how)| {
            let proof = self.certified(|own| {
                let back = own.answered((&known, how), (high, low), true);
                own.by_law("int_le_antisymm", &[fact, back], None)
            });
            self.equated(low, high, proof)
        }))
    }

    fn improved_equation(
        &mut self,
        fact: Fact,
        old: (Term, Term),
        difference: &Polynomial,
    ) -> Outcome<Option<Fact>> {
        let bounds = Relation::Equal.bounds(difference);
        if let Some((known, how)) = self.ask(difference, |system| system.refute(&bounds))? {
            let proof = self.certified(|own| own.absurdity(&known, how, fact));
            return Ok(Some(Fact { claim: self.absurd_claim(), proof }));
        }
        let defines = |variable, value| {
            matches!(self.env.node(variable), Node::Local(..))
                && !self.env.any_part(value, |part| part == variable)
        };
        if defines(old.0, old.1) || defines(old.1, old.0) || !is_solvable(difference) {
            return Ok(None);
        }
        let new = self
            .solved(&difference.tightened())
            .unwrap_or_else(|| self.cancelled_sides(difference));
        Ok((new != old).then(|| {
            let proof = self.certified(|own| own.restated(fact, new));
            self.equated(new.0, new.1, proof)
        }))
    }

    /// The greatest atom of `zero` and what it equals, so that the equation rewrites. In a rule,
    /// only an atom that has all the rule's variables can be replaced.
    fn solved(&mut self, zero: &Polynomial) -> Option<(Term, Term)> {
        let (notation, mut own) = (self.notation(), Vec::new());
        zero.monomials().for_each(|monomial| self.env.collect_locals(monomial, &mut own));
        own.retain(|local| !self.in_scope.contains(local));
        let has = |whole, wanted| self.env.any_part(whole, |part| part == wanted);
        let atoms = zero.monomials().flat_map(|monomial| notation.factors(self.env, monomial));
        let greatest = atoms
            .filter(|&atom| own.iter().all(|&local| has(atom, local)))
            .reduce(|best, atom| if self.order().falls(atom, best) { atom } else { best })?;
        let sign = zero.coefficient(greatest);
        let is_alone = zero.monomials().all(|other| other == greatest || !has(other, greatest));
        (sign.abs() == 1 && is_alone).then_some(())?;
        let value = Polynomial::monomial(greatest).plus(-sign, zero)?;
        Some((greatest, notation.write(self.env, &value)))
    }

    /// Without what they share, and with a numeral on the right.
    pub(super) fn cancelled_sides(&mut self, difference: &Polynomial) -> (Term, Term) {
        let (left, right) = self.notation().balance(self.env, &difference.tightened());
        match difference.parts.iter().all(|part| part.1 < 0) && !difference.parts.is_empty() {
            true => (right, left),
            false => (left, right),
        }
    }

    fn integer_difference(&mut self, Equation { ty, left, right }: Equation) -> Option<Polynomial> {
        (self.has_integers() && ty == self.notation().0.sort).then_some(())?;
        self.difference(left, right)
    }

    fn absurd_claim(&mut self) -> Term {
        let [no, yes] = self.notation().0.answers;
        self.equated(no, yes, Env::KIND).claim
    }
}

/// Some integers for its monomials make it zero.
pub fn is_solvable(sum: &Polynomial) -> bool {
    sum.as_constant().map_or_else(|| sum.constant % sum.content() == 0, |constant| constant == 0)
}
