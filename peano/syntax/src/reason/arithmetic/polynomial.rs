//! Sums of monomials with integer coefficients. What would pass a limit gives nothing.

use peano_kernel::Term;
use smallvec::{SmallVec, smallvec};

/// Far enough below the machine's limit that negating, and adding one, need no check.
const MAX_BITS: u32 = 120;
pub const MAX_MONOMIALS: usize = 128;

#[derive(Clone, Debug, Default)]
pub struct Polynomial {
    pub constant: i128,
    /// In no order. Each monomial is an atom or a product of atoms, with a coefficient other than 0.
    pub parts: SmallVec<[(Term, i128); 2]>,
}

pub fn within_limit(number: i128) -> Option<i128> {
    (number.unsigned_abs() >> MAX_BITS == 0).then_some(number)
}

pub fn gcd(one: i128, other: i128) -> i128 {
    match other {
        0 => one.abs(),
        1 | -1 => 1,
        _ => gcd(other, one % other),
    }
}

impl Polynomial {
    pub fn constant(constant: i128) -> Self {
        Polynomial { constant, parts: SmallVec::new() }
    }

    pub fn monomial(term: Term) -> Self {
        Polynomial { constant: 0, parts: smallvec![(term, 1)] }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.parts.is_empty().then_some(self.constant)
    }

    pub fn monomials(&self) -> impl Iterator<Item = Term> {
        self.parts.iter().map(|&(monomial, _)| monomial)
    }

    pub fn coefficient(&self, monomial: Term) -> i128 {
        self.parts.iter().find(|part| part.0 == monomial).map_or(0, |part| part.1)
    }

    /// With `factor` times `other` added.
    pub fn plus(mut self, factor: i128, other: &Polynomial) -> Option<Self> {
        let sum = |ours: i128, theirs| within_limit(ours.checked_add(factor.checked_mul(theirs)?)?);
        self.constant = sum(self.constant, other.constant)?;
        for &(monomial, theirs) in &other.parts {
            match self.parts.iter_mut().find(|part| part.0 == monomial) {
                Some((_, ours)) => *ours = sum(*ours, theirs)?,
                None => self.parts.push((monomial, sum(0, theirs)?)),
            }
        }
        self.parts.retain(|part| part.1 != 0);
        (self.parts.len() <= MAX_MONOMIALS).then_some(self)
    }

    pub fn times(&self, factor: i128) -> Option<Self> {
        Polynomial::default().plus(factor, self)
    }

    pub fn negated(&self) -> Self {
        let parts = self.parts.iter().map(|&(monomial, coefficient)| (monomial, -coefficient));
        Polynomial { constant: -self.constant, parts: parts.collect() }
    }

    pub fn less_one(mut self) -> Self {
        self.constant -= 1;
        self
    }

    /// It is nonnegative just where `self` is not.
    pub fn denied(&self) -> Self {
        self.negated().less_one()
    }

    /// The greatest common divisor of its coefficients, or 1 if it has none.
    pub fn content(&self) -> i128 {
        self.parts.iter().fold(0, |common, part| gcd(part.1, common)).max(1)
    }

    /// Divided by its content and rounded down, so it is nonnegative just where `self` is.
    pub fn tightened(&self) -> Self {
        match self.content() {
            1 => self.clone(),
            content => self.quotient(content),
        }
    }

    /// Its constant is rounded down, and a monomial is left out unless `divisor` divides its coefficient.
    pub fn quotient(&self, divisor: i128) -> Self {
        let whole = self.parts.iter().filter(|part| part.1 % divisor == 0);
        let parts = whole.map(|&(monomial, coefficient)| (monomial, coefficient / divisor));
        Polynomial { constant: self.constant.div_euclid(divisor), parts: parts.collect() }
    }

    /// They differ at most in their constants.
    pub fn is_parallel(&self, other: &Polynomial) -> bool {
        self.parts.len() == other.parts.len()
            && self.parts.iter().all(|part| other.parts.contains(part))
    }
}
