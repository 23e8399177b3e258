//! Reading a term as a polynomial, and writing a polynomial as its one normal term.
//!
//! That is a sum nested to the right: a positive constant, what is added, what is subtracted, and a
//! negative constant. So `1 + n` and `n - 1` are normal, and so is every tail of a normal sum.

use std::cmp::Ordering;

use peano_kernel::{Env, Node, Term};
use smallvec::SmallVec;

use super::polynomial::{MAX_MONOMIALS, Polynomial, within_limit};
use crate::signature::Integers;
use crate::tactic::Terms;

/// In kernel nodes. A larger term is not read.
const MAX_SIZE: u32 = 1 << 14;
const MAX_DEGREE: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Zero,
    One,
    /// Twice the term, plus the digit.
    Bit(usize, Term),
    Negation(Term),
    Sum(Term, Term),
    Product(Term, Term),
    Atom,
}

#[derive(Clone, Copy)]
pub struct Notation<'a>(pub &'a Integers);

impl Notation<'_> {
    pub fn shape(self, env: &Env, term: Term) -> Shape {
        let Integers { zero, one, add, multiply, negate, bits, .. } = *self.0;
        match env.node(term) {
            _ if term == zero => Shape::Zero,
            _ if term == one => Shape::One,
            Node::App(head, last) if head == negate => Shape::Negation(last),
            Node::App(head, last) if bits.contains(&head) => {
                Shape::Bit(usize::from(head == bits[1]), last)
            }
            Node::App(partial, last) => match env.node(partial) {
                Node::App(head, first) if head == add => Shape::Sum(first, last),
                Node::App(head, first) if head == multiply => Shape::Product(first, last),
                _ => Shape::Atom,
            },
            _ => Shape::Atom,
        }
    }

    /// The value of a numeral.
    pub fn value(self, env: &Env, term: Term) -> Option<i128> {
        match self.shape(env, term) {
            Shape::Zero => Some(0),
            Shape::One => Some(1),
            Shape::Bit(digit, half) => within_limit(2 * self.value(env, half)? + digit as i128),
            Shape::Negation(inner) => Some(-self.value(env, inner)?),
            _ => None,
        }
    }

    pub fn read(self, env: &mut Env, term: Term) -> Option<Polynomial> {
        (env.size(term) <= MAX_SIZE).then_some(())?;
        match self.shape(env, term) {
            Shape::Atom => Some(Polynomial::monomial(term)),
            Shape::Zero => Some(Polynomial::constant(0)),
            Shape::One => Some(Polynomial::constant(1)),
            Shape::Bit(digit, half) => {
                Polynomial::constant(digit as i128).plus(2, &self.read(env, half)?)
            }
            Shape::Negation(inner) => Some(self.read(env, inner)?.negated()),
            Shape::Sum(left, right) => self.read(env, right)?.plus(1, &self.read(env, left)?),
            Shape::Product(left, right) => {
                let (left, right) = (self.read(env, left)?, self.read(env, right)?);
                self.expanded(env, &left, &right)
            }
        }
    }

    /// `left` less `right`.
    pub fn difference(self, env: &mut Env, left: Term, right: Term) -> Option<Polynomial> {
        self.read(env, left)?.plus(-1, &self.read(env, right)?)
    }

    fn expanded(self, env: &mut Env, left: &Polynomial, right: &Polynomial) -> Option<Polynomial> {
        (left.parts.len() * right.parts.len() <= MAX_MONOMIALS).then_some(())?;
        let mut product = right.times(left.constant)?;
        for &(ours, coefficient) in &left.parts {
            let mut row = Polynomial::monomial(ours).times(right.constant)?;
            for &(theirs, factor) in &right.parts {
                let mut atoms = self.factors(env, ours);
                atoms.extend(self.factors(env, theirs));
                (atoms.len() <= MAX_DEGREE).then_some(())?;
                atoms.sort_by(|&one, &other| compare(env, one, other));
                row.parts.push((nested(env, self.0.multiply, &atoms)?, factor));
            }
            product = product.plus(coefficient, &row)?;
        }
        Some(product)
    }

    pub fn factors(self, env: &Env, mut monomial: Term) -> SmallVec<[Term; 4]> {
        let mut atoms = SmallVec::new();
        while let Shape::Product(first, rest) = self.shape(env, monomial) {
            atoms.push(first);
            monomial = rest;
        }
        atoms.push(monomial);
        atoms
    }

    pub fn numeral(self, env: &mut Env, value: i128) -> Term {
        let (head, inner) = match value {
            0 => return self.0.zero,
            1 => return self.0.one,
            ..0 => (self.0.negate, -value),
            _ => (self.0.bits[(value & 1) as usize], value >> 1),
        };
        let inner = self.numeral(env, inner);
        env.app(head, inner)
    }

    pub fn write(self, env: &mut Env, Polynomial { constant, parts }: &Polynomial) -> Term {
        let mut parts = parts.clone();
        parts.sort_by(|a, b| (a.1 < 0).cmp(&(b.1 < 0)).then_with(|| compare(env, a.0, b.0)));
        let mut summands = SmallVec::<[Term; 4]>::new();
        summands.extend((*constant > 0).then(|| self.numeral(env, *constant)));
        summands.extend(parts.into_iter().map(|(monomial, coefficient)| match coefficient {
            1 => monomial,
            -1 => env.app(self.0.negate, monomial),
            _ => {
                let numeral = self.numeral(env, coefficient);
                env.apps(self.0.multiply, &[numeral, monomial])
            }
        }));
        summands.extend((*constant < 0).then(|| self.numeral(env, *constant)));
        nested(env, self.0.add, &summands).unwrap_or(self.0.zero)
    }

    /// Two terms that share nothing, of which the first less the second is `difference`. Only a
    /// side that is a numeral can be negative.
    pub fn balance(self, env: &mut Env, difference: &Polynomial) -> (Term, Term) {
        let (mut left, mut right) = (difference.clone(), difference.negated());
        left.parts.retain(|part| part.1 > 0);
        right.parts.retain(|part| part.1 > 0);
        let goes_left = !right.parts.is_empty() && (left.parts.is_empty() || left.constant > 0);
        (if goes_left { &mut right } else { &mut left }).constant = 0;
        (self.write(env, &left), self.write(env, &right))
    }

    /// The two arguments, if `term` applies `function` to two.
    pub fn operands(env: &Env, function: Term, term: Term) -> Option<(Term, Term)> {
        let Node::App(partial, last) = env.node(term) else { return None };
        let Node::App(head, first) = env.node(partial) else { return None };
        (head == function).then_some((first, last))
    }

    /// Adds the monomials of a term that may have loose indices, as they are written.
    pub fn collect_monomials(self, env: &Env, term: Term, found: &mut SmallVec<[Term; 4]>) {
        let parts: &[Term] = match self.shape(env, term) {
            Shape::Zero | Shape::One => &[],
            Shape::Bit(_, inner) | Shape::Negation(inner) => &[inner],
            Shape::Sum(left, right) => &[left, right],
            Shape::Product(left, right)
                if self.value(env, left).or(self.value(env, right)).is_some() =>
            {
                &[left, right]
            }
            _ => return found.extend(Some(term).filter(|term| !found.contains(term))),
        };
        parts.iter().for_each(|&part| self.collect_monomials(env, part, found));
    }

    /// The arguments of the `div` or `mod` that `term` is.
    pub fn division(self, env: &Env, term: Term) -> Option<(Term, Term)> {
        let head = env.head(term);
        [self.0.divide, self.0.modulo].contains(&head).then_some(())?;
        Notation::operands(env, head, term)
    }
}

fn nested(env: &mut Env, operation: Term, terms: &[Term]) -> Option<Term> {
    terms.iter().copied().rev().reduce(|rest, first| env.apps(operation, &[first, rest]))
}

/// A total order, smaller terms first, that does not depend on when a term was made.
fn compare(env: &Env, one: Term, other: Term) -> Ordering {
    if one == other {
        return Ordering::Equal;
    }
    let key = |term| match env.node(term) {
        Node::Local(number, ty) => ((0, number), Some((ty, ty))),
        Node::Const(number) => ((1, number), None),
        Node::Bound(index) => ((2, index), None),
        Node::Sort(sort) => ((3, sort as u32), None),
        Node::App(left, right) => ((4, env.size(term)), Some((left, right))),
        Node::Lam(left, right) => ((5, 0), Some((left, right))),
        Node::Pi(left, right) => ((6, 0), Some((left, right))),
    };
    match (key(one), key(other)) {
        ((ours, Some((a, b))), (theirs, Some((c, d)))) if ours == theirs => {
            compare(env, a, c).then_with(|| compare(env, b, d))
        }
        ((ours, _), (theirs, _)) => ours.cmp(&theirs),
    }
}
