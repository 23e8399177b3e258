//! Proving that two terms are one polynomial, by computing both in Horner form (Grégoire and
//! Mahboubi, "Proving equalities in a commutative ring done right in Coq", 2005). The program is
//! the theorems of `integers.p`, and numbers are terms here, so nothing overflows.

use peano_kernel::Term;
use rustc_hash::FxHashMap;

use super::notation::{Notation, Shape};
use crate::reason::reasoner::{Equal, Reasoner};
use crate::reason::subgoal::Fact;
use crate::signature::{Clause, Values};
use crate::tactic::Terms;

/// For two computed operands, of which the first has at least the rank of the second. The first
/// that fits applies.
const SUMS: &[&str] = &[
    "int_add_zero",
    "int_add_horners",
    "int_add_horner",
    "int_add_bit0_bit0",
    "int_add_bit1_bit0",
    "int_add_bit1_bit1",
    "int_add_bit0_ones",
    "int_add_bit1_ones",
    "int_add_ones_ones",
];
const PRODUCTS: &[&str] =
    &["int_mul_zero", "int_mul_horner", "int_mul_bit0", "int_mul_bit1", "int_mul_ones_ones"];
/// They drop a leading digit or coefficient that says nothing.
const TRIMMINGS: &[&str] = &["int_horner_zero", "int_bit0_zero", "int_bit1_ones"];

struct Horner<'r, 'a> {
    reasoner: &'r mut Reasoner<'a>,
    notation: Notation<'a>,
    /// Later ones stand further out.
    atoms: Vec<Term>,
    values: FxHashMap<Term, Equal>,
    laws: FxHashMap<&'static str, std::rc::Rc<Clause>>,
}

impl<'a> Reasoner<'a> {
    /// The theory has integers.
    pub(super) fn notation(&self) -> Notation<'a> {
        Notation(self.integers.expect("arithmetic is tried only with integers"))
    }

    fn integer_law(&self, name: &str) -> Clause {
        let own = &self.signature.declarations()[self.notation().0.declarations.clone()];
        let law = own.iter().find(|each| each.name == name).expect("`integers` declares it");
        self.signature.clause(self.env, law.constant, law.ty)
    }

    /// The instance of a law of the integers that has these premises, and this left side if they
    /// leave a variable open.
    pub(super) fn by_law(
        &mut self,
        name: &str,
        premises: &[Fact],
        left: Option<Term>,
    ) -> Option<Fact> {
        let law = self.integer_law(name);
        let mut values = law.no_values();
        for (&place, fact) in law.premises.iter().zip(premises) {
            law.input(place).fits(self.env, fact.claim, &mut values).then_some(())?;
            values[place] = Some(fact.proof);
        }
        let pattern = law.part(self.sides(law.conclusion.term)?.left);
        left.is_none_or(|left| pattern.fits(self.env, left, &mut values)).then_some(())?;
        let claim = law.conclusion.filled(self.env, &values)?;
        Some(Fact { claim, proof: self.instance(&law, &values) })
    }

    pub(super) fn equated(&mut self, left: Term, right: Term, proof: Term) -> Fact {
        let sides = self.equation(left, right);
        Fact { claim: self.claim(sides), proof }
    }

    /// That `left` is `right`, if they are one polynomial. Proofs are wanted.
    pub(super) fn identity(&mut self, left: Term, right: Term) -> Option<Fact> {
        let (notation, atoms, values, laws) =
            (self.notation(), Vec::new(), FxHashMap::default(), FxHashMap::default());
        let mut horner = Horner { reasoner: self, notation, atoms, values, laws };
        let (ours, theirs) = (horner.computed(left)?, horner.computed(right)?);
        (ours.term == theirs.term).then_some(())?;
        let back = self.turned(right, theirs);
        let equal = self.chained(left, ours, back);
        let proof = self.proof_of(equal);
        Some(self.equated(left, right, proof))
    }
}

