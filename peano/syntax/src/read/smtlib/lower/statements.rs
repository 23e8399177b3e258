//! Formulas as Horn statements over equations. What does not fit stays a Boolean term.

use super::clauses::{Clause, clauses};
use super::program::Statement;
use crate::read::smtlib::limits::Read;
use crate::read::smtlib::problem::{Binder, Kind, Problem, Sort, Symbol, Term, Variable};

pub fn statement(problem: &mut Problem, mut clause: Clause) -> Read<Statement> {
    loop {
        while clause.open(problem)? {}
        let before = clause.variables.len();
        clause.conclusion = prenex(problem, &clause.conclusion, &mut clause.variables)?;
        if clause.variables.len() == before {
            break;
        }
    }
    let Clause { mut variables, mut conditions, mut conclusion } = clause;
    if let (denied, false) = conclusion.unsigned() {
        let is_equation =
            problem.kind(denied) == Some(Kind::Same) && denied.parts[0].sort != Sort::BOOL;
        if is_equation || denied.bound_by(Binder::Forall).is_some() {
            conditions.push(denied.clone());
            conclusion = Term::truth(false);
        }
    }
    let mut hypotheses = Vec::new();
    conditions.reverse();
    while let Some(condition) = conditions.pop() {
        let (formula, value) = condition.unsigned();
        if let Some(conjuncts) = condition.as_conjunction() {
            conditions.extend(conjuncts.into_iter().rev());
        } else if !value && formula.bound_by(Binder::Forall).is_some() {
            // What a hypothesis says exists is one more variable.
            conditions.push(problem.opened(formula, &mut variables)?.negated());
        } else if is_rule(problem, &condition)? {
            for clause in clauses(problem, &condition)? {
                hypotheses.push(statement(problem, clause)?);
            }
        } else {
            hypotheses.push(equation(problem, &condition)?);
        }
    }
    Ok(Statement { variables, hypotheses, ..equation(problem, &conclusion)? })
}

/// Whether a hypothesis is better stated with hypotheses and variables of its own.
fn is_rule(problem: &mut Problem, formula: &Term) -> Read<bool> {
    problem.visit(formula)?;
    let is_compound =
        formula.bound_by(Binder::Forall).is_some() || formula.as_implication().is_some();
    Ok(is_compound && formula.has_quantifier())
}

/// Takes the universal quantifiers out of a conjunction.
fn prenex(problem: &mut Problem, formula: &Term, variables: &mut Vec<Variable>) -> Read<Term> {
    if formula.bound_by(Binder::Forall).is_some() {
        let body = problem.opened(formula, variables)?;
        return prenex(problem, &body, variables);
    }
    match formula.symbol() {
        Some(Symbol::AND) => formula.try_map(|part| prenex(problem, part, variables)),
        _ => Ok(formula.clone()),
    }
}

fn equation(problem: &mut Problem, formula: &Term) -> Read<Statement> {
    problem.visit(formula)?;
    let [left, right] = match formula.unsigned() {
        (test, true) if problem.kind(test) == Some(Kind::Same) => {
            [0, 1].map(|n| test.parts[n].clone())
        }
        _ if formula.as_truth() == Some(false) => [true, false].map(Term::truth),
        (test, value) => [test.clone(), Term::truth(value)],
    };
    let mut plain =
        |term| problem.without_binders(term).and_then(|term| problem.without_cases(&term));
    Ok(Statement::equation(plain(&left)?, plain(&right)?))
}
