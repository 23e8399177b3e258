//! Tests, which a file defines by `iff`: passing between a test and its proposition, and computing
//! with those that compare two values.

use peano_kernel::{Env, Term};

use super::reasoner::{Equal, Reasoner, Refusal};
use super::subgoal::Fact;
use crate::signature::{Test, Values};
use crate::tactic::{Equation, Terms};

impl<'a> Reasoner<'a> {
    /// The test that `term` applies to all its arguments, with those as its rules' first inputs.
    pub(super) fn test_of(&self, term: Term) -> Option<(&'a Test, Values)> {
        let test = self.roles.test(self.env.head(term))?;
        let arguments = self.env.spine(term).1;
        let is_whole = test.introduction.premises.first() == Some(&arguments.len());
        is_whole.then(|| (test, arguments.into_iter().map(Some).collect()))
    }

    /// What the test `term` says.
    pub(super) fn proposition_of(&mut self, term: Term) -> Option<Term> {
        let (test, values) = self.test_of(term)?;
        test.introduction.input(values.len()).filled(self.env, &values)
    }

    /// From a proof of its proposition, that the test `term` says yes.
    pub(super) fn passed(&mut self, term: Term, proof: Term) -> Option<Fact> {
        let (test, mut values) = self.test_of(term)?;
        values.push(Some(proof));
        let sides = self.equation(term, test.yes);
        Some(Fact { claim: self.claim(sides), proof: self.instance(&test.introduction, &values) })
    }

    /// The converse of [`Self::passed`].
    pub(super) fn meaning(&mut self, term: Term, proof: Term) -> Option<Fact> {
        let (test, arguments) = (self.test_of(term)?.0, self.env.spine(term).1);
        let partial = self.applied(test.elimination.proof, &arguments);
        Some(Fact { claim: self.proposition_of(term)?, proof: self.applied(partial, &[proof]) })
    }

    /// The test of whether the sides are equal, if the theory has one.
    pub(super) fn comparison(&mut self, Equation { ty, left, right }: Equation) -> Option<Term> {
        Some(self.env.apps(self.roles.equality_test(ty)?, &[left, right]))
    }

    /// One rewrite of an equality test: to its answer, to a test of fields, or with its sides in order.
    pub(super) fn compared(&mut self, term: Term) -> Option<Equal> {
        let (test, _) = self.test_of(term).filter(|(test, _)| test.is_equality)?;
        let &[left, right] = &self.env.spine(term).1[..] else { return None };
        if left == right {
            let same = self.reflexivity(left);
            return Some(Equal { term: test.yes, proof: Some(self.passed(term, same)?.proof) });
        }
        if self.is_whole(left) && self.clash(left, right) {
            let differ =
                self.by_contradiction((term, test.no), |own, yes| own.meaning(term, yes.proof));
            return Some(Equal { term: test.no, proof: Some(differ.proof) });
        }
        if self.is_whole(left) && self.env.head(left) == self.env.head(right) {
            return self.compared_by_field(term, left, right);
        }
        let is_simpler = match (self.is_constructed(left), self.is_constructed(right)) {
            (true, false) => true,
            (false, true) => false,
            _ => self.order().falls(right, left),
        };
        let other = is_simpler.then(|| self.env.apps(self.env.head(term), &[right, left]))?;
        let turn = |own: &mut Self, fact: Fact| {
            Some(own.flipped(own.sides(fact.claim)?, fact.proof).proof)
        };
        Some(self.agreeing((term, other), turn, turn))
    }

    fn compared_by_field(&mut self, term: Term, left: Term, right: Term) -> Option<Equal> {
        let ((head, ours), (_, theirs)) = (self.env.spine(left), self.env.spine(right));
        let mut differing = (0..ours.len()).filter(|&field| ours[field] != theirs[field]);
        let field = differing.next().filter(|_| differing.next().is_none())?;
        let law = self.roles.constructor(head)?.injective[field].as_ref()?;
        let sides = self.equation(ours[field], theirs[field]);
        let other = self.comparison(sides)?;
        (self.test_of(other)?.0.yes == self.test_of(term)?.0.yes).then_some(())?;
        let down = |own: &mut Self, fact| Some(own.consequence(law, fact, Env::KIND)?.proof);
        let up = |own: &mut Self, fact: Fact| {
            let mut fields: Vec<Equal> = ours.iter().map(|&each| Equal::same(each)).collect();
            fields[field] = Equal { term: theirs[field], proof: Some(fact.proof) };
            own.congruence(left, (head, &ours), &fields).proof
        };
        Some(self.agreeing((term, other), down, up))
    }

    /// Two tests with one `yes` are equal if the proposition of each gives that of the other.
    pub(super) fn agreeing(
        &mut self,
        (one, other): (Term, Term),
        there: impl Fn(&mut Self, Fact) -> Option<Term>,
        back: impl Fn(&mut Self, Fact) -> Option<Term>,
    ) -> Equal {
        let case = |own: &mut Self, first: Fact| {
            let (test, value) = (own.test_of(one)?.0, own.sides(first.claim)?.right);
            let second = if value == test.yes {
                let proposition = own.meaning(one, first.proof)?;
                let proof = there(own, proposition)?;
                own.passed(other, proof)?
            } else {
                own.by_contradiction((other, value), |own, yes| {
                    let proposition = own.meaning(other, yes.proof)?;
                    let proof = back(own, proposition)?;
                    let passed = own.passed(one, proof)?;
                    own.joined(first, passed)
                })
            };
            let to_other = own.turned(other, Equal { term: value, proof: Some(second.proof) });
            own.chained(one, Equal { term: value, proof: Some(first.proof) }, to_other).proof
        };
        let proof = self.proving(|own| {
            let sides = own.equation(one, other);
            let goal = own.claim(sides);
            own.by_cases(one, goal, |own, _, fact| case(own, fact).ok_or(Refusal::Unfit))
                .unwrap_or(Env::KIND)
        });
        Equal { term: other, proof: Some(proof) }
    }
}
