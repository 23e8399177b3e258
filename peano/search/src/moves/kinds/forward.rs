//! Using a rule forwards on what is at hand, which shows a fact or constructs an object.

use peano_kernel::Term;
use peano_syntax::{Bindings, Terms, Trigger};
use smallvec::{SmallVec, smallvec};

use crate::moves::expansion::{Expansion, Finder, MoveSettings, Scope};
use crate::moves::instances::{at_hand, fill_work, matching_any, range, refine, satisfy};
use crate::moves::kind::{Effect, Kind, Move, by_instance};
use crate::theory::{Calculus, Provenance, Rule};

pub static FINDER: Finder = Finder {
    kinds: &[&SHOW, &CONSTRUCT],
    scope: Scope::Atom,
    find: |state| {
        state.rule_numbers(&state.calculus.index.forward).for_each(|rule| derive(state, rule))
    },
    find_again: |state, recipe| derive(state, recipe.rule),
};

pub static SHOW: Kind = Kind {
    verb: "show",
    effect: Effect::AddFact,
    label: 4,
    is_safe: |_, _| true,
    justify: by_instance,
    words: |_, _, _, _| None,
    line: |words| {
        let fact = if words.is_cited { words.addition } else { words.result };
        format!("show {fact} by {}", words.rule)
    },
};

static CONSTRUCT: Kind = Kind {
    verb: "construct",
    effect: Effect::AddObject,
    label: 5,
    is_safe: |_, _| true,
    justify: |_, _, _, taken| Some(taken.results[0]),
    words: |_, _, _, _| None,
    line: |words| format!("construct {} by {}", words.addition, words.rule),
};

pub fn is_shown_forwards(calculus: &Calculus, rule: &Rule, settings: MoveSettings) -> bool {
    let rewrites_instead = calculus.rewrites && rule.directions.is_some() && !rule.is_conditional;
    !rule.usage.forward.is_empty()
        && !rule.telescope.inputs.is_empty()
        && (!rewrites_instead || settings.forward_equations)
}

fn derive(state: &mut Expansion, number: u16) {
    let rule = state.turn_to(number);
    let inputs = &rule.telescope.inputs;
    if !is_shown_forwards(state.calculus, rule, state.settings) {
        return;
    }
    for trigger in &rule.usage.forward {
        let mut partial = triggered(state, trigger);
        let mut met_a_premise = false;
        for premise in (0..inputs.len()).filter(|&input| inputs[input].is_premise) {
            // A rule that a fact triggers may give an implication, when the rest is not known.
            let may_stop = met_a_premise && !trigger.facts.is_empty();
            let mut stopped = Vec::new();
            partial = refine(state, partial, |state, bindings, out| {
                let (before, kept) = (out.len(), may_stop.then(|| bindings.clone()));
                satisfy(state, bindings, premise, out);
                stopped.extend(kept.filter(|_| out.len() == before));
            });
            conclude(state, rule, stopped, premise);
            met_a_premise = true;
        }
        conclude(state, rule, partial, inputs.len());
    }
}

fn triggered<'r>(state: &mut Expansion, trigger: &'r Trigger) -> Vec<Bindings<'r>> {
    let mut partial = vec![Bindings::new(&trigger.inputs)];
    for &pattern in &trigger.facts {
        let facts: Vec<Term> = state.facts.iter().map(|&(claim, _)| claim).collect();
        partial = matching_any(state, partial, pattern, &facts);
    }
    for &pattern in &trigger.terms {
        let terms: Vec<Term> = at_hand(state).iter().map(|&(term, _)| term).collect();
        partial = matching_any(state, partial, pattern, &terms);
    }
    partial
}

fn conclude(state: &mut Expansion, rule: &Rule, partial: Vec<Bindings>, taken: usize) {
    for instance in range(state, rule, partial, taken, &state.calculus.rare_constants) {
        let pattern = rule.telescope.after(taken);
        if !state.spend(fill_work(state, &instance, pattern) + state.lookup_work()) {
            return;
        }
        let result = instance.fill(state.env, pattern);
        let (Some(result), Some(arguments)) = (result, instance.arguments(taken)) else {
            continue;
        };
        if state.env.is_proposition(result) {
            show(state, (rule.term, rule.provenance), arguments, result);
            continue;
        }
        let (object, at_hand) = (state.env.apps(rule.term, &arguments), at_hand(state));
        if state.spend(arguments.len() + at_hand.len() / 16)
            && let Ok(object) = state.env.normalise(object)
            && at_hand.iter().all(|&(term, _)| term != object)
        {
            let step = Move::new(&CONSTRUCT, rule.term, arguments, smallvec![object]);
            state.offer(step, rule.provenance);
        }
    }
}

/// Offers to show `fact`, unless it is known.
pub fn show(
    state: &mut Expansion,
    (rule, provenance): (Term, Provenance),
    arguments: SmallVec<[Term; 6]>,
    fact: Term,
) {
    if state.known(fact).is_none() {
        let closes = fact == state.goal;
        state.offer(
            Move { closes, ..Move::new(&SHOW, rule, arguments, smallvec![fact]) },
            provenance,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{LOGIC, NAT, ORDERS, State, WEATHER, settings};

    #[test]
    fn what_follows_from_the_facts_is_shown_unless_known() {
        assert_eq!(State::new(WEATHER, "[rain -> sun]").lines(&SHOW), ["show wet by soaks"]);
        assert_eq!(
            State::new(WEATHER, "[rain -> wet -> slips]").lines(&SHOW),
            ["show slips by slides!"]
        );
    }

    #[test]
    fn a_triggered_rule_gives_an_implication_when_a_premise_is_missing() {
        let lines =
            State::new(LOGIC, "[('A : prop) -> ('B : prop) -> (iff 'A 'B) -> 'A]").lines(&SHOW);
        assert_eq!(lines[..2], ["show [A -> B] by iff_el", "show [B -> A] by iff_er"]);
    }

    #[test]
    fn equations_are_shown_only_when_asked_for() {
        let mut state = State::new(NAT, "(= (+ z z) (s z))");
        assert!(state.lines(&SHOW).is_empty());
        let mut settings = settings().moves;
        settings.forward_equations = true;
        let mover = state.engine.mover(settings);
        let env = std::mem::replace(&mut state.mover, mover).env;
        state.mover.env = env;
        assert_eq!(state.lines(&SHOW), ["show (= (+ z z) z) by +_z"]);
    }

    #[test]
    fn a_function_constructs_what_is_not_yet_at_hand() {
        let lines = State::new(ORDERS, "(= (s z) z)").lines(&CONSTRUCT);
        assert_eq!(lines, ["construct x1 : nat = (s (s z)) by s"]);
    }
}
