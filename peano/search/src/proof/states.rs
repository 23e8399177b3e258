//! A sample of the states that a search met, to be trained on.

use peano_kernel::{Env, Term};
use rand::seq::SliceRandom;
use serde::Serialize;

use super::derivation::Reason;
use super::extract::Solutions;
use super::lessons::Lesson;
use super::names::Names;
use super::script::{Line, script};
use crate::theory::Entry;
use crate::tree::{Graph, NodeId, Search, Status};

/// An unsolved state teaches the value only after this many visits.
const MIN_VISITS: u32 = 4;
/// Visits without a proof are evidence against a state: this many halve its target.
const VISITS_TO_HALVE: f32 = 16.0;

/// A solved state as a theorem, so that whoever trains on it can check it.
#[derive(Clone, Debug, Serialize)]
pub struct SolvedState {
    pub statement: String,
    pub script: Vec<Line>,
    /// The script's first so many steps introduce the state's context.
    pub inputs: usize,
}

/// At most `wanted` solved states; and values for as many unsolved and as many refuted ones.
pub fn sample_states(
    search: &mut Search,
    solutions: &Solutions,
    wanted: usize,
) -> (Vec<SolvedState>, Vec<Lesson>) {
    let Search { graph, rng, .. } = search;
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
    graph.with_env(|graph, env| {
        let solved = solved.into_iter().filter_map(|id| as_theorem(graph, solutions, env, id));
        let solved = solved.collect();
        (solved, others.into_iter().chain(refuted).map(|id| estimate(graph, env, id)).collect())
    })
}

/// `None` if the context holds a constructed object, which no statement can introduce.
fn as_theorem(
    graph: &Graph,
    solutions: &Solutions,
    env: &mut Env,
    id: NodeId,
) -> Option<SolvedState> {
    let local = |&entry: &Entry| (!matches!(entry, Entry::Object(_))).then(|| entry.term());
    let inputs: Vec<Term> = graph.context(id).entries.iter().map(local).collect::<Option<_>>()?;
    let derivation = solutions.short(id).and_then(|_| solutions.derivation(graph, env, id));
    let derivation = derivation.filter(|found| matches!(found.reason, Reason::Step(_)))?;
    let (closed, calculus) = (derivation.closed_over(env, &inputs), &graph.mover.calculus);
    let (statement, script) = (calculus.show(env, closed.goal), script(calculus, env, &closed));
    Some(SolvedState { statement, script, inputs: inputs.len() })
}

fn estimate(graph: &Graph, env: &mut Env, id: NodeId) -> Lesson {
    let (node, mut names) = (&graph.nodes[id], Names::new(&graph.mover.calculus));
    names.set(env, &graph.context(id).entries);
    let value = match node.status {
        Status::Dead => 0.0,
        _ => node.value / (1.0 + node.visits as f32 / VISITS_TO_HALVE),
    };
    Lesson { state: names.state(env, node.goal), action: None, value }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{GROUPS, NAT, ZERO_ADD, searched};
    use crate::proof::replay::replay;

    #[test]
    fn a_solved_state_is_a_theorem_whose_first_steps_introduce_its_context() {
        let mut search = searched(NAT, ZERO_ADD, 1000);
        let (solutions, calculus) =
            (Solutions::of(&search.graph), search.graph.mover.calculus.clone());
        let (solved, _) = sample_states(&mut search, &solutions, 100);
        assert!(solved.iter().any(|state| state.inputs == 2));
        for SolvedState { statement, script, inputs } in solved {
            let moves =
                replay(&calculus, &mut calculus.workspace(), &statement, &Line::text(&script));
            assert_eq!(moves.unwrap()[inputs].context.entries.len(), inputs);
        }
    }

    #[test]
    fn an_unsolved_state_teaches_a_value_below_its_estimate_and_no_move() {
        let mut search = searched(GROUPS, "[('a : G) -> (= 'a id)]", 100);
        let solutions = Solutions::of(&search.graph);
        let (solved, lessons) = sample_states(&mut search, &solutions, 3);
        assert_eq!((solved.len(), lessons.len()), (0, 3));
        assert!(lessons.iter().all(|it| it.action.is_none() && 0.0 < it.value && it.value <= 0.4));
    }
}
