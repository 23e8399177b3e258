//! From terms and propositions to code.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{CaseTree, Terms};
use rustc_hash::FxHashMap;

use super::code::{
    All, Case, Choice, ConstructorId, Expr, FALSE, Operation, Routine, Slot, TRUE, Ty,
};
use super::sorts::Sorts;

/// In kernel nodes. A larger term is not compiled.
const MAX_SIZE: u32 = 1 << 16;
/// For a hypothesis with one, two, three or more variables: how many terms each is tried on, and
/// how many parts of values.
const INSTANCES: [usize; 4] = [16, 6, 3, 1];

/// What the theory's sorts and constants stand for.
pub struct Language {
    pub sorts: Sorts,
    pub meanings: FxHashMap<Term, Meaning>,
    pub types: FxHashMap<Term, Ty>,
    pub equality: Option<Term>,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Constructor(ConstructorId),
    Routine {
        number: u32,
        arity: u32,
    },
    Open(Ty),
    /// A proposition from which anything follows.
    Absurd,
    Integer(i64),
    Operation(Operation),
    /// Its argument times the first, plus the second.
    Linear(i64, i64),
}

/// Compiles one routine.
pub struct Compiler<'a> {
    pub language: &'a Language,
    pub env: &'a Env,
    pub locals: Vec<(Term, Slot)>,
    /// For each enclosing binder, innermost last. One of a proof has no slot.
    pub bound: Vec<Option<Slot>>,
    pub slots: u32,
}

impl<'a> Compiler<'a> {
    pub fn new(language: &'a Language, env: &'a Env, parameters: &[Term]) -> Self {
        let (locals, slots) = (parameters.iter().copied().zip(0..).collect(), parameters.len());
        Compiler { language, env, locals, bound: Vec::new(), slots: slots as u32 }
    }

    pub fn take_slots(&mut self, count: usize) -> Slot {
        self.slots += count as u32;
        self.slots - count as u32
    }

    pub fn ty(&self, term: Term) -> Option<Ty> {
        self.language.sorts.ty(self.env, term)
    }

    /// `None` if it has a part without a meaning.
    pub fn term(&mut self, term: Term) -> Option<Expr> {
        (self.env.size(term) <= MAX_SIZE).then_some(())?;
        match self.env.node(term) {
            Node::Sort(_) => None,
            Node::Bound(index) => {
                self.bound.iter().rev().nth(index as usize).copied()?.map(Expr::Variable)
            }
            Node::Local(..) => {
                let found = self.locals.iter().rev().find(|(local, _)| *local == term);
                found.map(|&(_, slot)| Expr::Variable(slot))
            }
            Node::Lam(domain, body) => self.ty(domain).and(self.lambda(|this| this.term(body))),
            Node::Pi(domain, body) => {
                let Some(ty) = self.ty(domain) else {
                    return self.implication(domain, |this| this.term(body));
                };
                let predicate = self.lambda(|this| this.term(body))?;
                Some(self.all(ty, predicate, 0, |mut instances| {
                    instances.push(Expr::Any(ty));
                    (instances, Expr::CannotTell)
                }))
            }
            Node::Const(_) | Node::App(..) => self.application(term),
        }
    }

    /// As [`Self::term`], but a quantifier that cannot be decided is tried on the terms `at_hand`,
    /// on small values and on the parts of the case's values, and then taken to hold.
    pub fn hypothesis(&mut self, term: Term, at_hand: &[(Ty, Expr)]) -> Option<Expr> {
        let (mut rest, mut variables) = (term, 0);
        while let Node::Pi(domain, body) = self.env.node(rest) {
            (rest, variables) = (body, variables + self.ty(domain).is_some() as usize);
        }
        self.guessed(term, at_hand, INSTANCES[variables.clamp(1, INSTANCES.len()) - 1])
    }

    fn guessed(&mut self, term: Term, at_hand: &[(Ty, Expr)], each: usize) -> Option<Expr> {
        let Node::Pi(domain, body) = self.env.node(term) else { return self.term(term) };
        let Some(ty) = self.ty(domain) else {
            return self.implication(domain, |this| this.guessed(body, at_hand, each));
        };
        let predicate = self.lambda(|this| this.guessed(body, at_hand, each))?;
        Some(self.all(ty, predicate, each, |mut samples| {
            let fitting = at_hand.iter().filter(|(other, _)| *other == ty);
            let mut instances: Vec<Expr> = fitting.map(|it| it.1.clone()).take(each).collect();
            samples.truncate((each - instances.len()).max((each > 1) as usize));
            instances.extend(samples);
            (instances, Expr::Relying(Choice::Instances, Box::new(Expr::constant(TRUE))))
        }))
    }

