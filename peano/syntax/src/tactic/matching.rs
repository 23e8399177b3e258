//! Matching the parts of a rule against terms in normal form.
//!
//! A rule's inputs are its pattern variables, and stay de Bruijn indices. Matching is first-order,
//! plus Miller's patterns, which is how an induction's motive is read off a goal.

use peano_kernel::{Env, Node, Term};
use smallvec::{SmallVec, smallvec};

use super::telescope::{Input, Pattern};
use super::terms::Terms;

/// Values for some of a rule's inputs. A failed match leaves them spoilt, so callers match on a clone.
#[derive(Clone)]
pub struct Bindings<'a> {
    inputs: &'a [Input],
    values: SmallVec<[Option<Term>; 8]>,
    /// Matches that apply a still unknown function to more than bound variables.
    postponed: Vec<(Pattern, Term)>,
    /// Functions seen only applied, for which `f` and `(lambda (x) (f x))` would both do.
    up_to_eta: SmallVec<[usize; 2]>,
}

/// One match in progress.
struct Matching {
    scope: usize,
    /// The domains of the binders crossed, innermost last.
    binders: SmallVec<[Term; 4]>,
    may_guess: bool,
    incomplete: bool,
}

impl<'a> Bindings<'a> {
    pub fn new(inputs: &'a [Input]) -> Self {
        let values = smallvec![None; inputs.len()];
        Bindings { inputs, values, postponed: Vec::new(), up_to_eta: SmallVec::new() }
    }

