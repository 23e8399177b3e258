//! Filling in a rule's inputs from the facts and terms at hand.

use std::sync::Arc;

use peano_kernel::{Node, Term};
use peano_syntax::{Bindings, visit_arguments};
use rustc_hash::FxHashSet;

use super::Finder;
use crate::state::Entry;

/// How many partial instances of one rule are followed. Each open input multiplies them.
const MAX_INSTANCES: usize = 4096;

impl Finder<'_> {
    /// Replaces each of `partial` with the extensions that `extend` adds to its last argument.
    pub(super) fn refine<'r>(
        &mut self,
        partial: Vec<Bindings<'r>>,
        mut extend: impl FnMut(&mut Self, Bindings<'r>, &mut Vec<Bindings<'r>>),
    ) -> Vec<Bindings<'r>> {
        let mut extended = Vec::new();
        for bindings in partial {
            if extended.len() >= MAX_INSTANCES {
                self.found.capped = true;
                break;
            }
            extend(self, bindings, &mut extended);
        }
        extended
    }

    /// Adds to `out` each way in which the input `premise` is known.
    pub(super) fn satisfy<'r>(
        &mut self,
        mut bindings: Bindings<'r>,
        premise: usize,
        out: &mut Vec<Bindings<'r>>,
    ) {
        let pattern = bindings.inputs()[premise].ty;
        if let Some(claim) = bindings.fill(self.env, pattern) {
            if let Some(proof) = self.known(claim) {
                bindings.set(premise, proof);
                out.push(bindings);
            }
            return;
        }
        for &(claim, proof) in &self.facts {
            let mut matched = bindings.clone();
            if matched.matches(self.env, pattern, claim) {
                matched.set(premise, proof);
                out.push(matched);
            }
        }
    }

    pub(super) fn satisfy_all<'r>(
        &mut self,
        bindings: Bindings<'r>,
        premises: impl Iterator<Item = usize>,
    ) -> Vec<Bindings<'r>> {
        premises.fold(vec![bindings], |partial, premise| {
            self.refine(partial, |finder, bindings, out| finder.satisfy(bindings, premise, out))
        })
    }

    /// Lets the open parameters among the first `taken` inputs range over the terms at hand.
    pub(super) fn range<'r>(
        &mut self,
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
                let is_function = matches!(self.env.node(declared.ty.term), Node::Pi(..));
                partial = self.refine(partial, |finder, bindings, out| {
                    let waits = functions_wait && is_function && bindings.has_postponed();
                    match is_open(&bindings, input) && !waits {
                        true => finder.choose(&bindings, input, out),
                        false => out.push(bindings),
                    }
                });
            }
            partial.retain_mut(|bindings| bindings.settle(self.env));
        }
        partial
    }

    fn choose<'r>(&mut self, bindings: &Bindings<'r>, input: usize, out: &mut Vec<Bindings<'r>>) {
        let wanted = bindings.fill(self.env, bindings.inputs()[input].ty);
        for &(term, ty) in self.at_hand().iter() {
            if wanted.is_none_or(|wanted| wanted == ty) {
                let mut chosen = bindings.clone();
                if chosen.assign(self.env, input, term) {
                    out.push(chosen);
                }
            }
        }
    }

    /// The subterms of the goal and the context, and the theory's constants, each with its type.
    pub(super) fn at_hand(&mut self) -> Arc<[(Term, Term)]> {
        if let Some(listed) = &self.at_hand {
            return listed.clone();
        }
        let (mut terms, mut seen) = (Vec::new(), FxHashSet::default());
        let context = self.context.entries.iter().map(|&entry| match entry {
            Entry::Fact { claim, .. } => claim,
            _ => entry.term(),
        });
        for whole in std::iter::once(self.goal).chain(context) {
            visit_arguments(self.env, whole, &mut |term, _| {
                if seen.insert(term) {
                    terms.push(term);
                }
            });
        }
        terms.extend(self.calculus.constants.iter().filter(|&&constant| seen.insert(constant)));
        let typed = terms.into_iter().filter_map(|term| Some((term, self.env.infer(term).ok()?)));
        self.at_hand.insert(typed.collect()).clone()
    }
}
