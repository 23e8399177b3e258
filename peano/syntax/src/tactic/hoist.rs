//! Reordering a goal's inputs.

use peano_kernel::{Env, Node, Term};

/// Moves input number `index` of `goal` to the front, so that an induction can take it.
///
/// Gives the reordered goal, and a function from its proofs to proofs of `goal`. Gives `None` if
/// there is no such input or its type mentions an earlier one.
pub fn hoist(env: &mut Env, goal: Term, index: usize) -> Option<(Term, Term)> {
    let (mut domains, mut body) = (Vec::new(), goal);
    for _ in 0..=index {
        let Node::Pi(domain, rest) = env.node(body) else { return None };
        domains.push(domain);
        body = rest;
    }
    if env.loose(domains[index]) > 0 {
        return None;
    }
    let last = index as u32;
    let body = env.replace_loose(body, |env, old, binders| {
        env.bound(old.checked_sub(1).unwrap_or(last) + binders)
    });
    let reordered = domains[..index].iter().rev().chain([&domains[index]]);
    let hoisted = reordered.fold(body, |body, &domain| env.pi(domain, body));

    let proof = env.bound(last + 1);
    let applied = [0].into_iter().chain((1..=last).rev()).fold(proof, |applied, input| {
        let input = env.bound(input);
        env.app(applied, input)
    });
    let restored = domains.iter().rev().fold(applied, |body, &domain| env.lam(domain, body));
    Some((hoisted, env.lam(hoisted, restored)))
}
