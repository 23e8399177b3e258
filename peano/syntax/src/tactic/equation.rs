//! An equation as its type and its two sides.

use peano_kernel::{Env, Equality, Node, Term};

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

    /// Of two well-typed terms of one type.
    pub fn between(env: &mut Env, left: Term, right: Term) -> Self {
        // Only a limit can fail here, and then the kernel refuses what is built.
        Equation { ty: env.infer(left).unwrap_or(Env::KIND), left, right }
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
