//! Showing facts and constructing objects from what is at hand.

use peano_kernel::Term;
use peano_syntax::{
    Bindings, Equation, Path, Pattern, Terms, Trigger, replace_at, visit_arguments,
};
use smallvec::{SmallVec, smallvec};

use super::{Finder, Kind, Move};
use crate::rule::{Rule, Source};

impl Finder<'_> {
    pub(super) fn derive(&mut self, rule: &Rule) {
        let inputs = &rule.telescope.inputs;
        let rewrites_instead =
            self.calculus.rewrites && rule.directions.is_some() && !rule.is_conditional;
        if inputs.is_empty() || (rewrites_instead && !self.settings.forward_equations) {
            return;
        }
        for trigger in &rule.usage.forward {
            let mut partial = self.triggered(trigger);
            let mut met_a_premise = false;
            for premise in (0..inputs.len()).filter(|&input| inputs[input].is_premise) {
                // A rule that a fact triggers may give an implication, when the rest is not known.
                let may_stop = met_a_premise && !trigger.facts.is_empty();
                let mut stopped = Vec::new();
                partial = self.refine(partial, |finder, bindings, out| {
                    let (before, kept) = (out.len(), may_stop.then(|| bindings.clone()));
                    finder.satisfy(bindings, premise, out);
                    stopped.extend(kept.filter(|_| out.len() == before));
                });
                self.conclude(rule, stopped, premise);
                met_a_premise = true;
            }
            self.conclude(rule, partial, inputs.len());
        }
    }

    fn triggered<'r>(&mut self, trigger: &'r Trigger) -> Vec<Bindings<'r>> {
        let mut partial = vec![Bindings::new(&trigger.inputs)];
        for &pattern in &trigger.facts {
            let facts: Vec<Term> = self.facts.iter().map(|&(claim, _)| claim).collect();
            partial = self.matching_any(partial, pattern, &facts);
        }
        for &pattern in &trigger.terms {
            let terms: Vec<Term> = self.at_hand().iter().map(|&(term, _)| term).collect();
            partial = self.matching_any(partial, pattern, &terms);
        }
        partial
    }

    fn matching_any<'r>(
        &mut self,
        partial: Vec<Bindings<'r>>,
        pattern: Pattern,
        targets: &[Term],
    ) -> Vec<Bindings<'r>> {
        self.refine(partial, |finder, bindings, out| {
            for &target in targets {
                let mut matched = bindings.clone();
                if matched.matches(finder.env, pattern, target) {
                    out.push(matched);
                }
            }
        })
    }

    fn conclude(&mut self, rule: &Rule, partial: Vec<Bindings>, taken: usize) {
        for instance in self.range(partial, taken) {
            let result = instance.fill(self.env, rule.telescope.after(taken));
            let (Some(result), Some(arguments)) = (result, instance.arguments(taken)) else {
                continue;
            };
            if self.env.is_proposition(result) {
                self.show((rule.term, rule.source), arguments, result);
                continue;
            }
            let object = self.env.apps(rule.term, &arguments);
            if let Ok(object) = self.env.normalise(object)
                && self.at_hand().iter().all(|&(term, _)| term != object)
            {
                let results = smallvec![object];
                self.offer(
                    Move {
                        kind: Kind::Construct,
                        rule: rule.term,
                        arguments,
                        results,
                        closes: false,
                    },
                    rule.source,
                );
            }
        }
    }

    fn show(&mut self, (rule, source): (Term, Source), arguments: SmallVec<[Term; 6]>, fact: Term) {
        if self.known(fact).is_none() {
            let closes = fact == self.goal;
            self.offer(
                Move { kind: Kind::Show, rule, arguments, results: smallvec![fact], closes },
                source,
            );
        }
    }

    /// The rule `rewrite`, forwards: a known equation replaces its left side in another known fact.
    pub(super) fn rewrite_facts(&mut self) {
        let Some(equality) = self.calculus.equality().filter(|_| self.calculus.rewrites) else {
            return;
        };
        for (claim, equal) in self.context.facts() {
            let Some(Equation { ty, left, right }) = Equation::of(self.env, equality, claim) else {
                continue;
            };
            for (fact, holds) in self.context.facts().filter(|&(fact, _)| fact != claim) {
                let mut paths: Vec<Path> = Vec::new();
                visit_arguments(self.env, fact, &mut |term, path| {
                    paths.extend((term == left).then(|| path.into()));
                });
                for path in paths {
                    let body = replace_at(self.env, fact, &path, |env, binders| env.bound(binders));
                    let motive = self.env.lam(ty, body);
                    let rewritten = self.env.app(motive, right);
                    if (!self.calculus.has_families || self.env.infer(motive).is_ok())
                        && let Ok(rewritten) = self.env.normalise(rewritten)
                    {
                        self.show(
                            (equality.subst, Source::Hypothesis),
                            smallvec![ty, left, right, motive, equal, holds],
                            rewritten,
                        );
                    }
                }
            }
        }
    }
}
