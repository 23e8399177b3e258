//! Asking every finder for a state's moves, and keeping the distinct and the smallest.

use std::sync::Arc;

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Subgoal, Tactic};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::budget::Budget;
use super::expansion::{Expansion, MoveSettings, Offer, Offers, Scope};
use super::kind::Move;
use super::kinds::FINDERS;
use super::recipe::Recipe;
use crate::oracle::{TestRecord, Testers};
use crate::theory::{
    Calculus, Claim, Context, Lazy, MAX_RULES, Provenance, Rule, Scratch, introduce_all,
};

/// No move makes a term more than this much larger than the state's largest.
const MAX_GROWTH: u32 = 1000;
/// A large goal keeps as many moves as copies of it fit into this many nodes, or else the fewest.
const MAX_RESULTS_SIZE: usize = 1 << 20;
const FEWEST_MOVES: usize = 16;
/// A larger goal gets no big steps, each of which would copy it for every case.
const MAX_WHOLE_SIZE: u32 = 1 << 14;

/// Finds the moves of states, in one environment.
pub struct Mover {
    pub calculus: Arc<Calculus>,
    pub env: Env,
    pub scratch: Scratch,
    /// The last goal with its inputs introduced, if it had big steps.
    pub opened: Option<(Context, Term)>,
    settings: MoveSettings,
    tests: TestRecord,
    hypotheses: FxHashMap<Term, Arc<Rule>>,
    seen: FxHashSet<(bool, SmallVec<[Lazy; 2]>)>,
}

impl Mover {
    pub fn new(calculus: Arc<Calculus>, testers: Arc<Testers>, settings: MoveSettings) -> Self {
        let (env, scratch) = (calculus.workspace(), Scratch::default());
        let (hypotheses, seen) = Default::default();
        Mover {
            calculus,
            env,
            scratch,
            opened: None,
            settings,
            tests: TestRecord::new(testers),
            hypotheses,
            seen,
        }
    }

    pub fn moves(&mut self, context: &Context, goal: Term) -> Offers {
        let has_input = matches!(self.env.node(goal), Node::Pi(..));
        let mut moves = self.expand(context, goal, |state| {
            for (finder, each) in (0..).zip(FINDERS) {
                let looks = match each.scope {
                    Scope::WholeGoal => state.has_big_steps,
                    scope => !state.is_program && (scope == Scope::Input) == has_input,
                };
                if !looks || state.is_settled {
                    continue;
                }
                state.recipe = Recipe { finder, ..Recipe::default() };
                state.budget = Budget::default();
                (each.find)(state);
            }
        });
        self.opened =
            self.takes_big_steps(context, goal).then(|| introduce_all(&mut self.env, goal));
        let settings = self.settings_for(goal);
        let Mover { env, scratch, seen, .. } = self;
        let size = |offer: &Offer| {
            offer.step.results.iter().fold(0u32, |sum, &r| sum.saturating_add(scratch.size(env, r)))
        };
        let max_size = largest(env, context, goal).saturating_add(MAX_GROWTH);
        seen.clear();
        moves.list.retain(|Offer { step, .. }| {
            let fits = step.results.iter().all(|&result| scratch.size(env, result) <= max_size);
            moves.capped |= !fits;
            fits && seen.insert((step.effect().is_forward(), step.results.clone()))
        });
        if moves.list.len() > settings.max_moves {
            let rank = |(place, offer): (usize, &Offer)| (!offer.step.closes, size(offer), place);
            let mut ranks: Vec<_> = moves.list.iter().enumerate().map(rank).collect();
            let (&mut first_left_out, mut places) =
                (ranks.select_nth_unstable(settings.max_moves).1, 0..);
            moves
                .list
                .retain(|offer| places.next().is_some_and(|p| rank((p, offer)) < first_left_out));
            moves.capped = true;
        }
        moves
    }

    /// The move that `moves` gave with this recipe for the same state.
    pub fn remake(&mut self, context: &Context, goal: Term, recipe: Recipe) -> Move {
        let moves = self.expand(context, goal, |state| {
            state.recipe.finder = recipe.finder;
            (FINDERS[recipe.finder as usize].find_again)(state, recipe);
        });
        let offer = moves.list.into_iter().find(|offer| offer.recipe == recipe);
        self.intern(offer.expect("a recipe gives its move again").step)
    }

    /// The move with results that last.
    pub fn intern(&mut self, step: Move<Lazy>) -> Move {
        step.map_results(|result| self.scratch.intern(&mut self.env, result))
    }

