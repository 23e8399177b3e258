//! Passing to a more general goal that the testers cannot refute, which induction may then prove.

use peano_syntax::Tactic;

use crate::moves::expansion::{Analysis, Expansion, Finder, Scope};
use crate::moves::kind::Kind;
use crate::moves::prior;
use crate::moves::reduction::{BIG_STEP, Candidate};
use crate::oracle::{canonical, generalisations};
use crate::theory::Claim;

pub static FINDER: Finder = Finder {
    kinds: &[&GENERALISE],
    scope: Scope::WholeGoal,
    find: |state| state.offer_tactics(&GENERALISE, propose, None),
    find_again: |state, recipe| state.offer_tactics(&GENERALISE, propose, Some(recipe)),
};

static GENERALISE: Kind = Kind { verb: "generalise", label: 15, ..BIG_STEP };

fn propose(state: &mut Expansion, Analysis { goal, .. }: &Analysis) -> Vec<Candidate> {
    let claim = Claim { hypotheses: goal.claims(), goal: goal.conclusion };
    let found = generalisations(state.calculus, state.tests, state.env, claim);
    let candidate = |(place, claim): (usize, Claim)| Candidate {
        tactic: Tactic::Generalise(canonical(state.calculus, state.env, claim)),
        weight: prior::GENERALISE * prior::LESS_GENERAL.powi(place.min(3) as i32),
    };
    found.into_iter().enumerate().map(candidate).collect()
}
