//! Reading the shortest proofs out of a search graph.

use peano_kernel::{Env, Node};

use super::derivation::Derivation;
use crate::moves::Effect;
use crate::tree::{Graph, NodeId, Status};

/// A script writes a shared state once for each use, and a shared term in full. So the goals of a
/// proof may have this many nodes together, with so many more counted for each step.
const MAX_PROOF_SIZE: u32 = 1 << 23;
const STEP_SIZE: u32 = 512;
const MAX_SHORT_WORK: u32 = 256;

#[derive(Clone, Copy)]
pub struct Solution {
    /// The first move of the shortest proof; none if the state closes by itself.
    pub edge: Option<usize>,
    /// How many steps of that proof use a rule.
    pub work: u32,
}

/// The shortest known proof of each solved state.
pub struct Solutions(Vec<Option<Solution>>);

impl Solutions {
    pub fn of(graph: &Graph) -> Self {
        let mut best: Vec<Option<Solution>> = vec![None; graph.nodes.len()];
        let solved = (0..best.len()).rev().filter(|&id| graph.nodes[id].status == Status::Solved);
        let solved: Vec<NodeId> = solved.collect();
        // Children are mostly newer than their parents, so few rounds are needed.
        let mut improved = true;
        while std::mem::take(&mut improved) {
            for &id in &solved {
                let edges = &graph.nodes[id].edges;
                let by_move = edges.iter().enumerate().filter(|(_, edge)| graph.solves(edge));
                let by_move = by_move.filter_map(|(index, edge)| {
                    let own = (edge.step.effect() != Effect::Introduce) as u32;
                    let add =
                        |work: u32, child: NodeId| Some(work.saturating_add(best[child]?.work));
                    Some(Solution { edge: Some(index), work: edge.children().try_fold(own, add)? })
                });
                let by_itself = edges.is_empty().then_some(Solution { edge: None, work: 0 });
                if let Some(found) = by_move.chain(by_itself).min_by_key(|solution| solution.work)
                    && best[id].is_none_or(|known| found.work < known.work)
                {
                    (best[id], improved) = (Some(found), true);
                }
            }
        }
        Solutions(best)
    }

    pub fn get(&self, node: NodeId) -> Option<Solution> {
        self.0[node]
    }

    /// The same, if its proof is short enough to learn from.
    pub fn short(&self, node: NodeId) -> Option<Solution> {
        self.0[node].filter(|solution| solution.work <= MAX_SHORT_WORK)
    }

    /// `None` if there is none, or it is too large. `env` must be the graph's or a later clone.
    pub fn derivation(&self, graph: &Graph, env: &mut Env, id: NodeId) -> Option<Derivation> {
        let mut room = MAX_PROOF_SIZE;
        self.unfold(graph, env, id, &mut room)
    }

    fn unfold(
        &self,
        graph: &Graph,
        env: &mut Env,
        id: NodeId,
        room: &mut u32,
    ) -> Option<Derivation> {
        let (node, calculus) = (&graph.nodes[id], &graph.mover.calculus);
        let edge = self.0[id]?.edge;
        let is_intro = edge.is_some_and(|edge| node.edges[edge].step.effect() == Effect::Introduce);
        let written = match env.node(node.goal) {
            Node::Pi(input, _) if is_intro => input,
            _ => node.goal,
        };
        *room = room.checked_sub(env.size(written).saturating_add(STEP_SIZE))?;
        let Some(edge) = edge else {
            let proof = graph.context(id).known(calculus, env, node.goal)?;
            return Some(Derivation::known(env, node.goal, proof));
        };
        let edge = &node.edges[edge];
        let children = edge.children().map(|child| self.unfold(graph, env, child, room));
        let children = children.collect::<Option<_>>()?;
        let step = edge.step.justified(calculus, env, node.goal)?;
        Some(Derivation::new(env, node.goal, step, children))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, WEATHER, ZERO_ADD, searched};
    use crate::tree::ROOT;

    #[test]
    fn work_counts_the_rules_of_the_shortest_proof() {
        let work = |theory, statement| {
            let mut graph = searched(theory, statement, 1000).graph;
            let solutions = Solutions::of(&graph);
            let derivation = graph.with_env(|graph, env| solutions.derivation(graph, env, ROOT));
            assert_eq!(derivation.map(|it| it.work), solutions.get(ROOT).map(|it| it.work));
            solutions.get(ROOT).map(|solution| solution.work)
        };
        assert_eq!(work(WEATHER, "[rain -> slips]"), Some(2));
        assert_eq!(work(NAT, ZERO_ADD), Some(4));
        assert_eq!(work(NAT, "(= z z)"), Some(0));
        assert_eq!(work(WEATHER, "slips"), None);
    }

    #[test]
    fn a_proof_that_sharing_keeps_small_is_not_written_out() {
        // Each level is proved from the next by way of two others, so the tree doubles.
        let level = |n| {
            format!(
                "a{n} : prop. b{n} : prop. p{m} : prop. ra{n} : [p{n} -> a{n}]. rb{n} : [p{n} -> b{n}].
                r{n} : [a{n} -> b{n} -> p{m}]. #backward ra{n}. #backward rb{n}. #backward r{n}. ",
                m = n + 1
            )
        };
        let theory = format!("p0 : prop. base : p0. {}", (0..40).map(level).collect::<String>());
        let mut graph = searched(&theory, "p40", 1000).graph;
        let solutions = Solutions::of(&graph);
        assert_eq!(solutions.get(ROOT).unwrap().work, u32::MAX);
        assert!(graph.with_env(|graph, env| solutions.derivation(graph, env, ROOT)).is_none());
    }
}
