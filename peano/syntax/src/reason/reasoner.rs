//! The state of one step.

use std::sync::Arc;

use peano_kernel::{Env, Equality, Term};
use rustc_hash::FxHashMap;

use super::law::{Law, Lemmas};
use super::order::{MAX_COMPARED_SIZE, Order};
use super::subgoal::{Fact, Subgoal, assumption};
use crate::signature::{Integers, Roles, Signature};
use crate::tactic::{Equation, Terms};

/// How deep the conditions of lemmas and hypotheses may rest on further conditional ones.
pub(super) const MAX_CONDITIONS: usize = 2;

#[derive(Clone, Copy, Debug)]
pub struct Mode {
    /// Whether to build proof terms. What a step leaves is the same either way.
    pub proves: bool,
    /// What one step may spend, in rewrites and in tries at conditional rules.
    pub work: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The step does not fit the goal.
    Unfit,
    /// Rewriting went on too long or made too large a term, as when lemmas undo each other.
    Exhausted,
}

pub(super) type Outcome<T> = Result<T, Refusal>;

/// A term that is equal to an earlier one. Without a proof it is that term.
#[derive(Clone, Copy)]
pub(super) struct Equal {
    pub term: Term,
    pub proof: Option<Term>,
}

pub struct Reasoner<'a> {
    pub env: &'a mut Env,
    pub(super) signature: &'a Signature,
    pub(super) roles: &'a Roles,
    pub(super) equality: Equality,
    pub(super) integers: Option<&'a Integers>,
    pub(super) lemmas: &'a Lemmas,
    pub(super) mode: Mode,
    pub(super) work_left: u32,
    /// The variables of the goal that is being simplified.
    pub(super) in_scope: Vec<Term>,
    /// The hypotheses in force.
    pub(super) assumed: Vec<Arc<Law>>,
    /// Under those, for each depth of conditions. A rule that never applies thus changes nothing,
    /// and a script need not cite it.
    pub(super) normal_forms: [FxHashMap<Term, Equal>; MAX_CONDITIONS + 1],
    /// Likewise, what rules say of each integer term.
    pub(super) instances: [FxHashMap<Term, Vec<Fact>>; MAX_CONDITIONS + 1],
    pub(super) conditions: usize,
    pub(super) nesting: usize,
    /// The number of the next new local.
    pub(super) free: u32,
    /// An equation that is left with no hypothesis is turned towards its simpler side.
    pub(super) orients: bool,
    /// The goals that the step leaves so far.
    pub(super) left: Vec<Term>,
    /// The lemmas that have applied, in order of first use.
    pub(super) used: Vec<Term>,
    /// Over all steps.
    pub rewrites: u64,
}

impl<'a> Reasoner<'a> {
    /// Nothing if the theory has no equality.
    pub fn new(
        env: &'a mut Env,
        signature: &'a Signature,
        lemmas: &'a Lemmas,
        mode: Mode,
    ) -> Option<Self> {
        Some(Reasoner {
            roles: signature.roles(env),
            equality: *signature.equality()?,
            integers: signature.program().integers(),
            env,
            signature,
            lemmas,
            mode,
            work_left: mode.work,
            in_scope: Vec::new(),
            assumed: Vec::new(),
            normal_forms: Default::default(),
            instances: Default::default(),
            conditions: 0,
            nesting: 0,
            free: 1,
            orients: false,
            left: Vec::new(),
            used: Vec::new(),
            rewrites: 0,
        })
    }

    /// Forgets the last step.
    pub(super) fn start(&mut self, goal: &Subgoal) {
        (self.work_left, self.conditions, self.nesting, self.free) =
            (self.mode.work, 0, 0, goal.free);
        self.assumed.clear();
        self.left.clear();
        self.used.clear();
        self.forget_normal_forms();
    }

    /// By the last step.
    /// Comparing large terms takes as long as many rewrites, since it is quadratic in their size.
    pub(super) fn spend_on_comparing(&mut self, term: Term) -> Outcome<()> {
        let work = (self.env.size(term).min(MAX_COMPARED_SIZE) / 64).pow(2);
        self.work_left = self.work_left.checked_sub(work).ok_or(Refusal::Exhausted)?;
        Ok(())
    }

