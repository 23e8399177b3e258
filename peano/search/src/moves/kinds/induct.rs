//! Induction as a big step: on a variable that blocks evaluation, along the recursion of a function
//! that is called on variables, or on a measure.

use peano_kernel::{Node, Term};
use peano_syntax::{Body, CaseTree, Function, Obstacle, Tactic, Terms};

use crate::moves::expansion::{Analysis, Expansion, Finder, Scope};
use crate::moves::kind::Kind;
use crate::moves::prior::knob;
use crate::moves::reduction::{BIG_STEP, Candidate};

pub static FINDER: Finder = Finder {
    kinds: &[&INDUCT],
    scope: Scope::WholeGoal,
    find: |state| state.offer_tactics(&INDUCT, propose, None),
    find_again: |state, recipe| state.offer_tactics(&INDUCT, propose, Some(recipe)),
};

static INDUCT: Kind = Kind { verb: "induct", label: 9, ..BIG_STEP };

fn propose(
    state: &mut Expansion,
    Analysis { obstacles, has_rules, .. }: &Analysis,
) -> Vec<Candidate> {
    // An old hypothesis would become a condition of the new one. It is better used or dropped first.
    let share = if *has_rules { knob("IR", 0.1) } else { 1.0 };
    let mut candidates: Vec<Candidate> = Vec::new();
    for obstacle in obstacles {
        for (rule, terms, weight) in
            structural(state, obstacle).into_iter().chain(along_recursion(state, obstacle))
        {
            let tactic = Tactic::Induct { rule, terms };
            // Each further call that it unblocks speaks for it.
            match candidates.iter_mut().find(|known| known.tactic == tactic) {
                Some(known) => known.weight += knob("IV", 0.5) * share * weight,
                None if state.calculus.provenance_of(rule).is_some() => {
                    candidates.push(Candidate { tactic, weight: share * weight });
                }
                None => {}
            }
        }
    }
    candidates
}

fn structural(
    state: &mut Expansion,
    &Obstacle { term, .. }: &Obstacle,
) -> Option<(Term, Vec<Term>, f32)> {
    let ty = state.env.infer(term).ok().filter(|&ty| state.calculus.is_recursive(ty))?;
    let is_variable = matches!(state.env.node(term), Node::Local(..));
    let rule = state.calculus.signature().roles(state.env).sort(ty)?.induction;
    Some((rule, vec![term], if is_variable { 1.0 } else { knob("IM", 0.02) }))
}

fn along_recursion(
    state: &Expansion,
    &Obstacle { call, .. }: &Obstacle,
) -> Option<(Term, Vec<Term>, f32)> {
    let (head, arguments) = state.env.spine(call);
    let function = state.calculus.signature().program().function(head)?;
    let is_distinct_variable = |place: usize| {
        let is_elsewhere = |(other, &whole): (usize, &Term)| {
            other != place && state.env.any_part(whole, |part| part == arguments[place])
        };
        matches!(state.env.node(arguments[place]), Node::Local(..))
            && !arguments.iter().enumerate().any(is_elsewhere)
    };
    (0..arguments.len())
        .all(|place| !is_matched(function, place) || is_distinct_variable(place))
        .then_some((function.induction?, arguments.to_vec(), knob("IF", 0.7)))
}

/// Whether some branch has a constructor for this argument.
fn is_matched(function: &Function, place: usize) -> bool {
    fn splits(tree: &CaseTree, variable: Term) -> bool {
        matches!(tree, CaseTree::Split { on, arms } if *on == variable || arms.iter().any(|arm| splits(&arm.tree, variable)))
    }
    matches!(&function.body, Body::Cases(tree) if splits(tree, function.parameters[place]))
}
