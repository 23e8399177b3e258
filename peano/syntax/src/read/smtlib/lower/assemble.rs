//! Gathering what the goals and premises need, in an order in which it can be declared.

use rustc_hash::{FxHashMap, FxHashSet};

use super::components::components;
use super::datatypes::add_sorts;
use super::functions::body;
use super::program::{Body, Branch, Claim, Group, Program, Statement};
use super::question::{Question, question};
use crate::read::smtlib::limits::Read;
use crate::read::smtlib::problem::{Kind, Problem, Sort, Symbol, Term};

/// Which of a script's functions its translation has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All that it defines.
    Whole,
    /// Those that can bear on its goals. With no goal, that is all of them.
    Needed,
}

struct Function {
    body: Body,
    /// The symbols in the body.
    needs: Vec<Symbol>,
}

type Functions = FxHashMap<Symbol, Function>;

pub fn lower(problem: &mut Problem, extent: Extent) -> Read<Program> {
    let Question { recovered, premises, goals } = question(problem)?;
    let mut program = Program { premises, goals, ..Program::default() };
    let mut roots: Vec<_> = claimed_terms(&program).iter().flat_map(Term::symbols).collect();
    let mut defined: Vec<_> = recovered.keys().chain(&problem.kept).copied().collect();
    defined.sort_unstable();
    let bodies = recovered.into_iter().map(|(symbol, branches)| (symbol, Body::Branches(branches)));
    let mut functions = define(problem, bodies.collect(), [&roots[..], &defined].concat())?;

    let mut order: Vec<_> = functions.keys().copied().collect();
    order.sort_by_key(|&symbol| (problem.symbols.declaration(symbol).at, symbol));
    let groups = components(&order, |symbol| functions[&symbol].needs.clone());
    if extent == Extent::Whole || program.goals.is_empty() {
        roots.extend(defined);
    } else {
        // Equations that may contradict each other bear on every goal.
        roots.extend(groups.iter().filter(|group| !is_structural(group, &functions)).flatten());
    }
    let reached = reach(roots, &functions);

    for group in groups.iter().filter(|group| reached.contains(&group[0])) {
        let is_recursive = group.len() > 1 || functions[&group[0]].needs.contains(&group[0]);
        let members = group.iter().filter_map(|&own| Some((own, functions.remove(&own)?.body)));
        add_group(problem, &mut program, Group { functions: members.collect(), is_recursive });
    }
    let has_body: FxHashSet<_> = order.into_iter().collect();
    for &symbol in &reached {
        match problem.symbols.kind(symbol) {
            Kind::Declared if !has_body.contains(&symbol) => program.free.push(symbol),
            Kind::Selector { .. } => drop(program.selectors.insert(symbol)),
            _ => {}
        }
    }
    program.free.sort_by_key(|&symbol| (problem.symbols[symbol].declaration, symbol));
    let sorts = needed_sorts(problem, &program, reached);
    add_sorts(problem, &mut program, sorts)?;
    Ok(program)
}

fn claimed_terms(program: &Program) -> Vec<Term> {
    program.premises.iter().chain(&program.goals).flat_map(|own| own.statement.terms()).collect()
}

/// Every function that `pending` leads to. `ready` has the bodies that are known already.
fn define(
    problem: &mut Problem,
    mut ready: FxHashMap<Symbol, Body>,
    mut pending: Vec<Symbol>,
) -> Read<Functions> {
    let (mut functions, mut seen) = (Functions::default(), FxHashSet::default());
    while let Some(symbol) = pending.pop() {
        if seen.insert(symbol)
            && let Some(body) =
                ready.remove(&symbol).map_or_else(|| body(problem, symbol), |own| Ok(Some(own)))?
        {
            let terms = body.terms();
            terms.iter().try_for_each(|term| problem.visit(term))?;
            let needs: Vec<_> = terms.iter().flat_map(Term::symbols).collect();
            pending.extend(&needs);
            functions.insert(symbol, Function { body, needs });
        }
    }
    Ok(functions)
}

fn reach(mut pending: Vec<Symbol>, functions: &Functions) -> FxHashSet<Symbol> {
    let mut reached = FxHashSet::default();
    while let Some(symbol) = pending.pop() {
        if let (true, Some(function)) = (reached.insert(symbol), functions.get(&symbol)) {
            pending.extend(&function.needs);
        }
    }
    reached
}

/// Whether, at one place among the arguments, each call within `group` has a part of the pattern.
fn is_structural(group: &[Symbol], functions: &Functions) -> bool {
    let members: FxHashSet<_> = group.iter().copied().collect();
    let mut places: Option<Vec<usize>> = None;
    for Function { body, needs } in group.iter().map(|symbol| &functions[symbol]) {
        let branches = match body {
            Body::Branches(branches) => branches,
            Body::Test { .. } => return !needs.iter().any(|symbol| members.contains(symbol)),
        };
        for branch @ Branch { patterns, .. } in branches {
            let mut leaves_no_place = |call: &Term| {
                if call.symbol().is_some_and(|symbol| members.contains(&symbol)) {
                    let shrinks = |&place: &usize| {
                        (patterns.get(place).zip(call.parts.get(place)))
                            .is_some_and(|(pattern, argument)| pattern.has_inside(argument))
                    };
                    places.get_or_insert_with(|| (0..patterns.len()).collect()).retain(shrinks);
                }
                places.as_ref().is_some_and(Vec::is_empty)
            };
            if branch.terms().any(|term| term.any(&mut leaves_no_place)) {
                return false;
            }
        }
    }
    true
}

/// A test cannot be recursive in Peano, so one that is becomes a free function with two premises.
fn add_group(problem: &Problem, program: &mut Program, mut group: Group) {
    for (symbol, body) in std::mem::take(&mut group.functions) {
        match body {
            Body::Test { variables, value, statement } if group.is_recursive => {
                let mut arguments = variables.iter().map(|&variable| Term::from(variable));
                let inputs =
                    arguments.by_ref().take(problem.symbols[symbol].inputs.len()).collect();
                let call = arguments
                    .fold(problem.call(symbol, inputs), |call, own| problem.apply(call, own));
                let test = Statement::equation(call, Term::truth(value));
                for (hypothesis, mut rule) in
                    [(&test, statement.clone()), (&statement, test.clone())]
                {
                    rule.variables.splice(..0, variables.iter().copied());
                    rule.hypotheses.insert(0, hypothesis.clone());
                    let at = problem.symbols.declaration(symbol).at;
                    program.premises.push(Claim { name: None, at, statement: rule });
                }
                program.free.push(symbol);
            }
            _ => group.functions.push((symbol, body)),
        }
    }
    if !group.functions.is_empty() {
        program.groups.push(group);
    }
}

fn needed_sorts(problem: &Problem, program: &Program, symbols: FxHashSet<Symbol>) -> Vec<Sort> {
    let bodies = program.groups.iter().flat_map(|group| &group.functions);
    let terms = bodies.flat_map(|(_, body)| body.terms()).chain(claimed_terms(program));
    let mut sorts: Vec<_> = terms.map(|term| term.sort).collect();
    for instance in symbols.into_iter().map(|symbol| &problem.symbols[symbol]) {
        sorts.extend(instance.inputs.iter().chain([&instance.output]));
    }
    sorts.sort_unstable();
    sorts.dedup();
    sorts
}