impl Horner<'_, '_> {
    fn computed(&mut self, term: Term) -> Option<Equal> {
        if let Some(&known) = self.values.get(&term) {
            return Some(known);
        }
        let (integers, env) = (self.notation.0, &*self.reasoner.env);
        let value = match self.notation.shape(env, term) {
            Shape::Zero => Equal::same(term),
            Shape::Negation(inner) if inner == integers.one => Equal::same(term),
            Shape::One => self.rewritten(&["int_one_as_bits"], term)?,
            Shape::Atom => {
                self.atoms.push(term);
                self.rewritten(&["int_as_horner"], term)?
            }
            Shape::Bit(_, half) if self.computed(half).is_some_and(|it| self.rank(it.term) < 4) => {
                let inner = self.with_computed_arguments(term)?;
                self.trimmed(term, inner)
            }
            Shape::Bit(..) | Shape::Negation(_) => {
                let first =
                    self.rewritten(&["int_bit0", "int_bit1", "int_neg_as_product"], term)?;
                let second = self.computed(first.term)?;
                self.reasoner.chained(term, first, second)
            }
            Shape::Sum(..) | Shape::Product(..) => {
                let first = self.with_computed_arguments(term)?;
                let second = self.operated(first.term)?;
                self.reasoner.chained(term, first, second)
            }
        };
        self.values.insert(term, value);
        Some(value)
    }

    fn with_computed_arguments(&mut self, term: Term) -> Option<Equal> {
        let (head, old) = self.reasoner.env.spine(term);
        let new: Vec<Equal> = old.iter().map(|&each| self.computed(each)).collect::<Option<_>>()?;
        Some(self.reasoner.congruence(term, (head, &old), &new))
    }

    /// The value of a sum or a product of two values.
    fn operated(&mut self, term: Term) -> Option<Equal> {
        let (left, right, laws) = match self.notation.shape(self.reasoner.env, term) {
            Shape::Sum(left, right) => (left, right, SUMS),
            Shape::Product(left, right) => (left, right, PRODUCTS),
            _ => return None,
        };
        if self.rank(left) >= self.rank(right) {
            let reached = self.rewritten(laws, term)?;
            return Some(self.trimmed(term, reached));
        }
        let first = self.rewritten(&["int_add_comm", "int_mul_comm"], term)?;
        let second = self.operated(first.term)?;
        Some(self.reasoner.chained(term, first, second))
    }

    fn trimmed(&mut self, start: Term, reached: Equal) -> Equal {
        let shorter = self.rewritten(TRIMMINGS, reached.term);
        shorter.map_or(reached, |shorter| self.reasoner.chained(start, reached, shorter))
    }

    /// Numerals have one below 4, and other values that of their outermost atom.
    fn rank(&self, value: Term) -> usize {
        let shape = |term| self.notation.shape(self.reasoner.env, term);
        match shape(value) {
            Shape::Negation(_) => 1,
            Shape::Bit(digit, _) => 2 + digit,
            Shape::Sum(first, _) => {
                let is_factor =
                    |&atom: &Term| matches!(shape(first), Shape::Product(x, _) if x == atom);
                4 + self.atoms.iter().position(is_factor).unwrap_or(0)
            }
            _ => 0,
        }
    }

    /// By the first of `names` whose left side fits. Its premises are computed in turn.
    fn rewritten(&mut self, names: &[&'static str], term: Term) -> Option<Equal> {
        let (law, mut values, right) = names.iter().find_map(|&name| {
            let reasoner = &*self.reasoner;
            let law = self.laws.entry(name).or_insert_with(|| reasoner.integer_law(name).into());
            let sides = reasoner.sides(law.conclusion.term)?;
            let mut values: Values = law.no_values();
            (law.part(sides.left).fits(reasoner.env, term, &mut values))
                .then(|| (law.clone(), values, sides.right))
        })?;
        for &place in &law.premises {
            let (premise, sides) = (law.input(place), self.reasoner.sides(law.inputs[place])?);
            let smaller = premise.with(sides.left).filled(self.reasoner.env, &values)?;
            let value = self.operated(smaller)?;
            values[premise.with(sides.right).variable(self.reasoner.env)?] = Some(value.term);
            values[place] = value.proof;
        }
        let term = law.part(right).filled(self.reasoner.env, &values)?;
        Some(Equal { term, proof: Some(self.reasoner.instance(&law, &values)) })
    }
}
