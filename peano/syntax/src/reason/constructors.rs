//! Reasoning from constructors: they clash, they cancel, and every value is made by one.

use peano_kernel::{Env, Node, Term};

use super::reasoner::{Equal, Outcome, Reasoner, Refusal};
use super::subgoal::Fact;
use crate::tactic::{Equation, Terms};

impl Reasoner<'_> {
    pub(super) fn is_constructed(&self, term: Term) -> bool {
        self.roles.constructor(self.env.head(term)).is_some()
    }

    /// Whether the constructors of two terms show that they differ.
    pub(super) fn clash(&self, left: Term, right: Term) -> bool {
        let (f, g) = (self.env.head(left), self.env.head(right));
        let Some(constructor) = self.roles.constructor(f).filter(|_| left != right) else {
            return self.are_distinct_numerals(left, right);
        };
        if f != g {
            return self.roles.are_distinct(f, g);
        }
        let fields = self.env.spine(left).1.into_iter().zip(self.env.spine(right).1);
        self.is_whole(left)
            && fields
                .zip(&constructor.injective)
                .any(|((ours, theirs), law)| law.is_some() && self.clash(ours, theirs))
    }

    /// It is a constructor with all its fields.
    pub(super) fn is_whole(&self, term: Term) -> bool {
        let (head, fields) = self.env.spine(term);
        self.roles
            .constructor(head)
            .is_some_and(|constructor| constructor.fields.len() == fields.len())
    }

    pub(super) fn is_absurd(&self, claim: Term) -> bool {
        match self.sides(claim) {
            Some(Equation { left, right, .. }) => {
                (self.is_whole(left) && self.clash(left, right))
                    || self.are_distinct_numerals(left, right)
            }
            None => self.roles.absurdity(claim).is_some(),
        }
    }

    /// A proof of `goal` from a fact that [`Self::is_absurd`].
    pub(super) fn contradiction(&mut self, fact: Fact, goal: Term) -> Term {
        self.proving(|own| own.explode(fact, goal).unwrap_or(Env::KIND))
    }

    fn explode(&mut self, fact: Fact, goal: Term) -> Option<Term> {
        let next = match self.sides(fact.claim) {
            _ if fact.claim == goal => return Some(fact.proof),
            None => self.consequence(self.roles.absurdity(fact.claim)?, fact, goal)?,
            Some(sides) if !self.is_constructed(sides.left) => self.numerals_clashed(fact)?,
            Some(sides) => match (self.env.head(sides.left), self.env.head(sides.right)) {
                (f, g) if f == g => {
                    let fields = self.cancelled(fact, false)?;
                    fields.into_iter().find(|field| self.is_absurd(field.claim))?
                }
                (f, g) => match self.roles.clash(f, g) {
                    Some(rule) => self.consequence(rule, fact, goal)?,
                    None => self.flipped(sides, fact.proof),
                },
            },
        };
        self.explode(next, goal)
    }

    /// The equations between the fields, if `fact` equates values of one constructor. With `all`,
    /// only if it is injective in every field.
    pub(super) fn cancelled(&mut self, fact: Fact, all: bool) -> Option<Vec<Fact>> {
        let Equation { left, right, .. } = self.sides(fact.claim)?;
        let head = self.env.head(left);
        let laws = &self.roles.constructor(head)?.injective;
        let applies = head == self.env.head(right) && self.is_whole(left);
        (applies && (!all || laws.iter().all(Option::is_some))).then_some(())?;
        laws.iter().flatten().map(|law| self.consequence(law, fact, Env::KIND)).collect()
    }

    /// That its left side has the other value, if `claim` gives it one of just two.
    pub(super) fn denial(&mut self, claim: Term) -> Option<Term> {
        let sides = self.sides(claim).filter(|sides| !self.is_constructed(sides.left))?;
        Some(self.claim(Equation { right: self.roles.opposite(sides.right)?, ..sides }))
    }

    /// A proof of `goal` by the constructors of `term`. `prove` is given the fields of each, and the
    /// fact that `term` is made of them.
    pub(super) fn by_cases(
        &mut self,
        term: Term,
        goal: Term,
        mut prove: impl FnMut(&mut Self, &[Term], Fact) -> Outcome<Term>,
    ) -> Outcome<Term> {
        let sides = self.equation(term, term);
        let rule = self.roles.sort(sides.ty).ok_or(Refusal::Unfit)?.cases;
        let right = self.env.bound(0);
        let equation = self.claim(Equation { right, ..sides });
        let body = self.env.pi(equation, goal);
        let motive = self.env.lam(sides.ty, body);
        let mut proof = self.env.app(rule, motive);
        let mut rest = self.env.infer(proof).map_err(|_| Refusal::Exhausted)?;
        for &constructor in &self.roles.sort(sides.ty).ok_or(Refusal::Unfit)?.constructors {
            let Node::Pi(case, later) = self.env.node(rest) else { return Err(Refusal::Unfit) };
            // An induction that stands in for case analysis has hypotheses, which are not wanted.
            let (mut inputs, mut inner) = (Vec::new(), case);
            let made = loop {
                let Node::Pi(domain, body) = self.env.node(inner) else {
                    return Err(Refusal::Unfit);
                };
                let is_field = self.signature.is_type_of_values(self.env, domain);
                inputs.push(if is_field {
                    self.new_variable(domain)
                } else {
                    self.assume(domain).proof
                });
                inner = self.env.instantiate(body, inputs[inputs.len() - 1]);
                if let Some(made) =
                    self.sides(domain).filter(|made| self.env.head(made.right) == constructor)
                {
                    break (domain, made.right);
                }
            };
            let (fields, fact) = (self.env.spine(made.1).1, self.assume(made.0));
            let proved = prove(self, &fields, fact)?;
            let proved = self.abstracted(&inputs, proved);
            (proof, rest) = (self.applied(proof, &[proved]), later);
        }
        let same = self.reflexivity(term);
        Ok(self.applied(proof, &[term, same]))
    }

    /// That `term` is `value`, which has an opposite. `refute` gives an absurd fact from
    /// the fact that it is the opposite.
    pub(super) fn by_contradiction(
        &mut self,
        (term, value): (Term, Term),
        mut refute: impl FnMut(&mut Self, Fact) -> Option<Fact>,
    ) -> Fact {
        let sides = self.equation(term, value);
        let claim = self.claim(sides);
        let proof = self.proving(|own| {
            let proved = own.by_cases(term, claim, |own, _, fact| match fact.claim == claim {
                true => Ok(fact.proof),
                false => refute(own, fact)
                    .map(|absurd| own.contradiction(absurd, claim))
                    .ok_or(Refusal::Unfit),
            });
            proved.unwrap_or(Env::KIND)
        });
        Fact { claim, proof }
    }

    /// From `term = one` and `term = other`, that `one = other`.
    pub(super) fn joined(&mut self, one: Fact, other: Fact) -> Option<Fact> {
        let (first, second) = (self.sides(one.claim)?, self.sides(other.claim)?);
        let back = self.turned(first.left, Equal { term: first.right, proof: Some(one.proof) });
        let equal =
            self.chained(first.right, back, Equal { term: second.right, proof: Some(other.proof) });
        Some(Fact {
            claim: self.claim(Equation { left: first.right, ..second }),
            proof: equal.proof?,
        })
    }
}
