//! Picking the facts that a reader would call laws.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fact::{Fact, Origin};
use super::term::{Cell, arguments, canonical, variables};

/// The most useful first: those that are short, and that many others were derived with. Left out
/// is each that only rearranges a premise or an earlier one.
pub fn ranked<'a>(mut facts: Vec<&'a Arc<Fact>>, premises: &[Arc<Fact>]) -> Vec<&'a Arc<Fact>> {
    let commutative: Vec<_> =
        facts.iter().filter(|it| is_commutativity(it)).map(|it| it.cells[0].head()).collect();
    let mut uses: FxHashMap<&[Cell], usize> = FxHashMap::default();
    for fact in facts.iter().copied() {
        if let Origin::Derived { parent, steps, .. } = &fact.origin {
            for used in steps.iter().map(|step| &step.by).chain([parent]) {
                *uses.entry(&used.cells).or_default() += 1;
            }
        }
    }
    facts.sort_by_cached_key(|fact| {
        let uses = uses.get(&fact.cells[..]).copied().unwrap_or_default();
        (fact.cells.len() as i64 - (uses + 1).ilog2().min(MAX_BONUS) as i64, fact.cells.len())
    });
    let shape = |fact: &Fact| {
        let (left, right) = fact.conclusion();
        let mut sides = [left, right].map(|side| shape(side, &commutative));
        sides.sort();
        (sides, variables(&fact.cells).count_ones())
    };
    let mut seen: FxHashSet<_> =
        premises.iter().filter(|it| it.is_unit()).map(|it| shape(it)).collect();
    facts.retain(|fact| seen.insert(shape(fact)));
    facts
}

/// Use makes up for at most so many symbols.
const MAX_BONUS: u32 = 5;

fn is_commutativity(fact: &Fact) -> bool {
    matches!(fact.cells[..], [f, x, y, ..] if variables(&[x, y]) == 0b11
        && fact.cells == canonical(&[&[f, x, y, f, y, x]]))
}

/// The term with all variables alike, and the operands of commutative symbols sorted.
fn shape(term: &[Cell], commutative: &[Cell]) -> Vec<Cell> {
    let head = if term[0].is_variable() { Cell::any(0) } else { term[0] };
    let (mut waiting, mut operands) = (arguments(term).collect::<Vec<_>>(), Vec::new());
    let commutes = commutative.contains(&head.head());
    while let Some(part) = waiting.pop() {
        match commutes && part[0].head() == head.head() {
            true => waiting.extend(arguments(part)),
            false => operands.push(shape(part, commutative)),
        }
    }
    if commutes {
        operands.sort();
    }
    [vec![head], operands.concat()].concat()
}