    /// Whether simplifying proves `statement`, or one small step once its inputs are introduced.
    pub fn is_immediate(&mut self, statement: Term) -> bool {
        let (context, goal) = introduce_all(&mut self.env, statement);
        let is_whole = self.takes_big_steps(&Context::default(), statement);
        if context.known(&self.calculus, &mut self.env, goal).is_some()
            || (is_whole && self.simplifies_away(statement))
        {
            return true;
        }
        let closes = |offer: &Offer| offer.step.closes && offer.step.tactic.is_none();
        !(is_whole && self.calculus.is_program(&self.env, statement))
            && self.moves(&context, goal).list.iter().any(closes)
    }

    /// Where commutativity leads depends on the order of the variables, so two orders must do.
    fn simplifies_away(&mut self, statement: Term) -> bool {
        let Mover { calculus, env, .. } = self;
        let closes = |env: &mut Env, goal: &Subgoal| {
            let left =
                calculus.reasoner(env, &calculus.lemmas, false).take(goal, &Tactic::Simplify);
            left.is_ok_and(|left| left.goals.is_empty())
        };
        let goal = Subgoal::open(env, calculus.signature(), statement);
        closes(env, &goal)
            && (calculus.has_families || {
                let variables: Vec<Term> = goal.variables.iter().rev().copied().collect();
                let (reversed, _) =
                    Subgoal::close(env, &variables, &goal.claims(), goal.conclusion);
                let reversed = Subgoal::open(env, calculus.signature(), reversed);
                closes(env, &reversed)
            })
    }

    /// Whether `statement` still has the hypothesis of an induction: one with binders, or one
    /// without which it passes its tests.
    pub fn has_scaffolding(&mut self, statement: Term) -> bool {
        let claim = Claim::open(&mut self.env, statement);
        (0..claim.hypotheses.len()).any(|place| {
            matches!(self.env.node(claim.hypotheses[place]), Node::Pi(..))
                || self.tests.test(&self.env, &claim.without(place)).holds()
        })
    }

    pub fn takes_big_steps(&self, context: &Context, goal: Term) -> bool {
        let is_whole = context.entries.is_empty() && self.env.size(goal) <= MAX_WHOLE_SIZE;
        self.settings.big_steps && self.calculus.has_big_steps && is_whole
    }

    fn settings_for(&self, goal: Term) -> MoveSettings {
        let room = FEWEST_MOVES.max(MAX_RESULTS_SIZE / self.env.size(goal) as usize);
        MoveSettings { max_moves: self.settings.max_moves.min(room), ..self.settings }
    }

    fn expand(
        &mut self,
        context: &Context,
        goal: Term,
        look: impl FnOnce(&mut Expansion),
    ) -> Offers {
        let settings = self.settings_for(goal);
        let has_big_steps = self.takes_big_steps(context, goal);
        let Mover { calculus, env, scratch, hypotheses, tests, .. } = self;
        let mut as_rule = |(claim, proof)| {
            let make = || Arc::new(calculus.rule(env, (proof, claim), Provenance::Hypothesis));
            hypotheses.entry(proof).or_insert_with(make).clone()
        };
        let usable = context.facts().take(MAX_RULES - calculus.rules.len());
        let hypotheses: Vec<Arc<Rule>> = usable.map(&mut as_rule).collect();
        scratch.clear();
        let mut state = Expansion {
            largest: largest(env, context, goal),
            budget: Budget::default(),
            is_program: has_big_steps && calculus.is_program(env, goal),
            has_big_steps,
            is_settled: false,
            analysis: None,
            tests,
            calculus,
            env,
            scratch,
            settings,
            context,
            goal,
            hypotheses: &hypotheses,
            facts: context.facts().chain(calculus.axioms.iter().copied()).collect(),
            at_hand: None,
            recipe: Recipe::default(),
            found: Offers { list: Vec::with_capacity(64), capped: false },
        };
        look(&mut state);
        state.found
    }
}

