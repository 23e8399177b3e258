//! Telling the clauses that add nothing. A mistake here can lose a proof, but cannot make one.

use rand_pcg::Pcg32;
use smallvec::SmallVec;

use super::index::Index;
use super::rewriter::{Normaliser, Rewriter};
use super::term::{Cell, Equation, arguments, canonical, equations, sides, variables};

pub type Literals<'a> = SmallVec<[Equation<'a>; 4]>;

/// The conclusion, then the conditions that are neither reflexive nor repeated. `None` if the
/// clause is a tautology.
pub fn literals(cells: &[Cell]) -> Option<Literals<'_>> {
    let mut kept = Literals::new();
    for (left, right) in equations(cells) {
        match kept.iter().position(|&it| it == (left, right) || it == (right, left)) {
            Some(0) => return None,
            None if left == right && kept.is_empty() => return None,
            None if left != right => kept.push((left, right)),
            _ => {}
        }
    }
    Some(kept)
}

/// Clauses whose instances are redundant, each with a number by which it can be taken back.
pub struct Subsumers {
    pub index: Index<u32>,
    query: Vec<Cell>,
}

impl Subsumers {
    pub fn new() -> Self {
        Subsumers { index: Index::new(), query: Vec::new() }
    }

    pub fn set(&mut self, cells: &[Cell], number: u32, is_present: bool) {
        let (left, right) = sides(cells);
        let conditions = &cells[left.len() + right.len()..];
        for (one, other) in [(left, right), (right, left)] {
            if one != [Cell::TRUE] {
                let entries = self.index.entries(&canonical(&[one, other, conditions]));
                entries.retain(|&entry| entry != number);
                entries.extend(is_present.then_some(number));
            }
        }
    }

    /// Whether the clause begins with an instance of one, or concludes such an equation within
    /// some context.
    pub fn cover(&mut self, literals: &[Equation]) -> bool {
        let ((mut left, mut right), conditions) = (literals[0], &literals[1..]);
        loop {
            self.query.clear();
            for &(one, other) in [(left, right)].iter().chain(conditions) {
                self.query.extend_from_slice(one);
                self.query.extend_from_slice(other);
            }
            if self.index.any_generalisation(&self.query, &mut |_, _| true) {
                return true;
            }
            let mut differing = arguments(left).zip(arguments(right)).filter(|(a, b)| a != b);
            match (left[0].head() == right[0].head(), differing.next(), differing.next()) {
                (true, Some(inner), None) => (left, right) = inner,
                _ => return false,
            }
        }
    }
}

/// Whether the sides of an equation meet under each of some random orders of its variables. It
/// samples the test of ground joinability of Martin and Nipkow (1990), which keeps associativity
/// and commutativity from breeding every rearrangement of every fact.
pub fn is_ground_joinable(
    rewriter: &Rewriter,
    normaliser: &mut Normaliser,
    cells: &[Cell],
    rng: &mut Pcg32,
) -> bool {
    // Short equations are few, and the worst to lose.
    let care = if cells.len() <= 12 { 32 } else { 8 };
    let trials = care * variables(cells).count_ones().min(5) as usize;
    let mut joins = |trial: usize| {
        let grounding = rewriter.order.grounding(cells, [1, 6][trial % 2], rng);
        let normal = normaliser.normalise((rewriter, Some(&grounding)), cells);
        normal.map(sides).is_some_and(|(left, right)| left == right)
    };
    trials > 0 && (0..trials).all(&mut joins)
}
