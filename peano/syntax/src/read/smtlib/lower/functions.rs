//! The body of each function, be it the script's, a lifted term or a built-in.

use super::branches::branches;
use super::clauses::Clause;
use super::program::{Body, Statement};
use super::statements::statement;
use crate::read::smtlib::limits::Read;
use crate::read::smtlib::problem::{Binder, Definition, Kind, Problem, Symbol, Term, Variable};

/// `None` for a symbol that has no definition.
pub fn body(problem: &mut Problem, function: Symbol) -> Read<Option<Body>> {
    if problem.symbols.kind(function) == Kind::Same {
        let sort = problem.symbols[function].inputs[0];
        let variables = ["x", "y"].map(|name| problem.variable(name, sort));
        let statement = Statement::equation(variables[0].into(), variables[1].into());
        return Ok(Some(Body::Test { variables: variables.into(), value: true, statement }));
    }
    let definition = problem.definitions.get(&function).cloned();
    let Some(Definition { mut variables, mut body }) =
        definition.or_else(|| built_in(problem, function))
    else {
        return Ok(None);
    };
    problem.turn_to(function);
    while body.bound_by(Binder::Lambda).is_some() {
        body = problem.opened(&body, &mut variables)?;
    }
    let (formula, value) = body.unsigned();
    Ok(Some(if formula.bound_by(Binder::Forall).is_some() {
        Body::Test { variables, value, statement: statement(problem, Clause::of(formula))? }
    } else {
        let patterns = variables.into_iter().map(Term::from).collect();
        Body::Branches(branches(problem, function, patterns, &body)?)
    }))
}

fn built_in(problem: &mut Problem, function: Symbol) -> Option<Definition> {
    let kind = problem.symbols.kind(function);
    if !matches!(kind, Kind::Standard | Kind::Ite | Kind::Tester { .. }) {
        return None;
    }
    let sorts = problem.symbols[function].inputs.clone();
    let named = ["x", "y", "z"].into_iter().zip(sorts);
    let variables: Vec<Variable> = named.map(|(name, sort)| problem.variable(name, sort)).collect();
    let input = |index: usize| Term::from(variables[index]);
    let [yes, no] = [true, false].map(Term::truth);
    let body = match (function, kind) {
        (Symbol::NOT, _) => Term::ite(&input(0), no, yes),
        (Symbol::AND, _) => Term::ite(&input(0), input(1), no),
        (Symbol::OR, _) => Term::ite(&input(0), yes, input(1)),
        (Symbol::IMPLIES, _) => Term::ite(&input(0), input(1), yes),
        (Symbol::ABS, _) => {
            let is_natural = Term::boolean(Symbol::LEQ, vec![Term::numeral("0"), input(0)]);
            Term::ite(&is_natural, input(0), Term::integer(Symbol::NEGATE, vec![input(0)]))
        }
        (_, Kind::Tester { constructor }) => {
            let constructor =
                problem.instance(constructor, problem.symbols[function].arguments.clone());
            let yes = Term::bind(Binder::Arm(constructor), problem.inputs(constructor), yes);
            Term::case(input(0), [yes, Term::bind(Binder::Otherwise, Vec::new(), no)])
        }
        _ => Term::ite(&input(0), input(1), input(2)),
    };
    Some(Definition { variables, body })
}
