//! Applying a rule to the goal, which leaves its unknown premises as subgoals.

use peano_kernel::{Node, Term};
use peano_syntax::{Bindings, Terms, hoist};
use smallvec::SmallVec;

use super::{Finder, Kind, Move};
use crate::rule::Rule;
use crate::state::assumption;

impl Finder<'_> {
    pub(super) fn apply(&mut self, rule: &Rule) {
        if !rule.is_induction {
            self.apply_to(rule, rule.telescope.inputs.len(), self.goal, 0);
        }
    }

    pub(super) fn inductions(&mut self) {
        let own = self.hypotheses.iter().map(|rule| &**rule).filter(|rule| rule.is_induction);
        let declared = self.calculus.index.inductions.iter().map(|&number| self.rule(number));
        let rules: Vec<&Rule> = own.chain(declared).collect();
        let (mut rest, mut variable) = (self.goal, 0);
        while !rules.is_empty()
            && let Node::Pi(domain, body) = self.env.node(rest)
        {
            if !self.env.has_bound(body, 0) {
                if self.env.loose(domain) > 0 || self.env.is_proposition(domain) {
                    return;
                }
            } else if let Some((hoisted, _)) = hoist(self.env, self.goal, variable as usize) {
                for rule in &rules {
                    self.apply_to(rule, rule.telescope.inputs.len() - 1, hoisted, variable);
                }
            }
            (rest, variable) = (body, variable + 1);
        }
    }

    fn apply_to(&mut self, rule: &Rule, taken: usize, goal: Term, variable: u32) {
        let inputs = &rule.telescope.inputs;
        let mut bindings = Bindings::new(inputs);
        if rule.usage.backward.is_empty()
            || !bindings.matches(self.env, rule.telescope.after(taken), goal)
        {
            return;
        }
        for infer in &rule.usage.backward {
            let required =
                (0..taken).filter(|&i| inputs[i].is_premise && infer.get(i) == Some(&true));
            let partial = self.satisfy_all(bindings.clone(), required);
            let partial =
                self.refine(partial, |finder, b, out| finder.fix_parameters(b, taken, out));
            for instance in self.range(partial, taken) {
                if let Some(found) = self.leave_subgoals(rule, instance, taken, variable) {
                    self.offer(found, rule.source);
                }
            }
        }
    }

    /// Fixes open parameters by matching any one premise against a known fact, if any matches.
    fn fix_parameters<'r>(
        &mut self,
        bindings: Bindings<'r>,
        taken: usize,
        out: &mut Vec<Bindings<'r>>,
    ) {
        let (inputs, before) = (&bindings.inputs()[..taken], out.len());
        for (premise, input) in inputs.iter().enumerate() {
            if input.is_premise && bindings.fill(self.env, input.ty).is_none() {
                self.satisfy(bindings.clone(), premise, out);
            }
        }
        if out.len() == before {
            out.push(bindings);
        }
    }

    fn leave_subgoals(
        &mut self,
        rule: &Rule,
        mut bindings: Bindings,
        taken: usize,
        variable: u32,
    ) -> Option<Move> {
        let mut results = SmallVec::new();
        for premise in 0..taken {
            if bindings.value(premise).is_some() {
                continue;
            }
            let claim = bindings.fill(self.env, rule.telescope.inputs[premise].ty)?;
            let known = self.known(claim);
            if known.is_none() && !results.contains(&claim) {
                if self.restates_goal(claim) {
                    return None;
                }
                results.push(claim);
            }
            bindings.set(premise, known.unwrap_or_else(|| assumption(self.env, claim)));
        }
        let (kind, arguments) = (Kind::Apply { variable }, bindings.arguments(taken)?);
        Some(Move { kind, rule: rule.term, arguments, closes: results.is_empty(), results })
    }

    /// Whether proving `subgoal` would lead straight back to this state.
    fn restates_goal(&mut self, mut subgoal: Term) -> bool {
        while subgoal != self.goal {
            match self.env.node(subgoal) {
                Node::Pi(input, rest)
                    if self.env.loose(rest) == 0 && self.known(input).is_some() =>
                {
                    subgoal = rest;
                }
                _ => return false,
            }
        }
        true
    }
}
