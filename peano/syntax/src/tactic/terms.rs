//! Taking terms apart, and putting them together.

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
    /// Whether `term` or a part of it passes `test`. The types of locals are no parts.
    fn any_part(&self, term: Term, test: impl FnMut(Term) -> bool) -> bool;
    /// `term` with the second of each pair for the first, all at once. None has loose indices.
    fn substitute(&mut self, term: Term, pairs: &[(Term, Term)]) -> Term;
    /// One local of each type, numbered from `first`.
    fn locals_from(&mut self, first: u32, types: &[Term]) -> Vec<Term>;
    /// `[inputs... -> result]`, where none has loose indices.
    fn arrows(&mut self, inputs: &[Term], result: Term) -> Term;
    fn foralls(&mut self, locals: &[Term], body: Term) -> Term;
    fn lambdas(&mut self, locals: &[Term], body: Term) -> Term;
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

    fn any_part(&self, term: Term, mut test: impl FnMut(Term) -> bool) -> bool {
        let (mut waiting, mut seen) = (SmallVec::<[Term; 16]>::new(), FxHashSet::default());
        waiting.push(term);
        while let Some(part) = waiting.pop() {
            if test(part) {
                return true;
            }
            if let Node::App(left, right) | Node::Lam(left, right) | Node::Pi(left, right) =
                self.node(part)
                && (self.size(part) < WORTH_REMEMBERING || seen.insert(part))
            {
                waiting.extend([right, left]);
            }
        }
        false
    }

    fn substitute(&mut self, term: Term, pairs: &[(Term, Term)]) -> Term {
        let lowest = pairs.iter().map(|&(old, _)| self.locals(old)).min().unwrap_or(u32::MAX);
        self.replace(term, &mut |env, part, _| match env.locals(part) < lowest {
            true => Some(part),
            false => pairs.iter().find(|&&(old, _)| old == part).map(|&(_, new)| new),
        })
    }

    fn locals_from(&mut self, first: u32, types: &[Term]) -> Vec<Term> {
        (first..).zip(types).map(|(number, &ty)| self.local(number, ty)).collect()
    }

    fn arrows(&mut self, inputs: &[Term], result: Term) -> Term {
        inputs.iter().rev().fold(result, |rest, &input| self.pi(input, rest))
    }

    fn foralls(&mut self, locals: &[Term], body: Term) -> Term {
        locals.iter().rev().fold(body, |rest, &local| self.forall(local, rest))
    }

    fn lambdas(&mut self, locals: &[Term], body: Term) -> Term {
        locals.iter().rev().fold(body, |rest, &local| self.lambda(local, rest))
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
