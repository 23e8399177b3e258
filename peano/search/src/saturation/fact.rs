//! Horn clauses, each with how it came about.

use std::sync::Arc;

use peano_kernel::Term;

use super::term::{Cell, Equation, sides};

pub struct Fact {
    /// The sides of its conclusion, then those of each condition.
    pub cells: Vec<Cell>,
    /// A bit for each of the goal's hypotheses that it rests on.
    pub hypotheses: u64,
    /// The inferences on the longest way back to what was given.
    pub depth: u32,
    pub origin: Origin,
}

pub enum Origin {
    /// A premise or a lemma, by its constant, or a hypothesis, by its local.
    Rule(Term),
    /// A hypothesis, by its local, that says just this. Scripts need not name it.
    Known(Term),
    /// It gives a name to a part of the goal.
    Definition,
    /// Its conditions are wanted, and its conclusion is a mark that they hold.
    Goal,
    /// `steps` turn `start`, an instance of `parent`, into the fact: up to the order of sides and
    /// of conditions, and to conditions that are reflexive or repeated.
    Derived { parent: Arc<Fact>, start: Vec<Cell>, steps: Vec<Step> },
}

/// A rewrite with a fact that has no conditions.
pub struct Step {
    pub at: usize,
    pub by: Arc<Fact>,
    pub is_forwards: bool,
    /// What stands at the position afterwards.
    pub result: Vec<Cell>,
}

impl Fact {
    pub fn given(cells: Vec<Cell>, hypotheses: u64, origin: Origin) -> Arc<Fact> {
        Arc::new(Fact { cells, hypotheses, depth: 0, origin })
    }

    pub fn conclusion(&self) -> Equation<'_> {
        sides(&self.cells)
    }

    pub fn is_unit(&self) -> bool {
        let (left, right) = self.conclusion();
        left.len() + right.len() == self.cells.len()
    }

    pub fn is_derived(&self) -> bool {
        matches!(self.origin, Origin::Derived { .. })
    }
}
