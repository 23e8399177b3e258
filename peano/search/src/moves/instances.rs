//! Filling in a rule's inputs from the facts and terms at hand.

use std::sync::Arc;

use peano_kernel::{Node, Term};
use peano_syntax::{Bindings, visit_arguments};
use rustc_hash::FxHashSet;

use super::expansion::Expansion;
use crate::theory::Entry;

/// How many partial instances of one rule are followed. Each open input multiplies them.
const MAX_INSTANCES: usize = 4096;

/// Replaces each of `partial` with the extensions that `extend` adds to its last argument.
pub fn refine<'r>(
    state: &mut Expansion,
    partial: Vec<Bindings<'r>>,
    mut extend: impl FnMut(&mut Expansion, Bindings<'r>, &mut Vec<Bindings<'r>>),
) -> Vec<Bindings<'r>> {
    let mut extended = Vec::new();
    for bindings in partial {
        if extended.len() >= MAX_INSTANCES {
            state.found.capped = true;
            break;
        }
        extend(state, bindings, &mut extended);
    }
    extended
}

/// Adds to `out` each way in which the input `premise` is known.
pub fn satisfy<'r>(
    state: &mut Expansion,
    mut bindings: Bindings<'r>,
    premise: usize,
    out: &mut Vec<Bindings<'r>>,
) {
    let pattern = bindings.inputs()[premise].ty;
    if let Some(claim) = bindings.fill(state.env, pattern) {
        if let Some(proof) = state.known(claim) {
            bindings.set(premise, proof);
            out.push(bindings);
        }
        return;
    }
    for &(claim, proof) in &state.facts {
        let mut matched = bindings.clone();
        if matched.matches(state.env, pattern, claim) {
            matched.set(premise, proof);
            out.push(matched);
        }
    }
}

pub fn satisfy_all<'r>(
    state: &mut Expansion,
    bindings: Bindings<'r>,
    premises: impl Iterator<Item = usize>,
) -> Vec<Bindings<'r>> {
    premises.fold(vec![bindings], |partial, premise| {
        refine(state, partial, |state, bindings, out| satisfy(state, bindings, premise, out))
    })
}

/// Lets the open parameters among the first `taken` inputs range over the terms at hand.
pub fn range<'r>(
    state: &mut Expansion,
    mut partial: Vec<Bindings<'r>>,
    taken: usize,
) -> Vec<Bindings<'r>> {
    let Some(inputs) = partial.first().map(Bindings::inputs) else { return partial };
    let is_open =
        |b: &Bindings, input: usize| !inputs[input].is_premise && b.value(input).is_none();
    // A function that a postponed match will determine waits for the others.
    for functions_wait in [true, false] {
        for (input, declared) in inputs[..taken].iter().enumerate() {
            if !partial.iter().any(|bindings| is_open(bindings, input)) {
                continue;
            }
            let is_function = matches!(state.env.node(declared.ty.term), Node::Pi(..));
            partial = refine(state, partial, |state, bindings, out| {
                let waits = functions_wait && is_function && bindings.has_postponed();
                match is_open(&bindings, input) && !waits {
                    true => choose(state, &bindings, input, out),
                    false => out.push(bindings),
                }
            });
        }
        partial.retain_mut(|bindings| bindings.settle(state.env));
    }
    partial
}

fn choose<'r>(
    state: &mut Expansion,
    bindings: &Bindings<'r>,
    input: usize,
    out: &mut Vec<Bindings<'r>>,
) {
    let wanted = bindings.fill(state.env, bindings.inputs()[input].ty);
    for &(term, ty) in at_hand(state).iter() {
        if wanted.is_none_or(|wanted| wanted == ty) {
            let mut chosen = bindings.clone();
            if chosen.assign(state.env, input, term) {
                out.push(chosen);
            }
        }
    }
}

/// The subterms of the goal and the context, and the theory's constants, each with its type.
pub fn at_hand(state: &mut Expansion) -> Arc<[(Term, Term)]> {
    if let Some(listed) = &state.at_hand {
        return listed.clone();
    }
    let (mut terms, mut seen) = (Vec::new(), FxHashSet::default());
    let context = state.context.entries.iter().map(|&entry| match entry {
        Entry::Fact { claim, .. } => claim,
        _ => entry.term(),
    });
    for whole in std::iter::once(state.goal).chain(context) {
        visit_arguments(state.env, whole, &mut |term, _| {
            if seen.insert(term) {
                terms.push(term);
            }
        });
    }
    terms.extend(state.calculus.constants.iter().filter(|&&constant| seen.insert(constant)));
    let typed = terms.into_iter().filter_map(|term| Some((term, state.env.infer(term).ok()?)));
    state.at_hand.insert(typed.collect()).clone()
}

#[cfg(test)]
mod tests {
    use crate::fixture::State;
    use crate::moves::kinds::apply::APPLY;

    const ORDER: &str = "t : type. c : t. u : type. d : u. le : [t -> t -> prop].
        trans : [(le 'x 'y) -> (le 'y 'w) -> (le 'x 'w)].";

    #[test]
    fn an_open_parameter_ranges_over_the_terms_of_its_type() {
        let lines = State::new(ORDER, "[('a : t) -> ('b : t) -> (le 'a 'b)]").lines(&APPLY);
        // By way of a or b, a subgoal would be the goal again.
        assert_eq!(lines, ["apply trans | (le a c) | (le c b)"]);
    }

    #[test]
    fn a_fact_that_fits_a_premise_fixes_the_parameter() {
        let text = "[('a : t) -> ('b : t) -> ('e : t) -> (le 'a 'e) -> (le 'a 'b)]";
        assert_eq!(State::new(ORDER, text).lines(&APPLY), ["apply trans | (le e b)"]);
    }
}
