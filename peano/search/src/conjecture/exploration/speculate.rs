//! Lemmas for the terms at which a proof is stuck (Ireland and Bundy, "Productive use of failure in
//! inductive proof", 1996): take the skeleton of such a term, and look for another with its values.
//! Replacing an accumulator by a variable is one such skeleton.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Terms, distinct_arguments};
use rustc_hash::FxHashMap;

use super::bank::{Bank, Finding, Typed};
use super::pruner::Pruner;
use super::symbols::Symbol;
use crate::theory::Calculus;

const MAX_VARIABLES: usize = 5;
const MAX_SUBTERMS: usize = 64;
/// The calls of a skeleton's function on its variables count as small, if there are at most so many.
const MAX_ATOMS: usize = 12;
const MAX_SIZE: usize = 7;
/// How many terms an accumulator's part of a value is looked for among.
const MAX_SMALL: usize = 48;
/// Of one skeleton.
const MAX_LAWS: usize = 3;

/// The terms that might equal the skeletons of one function over one list of variables.
struct Store {
    bank: Bank,
    /// For a term of the bank, the first few that have its values and do not simplify to it.
    alike: FxHashMap<Term, Vec<Term>>,
    work: i64,
}

#[derive(Default)]
pub struct Speculator {
    stores: FxHashMap<(Term, Vec<Term>), Store>,
}

impl Speculator {
    /// The laws of `skeleton` that `depth` of work on its store finds, counting what was done before.
    /// Nothing if the work of this call runs out first.
    pub fn laws(
        &mut self,
        pruner: &mut Pruner,
        symbols: &[Symbol],
        skeleton: Term,
        depth: i64,
    ) -> Option<Vec<Term>> {
        let (head, mut variables) = (pruner.env.head(skeleton), Vec::new());
        pruner.env.collect_locals(skeleton, &mut variables);
        variables.sort_by_key(|&variable| pruner.env.locals(variable));
        let mut arguments = distinct_arguments(&pruner.env, [skeleton], MAX_SUBTERMS);
        arguments.retain(|&part| is_closure(&mut pruner.env, part));
        arguments.extend(&variables);
        let store = self.stores.entry((head, arguments.clone())).or_insert_with(|| {
            let atoms = symbols
                .iter()
                .find(|it| it.head == head)
                .map(|it| calls(&mut pruner.env, it, &arguments));
            Store {
                bank: Bank::new(pruner, variables, symbols, &atoms.unwrap_or_default()),
                alike: FxHashMap::default(),
                work: 0,
            }
        });
        while store.work < depth && store.bank.size() <= MAX_SIZE {
            let before = Some(pruner.work_left).filter(|&left| left > 0)?;
            if let Finding::Equal(typed, earlier) = store.bank.advance(pruner) {
                let alike = store.alike.entry(earlier).or_default();
                alike.extend((alike.len() < 2 * MAX_LAWS).then_some(typed.term));
            }
            store.work += (before - pruner.work_left).max(1);
        }
        let ty = pruner.env.infer(skeleton).ok()?;
        let mut others = store.bank.equal_to(pruner, Typed { term: skeleton, ty });
        others.extend(others.clone().iter().filter_map(|first| store.alike.get(first)).flatten());
        if others.iter().all(|&other| other == skeleton) {
            others.extend(accumulated(
                pruner,
                symbols,
                &mut store.bank,
                Typed { term: skeleton, ty },
            ));
        }
        let mut found = Vec::new();
        for other in others {
            if found.len() >= MAX_LAWS || pruner.env.any_part(other, |part| part == skeleton) {
                continue;
            }
            let claim = pruner.claim(&[], skeleton, other);
            found.extend(pruner.consider(&claim).unwrap_or_default());
        }
        Some(found)
    }
}

/// The terms with the values of `skeleton` that combine a small term with its own value on an empty
/// accumulator. They are too large to be enumerated.
fn accumulated(
    pruner: &mut Pruner,
    symbols: &[Symbol],
    bank: &mut Bank,
    skeleton: Typed,
) -> Vec<Term> {
    let small: Vec<Typed> = bank
        .distinct
        .iter()
        .take(4)
        .flatten()
        .copied()
        .filter(|it| it.ty == skeleton.ty)
        .take(MAX_SMALL)
        .collect();
    let mut found = Vec::new();
    for variable in bank.variables.clone() {
        let ty = pruner.env.type_of_local(variable);
        let Some(empty) = symbols.iter().find(|it| it.inputs.is_empty() && it.result == ty) else {
            continue;
        };
        let start = pruner.env.substitute(skeleton.term, &[(variable, empty.head)]);
        if pruner.normal_form(start) != Some(start) {
            continue;
        }
        for operation in
            symbols.iter().filter(|it| it.inputs == [skeleton.ty; 2] && it.result == skeleton.ty)
        {
            for rest in small
                .iter()
                .filter(|it| pruner.env.any_part(it.term, |part| part == variable))
                .collect::<Vec<_>>()
            {
                for operands in [[start, rest.term], [rest.term, start]] {
                    let term = pruner.env.apps(operation.head, &operands);
                    found.extend(bank.seem_equal(pruner, skeleton, term).then_some(term));
                }
            }
        }
    }
    found
}