    /// `missing` is the value where no branch applies.
    pub fn tree(&mut self, tree: &CaseTree, missing: &Expr) -> Expr {
        let split = |this: &mut Self, on: Term, arms: &[peano_syntax::Arm]| {
            let Meaning::Constructor(first) = *this.language.meanings.get(&arms[0].constructor)?
            else {
                return None;
            };
            let (on, outer) = (this.term(on)?, this.locals.len());
            let (fields, mut most) = (this.slots, this.slots);
            let arm = |arm: &peano_syntax::Arm| {
                this.slots = fields + arm.fields.len() as u32;
                this.locals.extend(arm.fields.iter().copied().zip(fields..));
                let body = this.tree(&arm.tree, missing);
                this.locals.truncate(outer);
                most = most.max(this.slots);
                body
            };
            let arms = arms.iter().map(arm).collect();
            this.slots = most;
            Some(Expr::Case(Box::new(Case { on, first, fields, arms })))
        };
        let compiled = match tree {
            CaseTree::Missing => Some(missing.clone()),
            CaseTree::Leaf(term) => self.term(*term),
            CaseTree::Split { on, arms } => split(self, *on, arms),
        };
        compiled.unwrap_or(Expr::CannotTell)
    }

    /// Over all members of `ty` if they are few. If not, `partly` is given some, and `parts` are added.
    fn all(
        &self,
        ty: Ty,
        predicate: Expr,
        parts: usize,
        partly: impl FnOnce(Vec<Expr>) -> (Vec<Expr>, Expr),
    ) -> Expr {
        let ((instances, otherwise), parts) = match self.language.sorts.members(ty) {
            Some(members) => ((members, Expr::constant(TRUE)), 0),
            None => (partly(self.language.sorts.samples(ty)), parts),
        };
        let all = Expr::All(Box::new(All { predicate, instances, parts: (parts, ty), otherwise }));
        match self.language.sorts.may_hold_elements(ty.sort) {
            true => Expr::Relying(Choice::SmallDomains, Box::new(all)),
            false => all,
        }
    }

    fn implication(
        &mut self,
        condition: Term,
        rest: impl FnOnce(&mut Self) -> Option<Expr>,
    ) -> Option<Expr> {
        let condition = self.term(condition)?;
        self.bound.push(None);
        let rest = rest(self);
        self.bound.pop();
        Some(Expr::when(condition, rest?, Expr::constant(TRUE)))
    }

    /// It takes all slots so far, under their own numbers, and then its argument.
    fn lambda(&mut self, body: impl FnOnce(&mut Self) -> Option<Expr>) -> Option<Expr> {
        let outer = self.take_slots(1);
        self.bound.push(Some(outer));
        let body = body(self);
        self.bound.pop();
        let slots = std::mem::replace(&mut self.slots, outer);
        let routine = Routine { arity: outer + 1, slots, body: body? };
        Some(Expr::Closure(Box::new((routine, (0..outer).map(Expr::Variable).collect()))))
    }

    fn application(&mut self, term: Term) -> Option<Expr> {
        let (head, arguments) = self.env.spine(term);
        if Some(head) == self.language.equality {
            let &[_, left, right] = &arguments[..] else { return None };
            return Some(Expr::Equal(Box::new([self.term(left)?, self.term(right)?])));
        }
        let mut arguments: Vec<Expr> =
            arguments.iter().map(|&argument| self.term(argument)).collect::<Option<_>>()?;
        if !matches!(self.env.node(head), Node::Const(_)) {
            return Some(self.term(head)?.applied(arguments));
        }
        let meaning = *self.language.meanings.get(&head)?;
        let arity = match meaning {
            Meaning::Constructor(id) => self.language.sorts.constructor(id).fields.len() as u32,
            Meaning::Routine { arity, .. } => arity,
            Meaning::Open(_) | Meaning::Absurd | Meaning::Integer(_) => 0,
            Meaning::Linear(..) => 1,
            Meaning::Operation(_) => 2,
        };
        if arguments.len() < arity as usize {
            let body = saturated(head, meaning, (0..arity).map(Expr::Variable).collect())?;
            let routine = Routine { arity, slots: arity, body };
            return Some(Expr::Closure(Box::new((routine, arguments.into()))));
        }
        let further = arguments.split_off(arity as usize);
        Some(saturated(head, meaning, arguments)?.applied(further))
    }
}

fn saturated(head: Term, meaning: Meaning, mut arguments: Vec<Expr>) -> Option<Expr> {
    Some(match meaning {
        Meaning::Constructor(id) => Expr::Construct(id, arguments.into()),
        Meaning::Routine { number, .. } => Expr::Call(number, arguments.into()),
        Meaning::Open(ty) => Expr::Open(head, ty),
        Meaning::Absurd => Expr::constant(FALSE),
        Meaning::Integer(value) => Expr::Integer(value),
        Meaning::Operation(operation) => {
            let right = arguments.pop()?;
            Expr::arithmetic(operation, arguments.pop()?, right)
        }
        Meaning::Linear(factor, offset) => {
            let scaled =
                Expr::arithmetic(Operation::Multiply, arguments.pop()?, Expr::Integer(factor));
            Expr::arithmetic(Operation::Add, scaled, Expr::Integer(offset))
        }
    })
}
