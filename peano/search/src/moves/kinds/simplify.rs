//! Rewriting the whole goal to normal form. Every other big step but generalising ends with it.

use peano_syntax::Tactic;

use crate::moves::expansion::{Analysis, Expansion, Finder, Scope};
use crate::moves::kind::Kind;
use crate::moves::prior;
use crate::moves::reduction::{BIG_STEP, Candidate};
use crate::oracle::TestResult;
use crate::theory::Claim;

pub static FINDER: Finder = Finder {
    kinds: &[&SIMPLIFY],
    scope: Scope::WholeGoal,
    find,
    find_again: |state, recipe| state.offer_tactics(&SIMPLIFY, propose, Some(recipe)),
};

static SIMPLIFY: Kind = Kind { verb: "simplify", label: 7, ..BIG_STEP };

/// In a program it loses nothing, so it is the only move wherever it changes the goal. Nor has a
/// goal there any move once it fails a test.
fn find(state: &mut Expansion) {
    state.offer_tactics(&SIMPLIFY, propose, None);
    if state.is_program && !state.is_settled {
        let Analysis { goal, has_rules, .. } = &*state.analysis();
        let claim = Claim { hypotheses: goal.claims(), goal: goal.conclusion };
        // A tester only guesses at whether a hypothesis with binders holds.
        let is_refuted =
            |state: &mut Expansion| !has_rules && state.test(&claim) == TestResult::Failed;
        state.is_settled = !state.found.list.is_empty() || is_refuted(state);
    }
}

fn propose(_: &mut Expansion, _: &Analysis) -> Vec<Candidate> {
    vec![Candidate { tactic: Tactic::Simplify, weight: prior::SIMPLIFY }]
}