/// It is a function of the theory that lacks some of its arguments.
fn is_closure(env: &mut Env, term: Term) -> bool {
    matches!(env.node(env.head(term)), Node::Const(_))
        && env.infer(term).is_ok_and(|ty| matches!(env.node(ty), Node::Pi(..)))
}

/// `symbol` applied to distinct variables or closures, in each way.
fn calls(env: &mut Env, symbol: &Symbol, variables: &[Term]) -> Vec<Typed> {
    let mut partial = vec![symbol.head];
    for &input in &symbol.inputs {
        let mut longer = Vec::new();
        for &function in partial.iter().take(MAX_ATOMS) {
            for &variable in variables {
                if env.infer(variable) == Ok(input)
                    && !env.any_part(function, |part| part == variable)
                {
                    longer.push(env.app(function, variable));
                }
            }
        }
        partial = longer;
    }
    partial.into_iter().take(MAX_ATOMS).map(|term| Typed { term, ty: symbol.result }).collect()
}

/// For each call in `parts`: the function on variables; that with one argument's own call kept; that
/// with a call within it kept too, if this makes what the function consumes, as in
/// `run (append (compile e) rest) stack`; and the whole call with a variable for a constructed
/// argument, or for one of an argument's own.
pub fn skeletons(calculus: &Calculus, env: &mut Env, parts: &[Term]) -> Vec<Term> {
    let roles = calculus.signature().roles(&calculus.env);
    let is_constructed = |env: &Env, term| roles.constructor(env.head(term)).is_some();
    let is_call = |env: &Env, term| {
        let is_logical = calculus.equality().is_some_and(|equality| equality.eq == env.head(term));
        matches!(env.node(env.head(term)), Node::Const(_))
            && env.size(term) > 1
            && !is_logical
            && !is_constructed(env, term)
    };
    let mut found = Vec::new();
    for call in distinct_arguments(env, parts.iter().copied(), MAX_SUBTERMS) {
        if !is_call(env, call) || is_closure(env, call) {
            continue;
        }
        let arguments = env.spine(call).1;
        let mut shapes = vec![cut(env, call, &mut |depth, _| depth == 0, false)];
        for &kept in arguments
            .iter()
            .filter(|&&argument| env.size(argument) > 1 || is_constructed(env, argument))
            .collect::<Vec<_>>()
        {
            for shares in [false, true] {
                shapes.push(cut(
                    env,
                    call,
                    &mut |depth, term| depth == 0 || (depth == 1 && term == kept),
                    shares,
                ));
            }
            let consumed = env.infer(kept).ok().filter(|&ty| env.infer(call) != Ok(ty));
            for inner in env.spine(kept).1 {
                if is_call(env, kept) && is_call(env, inner) && env.infer(inner).ok() == consumed {
                    let path = [call, kept, inner];
                    let mut is_on_path = |depth, term| path.get(depth) == Some(&term);
                    shapes.push(cut(env, call, &mut is_on_path, false));
                }
            }
        }
        for part in distinct_arguments(env, [call], MAX_SUBTERMS)
            .into_iter()
            .filter(|&it| is_constructed(env, it))
            .collect::<Vec<_>>()
        {
            shapes.push(cut(env, call, &mut |depth, term| depth < 3 && term != part, true));
        }
        for shape in shapes.into_iter().flatten() {
            found.extend(Some(shape).filter(|new| !found.contains(new)));
        }
    }
    found
}

/// `term` with a variable for each subterm that it does not `keep`, numbered by sort so that
/// skeletons with variables of the same sorts have the same ones. With `shares`, equal subterms get one.
fn cut(
    env: &mut Env,
    term: Term,
    keep: &mut dyn FnMut(usize, Term) -> bool,
    shares: bool,
) -> Option<Term> {
    fn walk(
        env: &mut Env,
        (term, depth): (Term, usize),
        keep: &mut dyn FnMut(usize, Term) -> bool,
        (holes, shares): (&mut Vec<(Term, Term)>, bool),
    ) -> Option<Term> {
        let (head, arguments) = env.spine(term);
        if matches!(env.node(head), Node::Const(_)) && (keep(depth, term) || is_closure(env, term))
        {
            return arguments.into_iter().try_fold(head, |applied, argument| {
                let argument = walk(env, (argument, depth + 1), keep, (holes, shares))?;
                Some(env.app(applied, argument))
            });
        }
        if let Some(&(_, variable)) = holes.iter().find(|&&(old, _)| shares && old == term) {
            return Some(variable);
        }
        let ty = env.infer(term).ok()?;
        let earlier =
            holes.iter().filter(|&&(_, variable)| env.type_of_local(variable) == ty).count() as u32;
        let sort = if let Node::Const(number) = env.node(env.head(ty)) {
            number
        } else {
            env.size(ty) << 16
        };
        holes.push((term, env.local(1 + sort * MAX_VARIABLES as u32 + earlier, ty)));
        (holes.len() <= MAX_VARIABLES).then(|| holes[holes.len() - 1].1)
    }
    walk(env, (term, 0), keep, (&mut Vec::new(), shares))
}
