//! The rule `rewrite`, forwards: a known equation replaces its left side in another known fact.

use peano_kernel::Term;
use peano_syntax::{Equation, Path, replace_at, visit_arguments};
use smallvec::smallvec;

use super::forward::{SHOW, show};
use crate::moves::budget::FINDER_WORK;
use crate::moves::expansion::{Expansion, Finder, Scope};
use crate::theory::Provenance;

pub static FINDER: Finder =
    Finder { kinds: &[&SHOW], scope: Scope::Atom, find, find_again: |state, _| find(state) };

/// The motive, its instance and the result each rebuild the way down to an occurrence.
const NODES_PER_LEVEL: usize = 4;
/// A larger fact would take an equation's whole turn.
const MAX_FACT_SIZE: usize = FINDER_WORK / 8;

fn find(state: &mut Expansion) {
    let Some(equality) = state.calculus.equality().filter(|_| state.calculus.rewrites) else {
        return;
    };
    for (claim, equal) in state.context.facts() {
        let Some(Equation { ty, left, right }) = Equation::of(state.env, equality, claim) else {
            continue;
        };
        state.budget.start_turn();
        for (fact, holds) in state.context.facts().filter(|&(fact, _)| fact != claim) {
            for path in occurrences(state, left, fact) {
                if !state.spend(NODES_PER_LEVEL * path.len() + state.lookup_work()) {
                    break;
                }
                let body = replace_at(state.env, fact, &path, |env, binders| env.bound(binders));
                let motive = state.env.lam(ty, body);
                let rewritten = state.env.app(motive, right);
                if (!state.calculus.has_families || state.env.infer(motive).is_ok())
                    && let Ok(rewritten) = state.env.normalise(rewritten)
                {
                    show(
                        state,
                        (equality.subst, Provenance::Hypothesis),
                        smallvec![ty, left, right, motive, equal, holds],
                        rewritten,
                    );
                }
            }
        }
    }
}

fn occurrences(state: &mut Expansion, subterm: Term, fact: Term) -> Vec<Path> {
    let (size, mut paths) = (state.env.size(fact) as usize, Vec::new());
    if size > MAX_FACT_SIZE || !state.spend(1 + size / 4) {
        state.found.capped = true;
        return paths;
    }
    let mut room = MAX_FACT_SIZE;
    visit_arguments(state.env, fact, &mut |term, path| {
        if term == subterm {
            room = room.saturating_sub(path.len());
            paths.extend((room > 0).then(|| path.into()));
        }
    });
    state.found.capped |= room == 0;
    paths
}

#[cfg(test)]
mod tests {
    use super::SHOW;
    use crate::fixture::{NAT, State};

    #[test]
    fn a_known_equation_replaces_each_occurrence_in_another_fact() {
        let text = "[('a : nat) -> (= 'a z) -> (= (+ 'a 'a) z) -> (= (+ 'a z) z)]";
        let mut lines = State::new(NAT, text).lines(&SHOW);
        lines.retain(|line| line.contains("by rewrite"));
        assert_eq!(lines, ["show (= (+ z a) z) by rewrite", "show (= (+ a z) z) by rewrite!"]);
    }
}
