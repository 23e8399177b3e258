//! The rule `rewrite`, forwards: a known equation replaces its left side in another known fact.

use peano_syntax::{Equation, Path, replace_at, visit_arguments};
use smallvec::smallvec;

use super::forward::{SHOW, show};
use crate::moves::expansion::{Expansion, Finder};
use crate::theory::Provenance;

pub static FINDER: Finder =
    Finder { kinds: &[&SHOW], wants_input: false, find, find_again: |state, _| find(state) };

fn find(state: &mut Expansion) {
    let Some(equality) = state.calculus.equality().filter(|_| state.calculus.rewrites) else {
        return;
    };
    for (claim, equal) in state.context.facts() {
        let Some(Equation { ty, left, right }) = Equation::of(state.env, equality, claim) else {
            continue;
        };
        for (fact, holds) in state.context.facts().filter(|&(fact, _)| fact != claim) {
            let mut paths: Vec<Path> = Vec::new();
            visit_arguments(state.env, fact, &mut |term, path| {
                paths.extend((term == left).then(|| path.into()));
            });
            for path in paths {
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
