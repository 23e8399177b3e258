//! Moving terms into and out of binders.

use rustc_hash::FxHashMap;

use crate::term::{Env, Node, Term};

/// Below this size, visiting a shared subterm again is cheaper than remembering it.
const WORTH_REMEMBERING: u32 = 64;

impl Env {
    /// Rebuilds `term` from the top. `rule` sees each subterm and the number of binders above it,
    /// and gives its replacement, or `None` to look inside it.
    pub fn replace(
        &mut self,
        term: Term,
        rule: &mut impl FnMut(&mut Env, Term, u32) -> Option<Term>,
    ) -> Term {
        self.replace_under(term, 0, rule, &mut FxHashMap::default())
    }

    fn replace_under(
        &mut self,
        term: Term,
        binders: u32,
        rule: &mut impl FnMut(&mut Env, Term, u32) -> Option<Term>,
        done: &mut FxHashMap<(Term, u32), Term>,
    ) -> Term {
        if let Some(replacement) = rule(self, term, binders) {
            return replacement;
        }
        let remember = self.size(term) >= WORTH_REMEMBERING;
        if remember && let Some(&result) = done.get(&(term, binders)) {
            return result;
        }
        let node = self.node(term);
        let mut inside = |part, bound| self.replace_under(part, binders + bound, rule, done);
        let rebuilt = match node {
            Node::App(function, argument) => Node::App(inside(function, 0), inside(argument, 0)),
            Node::Lam(domain, body) => Node::Lam(inside(domain, 0), inside(body, 1)),
            Node::Pi(domain, body) => Node::Pi(inside(domain, 0), inside(body, 1)),
            _ => node,
        };
        let result = if rebuilt == node { term } else { self.intern(rebuilt) };
        if remember {
            done.insert((term, binders), result);
        }
        result
    }

    /// Replaces each index that points outside `term`. `rule` sees it as counted from outside,
    /// with the number of binders above it.
    pub fn replace_loose(
        &mut self,
        term: Term,
        mut rule: impl FnMut(&mut Env, u32, u32) -> Term,
    ) -> Term {
        self.replace(term, &mut |env, part, binders| match env.node(part) {
            _ if env.loose(part) <= binders => Some(part),
            Node::Bound(index) => Some(rule(env, index - binders, binders)),
            _ => None,
        })
    }

    /// `term` as it reads under `amount` more binders.
    fn lift(&mut self, term: Term, amount: u32) -> Term {
        if amount == 0 {
            return term;
        }
        self.replace_loose(term, |env, index, binders| env.bound(index + binders + amount))
    }

    /// The body of a binder with `value` for its variable.
    pub fn instantiate(&mut self, body: Term, value: Term) -> Term {
        self.replace_loose(body, |env, index, binders| match index {
            0 => env.lift(value, binders),
            _ => env.bound(index - 1 + binders),
        })
    }

    /// The body of a binder whose variable stands wherever `target` stood in `term`.
    /// Neither may have loose indices.
    pub fn abstract_over(&mut self, term: Term, target: Term) -> Term {
        self.replace(term, &mut |env, part, binders| {
            if part == target {
                Some(env.bound(binders))
            } else {
                (env.locals(part) < env.locals(target)).then_some(part)
            }
        })
    }

    /// The function that takes `local` to `body`.
    pub fn lambda(&mut self, local: Term, body: Term) -> Term {
        let body = self.abstract_over(body, local);
        self.lam(self.type_of_local(local), body)
    }

    /// The product of `body` over `local`.
    pub fn forall(&mut self, local: Term, body: Term) -> Term {
        let body = self.abstract_over(body, local);
        self.pi(self.type_of_local(local), body)
    }

    /// # Panics
    /// If `local` is no [`Node::Local`].
    pub fn type_of_local(&self, local: Term) -> Term {
        match self.node(local) {
            Node::Local(_, ty) => ty,
            other => panic!("expected a local, found {other:?}"),
        }
    }
}
