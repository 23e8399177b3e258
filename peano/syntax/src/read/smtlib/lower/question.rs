//! Sorting a script's assertions into goals, definitions and premises.
//!
//! A script asks whether its assertions contradict each other. Whichever of them are denied in the
//! goal, that question stays the same: the choice only decides how well induction can work.

use rustc_hash::{FxHashMap, FxHashSet};

use super::clauses::{Clause, clauses};
use super::program::Claim;
use super::recover::{Recovered, as_equation, recover};
use super::statements::statement;
use crate::read::smtlib::limits::Read;
use crate::read::smtlib::problem::{Assertion, Problem, Sort, Symbol, Term, Variable};

/// With more declared constants than this, none becomes a variable of the goal.
const MAX_GENERALISED: usize = 200;

pub struct Question {
    pub recovered: Recovered,
    pub premises: Vec<Claim>,
    pub goals: Vec<Claim>,
}

pub fn question(problem: &mut Problem) -> Read<Question> {
    let assertions = conjuncts(std::mem::take(&mut problem.assertions));
    let mut goals = std::mem::take(&mut problem.goals);
    let mut is_local: Vec<_> = assertions.iter().map(|own| denies_a_law(&own.formula)).collect();
    if goals.is_empty()
        && !is_local.contains(&true)
        && let Some(last) = assertions.last()
    {
        is_local[assertions.len() - 1] = !last.formula.unsigned().1;
    }
    let is_asked = !goals.is_empty() || is_local.contains(&true) || problem.question.is_some();
    let fixed = fixed_constants(problem, &assertions, &is_local)?;
    let is_variable = |problem: &Problem, symbol| {
        is_asked && problem.is_declared_constant(symbol) && !fixed.contains(&symbol)
    };

    let (mut local, mut general) = (Vec::new(), Vec::new());
    for (assertion, is_local) in assertions.into_iter().zip(is_local) {
        if is_local || assertion.formula.symbols().into_iter().any(|own| is_variable(problem, own))
        {
            local.push(assertion);
            continue;
        }
        problem.subject = ("premise".to_owned(), assertion.at);
        let parts = clauses(problem, &assertion.formula)?;
        general.extend(parts.into_iter().map(|clause| (assertion.clone(), clause)));
    }
    let recovered = recover(problem, &mut general)?;
    if goals.is_empty() && is_asked {
        goals.push(conclusion(problem, &mut local, &mut general));
    }

    let mut question = Question { recovered, premises: Vec::new(), goals: Vec::new() };
    for (Assertion { name, at, .. }, clause) in general {
        problem.subject = ("premise".to_owned(), at);
        question.premises.push(Claim { name, at, statement: statement(problem, clause)? });
    }
    for Assertion { name, at, formula } in goals {
        problem.subject = ("goal".to_owned(), at);
        let conditions = local.iter().map(|own| own.formula.clone()).collect();
        let clause =
            generalised(problem, Clause { conditions, ..Clause::of(&formula) }, is_variable)?;
        question.goals.push(Claim { name, at, statement: statement(problem, clause)? });
    }
    Ok(question)
}

fn conjuncts(mut pending: Vec<Assertion>) -> Vec<Assertion> {
    let mut conjuncts = Vec::new();
    while let Some(assertion) = pending.pop() {
        match assertion.formula.symbol() {
            Some(Symbol::AND) => pending.extend(
                (assertion.formula.parts.iter())
                    .map(|part| Assertion { formula: part.clone(), ..assertion.clone() }),
            ),
            _ => conjuncts.push(assertion),
        }
    }
    conjuncts.reverse();
    conjuncts
}

fn denies_a_law(formula: &Term) -> bool {
    !formula.unsigned().1 && formula.has_quantifier()
}

/// The declared constants that belong to the theory: those in a definition, and those in a law
/// unless induction could use them. The others are the goal's variables.
fn fixed_constants(
    problem: &mut Problem,
    assertions: &[Assertion],
    is_local: &[bool],
) -> Read<FxHashSet<Symbol>> {
    let definitions = problem.definitions.values();
    let mut fixed: FxHashSet<_> = definitions.flat_map(|own| own.body.symbols()).collect();
    for (Assertion { formula, at, .. }, &is_local) in assertions.iter().zip(is_local) {
        let mut constants = formula.symbols();
        constants.retain(|&symbol| problem.is_declared_constant(symbol));
        if is_local || constants.is_empty() || !formula.has_quantifier() {
            continue;
        }
        problem.subject.1 = *at;
        let parts = clauses(problem, formula)?;
        let is_definition = parts.iter().any(|clause| as_equation(problem, clause, 0).is_some());
        let has_induction =
            |sort| sort == Sort::INT || !problem.sorts.constructors(sort).is_empty();
        constants.retain(|&symbol| is_definition || !has_induction(problem.symbols[symbol].output));
        fixed.extend(constants);
    }
    let mut others: FxHashSet<_> =
        assertions.iter().flat_map(|own| own.formula.symbols()).collect();
    others.retain(|symbol| problem.is_declared_constant(*symbol) && !fixed.contains(symbol));
    if others.len() > MAX_GENERALISED {
        fixed.extend(others);
    }
    Ok(fixed)
}

/// Takes the assertion that reads best as a denied goal, and gives what it denies.
fn conclusion(
    problem: &Problem,
    local: &mut Vec<Assertion>,
    general: &mut Vec<(Assertion, Clause)>,
) -> Assertion {
    let rank = |&index: &usize| {
        let formula = &local[index].formula;
        (denies_a_law(formula), !formula.unsigned().1)
    };
    let is_fact = |(_, own): &(_, Clause)| own.variables.is_empty() && own.conditions.is_empty();
    let denied = if let Some(index) = (0..local.len()).max_by_key(rank) {
        local.remove(index)
    } else if let Some(index) = general.iter().rposition(is_fact) {
        let (assertion, clause) = general.remove(index);
        Assertion { formula: clause.conclusion, ..assertion }
    } else {
        Assertion { name: None, at: problem.question.unwrap_or(0), formula: Term::truth(true) }
    };
    Assertion { formula: denied.formula.negated(), ..denied }
}

/// `clause` with a variable in place of each constant that `is_variable` accepts.
fn generalised(
    problem: &mut Problem,
    clause: Clause,
    is_variable: impl Fn(&Problem, Symbol) -> bool,
) -> Read<Clause> {
    let mut constants = Vec::new();
    for formula in clause.conditions.iter().chain([&clause.conclusion]) {
        problem.visit(formula)?;
        constants.extend(formula.symbols().into_iter().filter(|&own| is_variable(problem, own)));
    }
    constants.sort_by_key(|&symbol| (problem.symbols[symbol].declaration, symbol));
    constants.dedup();
    let variable = |&symbol: &Symbol| {
        let name = problem.symbols.declaration(symbol).name.clone();
        problem.variable(&name, problem.symbols[symbol].output)
    };
    let variables: Vec<Variable> = constants.iter().map(variable).collect();
    let values: FxHashMap<_, _> = constants.into_iter().zip(variables.iter().copied()).collect();
    let change =
        |formula: &Term| formula.replace(&mut |term| Some((*values.get(&term.symbol()?)?).into()));
    let conditions = clause.conditions.iter().map(change).collect();
    Ok(Clause { variables, conditions, conclusion: change(&clause.conclusion) })
}