fn largest(env: &Env, context: &Context, goal: Term) -> u32 {
    context.facts().map(|(claim, _)| env.size(claim)).fold(env.size(goal), u32::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{
        GROUPS, LISTS, LOGIC, NAT, NAT_MUL, ORDERS, State, ZERO_ADD, engine, sampled,
    };
    use crate::moves::Focus;

    #[test]
    fn every_move_is_remade_from_its_recipe() {
        let mut count = 0;
        for engine in [LOGIC, NAT_MUL, GROUPS, LISTS, ORDERS].map(engine) {
            for statement in sampled(&engine, 12, 1) {
                let posed = || State::posed(engine.clone(), &statement);
                for mut state in [posed(), posed().introduced()] {
                    let offers = state.mover.moves(&state.context, state.goal).list;
                    for (offer, first) in offers.iter().zip(state.moves()) {
                        let recipe = Recipe::unpacked(offer.recipe.packed());
                        let again = state.mover.remake(&state.context, state.goal, recipe);
                        assert!(again.is(first.kind) && again.focus == first.focus);
                        assert_eq!((again.rule, again.arguments), (first.rule, first.arguments));
                        assert_eq!(again.results, first.results);
                        count += 1;
                    }
                }
            }
        }
        assert!(count > 500, "{count}");
    }

    #[test]
    fn the_cap_keeps_the_smallest_results_in_their_order() {
        let mut state = State::new(NAT, "[('a : nat) -> (= (+ (+ 'a z) z) (s 'a))]");
        assert!(!state.mover.moves(&state.context, state.goal).capped);
        state.mover.settings.max_moves = 2;
        assert!(state.mover.moves(&state.context, state.goal).capped);
        let lines: Vec<_> = state.moves().iter().map(|each| state.checked_line(each)).collect();
        assert_eq!(
            lines,
            ["apply eq_symm | (= (s a) (+ (+ a z) z))", "suffices (= (+ a z) (s a)) by +_z"]
        );
    }

    #[test]
    fn a_statement_is_immediate_if_one_move_closes_it() {
        let is_immediate = |statement| {
            let State { mut mover, goal, .. } = State::posed(engine(NAT), statement);
            mover.is_immediate(goal)
        };
        assert!(is_immediate("[('a : nat) -> (= (s (+ 'a z)) (s 'a))]"));
        assert!(!is_immediate(ZERO_ADD));
    }

    #[test]
    fn what_simplifying_closes_is_immediate_and_what_needs_induction_is_not() {
        let is_immediate = |statement| {
            let State { mut mover, goal, .. } = State::posed(engine(NAT), statement);
            let with_small_steps = mover.is_immediate(goal);
            mover.settings.big_steps = true;
            (with_small_steps, mover.is_immediate(goal))
        };
        assert_eq!(is_immediate("(= (+ (+ 'a z) (s 'b)) (s (+ 'a 'b)))"), (false, true));
        assert_eq!(is_immediate(ZERO_ADD), (false, false));
    }

    #[test]
    fn a_variable_that_blocks_no_evaluation_keeps_its_small_induction() {
        let mut state = State::posed(engine(NAT), "(= (+ 'a 'b) (s 'a))");
        state.mover.settings.big_steps = true;
        let inductions = state.moves().into_iter().filter(|it| state.show(it.rule) == "nat_ind");
        let inductions: Vec<_> = inductions.map(|it| (it.kind.verb, it.focus)).collect();
        assert_eq!(inductions, [("induct", Focus::Whole), ("apply", Focus::Input(0))]);
    }

    #[test]
    fn moves_are_remade_where_the_budget_cut_them_short() {
        let (binders, sum) = crate::fixture::sum_of(30);
        let facts: String = (1..30).map(|n| format!("(le 'a{n} 'a{}) -> ", n - 1)).collect();
        let theory = format!(
            "{NAT_MUL} le : [nat -> nat -> prop].
            three : [(le 'a 'b) -> (le 'c 'd) -> (le 'e 'f) -> (= (+ 'a 'c) (+ 'g 'f))].
            mono : [(le 'a 'b) -> (le 'c 'd) -> (le (+ 'a 'c) (+ 'b 'd))]."
        );
        let deep = crate::fixture::unary(300, "'a0");
        let mut state = State::new(
            &theory,
            &format!("[{binders}{facts}(= 'a0 z) -> (= {deep} z) -> (= {sum} {deep})]"),
        );
        state.mover.settings.max_moves = usize::MAX;
        let (offers, moves) = (state.mover.moves(&state.context, state.goal), state.moves());
        assert!(offers.capped && offers.list.len() > 1000);
        for (offer, first) in offers.list.iter().zip(moves).step_by(37) {
            assert_eq!(
                state.mover.remake(&state.context, state.goal, offer.recipe).results,
                first.results
            );
        }
    }

    #[test]
    fn a_huge_goal_gets_few_moves_and_builds_few_terms() {
        let doubled: String =
            (0..18).map(|n| format!("d{} : nat = (+ d{n} d{n}). ", n + 1)).collect();
        let mut state = State::new(&format!("{NAT} d0 : nat = z. {doubled}"), "(= d18 (s z))");
        let before = state.mover.env.count_terms();
        assert_eq!(state.moves().len(), FEWEST_MOVES);
        assert!(state.mover.env.count_terms() - before < 1000);
    }
}