    pub fn work_spent(&self) -> u32 {
        self.mode.work - self.work_left
    }

    pub(super) fn spend(&mut self) -> Outcome<()> {
        self.work_left = self.work_left.checked_sub(1).ok_or(Refusal::Exhausted)?;
        Ok(())
    }

    pub(super) fn forget_normal_forms(&mut self) {
        self.normal_forms.iter_mut().filter(|each| !each.is_empty()).for_each(FxHashMap::clear);
        self.instances.iter_mut().filter(|each| !each.is_empty()).for_each(FxHashMap::clear);
    }

    pub(super) fn order(&self) -> Order<'_> {
        Order { env: self.env, signature: self.signature, roles: self.roles }
    }

    pub(super) fn law(&self, fact: Fact) -> Arc<Law> {
        Arc::new(Law::new(&self.order(), fact, false))
    }

    pub(super) fn assume_only(&mut self, facts: &[Fact]) {
        self.assumed = facts.iter().map(|&fact| self.law(fact)).collect();
        self.forget_normal_forms();
    }

    pub(super) fn note_use(&mut self, law: &Law) {
        let is_lemma = || !self.assumed.iter().any(|own| std::ptr::eq(&**own, law));
        if !self.used.contains(&law.fact.proof) && is_lemma() {
            self.used.push(law.fact.proof);
        }
    }

    pub(super) fn sides(&self, claim: Term) -> Option<Equation> {
        Equation::of(self.env, &self.equality, claim)
    }

    pub(super) fn claim(&mut self, sides: Equation) -> Term {
        sides.term(self.env, &self.equality)
    }

    pub(super) fn equation(&mut self, left: Term, right: Term) -> Equation {
        Equation::between(self.env, left, right)
    }

    pub(super) fn assume(&mut self, claim: Term) -> Fact {
        Fact { claim, proof: assumption(self.env, claim) }
    }

    pub(super) fn new_variable(&mut self, ty: Term) -> Term {
        self.free += 1;
        self.env.local(self.free - 1, ty)
    }

    pub(super) fn open(&mut self, statement: Term) -> Subgoal {
        let goal = Subgoal::open_from(self.env, self.signature, statement, self.free);
        self.free = goal.free;
        goal
    }

    /// Leaves the goal that `conclusion` follows from `facts`, and gives its assumed proof.
    pub(super) fn leave(&mut self, variables: &[Term], facts: &[Fact], conclusion: Term) -> Term {
        let claims: Vec<Term> = facts.iter().map(|fact| fact.claim).collect();
        let (statement, mut arguments) = Subgoal::close(self.env, variables, &claims, conclusion);
        if !self.left.contains(&statement) {
            self.left.push(statement);
        }
        arguments.extend(facts.iter().map(|fact| fact.proof));
        self.proving(|own| {
            let assumed = assumption(own.env, statement);
            own.env.apps(assumed, &arguments)
        })
    }

    /// What `build` gives if proofs are wanted, and else a term that stands for any.
    #[inline]
    pub(super) fn proving(&mut self, build: impl FnOnce(&mut Self) -> Term) -> Term {
        if self.mode.proves { build(self) } else { Env::KIND }
    }

    pub(super) fn abstracted(&mut self, locals: &[Term], proof: Term) -> Term {
        self.proving(|own| own.env.lambdas(locals, proof))
    }

    pub(super) fn applied(&mut self, proof: Term, arguments: &[Term]) -> Term {
        self.proving(|own| own.env.apps(proof, arguments))
    }

    /// `proof`, with the proof of `fact` for its assumption.
    pub(super) fn discharged(&mut self, proof: Term, fact: Fact) -> Term {
        self.proving(|own| {
            let assumed = assumption(own.env, fact.claim);
            own.env.substitute(proof, &[(assumed, fact.proof)])
        })
    }
}
