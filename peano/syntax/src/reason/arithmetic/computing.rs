//! One rewrite of a sum, a comparison, an equality test or a division, whose arguments are normal.

use peano_kernel::Term;

use super::certificates::Knowledge;
use super::equations::is_solvable;
use super::notation::Notation;
use super::polynomial::Polynomial;
use super::relations::Relation;
use crate::reason::reasoner::{Equal, Outcome, Reasoner};
use crate::reason::subgoal::Fact;
use crate::tactic::Terms;

impl Reasoner<'_> {
    /// To the normal term of its polynomial.
    pub(in crate::reason) fn collected(&mut self, term: Term) -> Option<Equal> {
        let notation = self.notation();
        let sum = notation.read(self.env, term)?;
        let new = Some(notation.write(self.env, &sum)).filter(|&new| new != term)?;
        Some(self.equal_to(new, |own| own.identity(term, new)))
    }

    pub(in crate::reason) fn computed(&mut self, term: Term) -> Outcome<Option<Equal>> {
        if !self.has_integers() {
            return Ok(None);
        }
        let notation = self.notation();
        if let Some(operands) = Notation::operands(self.env, notation.0.at_most, term) {
            self.decided(term, operands)
        } else if let Some(operands) = self.equality_tested(term) {
            self.tested(term, operands)
        } else if let Some(operands) = notation.division(self.env, term) {
            self.divided(term, operands)
        } else {
            Ok(None)
        }
    }

    /// To its answer, if that is known, and else to one whose sides share nothing.
    fn decided(&mut self, term: Term, (left, right): (Term, Term)) -> Outcome<Option<Equal>> {
        let Some(gap) = self.difference(right, left) else { return Ok(None) };
        let found = self.ask(&gap, |system| {
            let yes = system.refute(&[gap.denied()]).map(|how| (true, how));
            yes.or_else(|| Some((false, system.refute(std::slice::from_ref(&gap))?)))
        })?;
        if let Some((known, (answer, how))) = found {
            let value = self.notation().0.answers[usize::from(answer)];
            let proof = |own: &mut Self| Some(own.answered((&known, how), (left, right), answer));
            return Ok(Some(self.equal_to(value, proof)));
        }
        let (high, low) = self.notation().balance(self.env, &gap.tightened());
        Ok(((low, high) != (left, right)).then(|| {
            let new = self.at_most(low, high);
            self.equal_to(new, |own| own.equivalent(term, new))
        }))
    }

    /// Likewise. Which side comes first is left to the rule for all equality tests.
    fn tested(&mut self, term: Term, old: (Term, Term)) -> Outcome<Option<Equal>> {
        let (Some((test, _)), Some(difference)) =
            (self.test_of(term), self.difference(old.0, old.1))
        else {
            return Ok(None);
        };
        let found = self.ask(&difference, |system| {
            let no = system.refute(&Relation::Equal.bounds(&difference)).map(Err);
            no.or_else(|| system.refute_nonzero(&difference).map(Ok))
        })?;
        Ok(match found {
            Some((known, Ok(how))) => Some(self.equal_to(test.yes, |own| {
                let equal = own.squeezed((&known, how), old)?;
                own.passed(term, equal.proof)
            })),
            Some((known, Err(how))) => Some(self.equal_to(test.no, |own| {
                Some(own.by_contradiction((term, test.no), |own, yes| {
                    let equal = own.meaning(term, yes.proof)?;
                    own.absurdity(&known, how, equal)
                }))
            })),
            None => {
                let new = self.cancelled_sides(&difference);
                (new != old && new != (old.1, old.0) && is_solvable(&difference)).then(|| {
                    let other = self.env.apps(self.env.head(term), &[new.0, new.1]);
                    let to =
                        |sides| move |own: &mut Self, fact| Some(own.restated(fact, sides)?.proof);
                    self.agreeing((term, other), to(new), to(old))
                })
            }
        })
    }

    /// By a numeral: its multiples are taken out of the dividend, which computes it if that is one too.
    fn divided(&mut self, term: Term, (dividend, divisor): (Term, Term)) -> Outcome<Option<Equal>> {
        let (notation, head) = (self.notation(), self.env.head(term));
        let is_quotient = head == notation.0.divide;
        match notation.value(self.env, divisor) {
            None | Some(0) => Ok(None),
            Some(value @ ..0) => {
                let size = notation.numeral(self.env, -value);
                let name = if is_quotient { "int_div_neg" } else { "int_mod_neg" };
                let law =
                    self.is_positive(size)?.and_then(|it| self.by_law(name, &[it], Some(term)));
                Ok(law.and_then(|Fact { claim, proof }| {
                    Some(Equal { term: self.sides(claim)?.right, proof: Some(proof) })
                }))
            }
            Some(value) => {
                let Some(new) =
                    self.without_multiples(head, dividend, value).filter(|&it| it != term)
                else {
                    return Ok(None);
                };
                self.equal_by_division(term, new)
            }
        }
    }

    /// The hypotheses are left out, so that they cannot distract from the laws of division.
    fn equal_by_division(&mut self, term: Term, new: Term) -> Outcome<Option<Equal>> {
        let Some(difference) = self.difference(term, new) else { return Ok(None) };
        let mut known = Knowledge::default();
        for monomial in difference.monomials() {
            for fact in self.division_laws(monomial)? {
                self.learn(&mut known, fact);
            }
        }
        let how = known.system.refute_nonzero(&difference);
        self.pay_for(&known)?;
        Ok(how.map(|how| self.equal_to(new, |own| own.squeezed((&known, how), (term, new)))))
    }

    fn without_multiples(&mut self, head: Term, dividend: Term, divisor: i128) -> Option<Term> {
        let notation = self.notation();
        let whole = notation.read(self.env, dividend)?;
        let quotient = whole.quotient(divisor);
        let rest = whole.plus(-divisor, &quotient)?;
        let is_quotient = head == notation.0.divide;
        let left = match rest.as_constant() {
            Some(remainder) => Polynomial::constant(if is_quotient { 0 } else { remainder }),
            None => {
                let operands =
                    [notation.write(self.env, &rest), notation.numeral(self.env, divisor)];
                Polynomial::monomial(self.env.apps(head, &operands))
            }
        };
        Some(notation.write(self.env, &left.plus(i128::from(is_quotient), &quotient)?))
    }

    fn equal_to(&mut self, term: Term, prove: impl FnOnce(&mut Self) -> Option<Fact>) -> Equal {
        Equal { term, proof: Some(self.certified(prove)) }
    }
}
