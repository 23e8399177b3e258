//! A claim as one routine, which says what a case makes of it.

use peano_kernel::{Env, Node, Term};
use peano_syntax::Terms;

use super::code::{Expr, Routine, Ty};
use super::compile::{Compiler, Language};
use crate::theory::Claim;

/// What the routine gives.
pub const SKIPS: i64 = 0;
pub const PASSES: i64 = 1;
pub const FAILS: i64 = 2;

/// So many of a claim's terms are instances for its quantified hypotheses.
const MAX_AT_HAND: usize = 48;

pub struct Query {
    pub routine: Routine,
    /// Those of the claim's variables, and then of those that its goal quantifies.
    pub types: Vec<Ty>,
    /// It leaves out hypotheses, so that its failures must be confirmed.
    pub is_partial: bool,
}

/// How much of a claim is evaluated, and in which order.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    /// Without the quantified hypotheses, and those that have no meaning.
    Plain,
    /// Once the goal has failed, the quantified hypotheses must hold, and these premises.
    Whole(&'a [Term]),
    /// As `Whole`, with the goal first and the other hypotheses in reverse.
    Backwards(&'a [Term]),
}

impl Query {
    pub fn new(language: &Language, env: &Env, claim: &Claim, scope: Scope) -> Option<Self> {
        let variables = claim.variables(env);
        let mut compiler = Compiler::new(language, env, &variables);
        let types = variables.iter().map(|&local| compiler.ty(env.type_of_local(local)));
        let mut types: Vec<Ty> = types.collect::<Option<_>>()?;

        // Each hypothesis, with the number of the goal's binders that enclose it.
        let mut hypotheses: Vec<(Term, usize)> =
            claim.hypotheses.iter().map(|&it| (it, 0)).collect();
        let (mut goal, mut binders) = (claim.goal, Vec::new());
        while let Node::Pi(domain, body) = env.node(goal) {
            let ty = compiler.ty(domain);
            hypotheses.extend(ty.is_none().then_some((domain, binders.len())));
            binders.push(ty.map(|_| compiler.take_slots(1)));
            types.extend(ty);
            goal = body;
        }

        let (mut early, mut late) = (Vec::new(), Vec::new());
        for (hypothesis, depth) in hypotheses {
            compiler.bound = binders[..depth].to_vec();
            let is_plain = !is_quantified(&compiler, hypothesis);
            match is_plain.then(|| compiler.term(hypothesis)).flatten() {
                Some(compiled) => early.push(compiled),
                None => late.push((hypothesis, depth)),
            }
        }
        compiler.bound = binders.clone();
        let conclusion = compiler.term(goal)?;

        let mut last = Vec::new();
        if let Scope::Whole(premises) | Scope::Backwards(premises) = scope {
            let mut at_hand: Vec<_> =
                types.iter().copied().zip((0..).map(Expr::Variable)).collect();
            if !late.is_empty() {
                let mut seen = Vec::new();
                for part in [goal].into_iter().chain(claim.hypotheses.iter().copied()) {
                    collect_terms(&mut compiler, part, &mut seen, &mut at_hand);
                    compiler.bound.clear();
                }
            }
            for (hypothesis, depth) in late.drain(..) {
                compiler.bound = binders[..depth].to_vec();
                last.push(compiler.hypothesis(hypothesis, &at_hand)?);
            }
            for &premise in premises {
                last.push(compiler.term(premise)?);
            }
        }

        let failure = given(last, Expr::Integer(FAILS));
        let body = if let Scope::Backwards(_) = scope {
            early.reverse();
            Expr::when(conclusion, Expr::Integer(SKIPS), given(early, failure))
        } else {
            given(early, Expr::when(conclusion, Expr::Integer(PASSES), failure))
        };
        let routine = Routine { arity: types.len() as u32, slots: compiler.slots, body };
        Some(Query { routine, types, is_partial: !late.is_empty() })
    }

    /// It fails where the premises hold.
    pub fn against(language: &Language, env: &Env, premises: &[Term]) -> Option<Self> {
        let mut compiler = Compiler::new(language, env, &[]);
        let premises = premises.iter().map(|&it| compiler.term(it)).collect::<Option<_>>()?;
        let body = given(premises, Expr::Integer(FAILS));
        let routine = Routine { arity: 0, slots: compiler.slots, body };
        Some(Query { routine, types: Vec::new(), is_partial: false })
    }
}

fn given(conditions: Vec<Expr>, then: Expr) -> Expr {
    let guard = |rest, condition| Expr::when(condition, rest, Expr::Integer(SKIPS));
    conditions.into_iter().rev().fold(then, guard)
}

fn is_quantified(compiler: &Compiler, term: Term) -> bool {
    matches!(compiler.env.node(term), Node::Pi(domain, body)
        if compiler.ty(domain).is_some() || is_quantified(compiler, domain) || is_quantified(compiler, body))
}

/// Adds the applications within `term` that are under no binder, the smaller first.
fn collect_terms(
    compiler: &mut Compiler,
    term: Term,
    seen: &mut Vec<Term>,
    found: &mut Vec<(Ty, Expr)>,
) {
    if found.len() >= MAX_AT_HAND || seen.contains(&term) {
        return;
    }
    seen.push(term);
    let (head, arguments) = compiler.env.spine(term);
    arguments.iter().for_each(|&argument| collect_terms(compiler, argument, seen, found));
    let ty = match compiler.env.node(head) {
        Node::Local(_, ty) if !arguments.is_empty() => compiler.ty(ty),
        _ => compiler.language.types.get(&head).copied(),
    };
    let ty = ty.map(|ty| Ty { arity: ty.arity - arguments.len() as u16, ..ty });
    found.extend(ty.and_then(|ty| Some((ty, compiler.term(term)?))));
}
