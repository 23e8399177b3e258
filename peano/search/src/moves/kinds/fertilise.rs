//! Using a hypothesis once, in either direction, and dropping it.

use peano_syntax::{Fertilisation, Tactic};

use crate::moves::expansion::{Analysis, Expansion, Finder, Scope};
use crate::moves::kind::Kind;
use crate::moves::prior;
use crate::moves::reduction::{BIG_STEP, Candidate};

pub static FINDER: Finder = Finder {
    kinds: &[&USE],
    scope: Scope::WholeGoal,
    find: |state| state.offer_tactics(&USE, propose, None),
    find_again: |state, recipe| state.offer_tactics(&USE, propose, Some(recipe)),
};

static USE: Kind = Kind { verb: "use", label: 13, ..BIG_STEP };

fn propose(_: &mut Expansion, analysis: &Analysis) -> Vec<Candidate> {
    let ways = (0..analysis.goal.hypotheses.len()).flat_map(Fertilisation::all_of);
    ways.map(|how| Candidate { tactic: Tactic::Use(how), weight: prior::USE }).collect()
}
