//! The lemmas that a failed search was missing: its smallest unrefuted subgoals, generalised.

use peano_kernel::Node;
use peano_syntax::Terms;
use rustc_hash::FxHashSet;

use super::grammar::Grammar;
use crate::moves::Mover;
use crate::oracle::{Simplifier, Testers, canonical_text, generalise};
use crate::theory::Claim;
use crate::tree::{Graph, NodeId, ROOT, Status};

/// For each conjecture that is wanted: how many subgoals are simplified, and how many generalised.
const SIMPLIFIED: usize = 30;
const GENERALISED: usize = 3;
/// In kernel nodes, before scaling. A larger statement may have subgoals of its own size,
/// within reason.
const MAX_SIZE: u32 = 100;
const MAX_OWN_SIZE: u32 = 1000;

/// Search has simplified and generalised these itself: they are the goals that stand on their own.
fn stuck_in_program(graph: &mut Graph, wanted: usize) -> Vec<String> {
    let is_stuck = |&id: &NodeId| {
        matches!(graph.nodes[id].status, Status::Open | Status::Stuck) && graph.is_most_general(id)
    };
    let mut stuck: Vec<NodeId> = (ROOT + 1..graph.nodes.len()).filter(is_stuck).collect();
    stuck.sort_by_key(|&id| graph.mover.env.size(graph.nodes[id].goal));
    let Mover { calculus, env, .. } = &mut graph.mover;
    let show = |id: NodeId| canonical_text(calculus, env, graph.nodes[id].goal);
    stuck.into_iter().take(wanted).map(show).collect()
}

pub fn stuck_subgoals(
    graph: &mut Graph,
    testers: &Testers,
    grammar: &Grammar,
    wanted: usize,
) -> Vec<String> {
    if graph.is_program() {
        return stuck_in_program(graph, wanted);
    }
    let env = &graph.mover.env;
    let max_size = graph
        .mover
        .calculus
        .scaled(MAX_SIZE)
        .max(env.size(graph.nodes[ROOT].goal).min(MAX_OWN_SIZE));
    let mut stuck: Vec<_> = (0..graph.nodes.len()).filter(|_| wanted > 0).collect();
    stuck.retain(|&id| !matches!(graph.nodes[id].status, Status::Solved | Status::Dead));
    // The goal of a big step keeps its inputs.
    let state = |id| match (graph.takes_big_steps(id), graph.nodes[id].goal) {
        (true, goal) => crate::theory::introduce_all(&mut graph.mover.env, goal),
        (false, goal) => (graph.context(id).clone(), goal),
    };
    let (mut stuck, env): (Vec<_>, _) = (stuck.into_iter().map(state).collect(), &graph.mover.env);
    stuck
        .retain(|&(_, goal)| !matches!(env.node(goal), Node::Pi(..)) && env.size(goal) <= max_size);
    stuck.sort_by_key(|(context, goal)| (env.size(*goal), context.entries.len()));
    let mut goals = FxHashSet::default();
    stuck.retain(|&(_, goal)| goals.insert(goal));
    stuck.truncate(wanted.saturating_mul(SIMPLIFIED));
    let claims = stuck.into_iter().map(|(context, goal)| Claim::of_state(&context, goal));

    let (calculus, mover) = (graph.mover.calculus.clone(), &mut graph.mover);
    let (mut simplifier, mut seen) = (Simplifier::new(&calculus, true), FxHashSet::default());
    let mut simplified = Vec::new();
    for claim in claims {
        let claim = Claim { goal: simplifier.simplify(&mut mover.env, claim.goal), ..claim };
        if seen.insert(claim.goal)
            && !Simplifier::joins(&calculus, &mut mover.env, &claim)
            && !testers.refute(&mover.env, &claim)
        {
            simplified.push(claim);
        }
    }
    simplified.sort_by_key(|claim| mover.env.size(claim.goal));
    simplified.truncate(wanted.saturating_mul(GENERALISED));

    let (mut found, sorts) = (vec![graph.nodes[ROOT].goal], grammar.variable_sorts());
    for claim in simplified {
        let Some(general) = generalise(&calculus, testers, &sorts, &mut mover.env, claim) else {
            continue;
        };
        let statement = general.close(&mut mover.env);
        if !found.contains(&statement)
            && mover.env.size(statement) <= max_size
            && mover.env.is_proposition(statement)
            && !mover.is_immediate(statement)
        {
            found.push(statement);
        }
    }
    found[1..].sort_by_key(|&statement| mover.env.size(statement));
    found[1..].iter().take(wanted).map(|&statement| calculus.show(&mover.env, statement)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{ADD_COMM, NAT, ZERO_ADD, engine, searched};

    #[test]
    fn commutativity_is_stuck_on_zero_as_a_left_identity() {
        let (engine, mut graph) = (engine(NAT), searched(NAT, ADD_COMM, 30).graph);
        let mut stuck =
            |wanted| stuck_subgoals(&mut graph, &engine.testers, &engine.grammar, wanted);
        assert_eq!(stuck(1), [ZERO_ADD]);
        assert!(stuck(0).is_empty() && !stuck(5).contains(&ADD_COMM.into()));
    }
}
