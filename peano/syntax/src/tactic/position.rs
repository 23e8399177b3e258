//! Positions in terms.

use peano_kernel::{Env, Node, Term};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// The way down to a subterm: false for a function or domain, true for an argument or body.
pub type Path = SmallVec<[bool; 16]>;

pub fn subterm_at(env: &Env, term: Term, path: &[bool]) -> Term {
    path.iter().fold(term, |term, &turn| match env.node(term) {
        Node::App(left, right) | Node::Lam(left, right) | Node::Pi(left, right) => {
            if turn {
                right
            } else {
                left
            }
        }
        _ => term,
    })
}

/// `term` with a new subterm at `path`. `make` is told how many binders stand above it.
pub fn replace_at(
    env: &mut Env,
    term: Term,
    path: &[bool],
    make: impl FnOnce(&mut Env, u32) -> Term,
) -> Term {
    let mut above: SmallVec<[Node; 16]> = SmallVec::new();
    let (mut part, mut binders) = (term, 0);
    for &turn in path {
        above.push(env.node(part));
        binders += (turn && !matches!(env.node(part), Node::App(..))) as u32;
        part = subterm_at(env, part, &[turn]);
    }
    let new = make(env, binders);
    above.into_iter().zip(path).rev().fold(new, |new, (node, &turn)| match (node, turn) {
        (Node::App(function, _), true) => env.app(function, new),
        (Node::App(_, argument), false) => env.app(new, argument),
        (Node::Lam(domain, _), true) => env.lam(domain, new),
        (Node::Lam(_, body), false) => env.lam(new, body),
        (Node::Pi(domain, _), true) => env.pi(domain, new),
        (Node::Pi(_, body), false) => env.pi(new, body),
        _ => new,
    })
}

/// Visits `term` and its subterms, outermost first and left to right. Partial applications, and
/// subterms that hold a variable bound inside `term`, are passed over.
pub fn visit_arguments(env: &Env, term: Term, visit: &mut impl FnMut(Term, &[bool])) {
    fn walk(
        env: &Env,
        term: Term,
        path: &mut Path,
        whole: bool,
        visit: &mut impl FnMut(Term, &[bool]),
    ) {
        if whole && env.loose(term) == 0 {
            visit(term, path);
        }
        let node = env.node(term);
        if let Node::App(left, right) | Node::Lam(left, right) | Node::Pi(left, right) = node {
            path.push(false);
            walk(env, left, path, !matches!(node, Node::App(..)), visit);
            path.pop();
            path.push(true);
            walk(env, right, path, true, visit);
            path.pop();
        }
    }
    walk(env, term, &mut Path::new(), true, visit);
}

/// The first `limit` distinct terms that [`visit_arguments`] would meet in `wholes`. It looks at a
/// shared subterm once, so a small graph that stands for a huge tree costs little.
pub fn distinct_arguments(
    env: &Env,
    wholes: impl IntoIterator<Item = Term>,
    limit: usize,
) -> Vec<Term> {
    let (mut found, mut waiting) = (Vec::with_capacity(32), SmallVec::<[_; 16]>::new());
    let mut seen = FxHashSet::with_capacity_and_hasher(32, Default::default());
    for whole in wholes {
        waiting.push((whole, true));
        while found.len() < limit
            && let Some((term, is_whole)) = waiting.pop()
        {
            if is_whole && !seen.insert(term) {
                continue;
            }
            found.extend((is_whole && env.loose(term) == 0).then_some(term));
            let node = env.node(term);
            if let Node::App(left, right) | Node::Lam(left, right) | Node::Pi(left, right) = node {
                waiting.push((right, true));
                waiting.push((left, !matches!(node, Node::App(..))));
            }
        }
    }
    found
}
