//! Proofs as trees of steps. They are minimised as they are built.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Terms, visit_arguments};

use crate::moves::{Effect, Step, intro_step};
use crate::theory::{Entry, assumption};

#[derive(Clone)]
pub enum Reason {
    /// The goal closes by itself, with this proof.
    Known(Term),
    Step(Step),
}

impl Reason {
    /// That of a step that does work.
    pub fn rule(&self) -> Option<Term> {
        match self {
            Reason::Step(step) if step.kind.effect != Effect::Introduce => Some(step.rule),
            _ => None,
        }
    }

    fn term(&self) -> Term {
        let (Reason::Known(term) | Reason::Step(Step { term, .. })) = self;
        *term
    }

    /// What it brings into its children's context.
    fn adds(&self) -> Option<Term> {
        let Reason::Step(step) = self else { return None };
        step.addition.map(Entry::term)
    }
}

#[derive(Clone)]
pub struct Derivation {
    pub goal: Term,
    pub reason: Reason,
    pub children: Vec<Derivation>,
    /// The variables and assumptions that it needs from its context.
    pub needs: Vec<Term>,
    /// How many of its steps use a rule.
    pub work: u32,
}

impl Derivation {
    pub fn known(env: &mut Env, goal: Term, proof: Term) -> Self {
        Derivation::minimised(env, goal, Reason::Known(proof), Vec::new())
    }

    /// The derivation by `step`; or, if a part of it proves the same goal without what the steps
    /// above that part add, the part alone. That drops unused facts and needless case splits.
    pub fn new(env: &mut Env, goal: Term, step: Step, children: Vec<Derivation>) -> Self {
        Derivation::minimised(env, goal, Reason::Step(step), children)
    }

    fn minimised(env: &mut Env, goal: Term, reason: Reason, children: Vec<Derivation>) -> Self {
        let (added, mut needs) = (reason.adds(), Vec::new());
        env.collect_locals(goal, &mut needs);
        let mut used = Vec::new();
        env.collect_locals(reason.term(), &mut used);
        if matches!(&reason, Reason::Step(step) if step.kind.effect.has_subgoals()) {
            used.retain(|&local| children.iter().all(|child| assumption(env, child.goal) != local));
        }
        for &local in used.iter().chain(children.iter().flat_map(|child| &child.needs)) {
            if Some(local) != added && !needs.contains(&local) {
                needs.push(local);
            }
        }
        let work =
            reason.rule().is_some() as u32 + children.iter().map(|child| child.work).sum::<u32>();
        let whole = Derivation { goal, reason, children, needs, work };
        whole.shortcut(env, goal, &mut Vec::new()).cloned().unwrap_or(whole)
    }

    fn shortcut(&self, env: &Env, goal: Term, added: &mut Vec<Term>) -> Option<&Derivation> {
        let outer = added.len();
        added.extend(self.reason.adds());
        let parts = self.children.iter().filter_map(|child| {
            let stands_alone =
                child.goal == goal && !added.iter().any(|&term| child.uses(env, term));
            if stands_alone { Some(child) } else { child.shortcut(env, goal, added) }
        });
        let best = parts.min_by_key(|part| part.work);
        added.truncate(outer);
        best
    }

    /// Whether it needs a local, or mentions a constructed object.
    fn uses(&self, env: &Env, term: Term) -> bool {
        if matches!(env.node(term), Node::Local(..)) {
            return self.needs.contains(&term);
        }
        self.any_reason(&mut |reason| {
            let mut found = false;
            visit_arguments(env, reason.term(), &mut |part, _| found |= part == term);
            found
        })
    }

    pub fn any_reason(&self, test: &mut impl FnMut(&Reason) -> bool) -> bool {
        test(&self.reason) || self.children.iter().any(|child| child.any_reason(test))
    }

    /// The same proof, of its goal quantified over just what it needs: the variables in order of
    /// first occurrence, then the hypotheses.
    pub fn closed(self, env: &mut Env) -> Derivation {
        let (hypotheses, variables): (Vec<Term>, Vec<Term>) = self
            .needs
            .iter()
            .partition(|&&local| assumption(env, env.type_of_local(local)) == local);
        let mut inputs = Vec::new();
        let claims = hypotheses.iter().map(|&local| env.type_of_local(local));
        for term in claims.chain([self.goal]).chain(variables).chain(hypotheses.iter().copied()) {
            env.collect_locals(term, &mut inputs);
        }
        self.closed_over(env, &inputs)
    }

    /// The same proof, of its goal quantified over these locals.
    pub fn closed_over(self, env: &mut Env, inputs: &[Term]) -> Derivation {
        inputs.iter().rev().fold(self, |body, &local| {
            let (goal, step) = (env.forall(local, body.goal), intro_step(env, local));
            Derivation::new(env, goal, step, vec![body])
        })
    }

    pub fn term(&self, env: &mut Env) -> Term {
        let proofs: Vec<Term> = self.children.iter().map(|child| child.term(env)).collect();
        let discharge = |env: &mut Env, user: Term, claim: Term, proof: Term| {
            let assumed = assumption(env, claim);
            let body = env.abstract_over(user, assumed);
            env.instantiate(body, proof)
        };
        let Reason::Step(Step { kind, term, addition, .. }) = self.reason else {
            return self.reason.term();
        };
        match (kind.effect, addition) {
            (Effect::Introduce, _) => env.lambda(term, proofs[0]),
            (Effect::Replace, _) => env.app(term, proofs[0]),
            (Effect::Split | Effect::Reduce, _) => (self.children.iter().zip(proofs))
                .fold(term, |user, (child, proof)| discharge(env, user, child.goal, proof)),
            (_, Some(Entry::Fact { claim, .. })) => discharge(env, proofs[0], claim, term),
            _ => proofs[0],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{State, WEATHER};

    /// Shows `wet` from `rain`, and then closes the goal by what is known.
    fn after_showing(statement: &str) -> (u32, String) {
        let mut state = State::new(WEATHER, statement);
        let shown =
            state.moves().into_iter().find(|each| each.effect() == Effect::AddFact).unwrap();
        let (calculus, env, claim) = state.parts();
        let (step, proof) =
            (shown.justified(&calculus, env, claim.goal), assumption(env, claim.goal));
        let last = Derivation::known(env, claim.goal, proof);
        let closed = Derivation::new(env, claim.goal, step.unwrap(), vec![last]).closed(env);
        let term = closed.term(env);
        assert!(env.theorem(closed.goal, term).is_ok());
        (closed.work, calculus.show(env, closed.goal))
    }

    #[test]
    fn closing_quantifies_over_just_what_is_needed() {
        assert_eq!(after_showing("[sun -> rain -> wet]"), (1, "[rain -> wet]".into()));
    }

    #[test]
    fn a_fact_that_is_never_used_is_dropped() {
        assert_eq!(after_showing("[sun -> rain -> sun]"), (0, "[sun -> sun]".into()));
    }
}
