//! `suffices`: finding the one rewrite that joins two goals.

use peano_kernel::{Env, Node, Term};

use super::elaborator::Elaborator;
use crate::tactic::{Equation, Path, Rewrite, subterm_at};

impl Elaborator<'_> {
    /// A function from proofs of `new` to proofs of `old`, if one rewrite with `rule` joins them.
    pub(super) fn transport(
        &mut self,
        rule: Term,
        old: Term,
        new: Term,
        attempts_left: &mut u32,
    ) -> Option<Term> {
        let equality = *self.signature.equality()?;
        let mut path = path_to_difference(self.env, old, new);
        loop {
            let (left, right) =
                (subterm_at(self.env, old, &path), subterm_at(self.env, new, &path));
            if let Ok(ty) = self.env.infer(left) {
                let forwards = Equation { ty, left, right };
                for equation in [forwards, forwards.flipped()] {
                    let claimed = equation.term(self.env, &equality);
                    if self.env.infer(claimed).is_ok()
                        && let Some(proof) = self.instance(rule, claimed, &[], attempts_left)
                        && let rewrite = (Rewrite { equation, proof, path: path.clone() })
                        && let Ok((_, transport)) = rewrite.carry_out(self.env, &equality, old)
                        && self.env.infer(transport).is_ok()
                    {
                        return Some(transport);
                    }
                }
            }
            path.pop()?;
        }
    }
}

/// The path to the smallest subterm outside which two terms agree.
fn path_to_difference(env: &Env, mut old: Term, mut new: Term) -> Path {
    let mut path = Path::new();
    while let (Node::App(a, b), Node::App(c, d))
    | (Node::Lam(a, b), Node::Lam(c, d))
    | (Node::Pi(a, b), Node::Pi(c, d)) = (env.node(old), env.node(new))
        && (a == c) != (b == d)
    {
        path.push(a == c);
        (old, new) = if a == c { (b, d) } else { (a, c) };
    }
    path
}
