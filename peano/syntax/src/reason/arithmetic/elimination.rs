//! Refuting linear bounds by Fourier-Motzkin elimination, with the tightening and the choice of
//! variable of Pugh's Omega test (1991) but without its case analysis. Monomials are the variables.

use peano_kernel::Term;
use smallvec::SmallVec;

use super::polynomial::{Polynomial, gcd};

/// One question derives no more rows.
const MAX_DERIVED: usize = 600;

type Active = SmallVec<[usize; 16]>;

/// Its sum is nonnegative.
pub struct Row {
    pub sum: Polynomial,
    pub reason: Reason,
}

#[derive(Clone, Copy)]
pub enum Reason {
    /// One of the bounds that a fact states.
    Given {
        fact: usize,
        bound: usize,
    },
    Supposed,
    /// Two rows, each with its factor.
    Added([(i128, usize); 2]),
    Tightened(usize),
    /// A fact says that two terms differ, and one of them cannot be the greater.
    Sharpened {
        fact: usize,
        is_left_less: bool,
        other_way: Refutation,
    },
}

/// From the rows that begin at `supposed`, the row `absurd` follows: a negative constant.
#[derive(Clone, Copy)]
pub struct Refutation {
    pub supposed: usize,
    pub absurd: usize,
}

/// What is known, and all that questions have derived from it.
#[derive(Default)]
pub struct System {
    pub rows: Vec<Row>,
    given: Active,
    /// Each is not zero, by the fact with this number.
    nonzero: Vec<(usize, Polynomial)>,
    /// The number of rows at which the present question is given up.
    limit: usize,
}

/// How a monomial occurs in the active rows: first with a positive coefficient, then a negative.
struct Tally {
    monomial: Term,
    counts: [usize; 2],
    has_multiple: [bool; 2],
}

impl System {
    pub fn give(&mut self, fact: usize, bounds: impl IntoIterator<Item = Polynomial>) {
        for (bound, sum) in bounds.into_iter().enumerate() {
            let row = self.add(sum, Reason::Given { fact, bound });
            let row = self.tightened(row);
            self.given.push(row);
        }
    }

    pub fn give_nonzero(&mut self, fact: usize, sum: Polynomial) {
        self.nonzero.push((fact, sum));
    }

    /// Shows that `supposed` cannot all be nonnegative. What is given is taken to be consistent, so
    /// a contradiction that does not need them may be missed.
    pub fn refute(&mut self, supposed: &[Polynomial]) -> Option<Refutation> {
        self.limit = self.rows.len() + MAX_DERIVED;
        self.refute_under(&self.given.clone(), supposed, true)
    }

    /// Shows that `sum` is not positive, and then that it is not negative.
    pub fn refute_nonzero(&mut self, sum: &Polynomial) -> Option<[Refutation; 2]> {
        Some([self.refute(&[sum.clone().less_one()])?, self.refute(&[sum.denied()])?])
    }

    fn refute_under(
        &mut self,
        known: &Active,
        sums: &[Polynomial],
        may_sharpen: bool,
    ) -> Option<Refutation> {
        // Most questions end here: nothing stops some monomial from growing.
        let is_opposed = |&(monomial, ours): &(Term, i128)| {
            let mut others = known.iter().map(|&row| &self.rows[row].sum).chain(sums);
            others.any(|sum| sum.coefficient(monomial).signum() == -ours.signum())
        };
        sums.iter().all(|sum| sum.parts.iter().all(is_opposed)).then_some(())?;
        let (supposed, mut active) = (self.rows.len(), known.clone());
        sums.iter().for_each(|sum| _ = self.add(sum.clone(), Reason::Supposed));
        active.extend((supposed..supposed + sums.len()).map(|row| self.tightened(row)));
        let mut open: Active = (0..self.nonzero.len()).filter(|_| may_sharpen).collect();
        loop {
            if let Some(absurd) = self.eliminate(active.clone()) {
                return Some(Refutation { supposed, absurd });
            }
            let (place, row) = (open.iter().enumerate())
                .find_map(|(place, &nonzero)| Some((place, self.sharpened(&active, nonzero)?)))?;
            open.remove(place);
            active.push(row);
        }
    }

