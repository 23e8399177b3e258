//! Induction on one of the goal's leading variables. The others stay general.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Terms, hoist};

use super::apply::{APPLY, applications};
use crate::moves::expansion::{Expansion, Finder};
use crate::moves::kind::{Focus, Kind, Move};
use crate::theory::{Calculus, Rule};

pub static FINDER: Finder =
    Finder { kinds: &[&INDUCTION], wants_input: true, find, find_again: |state, _| find(state) };

static INDUCTION: Kind = Kind { is_safe: |_, _| true, justify, ..APPLY };

fn find(state: &mut Expansion) {
    let numbers = state.rule_numbers(&state.calculus.index.inductions);
    let rules: Vec<&Rule> =
        numbers.map(|number| state.rule(number)).filter(|rule| rule.is_induction).collect();
    let (mut rest, mut variable) = (state.goal, 0);
    while !rules.is_empty()
        && let Node::Pi(domain, body) = state.env.node(rest)
    {
        if !state.env.has_bound(body, 0) {
            if state.env.loose(domain) > 0 || state.env.is_proposition(domain) {
                return;
            }
        } else if let Some((hoisted, _)) = hoist(state.env, state.goal, variable as usize) {
            for rule in &rules {
                for step in applications(state, rule, rule.telescope.inputs.len() - 1, hoisted) {
                    let step = Move { kind: &INDUCTION, focus: Focus::Input(variable), ..step };
                    state.offer(step, rule.provenance);
                }
            }
        }
        (rest, variable) = (body, variable + 1);
    }
}

/// The rule proves the goal with the variable moved to the front.
fn justify(_: &Calculus, env: &mut Env, goal: Term, taken: &Move) -> Option<Term> {
    let proof = env.apps(taken.rule, &taken.arguments);
    let Focus::Input(variable @ 1..) = taken.focus else { return Some(proof) };
    let (_, restore) = hoist(env, goal, variable as usize)?;
    Some(env.app(restore, proof))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{ADD_COMM, GROUPS, LISTS, NAT, State, engine};

    #[test]
    fn each_leading_variable_gives_a_base_and_a_step() {
        let mut state = State::posed(engine(NAT), ADD_COMM);
        let lines = state.lines(&INDUCTION);
        let bases: Vec<_> = lines.iter().map(|line| line.split(" | ").nth(1).unwrap()).collect();
        assert_eq!(
            bases,
            ["[('a : nat) -> (= (+ z 'a) (+ 'a z))]", "[('a : nat) -> (= (+ 'a z) (+ z 'a))]"]
        );
        assert!(lines.iter().all(|line| line.starts_with("apply nat_ind | ")));
        assert!(state.moves().iter().all(|each| each.is(&INDUCTION) == (each.results.len() == 2)));
    }

    #[test]
    fn a_variable_needs_a_principle_for_its_sort() {
        let text = "[('x : item) -> ('l : list) -> (= (rev (cons 'x 'l)) 'l)]";
        let focuses: Vec<_> =
            State::posed(engine(LISTS), text).moves().iter().map(|m| m.focus).collect();
        assert_eq!(focuses, [Focus::Whole, Focus::Input(1)]);
        assert!(
            State::posed(engine(GROUPS), "[('a : G) -> (= 'a id)]").lines(&INDUCTION).is_empty()
        );
    }
}
