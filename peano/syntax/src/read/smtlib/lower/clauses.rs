//! Taking an asserted formula apart into conditional facts.

use rustc_hash::FxHashSet;

use crate::read::smtlib::limits::Read;
use crate::read::smtlib::problem::{Binder, Head, Problem, Sort, Symbol, Term, Variable};

/// For all the variables, the conditions imply the conclusion.
#[derive(Clone)]
pub struct Clause {
    pub variables: Vec<Variable>,
    pub conditions: Vec<Term>,
    pub conclusion: Term,
}

impl Clause {
    pub fn of(formula: &Term) -> Self {
        Clause { variables: Vec::new(), conditions: Vec::new(), conclusion: formula.clone() }
    }

    /// Moves a quantifier or a condition out of the conclusion, if it starts with one.
    pub fn open(&mut self, problem: &mut Problem) -> Read<bool> {
        if self.conclusion.bound_by(Binder::Forall).is_some() {
            self.conclusion = problem.opened(&self.conclusion, &mut self.variables)?;
        } else if let Some([condition, conclusion]) = as_rule(&self.conclusion) {
            self.conditions.push(condition);
            self.conclusion = conclusion;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn concluding(&self, condition: Option<Term>, conclusion: &Term) -> Clause {
        let conditions = self.conditions.iter().cloned().chain(condition).collect();
        Clause { variables: self.variables.clone(), conditions, conclusion: conclusion.clone() }
    }

    /// Every sort has a member, so a variable that is not used can go.
    fn without_unused_variables(mut self) -> Self {
        let formulas = self.conditions.iter().chain([&self.conclusion]);
        let used: FxHashSet<_> = formulas.flat_map(Term::free_variables).collect();
        self.variables.retain(|variable| used.contains(variable));
        self
    }
}

/// A condition and a conclusion. A disjunction counts only if it has a negation or a quantifier.
fn as_rule(formula: &Term) -> Option<[Term; 2]> {
    let [condition, conclusion] = formula.as_implication()?;
    if formula.symbol() != Some(Symbol::OR) || condition.unsigned().1 {
        Some([condition, conclusion])
    } else if !conclusion.unsigned().1 {
        Some([conclusion.negated(), condition.negated()])
    } else {
        formula.has_quantifier().then_some([condition, conclusion])
    }
}

/// Clauses that together say the same as `formula`.
pub fn clauses(problem: &mut Problem, formula: &Term) -> Read<Vec<Clause>> {
    let (mut pending, mut clauses) = (vec![Clause::of(formula)], Vec::new());
    while let Some(mut clause) = pending.pop() {
        while clause.open(problem)? {}
        problem.spend(clause.variables.len() + clause.conditions.len())?;
        let conclusion = &clause.conclusion;
        if let Some(conjuncts) = conclusion.as_conjunction() {
            pending.extend(conjuncts.iter().rev().map(|part| clause.concluding(None, part)));
        } else if conclusion.head == Head::Case && conclusion.parts[0].sort == Sort::BOOL {
            for (value, arm) in [(false, Symbol::FALSE), (true, Symbol::TRUE)] {
                let condition = conclusion.parts[0].signed(value);
                pending.push(clause.concluding(Some(condition), conclusion.arm(arm).1));
            }
        } else {
            clause.conditions.iter().try_for_each(|condition| problem.visit(condition))?;
            clauses.push(clause.without_unused_variables());
        }
    }
    Ok(clauses)
}
