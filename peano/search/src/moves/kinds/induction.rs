//! Induction on one of the goal's leading variables. The others stay general.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Terms, hoist};

use super::apply::{APPLY, applications};
use crate::moves::budget::FINDER_WORK;
use crate::moves::expansion::{Analysis, Expansion, Finder, Scope};
use crate::moves::kind::{Focus, Kind, Move};
use crate::theory::{Calculus, Entry, Rule};

/// If every `intro` had inductions beside it, the way to the conclusion would be exponentially hard
/// to find. So a state with more variables, in a row or in all, has them only before its first
/// `intro`, where the hypothesis is strongest, and when the last few variables are left.
const MAX_IN_A_ROW: usize = 7;
const MAX_VARIABLES: usize = 11;
const LAST_FEW: usize = 2;
/// Of more leading variables, only the first and the last half of so many are tried. A large
/// goal gets fewer, so as to stay within `USUAL_WORK`: the terms that an induction makes all last.
const MAX_INDUCTIONS: usize = 16;
const USUAL_WORK: usize = FINDER_WORK / 8;
/// A goal with more variables and hypotheses together has no induction.
const MAX_INPUTS: u32 = 256;

pub static FINDER: Finder =
    Finder { kinds: &[&INDUCTION], scope: Scope::Input, find, find_again: |state, _| find(state) };

static INDUCTION: Kind = Kind { is_safe: |_, _| true, justify, ..APPLY };

fn find(state: &mut Expansion) {
    let numbers = state.rule_numbers(&state.calculus.index.inductions);
    let rules: Vec<&Rule> =
        numbers.map(|number| state.rule(number)).filter(|rule| rule.is_induction).collect();
    if rules.is_empty() {
        return;
    }
    let entries = &state.context.entries;
    let is_variable = |entry: &&Entry| matches!(entry, Entry::Variable(_));
    let introduced = entries.iter().filter(is_variable).count();
    let in_row = entries.iter().rev().take_while(is_variable).count();
    let most = match introduced {
        0 => usize::MAX,
        _ => LAST_FEW.max(MAX_VARIABLES.saturating_sub(introduced)),
    };
    let is_narrow = |(leading, in_goal): &(Vec<u32>, usize)| {
        in_row == 0 || in_row + leading.len() <= MAX_IN_A_ROW || *in_goal <= LAST_FEW
    };
    let Some((mut leading, in_goal)) = variables(state.env, state.goal, most).filter(is_narrow)
    else {
        state.found.capped = true;
        return;
    };
    if state.has_big_steps {
        // A variable that blocks evaluation has its induction as a big step.
        let Analysis { goal, obstacles, .. } = &*state.analysis();
        leading
            .retain(|&number| obstacles.iter().all(|it| it.term != goal.inputs()[number as usize]));
    }
    // Typing the motive opens each of its binders.
    let work = state.env.size(state.goal) as usize * in_goal.max(1) * rules.len();
    let half = (USUAL_WORK / work).clamp(2, MAX_INDUCTIONS) / 2;
    if leading.len() > 2 * half {
        leading.drain(half..leading.len() - half);
        state.found.capped = true;
    }
    for variable in leading {
        if !state.spend(work) {
            return;
        }
        let Some((hoisted, _)) = hoist(state.env, state.goal, variable as usize) else { continue };
        for rule in &rules {
            applications(state, rule, rule.telescope.inputs.len() - 1, hoisted, |state, step| {
                let step = Move { kind: &INDUCTION, focus: Focus::Input(variable), ..step };
                state.offer(step, rule.provenance);
            });
        }
    }
}

/// The numbers of the variables before the goal's first hypothesis, and how many it has in all.
/// `None` if they are more than `most`, or too many for a goal of its size.
fn variables(env: &mut Env, goal: Term, most: usize) -> Option<(Vec<u32>, usize)> {
    let most = most.min(FINDER_WORK / env.size(goal) as usize);
    let (mut leading, mut count, mut is_leading, mut rest) = (Vec::new(), 0, true, goal);
    for number in 0.. {
        let Node::Pi(domain, body) = env.node(rest) else { break };
        if env.has_bound(body, 0) {
            leading.extend(is_leading.then_some(number));
            count += 1;
        } else {
            is_leading = is_leading && env.loose(domain) == 0 && !env.is_proposition(domain);
        }
        if count > most || number > MAX_INPUTS {
            return None;
        }
        rest = body;
    }
    Some((leading, count))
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

    #[test]
    fn a_wide_goal_has_inductions_at_its_start_and_at_its_end_only() {
        let (binders, sum) = crate::fixture::sum_of(18);
        let mut state = State::posed(engine(NAT), &format!("[{binders}(= {sum} z)]"));
        let mut counts = Vec::new();
        for _ in 0..18 {
            let moves = state.moves();
            counts.push(moves.len() - 1);
            let added = moves[0].addition(&mut state.mover.env).unwrap();
            (state.context, state.goal) = (state.context.with(added), moves[0].results[0]);
        }
        assert_eq!(counts, [&[MAX_INDUCTIONS][..], &[0; 15], &[2, 1]].concat());
    }
}
