//! Taking terms apart.

use peano_kernel::{Env, Node, Term};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// From this size on, a walk remembers the subterms that it has seen.
const WORTH_REMEMBERING: u32 = 512;

/// Questions about terms that the kernel itself never asks.
pub trait Terms {
    /// The head of an application, and its arguments in order.
    fn spine(&self, term: Term) -> (Term, SmallVec<[Term; 4]>);
    fn head(&self, term: Term) -> Term;
    /// Whether the binder `index` levels outside `term` is used in it.
    fn has_bound(&self, term: Term, index: u32) -> bool;
    /// Adds the locals of `term` to `found` as they first occur, each after those of its type.
    fn collect_locals(&self, term: Term, found: &mut Vec<Term>);
    fn is_proposition(&mut self, term: Term) -> bool;
}

impl Terms for Env {
    fn spine(&self, mut term: Term) -> (Term, SmallVec<[Term; 4]>) {
        let mut arguments = SmallVec::new();
        while let Node::App(function, argument) = self.node(term) {
            arguments.push(argument);
            term = function;
        }
        arguments.reverse();
        (term, arguments)
    }

    #[inline]
    fn head(&self, mut term: Term) -> Term {
        while let Node::App(function, _) = self.node(term) {
            term = function;
        }
        term
    }

    fn has_bound(&self, term: Term, index: u32) -> bool {
        match self.node(term) {
            _ if self.loose(term) <= index => false,
            _ if self.loose(term) == index + 1 => true,
            Node::App(function, argument) => {
                self.has_bound(function, index) || self.has_bound(argument, index)
            }
            Node::Lam(domain, body) | Node::Pi(domain, body) => {
                self.has_bound(domain, index) || self.has_bound(body, index + 1)
            }
            _ => false,
        }
    }

    fn collect_locals(&self, term: Term, found: &mut Vec<Term>) {
        match self.node(term) {
            _ if self.locals(term) == 0 => {}
            _ if self.size(term) >= WORTH_REMEMBERING => {
                collect_once(self, term, &mut found.iter().copied().collect(), found);
            }
            Node::Local(_, ty) if !found.contains(&term) => {
                self.collect_locals(ty, found);
                found.push(term);
            }
            Node::App(left, right) | Node::Lam(left, right) | Node::Pi(left, right) => {
                self.collect_locals(left, found);
                self.collect_locals(right, found);
            }
            _ => {}
        }
    }

    fn is_proposition(&mut self, term: Term) -> bool {
        self.infer(term) == Ok(Env::PROP)
    }
}

fn collect_once(env: &Env, term: Term, seen: &mut FxHashSet<Term>, found: &mut Vec<Term>) {
    match env.node(term) {
        _ if env.locals(term) == 0 || !seen.insert(term) => {}
        Node::Local(_, ty) => {
            collect_once(env, ty, seen, found);
            found.push(term);
        }
        Node::App(left, right) | Node::Lam(left, right) | Node::Pi(left, right) => {
            collect_once(env, left, seen, found);
            collect_once(env, right, seen, found);
        }
        _ => {}
    }
}
