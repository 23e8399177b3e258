//! Proof terms for reasoning with equations.

use peano_kernel::{Env, Term};

use super::reasoner::{Equal, Reasoner};
use super::subgoal::Fact;
use crate::signature::{Clause, Values};
use crate::tactic::Equation;

impl Equal {
    pub fn same(term: Term) -> Self {
        Equal { term, proof: None }
    }
}

impl Reasoner<'_> {
    pub(super) fn reflexivity(&mut self, term: Term) -> Term {
        self.proving(|own| {
            let ty = own.equation(term, term).ty;
            own.env.apps(own.equality.refl, &[ty, term])
        })
    }

    /// From `left = right`, that `right = left`.
    pub(super) fn symmetry(&mut self, left: Term, right: Term, proof: Term) -> Term {
        self.proving(|own| {
            let ty = own.equation(left, right).ty;
            own.env.apps(own.equality.symm, &[ty, left, right, proof])
        })
    }

    pub(super) fn flipped(&mut self, sides: Equation, proof: Term) -> Fact {
        Fact {
            claim: self.claim(sides.flipped()),
            proof: self.symmetry(sides.left, sides.right, proof),
        }
    }

    /// From `proof` of `property(old)`, that it holds of the `new` term.
    pub(super) fn carried(
        &mut self,
        proof: Term,
        (old, new): (Term, Equal),
        property: impl FnOnce(&mut Env, Term) -> Term,
    ) -> Term {
        let Some(equal) = new.proof else { return proof };
        self.proving(|own| {
            let (ty, hole) = (own.equation(old, old).ty, own.env.bound(0));
            let body = property(own.env, hole);
            let motive = own.env.lam(ty, body);
            own.env.apps(own.equality.subst, &[ty, old, new.term, motive, equal, proof])
        })
    }

    /// That the term of `equal` is equal to `old`.
    pub(super) fn turned(&mut self, old: Term, equal: Equal) -> Equal {
        Equal { term: old, proof: equal.proof.map(|proof| self.symmetry(old, equal.term, proof)) }
    }

    /// `start` equals `first`, which equals `second`.
    pub(super) fn chained(&mut self, start: Term, first: Equal, second: Equal) -> Equal {
        let proof = match (first.proof, second.proof) {
            (Some(proof), Some(_)) if self.mode.proves => {
                let (sides, equality) = (self.equation(start, start), self.equality);
                let property =
                    |env: &mut Env, right| Equation { right, ..sides }.term(env, &equality);
                Some(self.carried(proof, (first.term, second), property))
            }
            _ => first.proof.or(second.proof),
        };
        Equal { term: second.term, proof }
    }

    /// `whole` applies `head` to `old`, and equals `head` applied to the `new` arguments.
    pub(super) fn congruence(
        &mut self,
        whole: Term,
        (head, old): (Term, &[Term]),
        new: &[Equal],
    ) -> Equal {
        if new.iter().all(|argument| argument.proof.is_none()) {
            return Equal::same(whole);
        }
        let term = new.iter().fold(head, |applied, argument| self.env.app(applied, argument.term));
        let proof = self.proving(|own| {
            let (sides, equality) = (own.equation(whole, whole), own.equality);
            let (mut proof, mut arguments) = (own.reflexivity(whole), old.to_vec());
            for (place, &argument) in new.iter().enumerate() {
                proof = own.carried(proof, (old[place], argument), |env, hole| {
                    arguments[place] = hole;
                    Equation { right: env.apps(head, &arguments), ..sides }.term(env, &equality)
                });
                arguments[place] = argument.term;
            }
            proof
        });
        Equal { term, proof: Some(proof) }
    }

    pub(super) fn proof_of(&mut self, equal: Equal) -> Term {
        equal.proof.unwrap_or_else(|| self.reflexivity(equal.term))
    }

    /// From `proof` of `head` applied to `old`, a proof of it applied to the `new` arguments.
    pub(super) fn forwards(
        &mut self,
        mut proof: Term,
        (head, old): (Term, &[Term]),
        new: &[Equal],
    ) -> Term {
        let mut arguments = old.to_vec();
        for (place, &argument) in new.iter().enumerate() {
            proof = self.carried(proof, (old[place], argument), |env, hole| {
                arguments[place] = hole;
                env.apps(head, &arguments)
            });
            arguments[place] = argument.term;
        }
        proof
    }

    /// The converse of [`Self::forwards`].
    pub(super) fn backwards(
        &mut self,
        proof: Term,
        (head, old): (Term, &[Term]),
        new: &[Equal],
    ) -> Term {
        self.proving(|own| {
            let reached: Vec<Term> = new.iter().map(|argument| argument.term).collect();
            let back: Vec<Equal> =
                old.iter().zip(new).map(|(&old, &new)| own.turned(old, new)).collect();
            own.forwards(proof, (head, &reached), &back)
        })
    }

    /// `values` lacks nothing.
    pub(super) fn instance(&mut self, clause: &Clause, values: &Values) -> Term {
        self.proving(|own| clause.applied(own.env, values).unwrap_or(Env::KIND))
    }

    /// The conclusion of `clause`, whose one premise is `fact`. `anything` is the proposition that
    /// it concludes, if it concludes any.
    pub(super) fn consequence(
        &mut self,
        clause: &Clause,
        fact: Fact,
        anything: Term,
    ) -> Option<Fact> {
        let (premise, mut values) = (clause.premises[0], clause.no_values());
        clause.input(premise).fits(self.env, fact.claim, &mut values).then_some(())?;
        values[premise] = Some(fact.proof);
        values.iter_mut().for_each(|value| *value = value.or(Some(anything)));
        let claim = clause.conclusion.filled(self.env, &values)?;
        Some(Fact { claim, proof: self.instance(clause, &values) })
    }
}
