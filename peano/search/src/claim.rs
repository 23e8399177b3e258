//! A statement with its inputs introduced, in which form it is tested and reshaped.

use peano_kernel::{Env, Term};
use peano_syntax::Terms;

use crate::moves::Mover;
use crate::state::{Context, Entry};

/// Its variables are the locals that occur in it. All its terms are in normal form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    pub hypotheses: Vec<Term>,
    pub goal: Term,
}

impl Claim {
    pub fn open(env: &mut Env, statement: Term) -> Self {
        let (context, goal) = introduce_all(env, statement);
        Claim::of_state(&context, goal)
    }

    pub fn of_state(context: &Context, goal: Term) -> Self {
        Claim { hypotheses: context.facts().map(|(claim, _)| claim).collect(), goal }
    }

    pub fn parts(&self) -> impl Iterator<Item = Term> {
        self.hypotheses.iter().copied().chain([self.goal])
    }

    pub fn map(&self, mut change: impl FnMut(Term) -> Term) -> Self {
        let hypotheses = self.hypotheses.iter().map(|&part| change(part)).collect();
        Claim { hypotheses, goal: change(self.goal) }
    }

    pub fn without(&self, hypothesis: usize) -> Self {
        let mut smaller = self.clone();
        smaller.hypotheses.remove(hypothesis);
        smaller
    }

    /// In order of first occurrence.
    pub fn variables(&self, env: &Env) -> Vec<Term> {
        let mut variables = Vec::new();
        self.parts().for_each(|part| env.collect_locals(part, &mut variables));
        variables
    }

    pub fn close(&self, env: &mut Env) -> Term {
        let body = self.hypotheses.iter().rev().fold(self.goal, |rest, &first| env.pi(first, rest));
        self.variables(env).into_iter().rev().fold(body, |rest, local| env.forall(local, rest))
    }
}

pub fn introduce_all(env: &mut Env, mut goal: Term) -> (Context, Term) {
    let mut context = Context::default();
    while let Some((local, rest)) = context.introduce(env, goal) {
        (context, goal) = (context.with(Entry::of(env, local)), rest);
    }
    (context, goal)
}

impl Mover {
    /// Whether one move proves `statement` once its inputs are introduced.
    pub fn is_immediate(&mut self, statement: Term) -> bool {
        let (context, goal) = introduce_all(&mut self.env, statement);
        context.known(&self.calculus, &mut self.env, goal).is_some()
            || self.moves(&context, goal).list.iter().any(|offer| offer.step.closes)
    }
}