    pub fn inputs(&self) -> &'a [Input] {
        self.inputs
    }

    pub fn value(&self, input: usize) -> Option<Term> {
        self.values[input]
    }

    /// The values of the first `count` inputs, if all have one.
    pub fn arguments(&self, count: usize) -> Option<SmallVec<[Term; 6]>> {
        self.values[..count].iter().copied().collect()
    }

    /// Gives an input a value whose type the caller has matched already.
    pub fn set(&mut self, input: usize, value: Term) {
        self.values[input] = Some(value);
    }

    /// Gives an input a value, if their types match.
    pub fn assign(&mut self, env: &mut Env, input: usize, value: Term) -> bool {
        self.set(input, value);
        env.infer(value).is_ok_and(|ty| self.matches(env, self.inputs[input].ty, ty))
    }

    /// Extends the bindings so that `pattern` is `target`.
    pub fn matches(&mut self, env: &mut Env, pattern: Pattern, target: Term) -> bool {
        self.start(env, pattern, target, false)
    }

    /// Whether some match waits for [`Self::settle`].
    pub fn has_postponed(&self) -> bool {
        !self.postponed.is_empty()
    }

    /// Whether a later match may still replace `(lambda (x) (f x))` by `f`.
    pub fn may_respell(&self) -> bool {
        !self.up_to_eta.is_empty()
    }

    /// Completes the postponed matches. A function that is still unknown is taken to use its
    /// argument wherever that occurs.
    pub fn settle(&mut self, env: &mut Env) -> bool {
        let postponed = std::mem::take(&mut self.postponed);
        postponed.into_iter().all(|(pattern, target)| self.start(env, pattern, target, true))
            && !self.has_postponed()
    }

    /// These bindings, once with each postponed match as the one that [`Self::settle`] guesses from.
    pub fn each_guess_first(&self) -> impl Iterator<Item = Self> {
        (0..self.postponed.len().max(1)).map(|first| {
            let mut reordered = self.clone();
            reordered.postponed.rotate_left(first);
            reordered
        })
    }

    /// The normal form of `pattern`, if all its variables have values.
    pub fn fill(&self, env: &mut Env, pattern: Pattern) -> Option<Term> {
        if !self.determines(env, pattern.term, pattern.scope, 0) {
            return None;
        }
        self.substitute(env, pattern.term, pattern.scope, 0)
    }

    fn determines(&self, env: &Env, term: Term, scope: usize, depth: u32) -> bool {
        match env.node(term) {
            _ if env.loose(term) <= depth => true,
            Node::Bound(index) => self.values[scope - 1 - (index - depth) as usize].is_some(),
            Node::App(left, right) => {
                self.determines(env, left, scope, depth)
                    && self.determines(env, right, scope, depth)
            }
            Node::Lam(domain, body) | Node::Pi(domain, body) => {
                self.determines(env, domain, scope, depth)
                    && self.determines(env, body, scope, depth + 1)
            }
            _ => true,
        }
    }

    /// Puts in the values that are known. They are closed, so the other indices keep their meaning.
    fn substitute(&self, env: &mut Env, term: Term, scope: usize, depth: u32) -> Option<Term> {
        let filled = env.replace_loose(term, |env, index, binders| {
            let value = index.checked_sub(depth).and_then(|i| self.values[scope - 1 - i as usize]);
            value.unwrap_or_else(|| env.bound(index + binders))
        });
        env.normalise(filled).ok()
    }

    fn start(&mut self, env: &mut Env, pattern: Pattern, target: Term, may_guess: bool) -> bool {
        let mut matching = Matching {
            scope: pattern.scope,
            binders: SmallVec::new(),
            may_guess,
            incomplete: false,
        };
        let matched = self.descend(env, pattern.term, target, &mut matching);
        if matching.incomplete {
            self.postponed.push((pattern, target));
        }
        matched
    }

    fn descend(&mut self, env: &mut Env, pattern: Term, target: Term, at: &mut Matching) -> bool {
        let depth = at.binders.len() as u32;
        if env.loose(pattern) <= depth {
            return pattern == target;
        }
        let head = env.head(pattern);
        let Node::Bound(index) = env.node(head) else {
            return self.descend_parts(env, pattern, target, at);
        };
        let Some(outside) = index.checked_sub(depth) else {
            return self.descend_parts(env, pattern, target, at);
        };
        let input = at.scope - 1 - outside as usize;
        match (self.values[input], head == pattern) {
            (Some(value), true) if self.up_to_eta.contains(&input) => {
                self.up_to_eta.retain(|other| *other != input);
                self.set(input, target);
                value == target || eta_reduce(env, value) == target
            }
            (Some(value), true) => value == target,
            (None, true) => env.loose(target) == 0 && self.assign(env, input, target),
            (Some(_), false) => self
                .substitute(env, pattern, at.scope, depth)
                .is_some_and(|reduced| self.descend(env, reduced, target, at)),
            (None, false) => self.solve_function(env, input, pattern, target, at),
        }
    }

    fn descend_parts(
        &mut self,
        env: &mut Env,
        pattern: Term,
        target: Term,
        at: &mut Matching,
    ) -> bool {
        match (env.node(pattern), env.node(target)) {
            (Node::App(f, a), Node::App(g, b)) => {
                self.descend(env, f, g, at) && self.descend(env, a, b, at)
            }
            (Node::Pi(a, body), Node::Pi(b, other)) | (Node::Lam(a, body), Node::Lam(b, other)) => {
                self.descend(env, a, b, at) && {
                    at.binders.push(b);
                    let matched = self.descend(env, body, other, at);
                    at.binders.pop();
                    matched
                }
            }
            _ => false,
        }
    }

    /// Matches `pattern`, which applies the unknown function `input`.
    fn solve_function(
        &mut self,
        env: &mut Env,
        input: usize,
        pattern: Term,
        target: Term,
        at: &mut Matching,
    ) -> bool {
        let depth = at.binders.len() as u32;
        let Some(pattern) = self.substitute(env, pattern, at.scope, depth) else { return false };
        let (_, arguments) = env.spine(pattern);
        let is_bound = |term: Term| matches!(env.node(term), Node::Bound(index) if index < depth);
        let function = if arguments.iter().all(|&argument| is_bound(argument)) {
            abstract_bound(env, &arguments, target, &at.binders)
        } else if !at.may_guess {
            at.incomplete = true;
            return true;
        } else if arguments.iter().chain([&target]).all(|&term| env.loose(term) == 0) {
            abstract_closed(env, &arguments, target)
        } else {
            return self.descend_parts(env, pattern, target, at);
        };
        self.up_to_eta.push(input);
        function.is_some_and(|function| self.assign(env, input, function))
    }
}

fn eta_reduce(env: &mut Env, term: Term) -> Term {
    let Node::Lam(_, body) = env.node(term) else { return term };
    let body = eta_reduce(env, body);
    match env.node(body) {
        Node::App(function, last)
            if env.node(last) == Node::Bound(0) && !env.has_bound(function, 0) =>
        {
            env.instantiate(function, last)
        }
        _ => term,
    }
}

/// The function that takes the bound `variables` to `target`, if `target` uses no others.
fn abstract_bound(
    env: &mut Env,
    variables: &[Term],
    target: Term,
    binders: &[Term],
) -> Option<Term> {
    let mut escapes = false;
    let mut function = env.replace_loose(target, |env, index, inner| {
        let place = variables.iter().rev().position(|&v| env.node(v) == Node::Bound(index));
        escapes |= place.is_none();
        env.bound(place.unwrap_or(0) as u32 + inner)
    });
    for &variable in variables.iter().rev() {
        let domain = binders[binders.len() - env.loose(variable) as usize];
        escapes |= env.loose(domain) > 0;
        function = env.lam(domain, function);
    }
    (!escapes).then_some(function)
}

fn abstract_closed(env: &mut Env, arguments: &[Term], target: Term) -> Option<Term> {
    arguments.iter().rev().try_fold(target, |body, &argument| {
        let (domain, body) = (env.infer(argument).ok()?, env.abstract_over(body, argument));
        Some(env.lam(domain, body))
    })
}
