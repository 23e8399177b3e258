//! Rewriting two operands of a long sum that are not neighbours.
//!
//! Ordered rewriting sorts the operands of an associative and commutative symbol, but would need
//! a rule of its own for each distance at which `a` and `(- a)` may come to lie.

use std::sync::Arc;

use super::fact::{Fact, Step};
use super::rewriter::Rewriter;
use super::term::{Cell, arguments, close, replace, sides, subterm};
use super::unify::Matching;

/// The facts that rearrange sums, as far as they are known.
#[derive(Default)]
pub struct Gatherer {
    laws: Vec<(Cell, Law, Arc<Fact>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Law {
    /// `x + y = y + x`
    Swap,
    /// `x + (y + z) = y + (x + z)`
    SwapFirst,
    /// `(x + y) + z = x + (y + z)`
    Associate,
}

impl Gatherer {
    pub fn notice(&mut self, fact: &Arc<Fact>) {
        let (f, sort) = (fact.cells[0].head(), fact.cells[0].sort());
        let [x, y, z] = [0, 1, 2].map(|number| Cell::variable(number, sort));
        let shapes: [(_, &[_]); 3] = [
            (Law::Swap, &[f, x, y, f, y, x]),
            (Law::SwapFirst, &[f, x, f, y, z, f, y, f, x, z]),
            (Law::Associate, &[f, f, x, y, z, f, x, f, y, z]),
        ];
        for (law, shape) in shapes {
            if fact.cells.iter().map(|cell| cell.head()).eq(shape.iter().copied()) {
                self.laws.push((f, law, fact.clone()));
            }
        }
    }

    /// Steps that bring together two operands that a rule rewrites, and the cells that they lead to.
    pub fn gather(&self, rewriter: &Rewriter, cells: &[Cell]) -> Option<(Vec<Step>, Vec<Cell>)> {
        let is_sum = |at: &usize| self.law(cells[*at], Law::SwapFirst).is_some();
        (0..cells.len()).filter(is_sum).find_map(|at| {
            // Where each of the sums that end the one at `at` begins, and its last operand.
            let mut starts = vec![at];
            while let Some(&last) =
                starts.last().filter(|&&it| cells[it].head() == cells[at].head())
            {
                starts.push(last + 1 + cells[last + 1].size());
            }
            let count = starts.len();
            let operand =
                |place: usize| subterm(cells, starts[place] + (place + 1 < count) as usize);
            let partner = (1..count).filter(|_| count > 2).find(|&place| {
                let mut pair = [&[cells[at]], operand(0), operand(place)].concat();
                close(&mut pair, 0).is_some() && rewriter.rewrites_root(&pair)
            })?;
            let mut done = (Vec::new(), cells.to_vec());
            for place in (1..partner).rev() {
                let law = if place + 2 == count { Law::Swap } else { Law::SwapFirst };
                self.rewrite(&mut done, starts[place], law)?;
            }
            self.rewrite(&mut done, at, Law::Associate)?;
            debug_assert_eq!(arguments(subterm(&done.1, at + 1)).nth(1), Some(operand(partner)));
            Some(done)
        })
    }

    fn law(&self, head: Cell, wanted: Law) -> Option<&Arc<Fact>> {
        self.laws.iter().find(|it| it.0 == head.head() && it.1 == wanted).map(|it| &it.2)
    }

    /// From right to left.
    fn rewrite(
        &self,
        (steps, cells): &mut (Vec<Step>, Vec<Cell>),
        at: usize,
        law: Law,
    ) -> Option<()> {
        let by = self.law(cells[at], law)?.clone();
        let (left, right) = sides(&by.cells);
        let result = Matching::of(right, subterm(cells, at))?.apply(left)?;
        *cells = replace(cells, at, &result)?;
        steps.push(Step { at, by, is_forwards: false, result });
        Some(())
    }
}
