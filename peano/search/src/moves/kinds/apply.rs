//! Applying a rule to the goal, which leaves its unknown premises as subgoals.

use peano_kernel::{Node, Term};
use peano_syntax::Bindings;
use smallvec::SmallVec;

use crate::moves::expansion::{Expansion, Finder, Scope};
use crate::moves::instances::{fill_work, range, refine, satisfy, satisfy_all};
use crate::moves::kind::{Effect, Kind, Move, by_instance};
use crate::theory::{Rule, assumption};

pub static FINDER: Finder = Finder {
    kinds: &[&APPLY],
    scope: Scope::Atom,
    find: |state| {
        state.rule_numbers(&state.calculus.index.backward).for_each(|rule| apply(state, rule))
    },
    find_again: |state, recipe| apply(state, recipe.rule),
};

pub static APPLY: Kind = Kind {
    verb: "apply",
    effect: Effect::Split,
    label: 1,
    is_safe: |calculus, taken| calculus.equality().is_some_and(|each| each.symm == taken.rule),
    justify: by_instance,
    words: |_, _, _, _| None,
    line: |words| format!("apply {}", words.rule),
};

fn apply(state: &mut Expansion, number: u16) {
    let rule = state.turn_to(number);
    if !rule.is_induction {
        let taken = rule.telescope.inputs.len();
        applications(state, rule, taken, state.goal, |state, step| {
            state.offer(step, rule.provenance)
        });
    }
}

/// Shows `meet` each way in which `rule`, given its first `taken` inputs, concludes `goal`.
pub fn applications(
    state: &mut Expansion,
    rule: &Rule,
    taken: usize,
    goal: Term,
    meet: impl Fn(&mut Expansion, Move),
) {
    let inputs = &rule.telescope.inputs;
    let mut bindings = Bindings::new(inputs);
    if rule.usage.backward.is_empty()
        || !bindings.matches(state.env, rule.telescope.after(taken), goal)
    {
        return;
    }
    for infer in &rule.usage.backward {
        let required = (0..taken).filter(|&i| inputs[i].is_premise && infer.get(i) == Some(&true));
        let partial = satisfy_all(state, bindings.clone(), required);
        let partial = refine(state, partial, |state, b, out| fix_parameters(state, b, taken, out));
        for instance in range(state, rule, partial, taken, &state.calculus.rare_constants) {
            if let Some(step) = leave_subgoals(state, rule, instance, taken) {
                meet(state, step);
            }
        }
    }
}

/// Fixes open parameters by matching any one premise against a known fact, if any matches.
fn fix_parameters<'r>(
    state: &mut Expansion,
    bindings: Bindings<'r>,
    taken: usize,
    out: &mut Vec<Bindings<'r>>,
) {
    let (inputs, before) = (&bindings.inputs()[..taken], out.len());
    for (premise, input) in inputs.iter().enumerate() {
        if input.is_premise
            && state.spend(fill_work(state, &bindings, input.ty))
            && bindings.fill(state.env, input.ty).is_none()
        {
            satisfy(state, bindings.clone(), premise, out);
        }
    }
    if out.len() == before {
        out.push(bindings);
    }
}

fn leave_subgoals(
    state: &mut Expansion,
    rule: &Rule,
    mut bindings: Bindings,
    taken: usize,
) -> Option<Move> {
    let mut results = SmallVec::new();
    for premise in 0..taken {
        if bindings.value(premise).is_some() {
            continue;
        }
        let pattern = rule.telescope.inputs[premise].ty;
        state.spend(fill_work(state, &bindings, pattern) + state.lookup_work()).then_some(())?;
        let claim = bindings.fill(state.env, pattern)?;
        let known = state.known(claim);
        if known.is_none() && !results.contains(&claim) {
            if restates_goal(state, claim) {
                return None;
            }
            results.push(claim);
        }
        bindings.set(premise, known.unwrap_or_else(|| assumption(state.env, claim)));
    }
    let closes = results.is_empty();
    Some(Move { closes, ..Move::new(&APPLY, rule.term, bindings.arguments(taken)?, results) })
}

/// Whether proving `subgoal` would lead straight back to this state.
fn restates_goal(state: &mut Expansion, mut subgoal: Term) -> bool {
    while subgoal != state.goal {
        match state.env.node(subgoal) {
            Node::Pi(input, rest) if state.env.loose(rest) == 0 && state.known(input).is_some() => {
                subgoal = rest;
            }
            _ => return false,
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::APPLY;
    use crate::fixture::{LOGIC, NAT, State, WEATHER};

    #[test]
    fn unknown_premises_become_subgoals() {
        assert_eq!(State::new(WEATHER, "slips").lines(&APPLY), ["apply slides | wet"]);
        assert_eq!(State::new(WEATHER, "[wet -> slips]").lines(&APPLY), ["apply slides!"]);
        let lines =
            State::new(LOGIC, "[('A : prop) -> ('B : prop) -> 'B -> (and 'A 'B)]").lines(&APPLY);
        assert_eq!(lines, ["apply and_i | A", "apply exfalso | false"]);
    }

    #[test]
    fn a_hypothesis_is_a_rule_and_none_leads_straight_back() {
        assert_eq!(
            State::new(WEATHER, "[[rain -> sun] -> sun]").lines(&APPLY),
            ["apply h1 | rain"]
        );
        assert!(State::new(WEATHER, "[[sun -> sun] -> sun]").lines(&APPLY).is_empty());
    }

    #[test]
    fn only_symmetry_is_safe() {
        for (theory, goal, expected) in [(NAT, "(= z (s z))", true), (WEATHER, "slips", false)] {
            let mut state = State::new(theory, goal);
            let taken = state.moves().remove(0);
            assert_eq!((APPLY.is_safe)(&state.engine.calculus, &taken), expected);
        }
    }
}
