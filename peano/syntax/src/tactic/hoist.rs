//! Reordering a goal's inputs.

use peano_kernel::{Env, Node, Term};

/// Moves input number `index` of `goal` to the front, so that an induction can take it.
///
/// Gives the reordered goal, and a function from its proofs to proofs of `goal`. Gives `None` if
/// there is no such input or its type mentions an earlier one.
pub fn hoist(env: &mut Env, goal: Term, index: usize) -> Option<(Term, Term)> {
    let first_free = env.locals(goal);
    let (mut inputs, mut body) = (Vec::new(), goal);
    for number in 0..=index as u32 {
        let Node::Pi(domain, rest) = env.node(body) else { return None };
        if number == index as u32 && env.locals(domain) > first_free {
            return None;
        }
        let input = env.local(first_free + number, domain);
        body = env.instantiate(rest, input);
        inputs.push(input);
    }
    let mut reordered = inputs.clone();
    reordered.rotate_right(1);
    let hoisted = reordered.iter().rev().fold(body, |body, &input| env.forall(input, body));

    let proof = env.local(first_free + inputs.len() as u32, hoisted);
    let applied = env.apps(proof, &reordered);
    let restored = inputs.iter().rev().fold(applied, |body, &input| env.lambda(input, body));
    Some((hoisted, env.lambda(proof, restored)))
}
