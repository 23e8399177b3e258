//! The statements of a datatype's rules.

use peano_kernel::{Env, Equality, Node, Term};

use crate::signature::Constructor;
use crate::tactic::{Equation, Terms};

/// The constructor applied to new locals numbered from `first`, and those locals.
pub fn applied(env: &mut Env, constructor: &Constructor, first: usize) -> (Term, Vec<Term>) {
    let fields = env.locals_from(first as u32, &constructor.fields);
    (env.apps(constructor.constant, &fields), fields)
}

/// For each field, that equal values have it equal.
pub fn injectivity(env: &mut Env, equality: &Equality, constructor: &Constructor) -> Vec<Term> {
    let (left, ours) = applied(env, constructor, 0);
    let (right, theirs) = applied(env, constructor, ours.len());
    let equal = Equation::between(env, left, right).term(env, equality);
    let variables = [&ours[..], &theirs].concat();
    let rule = |(&our, &their): (&Term, &Term)| {
        let fields_equal = Equation::between(env, our, their).term(env, equality);
        let body = env.pi(equal, fields_equal);
        env.foralls(&variables, body)
    };
    ours.iter().zip(&theirs).map(rule).collect()
}

/// That anything follows if a value is made by both.
pub fn distinctness(env: &mut Env, equality: &Equality, pair: [&Constructor; 2]) -> Term {
    let (left, ours) = applied(env, pair[0], 0);
    let (right, theirs) = applied(env, pair[1], ours.len());
    let equal = Equation::between(env, left, right).term(env, equality);
    let anything = env.bound(0);
    let absurdity = env.pi(Env::PROP, anything);
    let body = env.pi(equal, absurdity);
    env.foralls(&[ours, theirs].concat(), body)
}

/// That what all constructors of `group` preserve holds of every value of its member `target`.
/// Without `hypotheses` it is case analysis.
pub fn induction(
    env: &mut Env,
    group: &[(Term, &[Constructor])],
    target: usize,
    hypotheses: bool,
) -> Term {
    let predicates: Vec<Term> = group.iter().map(|&(sort, _)| env.pi(sort, Env::PROP)).collect();
    let motives = env.locals_from(0, &predicates);
    let by_sort: Vec<(Term, Term)> =
        group.iter().map(|&(sort, _)| sort).zip(motives.clone()).collect();
    let mut cases = Vec::new();
    for (&(_, constructors), &motive) in group.iter().zip(&motives) {
        for constructor in constructors {
            let (value, fields) = applied(env, constructor, motives.len());
            let free = (motives.len() + fields.len()) as u32;
            let assumed = fields.iter().filter(|_| hypotheses);
            let assumed: Vec<Term> =
                assumed.filter_map(|&field| hypothesis(env, &by_sort, field, free)).collect();
            let holds = env.app(motive, value);
            let body = env.arrows(&assumed, holds);
            cases.push(env.foralls(&fields, body));
        }
    }
    let any = env.local(motives.len() as u32, group[target].0);
    let holds = env.app(motives[target], any);
    let conclusion = env.forall(any, holds);
    let body = env.arrows(&cases, conclusion);
    env.foralls(&motives, body)
}

/// That the motive of its sort holds of `field`, or of all its results if it is a function.
fn hypothesis(env: &mut Env, motives: &[(Term, Term)], field: Term, free: u32) -> Option<Term> {
    let ty = env.infer(field).ok()?;
    let Node::Pi(domain, _) = env.node(ty) else {
        let &(_, motive) = motives.iter().find(|&&(sort, _)| sort == ty)?;
        return Some(env.app(motive, field));
    };
    let argument = env.local(free, domain);
    let result = env.app(field, argument);
    let holds = hypothesis(env, motives, result, free + 1)?;
    Some(env.forall(argument, holds))
}
