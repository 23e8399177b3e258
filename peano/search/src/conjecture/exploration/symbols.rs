//! The symbols that terms are built from.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Declaration, Role, Terms};
use rustc_hash::FxHashSet;

use crate::theory::Calculus;

#[derive(Clone, Debug)]
pub struct Symbol {
    pub head: Term,
    pub inputs: Vec<Term>,
    pub result: Term,
    /// It takes only values such as Booleans, whose laws a case split finds.
    pub is_connective: bool,
}

impl Symbol {
    /// Nothing for a sort, a predicate, or a function whose type has a variable.
    pub fn of(calculus: &Calculus, env: &Env, head: Term, mut result: Term) -> Option<Self> {
        let mut inputs = Vec::new();
        while let Node::Pi(input, rest) = env.node(result) {
            inputs.push(input);
            result = rest;
        }
        let is_plain = |&ty: &Term| env.loose(ty) == 0 && !matches!(env.node(ty), Node::Sort(_));
        let is_connective =
            !inputs.is_empty() && inputs.iter().all(|&input| is_enumeration(calculus, input));
        let is_usable = inputs.iter().chain([&result]).all(is_plain);
        is_usable.then_some(Symbol { head, inputs, result, is_connective })
    }
}

/// Its constructors have no fields.
pub fn is_enumeration(calculus: &Calculus, sort: Term) -> bool {
    let roles = calculus.signature().roles(&calculus.env);
    let is_plain =
        |&constant: &Term| roles.constructor(constant).is_some_and(|it| it.fields.is_empty());
    roles.sort(sort).is_some_and(|generated| generated.constructors.iter().all(is_plain))
}

/// Those that bear on `statements`, in the order of the theory; all, if there are no statements or
/// no definitions to follow.
pub fn relevant(calculus: &Calculus, env: &Env, statements: &[Term]) -> Vec<Symbol> {
    let (signature, roles) = (calculus.signature(), calculus.signature().roles(env));
    let stated: FxHashSet<Term> =
        statements.iter().flat_map(|&each| constants(env, each)).collect();
    let reached = reach(calculus, env, &stated);
    let takes_all = statements.is_empty() || signature.program().datatypes().is_empty();
    let is_wanted = |constant: Term| {
        let function = signature.program().function(constant);
        let integers =
            signature.program().integers().filter(|all| all.operations().contains(&constant));
        // A selector, or a function that always unfolds, says nothing that its definition does not.
        let is_shallow = function.is_some_and(|it| it.rules.len() == 1 && it.induction.is_none());
        let is_witness = !signature.program().datatypes().is_empty()
            && function.is_none()
            && integers.is_none()
            && roles.constructor(constant).is_none();
        match integers {
            Some(all) => {
                [all.zero, all.one, all.add].contains(&constant)
                    || (constant == all.at_most || constant == all.multiply)
                        && reached.contains(&constant)
            }
            None if is_witness => reached.contains(&constant),
            None => (takes_all || reached.contains(&constant)) && !is_shallow,
        }
    };
    let declared =
        signature.declarations().iter().filter(|it| !it.is_proof && it.role == Role::Assumed);
    let symbol = |it: &Declaration| Symbol::of(calculus, env, it.constant, it.ty);
    let whole = declared.filter(|it| is_wanted(it.constant)).filter_map(symbol);
    let rules = signature
        .program()
        .functions()
        .iter()
        .filter(|it| takes_all || reached.contains(&it.constant));
    let rules = rules
        .flat_map(|function| &function.rules)
        .filter_map(|&rule| signature.declaration_of(rule));
    whole
        .chain(closures(calculus, env, statements.iter().copied().chain(rules.map(|it| it.ty))))
        .collect()
}

/// The functions that `terms` pass on, each with as many inputs as it has been given there.
fn closures(calculus: &Calculus, env: &Env, terms: impl Iterator<Item = Term>) -> Vec<Symbol> {
    let mut found: Vec<Symbol> = Vec::new();
    let closure = |argument: Term| {
        let (head, given) = env.spine(argument);
        let (mut inputs, mut result) = (Vec::new(), calculus.signature().declaration_of(head)?.ty);
        while let (true, Node::Pi(input, rest)) = (inputs.len() < given.len(), env.node(result)) {
            inputs.push(input);
            result = rest;
        }
        let is_partial = matches!(env.node(result), Node::Pi(..)) && env.loose(result) == 0;
        is_partial.then_some(Symbol { head, inputs, result, is_connective: false })
    };
    for term in terms {
        env.any_part(term, |part| {
            if let Node::App(_, argument) = env.node(part)
                && let Some(new) = closure(argument)
                && !found.iter().any(|old| (old.head, old.result) == (new.head, new.result))
            {
                found.push(new);
            }
            false
        });
    }
    found
}

/// `start`, what their equations mention, and the constructors of the sorts among those.
fn reach(calculus: &Calculus, env: &Env, start: &FxHashSet<Term>) -> FxHashSet<Term> {
    let (signature, roles) = (calculus.signature(), calculus.signature().roles(env));
    let (mut reached, mut waiting): (_, Vec<Term>) =
        (FxHashSet::default(), start.iter().copied().collect());
    while let Some(constant) = waiting.pop() {
        if !reached.insert(constant) {
            continue;
        }
        let equations =
            roles.definition(constant).into_iter().flat_map(|defined| &defined.equations);
        let rules = equations.map(|equation| equation.proof).chain([constant]);
        let types =
            rules.filter_map(|rule| signature.declaration_of(rule)).map(|declared| declared.ty);
        waiting.extend(types.flat_map(|ty| constants(env, ty)));
        waiting.extend(roles.sort(constant).into_iter().flat_map(|sort| &sort.constructors));
    }
    reached
}

fn constants(env: &Env, term: Term) -> Vec<Term> {
    let mut found = Vec::new();
    env.any_part(term, |part| {
        found.extend(matches!(env.node(part), Node::Const(_)).then_some(part));
        false
    });
    found
}

/// Three of a sort that some symbol takes twice, one function of several arguments or Boolean, and
/// two of the others.
pub fn usual_variables(calculus: &Calculus, env: &mut Env, symbols: &[Symbol]) -> Vec<Term> {
    let mut types: Vec<Term> = Vec::new();
    for &input in symbols.iter().flat_map(|symbol| &symbol.inputs) {
        let is_paired =
            |symbol: &Symbol| symbol.inputs.iter().filter(|&&other| other == input).count() > 1;
        let count = match env.node(input) {
            _ if types.contains(&input) => 0,
            Node::Pi(_, result) => 2 - usize::from(matches!(env.node(result), Node::Pi(..))),
            _ if is_enumeration(calculus, input) => 1,
            _ => 2 + usize::from(symbols.iter().any(is_paired)),
        };
        types.extend(std::iter::repeat_n(input, count));
    }
    env.locals_from(1, &types)
}
