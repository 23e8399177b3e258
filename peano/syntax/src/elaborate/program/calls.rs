//! The leaves of a group's trees, each with the calls within the group that lead to its value.

use peano_kernel::{Env, Node, Term};
use rustc_hash::FxHashSet;

use super::case_tree::Situation;
use crate::signature::{Body, CaseTree, Function};
use crate::tactic::Terms;

pub struct Leaf {
    /// Its function's place in the group.
    pub function: usize,
    pub situation: Situation,
    pub value: Option<Term>,
    /// In the guards above it, and in its value.
    pub calls: Vec<Call>,
}

#[derive(Clone)]
pub struct Call {
    pub function: usize,
    pub arguments: Vec<Term>,
    /// How many of the leaf's facts were known when it was made.
    pub facts: usize,
}

/// Nothing if a function of the group is passed on, called on a lambda's variable, or named in a
/// test's proposition, since its arguments are then unknown.
pub fn leaves(env: &mut Env, group: &[Function]) -> Option<Vec<Leaf>> {
    let mut found = Vec::new();
    for (place, function) in group.iter().enumerate() {
        let start = Situation::start(&function.parameters);
        match function.body {
            Body::Cases(ref tree) => descend(env, (group, place), tree, start, &mut found)?,
            Body::Test { proposition, .. } => {
                let is_member = |part| group.iter().any(|member| member.constant == part);
                (!env.any_part(proposition, is_member)).then_some(())?;
                descend(env, (group, place), &CaseTree::Missing, start, &mut found)?;
            }
        }
    }
    Some(found)
}

fn descend(
    env: &mut Env,
    (group, function): (&[Function], usize),
    tree: &CaseTree,
    situation: Situation,
    found: &mut Vec<Leaf>,
) -> Option<()> {
    let value = match *tree {
        CaseTree::Missing => None,
        CaseTree::Leaf(value) => Some(value),
        CaseTree::Split { on, ref arms } => {
            return arms.iter().try_for_each(|arm| {
                let value = env.apps(arm.constructor, &arm.fields);
                let below = situation.refined(env, on, value);
                descend(env, (group, function), &arm.tree, below, found)
            });
        }
    };
    let (mut calls, mut seen) = (Vec::new(), FxHashSet::default());
    for (facts, term) in situation.facts.iter().map(|&(term, _)| term).chain(value).enumerate() {
        collect(env, group, (term, facts), &mut seen, &mut calls)?;
    }
    found.push(Leaf { function, situation, value, calls });
    Some(())
}

fn collect(
    env: &Env,
    group: &[Function],
    (term, facts): (Term, usize),
    seen: &mut FxHashSet<Term>,
    calls: &mut Vec<Call>,
) -> Option<()> {
    if !seen.insert(term) {
        return Some(());
    }
    let (head, arguments) = env.spine(term);
    let inner = match env.node(head) {
        Node::Lam(domain, body) | Node::Pi(domain, body) => vec![domain, body],
        _ => Vec::new(),
    };
    for &part in inner.iter().chain(&arguments) {
        collect(env, group, (part, facts), seen, calls)?;
    }
    if let Some(function) = group.iter().position(|member| member.constant == head) {
        let arguments = arguments.get(..group[function].parameters.len())?.to_vec();
        arguments.iter().all(|&argument| env.loose(argument) == 0).then_some(())?;
        calls.push(Call { function, arguments, facts });
    }
    Some(())
}
