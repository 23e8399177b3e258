//! What the states that a search met can teach the network.

use peano_kernel::{Env, Term};
use rand::seq::SliceRandom;

use super::derivation::{Derivation, Reason};
use super::extract::Solutions;
use super::script::{Lesson, Writer};
use crate::tree::{Graph, NodeId, Search, Status};

/// An unsolved state teaches the value only after this many visits.
const MIN_VISITS: u32 = 4;
/// Visits without a proof are evidence against a state: this many halve its target.
const VISITS_TO_HALVE: f32 = 16.0;

/// Of at most `wanted` solved states, as many unsolved ones and as many refuted ones.
pub fn lessons(search: &mut Search, solutions: &Solutions, wanted: usize) -> Vec<Lesson> {
    let Search { graph, rng, settings, .. } = search;
    // States that the network was never asked about teach it nothing that search needs.
    let judged = (0..graph.nodes.len()).filter(|&id| graph.nodes[id].estimate.is_some());
    let (mut solved, mut others): (Vec<NodeId>, Vec<NodeId>) =
        judged.partition(|&id| graph.nodes[id].status == Status::Solved);
    others.retain(|&id| match graph.nodes[id].status {
        Status::Open => graph.nodes[id].visits >= MIN_VISITS,
        status => status == Status::Dead,
    });
    // Searches that do not prune must learn to tell these by sight.
    let mut refuted: Vec<NodeId> = (0..graph.nodes.len()).collect();
    refuted.retain(|&id| graph.nodes[id].is_refuted);
    for group in [&mut solved, &mut others, &mut refuted] {
        group.shuffle(rng);
        group.truncate(wanted);
    }
    let chosen = solved.into_iter().chain(others).chain(refuted);
    graph.with_env(|graph, env| {
        chosen.filter_map(|id| lesson(graph, solutions, env, id, settings.discount)).collect()
    })
}

fn lesson(
    graph: &Graph,
    solutions: &Solutions,
    env: &mut Env,
    id: NodeId,
    discount: f32,
) -> Option<Lesson> {
    let node = &graph.nodes[id];
    let mut writer = Writer::new(&graph.mover.calculus);
    for &entry in &graph.context(id).entries {
        writer.add(env, entry);
    }
    let value = match node.status {
        Status::Solved => {
            // Minimising may skip the state's own first move, and then starts with a later one.
            let Derivation { reason, children, work, .. } = solutions.derivation(graph, env, id)?;
            let Reason::Step(step) = reason else { return None };
            let subgoals: Vec<Term> = children.iter().map(|child| child.goal).collect();
            return Some(writer.lesson(
                env,
                node.goal,
                step,
                &subgoals,
                discount.powi(work as i32),
            ));
        }
        Status::Dead => 0.0,
        _ => node.value / (1.0 + node.visits as f32 / VISITS_TO_HALVE),
    };
    Some(Lesson { state: writer.state(env, node.goal), action: None, value })
}
