//! A theory's sorts and symbols as a finite model sees them, and statements compiled over those.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Role, Telescope, Terms};
use smallvec::SmallVec;

use crate::calculus::Calculus;

/// An index into [`Language::kinds`].
pub type KindId = usize;
pub const TRUTH: KindId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Truth,
    /// A declared type.
    Sort,
    Function(KindId, KindId),
}

/// A constant, which a model gives a table.
pub struct Symbol {
    pub constant: Term,
    pub name: String,
    pub inputs: Vec<KindId>,
    pub result: KindId,
}

pub struct Language {
    /// Each with its type and its name. A function's parts come before it.
    pub kinds: Vec<(Kind, Term, String)>,
    pub symbols: Vec<Symbol>,
    eq: Option<Term>,
}

/// Truth is 0 or 1, an element is its number, and a function is its table read as digits.
#[derive(Debug)]
pub enum Expr {
    Slot(usize),
    Table(usize, Vec<Expr>),
    /// A function of this kind, and its argument.
    Call(KindId, Box<[Expr; 2]>),
    Equal(Box<[Expr; 2]>),
    Implies(Box<[Expr; 2]>),
    /// Over this kind, in the next slot.
    Forall(KindId, Box<Expr>),
    /// A function of this kind, of the next slot.
    Lambda(KindId, Box<Expr>),
}

impl Language {
    pub fn new(calculus: &Calculus, env: &mut Env) -> Self {
        let eq = calculus.equality().map(|equality| equality.eq);
        let kinds = vec![(Kind::Truth, Env::PROP, "prop".to_owned())];
        let mut language = Language { kinds, symbols: Vec::new(), eq };
        for declared in calculus.signature.declarations().iter().filter(|d| d.role == Role::Assumed)
        {
            let (constant, name) = (declared.constant, declared.name.clone());
            if declared.ty == Env::TYPE {
                language.kinds.push((Kind::Sort, constant, name));
                continue;
            }
            let telescope = Telescope::new(env, declared.ty);
            let types =
                telescope.inputs.iter().map(|input| input.ty).chain([telescope.conclusion()]);
            // This also lists the kinds of functions that axioms quantify over.
            let kinds: Vec<_> = types.map(|ty| language.add_kind(calculus, env, ty.term)).collect();
            if let Some(mut inputs) = kinds.into_iter().collect::<Option<Vec<_>>>()
                && let Some(result) = inputs.pop()
            {
                language.symbols.push(Symbol { constant, name, inputs, result });
            }
        }
        language
    }

    fn kind(&self, ty: Term) -> Option<KindId> {
        self.kinds.iter().position(|&(_, known, _)| known == ty)
    }

    fn add_kind(&mut self, calculus: &Calculus, env: &Env, ty: Term) -> Option<KindId> {
        self.kind(ty).or_else(|| {
            let Node::Pi(domain, body) = env.node(ty) else { return None };
            let (from, to) =
                (self.add_kind(calculus, env, domain)?, self.add_kind(calculus, env, body)?);
            self.kinds.push((Kind::Function(from, to), ty, calculus.show(env, ty)));
            Some(self.kinds.len() - 1)
        })
    }
}

/// Compiles terms in normal form. It gives `None` for what no finite table can interpret: types as
/// values, types that depend on values, and proofs as arguments.
pub struct Compiler<'a> {
    language: &'a Language,
    env: &'a Env,
    /// The locals, which take the first slots.
    locals: &'a [Term],
    pub slots: Vec<KindId>,
    /// The slot of each enclosing binder, innermost last; none for a proof.
    binders: Vec<Option<usize>>,
}

impl<'a> Compiler<'a> {
    pub fn new(language: &'a Language, env: &'a Env, locals: &'a [Term]) -> Option<Self> {
        let slots = locals.iter().map(|&local| language.kind(env.type_of_local(local)));
        Some(Compiler {
            language,
            env,
            locals,
            slots: slots.collect::<Option<_>>()?,
            binders: Vec::new(),
        })
    }

    pub fn compile(&mut self, term: Term, kind: KindId) -> Option<Expr> {
        match (self.env.node(term), self.language.kinds[kind].0) {
            (Node::Pi(domain, body), Kind::Truth) => match self.language.kind(domain) {
                Some(over) => {
                    Some(Expr::Forall(over, Box::new(self.under(Some(over), body, TRUTH)?)))
                }
                None => {
                    let premise = self.compile(domain, TRUTH)?;
                    Some(Expr::Implies(Box::new([premise, self.under(None, body, TRUTH)?])))
                }
            },
            (Node::Lam(_, body), Kind::Function(from, to)) => {
                Some(Expr::Lambda(kind, Box::new(self.under(Some(from), body, to)?)))
            }
            _ => self.application(term, kind, SmallVec::new()),
        }
    }

    pub fn kind_of(&self, ty: Term) -> Option<KindId> {
        self.language.kind(ty)
    }

    fn under(&mut self, bound: Option<KindId>, body: Term, kind: KindId) -> Option<Expr> {
        let outer = self.slots.len();
        self.binders.push(bound.map(|_| outer));
        self.slots.extend(bound);
        let compiled = self.compile(body, kind);
        self.binders.pop();
        self.slots.truncate(outer);
        compiled
    }

    /// `term` applied to the slots `further`. A partial application becomes a function.
    fn application(
        &mut self,
        term: Term,
        kind: KindId,
        mut further: SmallVec<[usize; 2]>,
    ) -> Option<Expr> {
        if let Kind::Function(from, to) = self.language.kinds[kind].0 {
            further.push(self.slots.len());
            self.slots.push(from);
            let body = self.application(term, to, further);
            self.slots.pop();
            return Some(Expr::Lambda(kind, Box::new(body?)));
        }
        let (head, arguments) = self.env.spine(term);
        let (mut written, mut further) = (arguments.into_iter(), further.into_iter());
        let compared = if Some(head) == self.language.eq {
            Some(self.language.kind(written.next()?)?)
        } else {
            None
        };
        let mut next = |compiler: &mut Self, kind| match written.next() {
            Some(argument) => compiler.compile(argument, kind),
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
                return (symbols[number].result == kind).then_some(Expr::Table(number, arguments));
            }
        };
        let (mut called, mut has) = (Expr::Slot(slot), self.slots[slot]);
        while let Kind::Function(from, to) = self.language.kinds[has].0 {
            (called, has) = (Expr::Call(has, Box::new([called, next(self, from)?])), to);
        }
        (has == kind).then_some(called)
    }
}
