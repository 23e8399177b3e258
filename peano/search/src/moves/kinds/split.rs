//! Case analysis on what blocks evaluation, or keeps a hypothesis from being used.

use peano_kernel::{Node, Term};
use peano_syntax::{Equation, Tactic, Terms};

use crate::moves::expansion::{Analysis, Expansion, Finder, Scope};
use crate::moves::kind::Kind;
use crate::moves::prior;
use crate::moves::reduction::{BIG_STEP, Candidate};

pub static FINDER: Finder = Finder {
    kinds: &[&SPLIT],
    scope: Scope::WholeGoal,
    find: |state| state.offer_tactics(&SPLIT, propose, None),
    find_again: |state, recipe| state.offer_tactics(&SPLIT, propose, Some(recipe)),
};

static SPLIT: Kind = Kind { verb: "split", label: 11, ..BIG_STEP };

fn propose(state: &mut Expansion, Analysis { goal, obstacles, .. }: &Analysis) -> Vec<Candidate> {
    let mut wanted: Vec<(Term, f32)> =
        obstacles.iter().map(|obstacle| (obstacle.term, 1.0)).collect();
    for condition in state.reasoner().unmet_conditions(goal) {
        wanted.extend(tested_by(state, condition).map(|term| (term, 1.0)));
    }
    if let Some(Equation { left, right, ty }) = sides(state, goal.conclusion)
        && !state.calculus.is_recursive(ty)
    {
        wanted.extend([left, right].map(|side| (side, prior::SIDE)));
    }
    // A goal about free functions, or a quantified one, may have nothing blocked.
    if state.is_program && obstacles.is_empty() {
        wanted.extend(goal.variables.iter().map(|&variable| (variable, prior::SIDE)));
    }
    let roles = state.calculus.signature().roles(state.env);
    let mut candidates: Vec<Candidate> = Vec::new();
    for (term, weight) in wanted {
        let Some(ty) = state.env.infer(term).ok().filter(|&ty| roles.sort(ty).is_some()) else {
            continue;
        };
        let tactic = Tactic::Split(term);
        if roles.constructor(state.env.head(term)).is_some()
            || candidates.iter().any(|known| known.tactic == tactic)
        {
            continue;
        }
        let kind = match (state.calculus.is_recursive(ty), state.env.node(term)) {
            (false, _) => prior::SPLIT_TEST,
            (true, Node::Local(..)) if goal.hypotheses.is_empty() => prior::SPLIT_BARE_VARIABLE,
            (true, Node::Local(..)) => prior::SPLIT_VARIABLE,
            (true, _) => prior::SPLIT_CALL,
        };
        candidates.push(Candidate { tactic, weight: weight * kind });
    }
    candidates
}

fn sides(state: &Expansion, claim: Term) -> Option<Equation> {
    Equation::of(state.env, state.calculus.equality()?, claim)
}

/// The term whose constructor decides `condition`.
fn tested_by(state: &mut Expansion, condition: Term) -> Option<Term> {
    let Equation { ty, left, right } = sides(state, condition)?;
    let roles = state.calculus.signature().roles(state.env);
    match roles.constructor(state.env.head(right)) {
        Some(_) => Some(left),
        None => Some(state.env.apps(roles.equality_test(ty)?, &[left, right])),
    }
}
