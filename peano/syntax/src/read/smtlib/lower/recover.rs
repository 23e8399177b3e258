//! Recovering the definitions of declared functions from asserted equations.

use rustc_hash::{FxHashMap, FxHashSet};

use super::branches::branches;
use super::clauses::Clause;
use super::overlap::are_compatible;
use super::program::Branch;
use crate::read::smtlib::limits::Read;
use crate::read::smtlib::problem::{Head, Kind, Problem, Symbol, Term};

/// Branches are compared in pairs, so a function's further equations stay premises.
const MAX_BRANCHES: usize = 500;

pub type Recovered = FxHashMap<Symbol, Vec<Branch>>;

/// A call on patterns and its value, if `clause` gives one. `side` is where to look for the call.
pub fn as_equation(problem: &Problem, clause: &Clause, side: usize) -> Option<(Term, Term)> {
    let (call, value) = match clause.conclusion.unsigned() {
        (test, true) if problem.kind(test) == Some(Kind::Same) => {
            (test.parts[side].clone(), test.parts[1 - side].clone())
        }
        (test, value) => (test.clone(), Term::truth(value)),
    };
    let mut bound = FxHashSet::default();
    let mut is_out_of_place = |term: &Term| match term.variable() {
        Some(variable) => !bound.insert(variable),
        None => problem.constructor(term).is_none(),
    };
    let is_defining = problem.kind(&call) == Some(Kind::Declared)
        && !call.parts.iter().any(|pattern| pattern.any(&mut is_out_of_place))
        && clause.variables.iter().all(|variable| bound.contains(variable));
    is_defining.then_some((call, value))
}

/// Takes out of `clauses` those that become branches. Of two that conflict the first is taken, and
/// an equation is read from right to left only for a function that has no other.
pub fn recover<T>(problem: &mut Problem, clauses: &mut Vec<(T, Clause)>) -> Read<Recovered> {
    let mut recovered = Recovered::default();
    for side in [0, 1] {
        let complete: FxHashSet<_> = recovered.keys().copied().collect();
        for (origin, clause) in std::mem::take(clauses) {
            let equation = as_equation(problem, &clause, side);
            let is_taken =
                match equation.and_then(|(call, value)| Some((call.symbol()?, call, value))) {
                    Some((function, call, value)) if !complete.contains(&function) => {
                        let new = conditional_branches(problem, function, &call, value, &clause)?;
                        add(&mut recovered, function, new)
                    }
                    _ => false,
                };
            if !is_taken {
                clauses.push((origin, clause));
            }
        }
    }
    Ok(recovered)
}

fn conditional_branches(
    problem: &mut Problem,
    function: Symbol,
    call: &Term,
    value: Term,
    clause: &Clause,
) -> Read<Vec<Branch>> {
    problem.turn_to(function);
    let missing = Term::new(Head::Missing, Vec::new(), value.sort);
    let (mut body, mut conditions) = (value, clause.conditions.clone());
    while let Some(condition) = conditions.pop() {
        match condition.as_conjunction() {
            Some(conjuncts) => conditions.extend(conjuncts),
            None if body.depth > MAX_BRANCHES => return Ok(Vec::new()),
            None => body = Term::ite(&condition, body, missing.clone()),
        }
    }
    // The clauses of one assertion share its variables.
    let copies: Vec<_> = problem.copies(&clause.variables).into_iter().map(Term::from).collect();
    let [call, body] = [call, &body].map(|term| term.instantiate(&clause.variables, &copies));
    branches(problem, function, call.parts.clone(), &body)
}

fn add(recovered: &mut Recovered, function: Symbol, new: Vec<Branch>) -> bool {
    let old = recovered.get(&function).map_or(&[][..], Vec::as_slice);
    let fits = |branch: &Branch| {
        !is_law(function, branch) && old.iter().all(|other| are_compatible(other, branch))
    };
    let is_added = !new.is_empty() && old.len() < MAX_BRANCHES && new.iter().all(fits);
    if is_added {
        recovered.entry(function).or_default().extend(new);
    }
    is_added
}

/// Whether it recurses without getting anywhere, as commutativity does.
fn is_law(function: Symbol, branch: &Branch) -> bool {
    let is_unconditional =
        branch.guards.is_empty() && branch.patterns.iter().all(|own| own.variable().is_some());
    let mut goes_nowhere = |call: &Term| {
        call.symbol() == Some(function)
            && (is_unconditional || call.parts.iter().all(|part| branch.patterns.contains(part)))
    };
    branch.terms().any(|term| term.any(&mut goes_nowhere))
}
