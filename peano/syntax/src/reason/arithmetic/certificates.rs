//! Turning a refutation into a proof. Its bounds are added up as terms, and one identity at the end
//! shows that their sum is -1. Proofs are wanted throughout, except where a function says otherwise.

use peano_kernel::{Env, Term};
use rustc_hash::FxHashMap;

use super::elimination::{Reason, Refutation, System};
use super::notation::Notation;
use super::polynomial::Polynomial;
use super::relations::{Related, Relation};
use crate::reason::reasoner::{Equal, Reasoner, Refusal};
use crate::reason::subgoal::Fact;
use crate::tactic::Equation;

/// A system, with the facts that its rows name by number.
#[derive(Default)]
pub struct Knowledge {
    pub system: System,
    pub facts: Vec<Fact>,
}

/// For each row that is proved so far, the fact that `0 <= t` for some term `t` of its sum.
type Proved = FxHashMap<usize, Fact>;

impl Reasoner<'_> {
    /// In either mode. Gives the fact's left side less its right, if it relates integers.
    pub(super) fn learn(&mut self, known: &mut Knowledge, fact: Fact) -> Option<Polynomial> {
        let Related { left, relation, right } = self.related(fact.claim)?;
        let difference = self.difference(left, right)?;
        match relation {
            Relation::Unequal => known.system.give_nonzero(known.facts.len(), difference.clone()),
            _ => known.system.give(known.facts.len(), relation.bounds(&difference)),
        }
        known.facts.push(fact);
        Some(difference)
    }

    /// In either mode: what `build` proves. It fails only at a limit, and then the kernel refuses.
    pub(super) fn certified(&mut self, build: impl FnOnce(&mut Self) -> Option<Fact>) -> Term {
        self.proving(|own| build(own).map_or(Env::KIND, |fact| fact.proof))
    }

    /// That `false = true`, from `fact`, whose bounds were supposed.
    pub(super) fn absurdity(
        &mut self,
        known: &Knowledge,
        how: Refutation,
        fact: Fact,
    ) -> Option<Fact> {
        self.absurdity_after(known, how, fact, &mut Proved::default())
    }

    /// That `(<= left right)` is `answer`, where the other answer was supposed.
    pub(super) fn answered(
        &mut self,
        (known, how): (&Knowledge, Refutation),
        (left, right): (Term, Term),
        answer: bool,
    ) -> Fact {
        let claim = (self.at_most(left, right), self.notation().0.answers[usize::from(answer)]);
        self.by_contradiction(claim, |own, other| own.absurdity(known, how, other))
    }

    /// That `left = right`, where first `left > right` was supposed, and then `left < right`.
    pub(super) fn squeezed(
        &mut self,
        (known, how): (&Knowledge, [Refutation; 2]),
        (left, right): (Term, Term),
    ) -> Option<Fact> {
        let up = self.answered((known, how[0]), (left, right), true);
        let down = self.answered((known, how[1]), (right, left), true);
        self.by_law("int_le_antisymm", &[up, down], None)
    }

    /// The equation `fact` as another that follows from it alone.
    pub(super) fn restated(&mut self, fact: Fact, (left, right): (Term, Term)) -> Option<Fact> {
        let sides = self.sides(fact.claim)?;
        for (sides, fact) in [(sides, fact), (sides.flipped(), self.flipped(sides, fact.proof))] {
            let nothing = self.minus(sides.left, sides.right);
            let padded = self.sum(nothing, right);
            if let Some(same) = self.identity(left, padded) {
                return self.by_law("int_eq_move", &[fact, same], None);
            }
        }
        let (mut known, difference) = (Knowledge::default(), self.difference(left, right)?);
        self.learn(&mut known, fact)?;
        let how = known.system.refute_nonzero(&difference)?;
        self.squeezed((&known, how), (left, right))
    }

    /// That two comparisons are equal, whose differences are one polynomial once tightened.
    pub(super) fn equivalent(&mut self, one: Term, other: Term) -> Option<Fact> {
        let gap = |own: &mut Self, term| {
            let (left, right) = Notation::operands(own.env, own.notation().0.at_most, term)?;
            Some(own.minus(right, left))
        };
        let (ours, theirs) = (gap(self, one)?, gap(self, other)?);
        if let Some(same) = self.identity(ours, theirs) {
            return self.by_law("int_le_move", &[same], None);
        }
        let goal = self.equated(one, other, Env::KIND).claim;
        let case = |own: &mut Self, first: Fact| {
            let value = own.sides(first.claim)?.right;
            let second =
                own.by_contradiction((other, value), |own, denial| own.clashed(&[first], denial));
            let back = own.turned(other, Equal { term: value, proof: Some(second.proof) });
            own.chained(one, Equal { term: value, proof: Some(first.proof) }, back).proof
        };
        let proof =
            self.by_cases(one, goal, |own, _, first| case(own, first).ok_or(Refusal::Unfit));
        Some(Fact { claim: goal, proof: proof.ok()? })
    }

    /// That `false = true`, from `fact` and `others` alone.
    pub(super) fn clashed(&mut self, others: &[Fact], fact: Fact) -> Option<Fact> {
        let mut known = Knowledge::default();
        others.iter().for_each(|&other| _ = self.learn(&mut known, other));
        let Related { left, relation, right } = self.related(fact.claim)?;
        let how = known.system.refute(&relation.bounds(&self.difference(left, right)?))?;
        self.absurdity(&known, how, fact)
    }

    fn absurdity_after(
        &mut self,
        known: &Knowledge,
        Refutation { supposed, absurd }: Refutation,
        fact: Fact,
        proved: &mut Proved,
    ) -> Option<Fact> {
        proved.insert(supposed, self.bound(fact, 0)?);
        if self.related(fact.claim)?.relation == Relation::Equal {
            proved.insert(supposed + 1, self.bound(fact, 1)?);
        }
        let bound = self.row(known, absurd, proved)?;
        self.negative(bound, known.system.rows[absurd].sum.constant)
    }

    fn row(&mut self, known: &Knowledge, row: usize, proved: &mut Proved) -> Option<Fact> {
        if let Some(&fact) = proved.get(&row) {
            return Some(fact);
        }
        let (rows, integers) = (&known.system.rows, self.notation().0);
        let fact = match rows[row].reason {
            Reason::Supposed => return None,
            Reason::Given { fact, bound } => self.bound(known.facts[fact], bound)?,
            Reason::Added([(first, one), (second, other)]) => {
                let (one, other) = (self.row(known, one, proved)?, self.row(known, other, proved)?);
                let both = [self.scaled(first, one)?, self.scaled(second, other)?];
                self.by_law("int_le_sum", &both, None)?
            }
            Reason::Tightened(loose) => {
                let (bound, sum) = (self.row(known, loose, proved)?, &rows[loose].sum);
                let tight = self.notation().write(self.env, &rows[row].sum);
                let claim = (self.at_most(integers.zero, tight), integers.answers[1]);
                self.by_contradiction(claim, |own, denial| {
                    let (denial, content) = (own.bound(denial, 0)?, sum.content());
                    let both = [bound, own.scaled(content, denial)?];
                    let total = own.by_law("int_le_sum", &both, None)?;
                    own.negative(total, sum.constant.rem_euclid(content) - content)
                })
            }
            Reason::Sharpened { fact, is_left_less, other_way } => {
                let strict =
                    self.strictly(known, (known.facts[fact], is_left_less), other_way, proved)?;
                self.bound(strict, 0)?
            }
        };
        proved.insert(row, fact);
        Some(fact)
    }

    /// That the greater of two terms which differ is not at most the other.
    fn strictly(
        &mut self,
        known: &Knowledge,
        (unequal, is_left_less): (Fact, bool),
        other_way: Refutation,
        proved: &mut Proved,
    ) -> Option<Fact> {
        let (Related { left, right, .. }, [no, yes]) =
            (self.related(unequal.claim)?, self.notation().0.answers);
        let (less, greater) = if is_left_less { (left, right) } else { (right, left) };
        let (up, down) = (self.at_most(less, greater), self.at_most(greater, less));
        let up = self.by_contradiction((up, yes), |own, denial| {
            own.absurdity_after(known, other_way, denial, proved)
        });
        Some(self.by_contradiction((down, no), |own, down| {
            let both = if is_left_less { [up, down] } else { [down, up] };
            let equal = own.by_law("int_le_antisymm", &both, None)?;
            match own.sides(unequal.claim) {
                Some(Equation { left: test, .. }) => {
                    let passed = own.passed(test, equal.proof)?;
                    own.joined(unequal, passed)
                }
                None => {
                    let proof = own.env.app(unequal.proof, equal.proof);
                    Some(Fact { claim: own.env.infer(proof).ok()?, proof })
                }
            }
        }))
    }

    /// One of the [`Relation::bounds`] of `fact`.
    fn bound(&mut self, fact: Fact, number: usize) -> Option<Fact> {
        let Related { left, relation, right } = self.related(fact.claim)?;
        let at_most = match relation {
            Relation::AtMost => fact,
            Relation::Above => self.by_law("int_le_discrete", &[fact], None)?,
            Relation::Equal => {
                let itself = self.at_most(left, left);
                let itself = self.by_law("int_le_refl", &[], Some(itself))?;
                self.with_operand(
                    itself,
                    1 - number,
                    Equal { term: right, proof: Some(fact.proof) },
                )?
            }
            Relation::Unequal => return None,
        };
        let comparison = self.sides(at_most.claim)?.left;
        let gap = self.by_law("int_le_gap", &[], Some(comparison))?;
        self.joined(gap, at_most)
    }

    /// `fact` gives the answer of a comparison, and so that of one with an equal operand.
    fn with_operand(&mut self, fact: Fact, place: usize, new: Equal) -> Option<Fact> {
        let (sides, head, equality) =
            (self.sides(fact.claim)?, self.notation().0.at_most, self.equality);
        let old: [Term; 2] = Notation::operands(self.env, head, sides.left)?.into();
        let claim = |env: &mut Env, operand| {
            let mut operands = old;
            operands[place] = operand;
            Equation { left: env.apps(head, &operands), ..sides }.term(env, &equality)
        };
        let proof = self.carried(fact.proof, (old[place], new), claim);
        Some(Fact { claim: claim(self.env, new.term), proof })
    }

    fn scaled(&mut self, factor: i128, bound: Fact) -> Option<Fact> {
        if factor == 1 {
            return Some(bound);
        }
        let factor = self.positive(factor)?;
        self.by_law("int_le_mul", &[factor, bound], None)
    }

    /// The bound whose sum is `number`.
    fn positive(&mut self, number: i128) -> Option<Fact> {
        let one = self
            .signature
            .get("int_zero_le_one")
            .map(|law| Fact { claim: law.ty, proof: law.constant })?;
        match number {
            1 => Some(one),
            _ if number == 2 || number % 2 == 1 => {
                let less = self.positive(number - 1)?;
                self.by_law("int_le_sum", &[less, one], None)
            }
            _ => {
                let half = self.positive(number / 2)?;
                self.scaled(2, half)
            }
        }
    }

    /// That `false = true`, from a bound whose sum is the negative `constant`.
    fn negative(&mut self, mut bound: Fact, constant: i128) -> Option<Fact> {
        if constant < -1 {
            let rest = self.positive(-1 - constant)?;
            bound = self.by_law("int_le_sum", &[bound, rest], None)?;
        }
        let (sum, minus_one) =
            (self.related(bound.claim)?.right, self.notation().numeral(self.env, -1));
        let same = self.identity(sum, minus_one)?;
        let bound =
            self.with_operand(bound, 1, Equal { term: minus_one, proof: Some(same.proof) })?;
        let denial = self.by_law("int_minus_one_negative", &[], None)?;
        self.joined(denial, bound)
    }
}
