//! Proofs as trees of steps. They are minimised as they are built.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Terms, visit_arguments};

use crate::state::assumption;

/// Each `proof` may use the assumptions of known facts.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Known {
        proof: Term,
    },
    Intro {
        local: Term,
    },
    /// `proof` uses the assumption of each child's goal.
    Apply {
        rule: Term,
        proof: Term,
    },
    /// `transport` takes a proof of the child's goal to one of this goal.
    Rewrite {
        rule: Term,
        transport: Term,
    },
    Show {
        rule: Term,
        fact: Term,
        proof: Term,
    },
    Construct {
        rule: Term,
        object: Term,
    },
}

impl Step {
    pub fn rule(self) -> Option<Term> {
        match self {
            Step::Known { .. } | Step::Intro { .. } => None,
            Step::Apply { rule, .. }
            | Step::Rewrite { rule, .. }
            | Step::Show { rule, .. }
            | Step::Construct { rule, .. } => Some(rule),
        }
    }

    fn term(self) -> Term {
        match self {
            Step::Known { proof } | Step::Apply { proof, .. } | Step::Show { proof, .. } => proof,
            Step::Intro { local } => local,
            Step::Rewrite { transport, .. } => transport,
            Step::Construct { object, .. } => object,
        }
    }

    /// What the step brings into its children's context.
    pub fn adds(self, env: &mut Env) -> Option<Term> {
        match self {
            Step::Intro { local } => Some(local),
            Step::Show { fact, .. } => Some(assumption(env, fact)),
            Step::Construct { object, .. } => Some(object),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Derivation {
    pub goal: Term,
    pub step: Step,
    pub children: Vec<Derivation>,
    /// The variables and assumptions that it needs from its context.
    pub needs: Vec<Term>,
    /// How many of its steps use a rule.
    pub work: u32,
}

impl Derivation {
    /// The derivation by `step`; or, if a part of it proves the same goal without what the steps
    /// above that part add, the part alone. That drops unused facts and needless case splits.
    pub fn new(env: &mut Env, goal: Term, step: Step, children: Vec<Derivation>) -> Self {
        let (added, mut needs) = (step.adds(env), Vec::new());
        env.collect_locals(goal, &mut needs);
        let mut used = Vec::new();
        env.collect_locals(step.term(), &mut used);
        if let Step::Apply { .. } = step {
            used.retain(|&local| children.iter().all(|child| assumption(env, child.goal) != local));
        }
        for &local in used.iter().chain(children.iter().flat_map(|child| &child.needs)) {
            if Some(local) != added && !needs.contains(&local) {
                needs.push(local);
            }
        }
        let work =
            step.rule().is_some() as u32 + children.iter().map(|child| child.work).sum::<u32>();
        let whole = Derivation { goal, step, children, needs, work };
        whole.shortcut(env, goal, &mut Vec::new()).cloned().unwrap_or(whole)
    }

    fn shortcut(&self, env: &mut Env, goal: Term, added: &mut Vec<Term>) -> Option<&Derivation> {
        let outer = added.len();
        added.extend(self.step.adds(env));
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
        self.any_step(&mut |step| {
            let mut found = false;
            visit_arguments(env, step.term(), &mut |part, _| found |= part == term);
            found
        })
    }

    pub fn any_step(&self, test: &mut impl FnMut(Step) -> bool) -> bool {
        test(self.step) || self.children.iter().any(|child| child.any_step(test))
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
        inputs.into_iter().rev().fold(self, |body, local| {
            let goal = env.forall(local, body.goal);
            Derivation::new(env, goal, Step::Intro { local }, vec![body])
        })
    }

    pub fn term(&self, env: &mut Env) -> Term {
        let proofs: Vec<Term> = self.children.iter().map(|child| child.term(env)).collect();
        let discharge = |env: &mut Env, user: Term, claim: Term, proof: Term| {
            let assumed = assumption(env, claim);
            let body = env.abstract_over(user, assumed);
            env.instantiate(body, proof)
        };
        match self.step {
            Step::Known { proof } => proof,
            Step::Intro { local } => env.lambda(local, proofs[0]),
            Step::Apply { proof, .. } => (self.children.iter().zip(proofs))
                .fold(proof, |user, (child, proof)| discharge(env, user, child.goal, proof)),
            Step::Rewrite { transport, .. } => env.app(transport, proofs[0]),
            Step::Show { fact, proof, .. } => discharge(env, proofs[0], fact, proof),
            Step::Construct { .. } => proofs[0],
        }
    }
}
