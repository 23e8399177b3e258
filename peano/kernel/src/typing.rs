//! The typing rules.

use crate::error::Error;
use crate::reduction::MAX_DEPTH;
use crate::term::{Env, Node, Sort, Term};

impl Env {
    /// Checks `term` and gives its type in normal form. The types of its locals are taken on trust,
    /// which is why declarations and theorems may have none.
    pub fn infer(&mut self, term: Term) -> Result<Term, Error> {
        if let Some(&ty) = self.types.get(&term) {
            return Ok(ty);
        }
        if self.entry(term).depth > MAX_DEPTH {
            return Err(Error::Limit("nesting"));
        }
        self.require_room()?;
        let ty = match self.node(term) {
            Node::Sort(Sort::Prop) => Env::TYPE,
            Node::Sort(Sort::Type) => Env::KIND,
            Node::Sort(Sort::Kind) => return Err(Error::TooLarge),
            Node::Bound(_) => return Err(Error::NotClosed),
            Node::Local(_, ty) => ty,
            Node::Const(id) => self.constants[id as usize].ty,
            Node::App(function, argument) => {
                let found = self.infer(function)?;
                let Node::Pi(domain, body) = self.node(found) else {
                    return Err(Error::NotAFunction { term: function, found });
                };
                self.check(argument, domain)?;
                self.instantiate(body, argument)
            }
            Node::Lam(domain, body) => {
                self.sort_of(domain)?;
                let (local, body) = self.open(term, domain, body);
                // Every other type that `infer` gives has a sort, so the product is well formed.
                match self.infer(body)? {
                    Env::KIND => return Err(Error::TooLarge),
                    body_type => self.forall(local, body_type),
                }
            }
            Node::Pi(domain, body) => {
                let domain_sort = self.sort_of(domain)?;
                let (_, body) = self.open(term, domain, body);
                // Only `prop` is impredicative. A second such sort admits Hurkens's paradox.
                let sort = match self.sort_of(body)? {
                    Sort::Prop => Sort::Prop,
                    body_sort => body_sort.max(domain_sort),
                };
                self.intern(Node::Sort(sort))
            }
        };
        let ty = self.normalise(ty)?;
        self.types.insert(term, ty);
        Ok(ty)
    }

    /// Checks that `term` has the type `expected`.
    pub fn check(&mut self, term: Term, expected: Term) -> Result<(), Error> {
        let found = self.infer(term)?;
        match self.def_eq(found, expected)? {
            true => Ok(()),
            false => Err(Error::Mismatch { term, expected, found }),
        }
    }

    /// Checks that `term` is a type or a proposition, and says which.
    pub fn sort_of(&mut self, term: Term) -> Result<Sort, Error> {
        let found = self.infer(term)?;
        match self.node(found) {
            Node::Sort(sort) => Ok(sort),
            _ => Err(Error::NotAType { term, found }),
        }
    }

    /// The binder's variable as a local that occurs nowhere in it, and its body over that local.
    fn open(&mut self, binder: Term, domain: Term, body: Term) -> (Term, Term) {
        let local = self.local(self.locals(binder), domain);
        (local, self.instantiate(body, local))
    }
}
