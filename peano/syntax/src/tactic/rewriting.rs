//! Positions in terms, and the proofs that replacing equals at one is sound.

use peano_kernel::{Env, Equality, Error, Node, Term};
use smallvec::SmallVec;

/// The way down to a subterm: false for a function or domain, true for an argument or body.
pub type Path = SmallVec<[bool; 16]>;

#[derive(Clone, Copy, Debug)]
pub struct Equation {
    pub ty: Term,
    pub left: Term,
    pub right: Term,
}

impl Equation {
    pub fn of(env: &Env, equality: &Equality, term: Term) -> Option<Self> {
        let Node::App(partial, right) = env.node(term) else { return None };
        let Node::App(typed, left) = env.node(partial) else { return None };
        let Node::App(head, ty) = env.node(typed) else { return None };
        (head == equality.eq).then_some(Equation { ty, left, right })
    }

    pub fn term(self, env: &mut Env, equality: &Equality) -> Term {
        env.apps(equality.eq, &[self.ty, self.left, self.right])
    }

    pub fn flipped(self) -> Self {
        Equation { left: self.right, right: self.left, ..self }
    }

    /// A proof of `term`, if it equates something with itself.
    pub fn reflexivity(env: &mut Env, equality: Option<&Equality>, term: Term) -> Option<Term> {
        let equality = equality?;
        let Equation { ty, left, right } = Equation::of(env, equality, term)?;
        (left == right).then(|| env.apps(equality.refl, &[ty, left]))
    }
}

/// A proved equation, used at one position of a goal.
#[derive(Clone, Debug)]
pub struct Rewrite {
    pub equation: Equation,
    pub proof: Term,
    pub path: Path,
}

impl Rewrite {
    /// Either side may stand at the position in `goal`. Gives the goal with the other side there,
    /// and a function from its proofs to proofs of `goal`.
    pub fn carry_out(
        &self,
        env: &mut Env,
        equality: &Equality,
        goal: Term,
    ) -> Result<(Term, Term), Error> {
        let Equation { ty, left, right } = self.equation;
        let (old, new, new_is_old) = if subterm_at(env, goal, &self.path) == left {
            (left, right, env.apps(equality.symm, &[ty, left, right, self.proof]))
        } else {
            (right, left, self.proof)
        };
        let body = replace_at(env, goal, &self.path, |env, binders| env.bound(binders));
        let motive = env.lam(ty, body);
        let transport = env.apps(equality.subst, &[ty, new, old, motive, new_is_old]);
        let rewritten = env.app(motive, new);
        Ok((env.normalise(rewritten)?, transport))
    }
}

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
