//! The work on one state: what the finders of moves look at, and what they offer.

use std::cmp::Ordering;
use std::rc::Rc;
use std::sync::Arc;

use peano_kernel::{Env, Term};
use peano_syntax::{Obstacle, Subgoal};
use serde::Deserialize;

use super::budget::Budget;
use super::kind::{Focus, Kind, Move};
use super::recipe::{MAX_ORDINALS, Recipe};
use crate::oracle::{TestRecord, TestResult};
use crate::theory::{Calculus, Claim, Context, Lazy, Provenance, Rule, Scratch};

/// A state's moves are not looked for beyond this many.
pub const MAX_OFFERS: usize = 8192;

/// What decides a state's moves, besides the premises.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct MoveSettings {
    /// A state with more moves keeps those with the smallest results.
    pub max_moves: usize,
    /// Show forwards even those equations that can rewrite the goal.
    pub forward_equations: bool,
    /// Offer simplifying, induction, splitting, using a hypothesis and generalising, if the theory
    /// has the roles for them.
    pub big_steps: bool,
}

/// The states that a finder looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The context is empty, and the settings and the theory allow big steps.
    WholeGoal,
    /// The goal takes an input.
    Input,
    /// The goal takes none.
    Atom,
}

/// How one file's moves are found.
pub struct Finder {
    pub kinds: &'static [&'static Kind],
    pub scope: Scope,
    /// Offers all its moves.
    pub find: fn(&mut Expansion),
    /// Offers again at least the move with this recipe. Finding fewer than all is only faster.
    pub find_again: fn(&mut Expansion, Recipe),
}

/// A move whose results last until the next state is expanded.
pub struct Offer {
    pub step: Move<Lazy>,
    pub recipe: Recipe,
    pub provenance: Provenance,
    pub replacement: Option<Replacement>,
    /// Its hand-written prior, relative to the state's other moves. Small steps all have 1.
    pub weight: f32,
}

/// What a move puts in place of the subterm in its focus.
#[derive(Clone, Copy)]
pub struct Replacement {
    pub new: Lazy,
    /// How the old term compares with the new in all instances of the move's rule.
    pub always: Option<Ordering>,
}

impl Offer {
    /// How the subterm that it replaces compares with the new one.
    pub fn order(&self, calculus: &Calculus, env: &Env, scratch: &Scratch) -> Option<Ordering> {
        let (Focus::Subterm { term, .. }, Some(Replacement { new, always })) =
            (self.step.focus, self.replacement)
        else {
            return None;
        };
        always.or_else(|| calculus.precedence.compare(env, scratch, Lazy::Interned(term), new))
    }
}

#[derive(Default)]
pub struct Offers {
    pub list: Vec<Offer>,
    /// Some moves were left out.
    pub capped: bool,
}

/// A goal as all finders of big steps look at it.
pub struct Analysis {
    pub goal: Subgoal,
    pub obstacles: Vec<Obstacle>,
    /// Some hypothesis has variables or conditions of its own, as that of an induction does.
    pub has_rules: bool,
}

pub struct Expansion<'a> {
    pub calculus: &'a Calculus,
    pub env: &'a mut Env,
    pub scratch: &'a mut Scratch,
    pub settings: MoveSettings,
    pub context: &'a Context,
    pub goal: Term,
    pub hypotheses: &'a [Arc<Rule>],
    /// Each known fact with its proof.
    pub facts: Vec<(Term, Term)>,
    /// Each term at hand with its type; listed when first needed.
    pub at_hand: Option<Arc<[(Term, Term)]>>,
    /// The size of the goal or of the largest fact.
    pub largest: u32,
    pub budget: Budget,
    /// Of the next move.
    pub recipe: Recipe,
    pub found: Offers,
    pub tests: &'a mut TestRecord,
    pub has_big_steps: bool,
    /// The goal is about datatypes and is made of equations, so that big steps are all it needs.
    pub is_program: bool,
    /// No further finder need look.
    pub is_settled: bool,
    pub analysis: Option<Rc<Analysis>>,
}

impl<'a> Expansion<'a> {
    pub fn rule(&self, number: u16) -> &'a Rule {
        let (rules, number) = (&self.calculus.rules, number as usize);
        rules.get(number).unwrap_or_else(|| &self.hypotheses[number - rules.len()])
    }

    /// The numbers of the hypotheses, then `declared`. Of two moves with the same result the first
    /// is kept, so a hypothesis wins.
    pub fn rule_numbers(&self, declared: &'a [u16]) -> impl Iterator<Item = u16> + use<'a> {
        let hypotheses = (self.calculus.rules.len()..).take(self.hypotheses.len());
        hypotheses.map(|number| number as u16).chain(declared.iter().copied())
    }

    /// Gives the rule with this number, and starts its turn: the next moves are its own.
    pub fn turn_to(&mut self, rule: u16) -> &'a Rule {
        self.budget.start_turn();
        self.recipe = Recipe { rule, site: 0, ordinal: 0, ..self.recipe };
        self.rule(rule)
    }

    /// Whether the turn can afford `work`. If not, the caller must leave it undone.
    #[inline]
    pub fn spend(&mut self, work: usize) -> bool {
        if self.budget.spend(work) {
            return true;
        }
        self.found.capped = true;
        false
    }

    /// The work of looking a term up among the facts.
    pub fn lookup_work(&self) -> usize {
        1 + self.facts.len() / 16
    }

    pub fn known(&mut self, claim: Term) -> Option<Term> {
        self.context.known(self.calculus, self.env, claim)
    }

    pub fn offer(&mut self, step: Move, provenance: Provenance) {
        self.offer_lazily(step.map_results(Lazy::Interned), provenance, None);
    }

    pub fn offer_weighted(&mut self, step: Move, provenance: Provenance, weight: f32) {
        let before = self.found.list.len();
        self.offer(step, provenance);
        self.found.list[before..].iter_mut().for_each(|offer| offer.weight = weight);
    }

    pub fn test(&mut self, claim: &Claim) -> TestResult {
        self.tests.test(self.env, claim)
    }

    pub fn offer_lazily(
        &mut self,
        step: Move<Lazy>,
        provenance: Provenance,
        replacement: Option<Replacement>,
    ) {
        let has_room =
            self.found.list.len() < MAX_OFFERS && (self.recipe.ordinal as usize) < MAX_ORDINALS;
        // A move that closes the goal is taken at once, so it needs no recipe.
        let is_needed = || step.closes && !self.found.list.last().is_some_and(|it| it.step.closes);
        if (has_room || is_needed()) && self.spend(0) {
            self.found.list.push(Offer {
                step,
                recipe: self.recipe,
                provenance,
                replacement,
                weight: 1.0,
            });
        } else {
            self.found.capped = true;
        }
        self.recipe.ordinal = self.recipe.ordinal.saturating_add(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{GROUPS, State};

    #[test]
    fn commutativity_is_ordered_instance_by_instance() {
        let mut state =
            State::new(GROUPS, "[('a : G) -> ('b : G) -> (= (op 'b 'a) (op (inv 'a) 'b))]");
        let offers = state.mover.moves(&state.context, state.goal).list;
        let swaps = offers.iter().filter(|offer| state.show(offer.step.rule) == "op_comm");
        let order = |offer: &Offer| {
            let order = offer.order(&state.engine.calculus, &state.mover.env, &state.mover.scratch);
            (offer.replacement.unwrap().always, order.unwrap())
        };
        let orders: Vec<_> = swaps.map(order).collect();
        assert_eq!(orders, [(None, Ordering::Greater), (None, Ordering::Less)]);
    }
}
