//! From terms to the expressions that a finite model evaluates.

use peano_kernel::{Env, Node, Term};
use peano_syntax::Terms;
use smallvec::SmallVec;

use super::language::{Domain, DomainId, Expr, Language, TRUTH};

/// Compiles terms in normal form. It gives `None` for what no finite table can interpret: types as
/// values, types that depend on values, and proofs as arguments.
pub struct Compiler<'a> {
    language: &'a Language,
    env: &'a Env,
    /// The locals, which take the first slots.
    locals: &'a [Term],
    pub slots: Vec<DomainId>,
    /// The slot of each enclosing binder, innermost last; none for a proof.
    binders: Vec<Option<usize>>,
}

impl<'a> Compiler<'a> {
    pub fn new(language: &'a Language, env: &'a Env, locals: &'a [Term]) -> Option<Self> {
        let slots = locals.iter().map(|&local| language.domain(env.type_of_local(local)));
        Some(Compiler {
            language,
            env,
            locals,
            slots: slots.collect::<Option<_>>()?,
            binders: Vec::new(),
        })
    }

    pub fn compile(&mut self, term: Term, domain: DomainId) -> Option<Expr> {
        match (self.env.node(term), self.language.domains[domain].0) {
            (Node::Pi(input, body), Domain::Truth) => match self.language.domain(input) {
                Some(over) => {
                    Some(Expr::Forall(over, Box::new(self.under(Some(over), body, TRUTH)?)))
                }
                None => {
                    let premise = self.compile(input, TRUTH)?;
                    Some(Expr::Implies(Box::new([premise, self.under(None, body, TRUTH)?])))
                }
            },
            (Node::Lam(_, body), Domain::Function(from, to)) => {
                Some(Expr::Lambda(domain, Box::new(self.under(Some(from), body, to)?)))
            }
            _ => self.application(term, domain, SmallVec::new()),
        }
    }

    pub fn domain_of(&self, ty: Term) -> Option<DomainId> {
        self.language.domain(ty)
    }

    fn under(&mut self, bound: Option<DomainId>, body: Term, domain: DomainId) -> Option<Expr> {
        let outer = self.slots.len();
        self.binders.push(bound.map(|_| outer));
        self.slots.extend(bound);
        let compiled = self.compile(body, domain);
        self.binders.pop();
        self.slots.truncate(outer);
        compiled
    }

    /// `term` applied to the slots `further`. A partial application becomes a function.
    fn application(
        &mut self,
        term: Term,
        domain: DomainId,
        mut further: SmallVec<[usize; 2]>,
    ) -> Option<Expr> {
        if let Domain::Function(from, to) = self.language.domains[domain].0 {
            further.push(self.slots.len());
            self.slots.push(from);
            let body = self.application(term, to, further);
            self.slots.pop();
            return Some(Expr::Lambda(domain, Box::new(body?)));
        }
        let (head, arguments) = self.env.spine(term);
        let (mut written, mut further) = (arguments.into_iter(), further.into_iter());
        let compared = if Some(head) == self.language.eq {
            Some(self.language.domain(written.next()?)?)
        } else {
            None
        };
        let mut next = |compiler: &mut Self, domain| match written.next() {
            Some(argument) => compiler.compile(argument, domain),
            None => further.next().map(Expr::Slot),
        };
        if let Some(compared) = compared {
            return Some(Expr::Equal(Box::new([next(self, compared)?, next(self, compared)?])));
        }
        let slot = match self.env.node(head) {
            Node::Bound(index) => (*self.binders.iter().rev().nth(index as usize)?)?,
            Node::Local(..) => self.locals.iter().position(|&local| local == head)?,
            _ => {
                let symbols = &self.language.symbols;
                let number = symbols.iter().position(|symbol| symbol.constant == head)?;
                let arguments = symbols[number].inputs.iter().map(|&input| next(self, input));
                let arguments = arguments.collect::<Option<_>>()?;
                return (symbols[number].result == domain)
                    .then_some(Expr::Table(number, arguments));
            }
        };
        let (mut called, mut has) = (Expr::Slot(slot), self.slots[slot]);
        while let Domain::Function(from, to) = self.language.domains[has].0 {
            (called, has) = (Expr::Call(has, Box::new([called, next(self, from)?])), to);
        }
        (has == domain).then_some(called)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, State, engine};

    fn compiled(statement: &str) -> String {
        let State { engine, mut mover, goal, .. } = State::posed(engine(NAT), statement);
        let language = Language::new(&engine.calculus, &mut mover.env);
        format!("{:?}", Compiler::new(&language, &mover.env, &[]).unwrap().compile(goal, TRUTH))
    }

    #[test]
    fn variables_take_slots_and_hypotheses_take_none() {
        assert_eq!(
            compiled("[('a : nat) -> (= 'a z) -> ('b : nat) -> (= (s 'b) 'a)]"),
            "Some(Forall(1, Implies([Equal([Slot(0), Table(0, [])]), \
             Forall(1, Equal([Table(1, [Slot(1)]), Slot(0)]))])))"
        );
        assert_eq!(compiled("[('t : type) -> ('a : 't) -> (= 'a 'a)]"), "None");
    }
}
