//! Conversion. Two terms are equal when their normal forms are one handle.

use crate::error::Error;
use crate::term::{Env, Node, Term};

const MAX_STEPS: u32 = 1_000_000;
const MAX_SIZE: u32 = 2_000_000;
/// Bounds every recursion over terms, and so the stack that callers must provide.
pub(crate) const MAX_DEPTH: u32 = 50_000;

impl Env {
    /// Unfolds every definition and reduces every redex.
    pub fn normalise(&mut self, term: Term) -> Result<Term, Error> {
        let mut steps_left = MAX_STEPS;
        self.reduce(term, 0, &mut steps_left)
    }

    pub fn def_eq(&mut self, left: Term, right: Term) -> Result<bool, Error> {
        Ok(left == right || self.normalise(left)? == self.normalise(right)?)
    }

    fn reduce(&mut self, term: Term, depth: u32, steps_left: &mut u32) -> Result<Term, Error> {
        if self.entry(term).normal {
            return self.within_limits(term);
        }
        if let Some(&normal) = self.normal_forms.get(&term) {
            return Ok(normal);
        }
        *steps_left = steps_left.checked_sub(1).ok_or(Error::Limit("reduction steps"))?;
        self.require_room()?;
        if depth + self.entry(term).depth > MAX_DEPTH {
            return Err(Error::Limit("nesting"));
        }
        let mut reduce = |env: &mut Env, part| env.reduce(part, depth + 1, steps_left);
        let normal = match self.node(term) {
            Node::Const(id) => match self.constants[id as usize].value {
                Some(value) => reduce(self, value)?,
                None => term,
            },
            Node::App(function, argument) => {
                let (function, argument) = (reduce(self, function)?, reduce(self, argument)?);
                match self.node(function) {
                    Node::Lam(_, body) => {
                        let contracted = self.instantiate(body, argument);
                        reduce(self, contracted)?
                    }
                    _ => self.app(function, argument),
                }
            }
            Node::Lam(domain, body) => {
                let (domain, body) = (reduce(self, domain)?, reduce(self, body)?);
                self.lam(domain, body)
            }
            Node::Pi(domain, body) => {
                let (domain, body) = (reduce(self, domain)?, reduce(self, body)?);
                self.pi(domain, body)
            }
            Node::Sort(_) | Node::Bound(_) | Node::Local(..) => term,
        };
        self.within_limits(normal)?;
        self.normal_forms.insert(term, normal);
        Ok(normal)
    }

    /// Sharing lets a few nodes stand for a huge tree, which whoever reads it would have to walk.
    pub(crate) fn require_room(&self) -> Result<(), Error> {
        if self.count_terms() > self.max_terms {
            Err(Error::Limit("distinct terms"))
        } else {
            Ok(())
        }
    }

    fn within_limits(&self, normal: Term) -> Result<Term, Error> {
        match self.entry(normal) {
            entry if entry.size > MAX_SIZE => Err(Error::Limit("term size")),
            entry if entry.depth > MAX_DEPTH => Err(Error::Limit("nesting")),
            _ => Ok(normal),
        }
    }
}
