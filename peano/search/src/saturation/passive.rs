//! Inferences that wait for their turn. Only their parents are kept, and they are made again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::term::{Cell, Equation};

/// With more than these, the heavier half is forgotten.
const MAX_PENDING: usize = 1 << 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Inference {
    /// The clause as it is.
    Copy,
    /// The sides of its first condition are unified.
    Resolve,
    /// A rule's left side is unified with the subterm at a position, which it then rewrites.
    Overlap { rule: u32, at: u16 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pending {
    pub weight: u32,
    pub clause: u32,
    pub inference: Inference,
}

#[derive(Default)]
pub struct Passive {
    heap: BinaryHeap<Reverse<Pending>>,
    pub has_forgotten: bool,
}

impl Passive {
    pub fn push(&mut self, pending: Pending) {
        if self.heap.len() == MAX_PENDING {
            let mut all = std::mem::take(&mut self.heap).into_vec();
            all.select_nth_unstable_by_key(MAX_PENDING / 2, |it| it.0);
            all.truncate(MAX_PENDING / 2);
            (self.heap, self.has_forgotten) = (all.into(), true);
        }
        self.heap.push(Reverse(pending));
    }

    pub fn pop(&mut self) -> Option<Pending> {
        self.heap.pop().map(|it| it.0)
    }

    pub fn is_empty(&self) -> bool {
        self.heap.is_empty()
    }
}

/// What a leaf or a symbol adds to the weight of a clause.
#[derive(Clone, Copy)]
pub struct Weights {
    variable: u32,
    constant: u32,
    function: u32,
    formula: u32,
}

impl Weights {
    pub const EVEN: Weights = Weights { variable: 6, constant: 7, function: 7, formula: 7 };
    /// For facts about the terms that a goal has names for, however they are connected.
    pub const FLAT: Weights = Weights { variable: 7, constant: 3, function: 20, formula: 1 };

    /// Light clauses are chosen first: those with short sides, few conditions and short derivations.
    pub fn weigh(self, literals: &[Equation], depth: u32) -> u32 {
        let one = |cell: &Cell| match cell.size() {
            _ if cell.is_variable() => self.variable,
            _ if cell.is_formula() => self.formula,
            1 => self.constant,
            _ => self.function,
        };
        let size = |term: &[Cell]| term.iter().map(one).sum::<u32>();
        let weights = literals.iter().map(|&(left, right)| match (size(left), size(right)) {
            (atom, _) if right == [Cell::TRUE] => 3 * atom,
            (left, right) => 4 * left.max(right) + left.min(right),
        });
        let (heaviest, sum) = weights.fold((0, 0), |(max, sum), it| (it.max(max), sum + it));
        heaviest + (sum - heaviest) / 2 + 4 * depth
    }
}
