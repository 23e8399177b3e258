//! Ordered rewriting (Martin and Nipkow, "Ordered rewriting and confluence", 1990) with the premises
//! and lemmas. It proves nothing: it tells which statements would add nothing to a library.

use std::cmp::Ordering;

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Equation, Terms};
use rustc_hash::FxHashMap;

use crate::theory::{Calculus, Claim};

/// Rewriting always ends, but distributive laws can make it long.
const MAX_STEPS: u32 = 500;

pub struct Simplifier<'a> {
    calculus: &'a Calculus,
    /// Whether to use equations, such as commutativity, that simplify only some of their instances.
    permutes: bool,
    /// From hypotheses: a term, and a simpler one that is equal to it.
    assumed: Vec<(Term, Term)>,
    normal_forms: FxHashMap<Term, Term>,
    steps_left: u32,
}

impl<'a> Simplifier<'a> {
    pub fn new(calculus: &'a Calculus, permutes: bool) -> Self {
        let (assumed, normal_forms) = Default::default();
        Simplifier { calculus, permutes, assumed, normal_forms, steps_left: 0 }
    }

    pub fn simplify(&mut self, env: &mut Env, term: Term) -> Term {
        self.steps_left = MAX_STEPS;
        if self.calculus.has_families { term } else { self.normal_form(env, term) }
    }

    /// Whether the goal's sides meet, or it meets a hypothesis, with the hypotheses as rules too.
    /// Where commutativity leads depends on the order of the variables, so two orders are tried.
    pub fn joins(calculus: &Calculus, env: &mut Env, claim: &Claim) -> bool {
        let claim = &claim.without_definitions(env, calculus.equality());
        Simplifier::joins_as_named(calculus, env, claim) && {
            let reversed = claim.with_variables_reversed(env);
            Simplifier::joins_as_named(calculus, env, &reversed)
        }
    }

    fn joins_as_named(calculus: &Calculus, env: &mut Env, claim: &Claim) -> bool {
        let mut simplifier = Simplifier::new(calculus, true);
        let sides = |env: &Env, term| Equation::of(env, calculus.equality()?, term);
        let mut facts = Vec::new();
        for &hypothesis in &claim.hypotheses {
            facts.push(simplifier.simplify(env, hypothesis));
            let Some(Equation { left, right, .. }) = sides(env, facts[facts.len() - 1]) else {
                continue;
            };
            match calculus.precedence.compare_terms(env, left, right) {
                Some(Ordering::Greater) => simplifier.assumed.push((left, right)),
                Some(Ordering::Less) => simplifier.assumed.push((right, left)),
                _ => {}
            }
            simplifier.normal_forms.clear();
        }
        let goal = simplifier.simplify(env, claim.goal);
        facts.contains(&goal) || sides(env, goal).is_some_and(|sides| sides.left == sides.right)
    }

    fn normal_form(&mut self, env: &mut Env, term: Term) -> Term {
        if let Some(&normal) = self.normal_forms.get(&term) {
            return normal;
        }
        let (head, mut arguments) = env.spine(term);
        if matches!(env.node(head), Node::Lam(..) | Node::Pi(..)) || self.steps_left == 0 {
            return term;
        }
        for argument in &mut arguments {
            *argument = self.normal_form(env, *argument);
        }
        let inner = env.apps(head, &arguments);
        let normal = match self.step(env, inner) {
            Some(next) => {
                self.steps_left = self.steps_left.saturating_sub(1);
                self.normal_form(env, next)
            }
            None => inner,
        };
        self.normal_forms.insert(term, normal);
        normal
    }

    fn step(&self, env: &mut Env, term: Term) -> Option<Term> {
        if let Some(&(_, simpler)) = self.assumed.iter().find(|&&(old, _)| old == term) {
            return Some(simpler);
        }
        let ty = env.infer(term).ok()?;
        self.calculus.index.usual.at(env.head(term)).find_map(|(number, reversed)| {
            let rule = &self.calculus.rules[number as usize];
            let direction = &rule.directions.as_ref()?[reversed as usize];
            let may_simplify = direction.order.map_or(self.permutes, Ordering::is_gt);
            if !may_simplify || !direction.is_determined || rule.is_conditional {
                return None;
            }
            let bindings = rule.match_left(env, direction, (term, ty))?;
            let new = bindings.fill(env, rule.pattern(direction.sides.right))?;
            let here = || self.calculus.precedence.compare_terms(env, term, new);
            direction.order.or_else(here)?.is_gt().then_some(new)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{GROUPS, NAT, NAT_MUL, State, ZERO_ADD};

    fn simplified(theory: &str, statement: &str, permutes: bool) -> String {
        let mut state = State::new(theory, statement);
        let (calculus, env, claim) = state.parts();
        let goal = Simplifier::new(&calculus, permutes).simplify(env, claim.goal);
        state.show(goal)
    }

    #[test]
    fn defining_equations_compute() {
        let product = simplified(NAT_MUL, "(= (* (s (s z)) (s (s z))) z)", false);
        assert_eq!(product, "(= (s (s (s (s z)))) z)");
    }

    #[test]
    fn commutativity_sorts_only_when_asked() {
        let text = "[('a : G) -> ('b : G) -> (= (op 'b 'a) (op 'a 'b))]";
        assert_eq!(simplified(GROUPS, text, false), "(= (op b a) (op a b))");
        assert_eq!(simplified(GROUPS, text, true), "(= (op a b) (op a b))");
    }

    #[test]
    fn sides_join_with_the_help_of_hypotheses_but_not_of_induction() {
        let joins = |statement| {
            let mut state = State::new(NAT, statement);
            let (calculus, env, claim) = state.parts();
            Simplifier::joins(&calculus, env, &claim)
        };
        assert!(joins("[('a : nat) -> (= (s 'a) (s z)) -> (= (+ 'a (s z)) (s z))]"));
        assert!(!joins(ZERO_ADD));
    }
}
