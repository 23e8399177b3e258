//! Choosing the case distinction to make where a completion has not proved its goal.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::completion::Completion;
use super::fact::Fact;
use super::read::Problem;
use super::rules::Elimination;
use super::symbols::Symbols;
use super::term::{Cell, Equation, arguments, equations, substitute, subterm};

/// Of one trigger that has variables.
const MAX_GUESSES: usize = 200;

/// An instance of an elimination whose conditions hold.
pub struct Split<'a> {
    pub rule: &'a Elimination,
    /// The trigger that has been derived, and its instance.
    pub fact: Arc<Fact>,
    pub instance: Vec<Cell>,
    pub promise: Promise,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Promise {
    /// Its conditions follow from the hypotheses, and are about the problem's own terms.
    Suggested,
    /// They are about other terms, or it is a guess for whose cases clauses are waiting.
    Plausible,
    /// Its conditions hold without the hypotheses, or for all terms.
    Guess,
}

impl Split<'_> {
    /// Whether what some branch assumes is known, so that the split would add nothing.
    pub fn is_settled(&self, completion: &mut Completion) -> bool {
        self.assumptions().any(|assumed| completion.shows(&assumed))
    }

    fn values(&self) -> Vec<&[Cell]> {
        arguments(subterm(&self.instance, 0)).collect()
    }

    fn assumptions(&self) -> impl Iterator<Item = Vec<Cell>> {
        let values = self.values();
        self.rule.assumptions.iter().filter_map(move |assumed| {
            let value =
                |leaf: Cell| values.get(leaf.number()).copied().filter(|_| leaf.is_variable());
            let mut instance = Vec::new();
            substitute(assumed, &value, &mut instance).map(|()| instance)
        })
    }

    /// Whether each of its cases is a condition that some clause waits for.
    fn is_awaited(&self, wanted: &FxHashSet<Equation>) -> bool {
        self.assumptions().all(|cells| equations(&cells).any(|it| wanted.contains(&it)))
    }

    /// The less, the better a guess: one about the problem's own predicates, with distinct
    /// arguments and short assumptions.
    fn doubts(&self, predicates: &[Cell]) -> (bool, bool, usize) {
        let (assumed, values) = (self.rule.assumptions.concat(), self.values());
        let repeats = (1..values.len()).any(|at| values[..at].contains(&values[at]));
        (!assumed.iter().any(|cell| predicates.contains(&cell.head())), repeats, assumed.len())
    }
}

/// The most promising first: contradictions, then what the hypotheses suggest, then guesses among
/// the problem's own terms; and of each kind those about small, old terms.
pub fn splits<'a>(
    completion: &Completion,
    rules: &'a [Arc<Elimination>],
    problem: &Problem,
    symbols: &Symbols,
) -> Vec<Split<'a>> {
    let stated = problem.rules.clauses.iter().chain([&problem.goal]).chain(&problem.definitions);
    let mut leaves: Vec<Cell> = stated.flat_map(|fact| &fact.cells).copied().collect();
    let is_atom = |cell: &Cell| cell.sort() == Cell::TRUE.sort() && *cell != Cell::TRUE;
    let predicates: Vec<_> = leaves.iter().copied().filter(is_atom).map(Cell::head).collect();
    leaves.retain(|leaf| leaf.size() == 1 && !leaf.is_variable());
    leaves.sort_by_key(|&leaf| (symbols.named(leaf).map(<[_]>::len), leaf));
    leaves.dedup();
    let mut found = Vec::new();
    for fact in completion.units() {
        let Some(rule) = rules.iter().find(|it| it.trigger.cells[0].head() == fact.cells[0].head())
        else {
            continue;
        };
        let is_guess = fact.hypotheses == 0 || fact.cells.iter().any(|cell| cell.is_variable());
        let promise = match arguments(fact.conclusion().0).all(|part| part.len() == 1) {
            _ if is_guess => Promise::Guess,
            true => Promise::Suggested,
            false => Promise::Plausible,
        };
        let split = |instance| Split { rule, fact: fact.clone(), instance, promise };
        found.extend(ground_instances(&fact.cells, &leaves).into_iter().map(split));
    }
    // A case that assumes the absurd tells the other one nothing.
    let absurd: Vec<_> = rules.iter().filter(|rule| rule.branches.is_empty()).collect();
    let is_absurd =
        |case: &Vec<Cell>| absurd.iter().any(|rule| rule.trigger.cells.get(2..) == Some(case));
    found.retain(|it| it.promise != Promise::Guess || !it.rule.assumptions.iter().any(is_absurd));
    let wanted = completion.wanted().collect();
    for split in
        found.iter_mut().filter(|it| it.promise == Promise::Guess && it.is_awaited(&wanted))
    {
        split.promise = Promise::Plausible;
    }
    found.sort_by_cached_key(|split| {
        let Split { rule, instance, promise, .. } = split;
        let doubts = (*promise == Promise::Guess).then(|| split.doubts(&predicates));
        let size = instance.iter().map(|&it| symbols.named(it).map_or(1, <[_]>::len));
        let excess = size.sum::<usize>() - rule.variables.len();
        let place = rules.iter().position(|other| std::ptr::eq(&**other, *rule));
        (!rule.branches.is_empty(), *promise, doubts, excess, rule.branches.len(), place)
    });
    found
}

fn ground_instances(cells: &[Cell], leaves: &[Cell]) -> Vec<Vec<Cell>> {
    let mut instances = vec![cells.to_vec()];
    while let Some(&variable) =
        instances.first().and_then(|it| it.iter().find(|it| it.is_variable()))
    {
        let values = leaves.iter().filter(|leaf| leaf.sort() == variable.sort());
        let with = |cells: &[Cell], value| {
            cells.iter().map(|&cell| if cell == variable { value } else { cell }).collect()
        };
        let all = values.flat_map(|&value| instances.iter().map(move |it| with(it, value)));
        instances = all.take(MAX_GUESSES).collect();
    }
    instances
}