    /// A row that gives a sum which is not zero its only possible sign.
    fn sharpened(&mut self, active: &Active, nonzero: usize) -> Option<usize> {
        let (fact, sum) = self.nonzero[nonzero].clone();
        let (above, below) = (sum.clone().less_one(), sum.denied());
        [(true, &above, &below), (false, &below, &above)].into_iter().find_map(
            |(is_left_less, impossible, left)| {
                let other_way =
                    self.refute_under(active, std::slice::from_ref(impossible), false)?;
                let row =
                    self.add(left.clone(), Reason::Sharpened { fact, is_left_less, other_way });
                Some(self.tightened(row))
            },
        )
    }

    fn eliminate(&mut self, mut active: Active) -> Option<usize> {
        if let Some(&row) = active.iter().find(|&&row| self.is_absurd(row)) {
            return Some(row);
        }
        loop {
            let monomial = self.next_monomial(&mut active)?;
            let with_sign = |sign| -> Active {
                let has_it =
                    |&row: &usize| self.rows[row].sum.coefficient(monomial).signum() == sign;
                active.iter().copied().filter(has_it).collect()
            };
            let (lower, upper, mut rest) = (with_sign(1), with_sign(-1), with_sign(0));
            for (&one, &other) in lower.iter().flat_map(|one| upper.iter().map(move |it| (one, it)))
            {
                (self.rows.len() < self.limit).then_some(())?;
                match self.without(monomial, one, other) {
                    Some(row) if self.is_absurd(row) => return Some(row),
                    Some(row) => self.keep_strongest(&mut rest, row),
                    None => {}
                }
            }
            active = rest;
        }
    }

    /// The cheapest to eliminate, of those that lose nothing over the integers if there are any.
    /// Rows that a monomial can always satisfy are dropped first.
    fn next_monomial(&self, active: &mut Active) -> Option<Term> {
        loop {
            let tallies = self.tallies(active);
            let mut free = tallies.iter().filter(|it| it.counts.contains(&0)).peekable();
            if free.peek().is_none() {
                let cost =
                    |it: &&Tally| (it.has_multiple == [true; 2], it.counts[0] * it.counts[1]);
                return tallies.iter().min_by_key(cost).map(|it| it.monomial);
            }
            for tally in free {
                active.retain(|row| self.rows[*row].sum.coefficient(tally.monomial) == 0);
            }
        }
    }

    fn tallies(&self, active: &Active) -> SmallVec<[Tally; 8]> {
        let mut tallies = SmallVec::<[Tally; 8]>::new();
        for &(monomial, coefficient) in active.iter().flat_map(|&row| &self.rows[row].sum.parts) {
            let place =
                tallies.iter().position(|it| it.monomial == monomial).unwrap_or_else(|| {
                    tallies.push(Tally { monomial, counts: [0; 2], has_multiple: [false; 2] });
                    tallies.len() - 1
                });
            let side = usize::from(coefficient < 0);
            tallies[place].counts[side] += 1;
            tallies[place].has_multiple[side] |= coefficient.abs() > 1;
        }
        tallies
    }

    /// The sum of two rows in which `monomial` cancels, unless its numbers are too large.
    fn without(&mut self, monomial: Term, one: usize, other: usize) -> Option<usize> {
        let (ours, theirs) = (&self.rows[one].sum, &self.rows[other].sum);
        let (up, down) = (ours.coefficient(monomial), -theirs.coefficient(monomial));
        let (first, second) = match gcd(up, down) {
            1 => (down, up),
            common => (down / common, up / common),
        };
        let sum = ours.times(first)?.plus(second, theirs)?;
        let row = self.add(sum, Reason::Added([(first, one), (second, other)]));
        Some(self.tightened(row))
    }

    fn keep_strongest(&self, active: &mut Active, row: usize) {
        let sum = &self.rows[row].sum;
        match active.iter_mut().find(|old| self.rows[**old].sum.is_parallel(sum)) {
            Some(old) if sum.constant < self.rows[*old].sum.constant => *old = row,
            Some(_) => {}
            None => active.push(row),
        }
    }

    fn tightened(&mut self, row: usize) -> usize {
        match self.rows[row].sum.content() {
            1 => row,
            _ => self.add(self.rows[row].sum.tightened(), Reason::Tightened(row)),
        }
    }

    fn is_absurd(&self, row: usize) -> bool {
        self.rows[row].sum.as_constant().is_some_and(|constant| constant < 0)
    }

    fn add(&mut self, sum: Polynomial, reason: Reason) -> usize {
        self.rows.push(Row { sum, reason });
        self.rows.len() - 1
    }
}
