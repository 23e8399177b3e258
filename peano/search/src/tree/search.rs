//! Choosing which state to expand next, and backing values up.
//!
//! Moves are chosen by PUCT (Rosin, "Multi-armed bandits with episode context", 2011), in the form
//! of AlphaZero: the move with the greatest Q + c P sqrt(N) / (1 + n). As in HyperTree Proof Search
//! (Lample et al., 2022), a move is worth the product of its subgoals' values. A node's value is
//! recomputed from its children's rather than averaged over playouts, which keeps it right when
//! states are shared.

use std::time::Instant;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use serde::Deserialize;

use super::graph::{Edge, Graph, Node, NodeId, ROOT, Status};
use super::hints::{self, Hints};
use crate::moves::{Effect, Offer, value};

/// The value of a state that takes small steps, without a network.
const UNIFORM_VALUE: f32 = 0.5;

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct TreeSettings {
    pub expansions: u32,
    pub seed: u64,
    /// The weight of the prior against the value when a move is chosen: the c of PUCT.
    pub exploration: f32,
    /// The share of each prior that is uniform, so that no move is ruled out for good.
    pub uniform_share: f32,
    /// The share of each prior that goes to simplifying rewrites, where there are any.
    pub hint_share: f32,
    /// What each step but `intro` multiplies a value by.
    pub discount: f32,
}

type Ask<'a> = &'a mut dyn FnMut(&Graph, NodeId, &[Offer]);

/// A state that waits for its priors and value, and the edges that led to it.
pub struct Leaf {
    pub node: NodeId,
    path: Vec<(NodeId, usize)>,
    hints: Hints,
}

pub struct Search {
    pub graph: Graph,
    pub settings: TreeSettings,
    pub rng: Pcg64Mcg,
    pub leaves: Vec<Leaf>,
    descents: u64,
    /// The descent that the clock stopped: its path, and where it goes on.
    paused: Option<(Vec<(NodeId, usize)>, NodeId)>,
    /// Moves have been found or taken since the clock was last read.
    has_moved: bool,
}

impl Search {
    pub fn new(graph: Graph, settings: TreeSettings) -> Self {
        let rng = Pcg64Mcg::seed_from_u64(settings.seed);
        Search {
            graph,
            settings,
            rng,
            leaves: Vec::new(),
            descents: 0,
            paused: None,
            has_moved: false,
        }
    }

    pub fn root_status(&self) -> Status {
        self.graph.nodes[ROOT].status
    }

    pub fn is_over(&self) -> bool {
        matches!(self.root_status(), Status::Solved | Status::Dead | Status::Stuck)
            || self.is_spent()
    }

    /// Whether the clock stopped the last call. The next goes on as if it had not.
    pub fn is_paused(&self) -> bool {
        self.paused.is_some()
    }

    fn is_spent(&self) -> bool {
        self.graph.expansions >= self.settings.expansions || self.graph.is_full()
    }

    /// Descends until `count` leaves wait, or until going on needs the answer for one of them.
    /// `ask` is shown each new leaf with its moves. It pauses soon after `until`.
    pub fn gather(
        &mut self,
        count: usize,
        until: Instant,
        mut ask: impl FnMut(&Graph, NodeId, &[Offer]),
    ) {
        while self.leaves.len() < count && !self.is_over() && self.descend(until, Some(&mut ask)) {}
    }

    /// Expands one more leaf, under the uniform policy. It pauses soon after `until`.
    pub fn advance_uniformly(&mut self, until: Instant) {
        while self.leaves.is_empty() && !self.is_over() && self.descend(until, None) {}
        if let Some(leaf) = self.leaves.pop() {
            let Graph { mover, nodes, .. } = &self.graph;
            let is_judged = self.graph.takes_big_steps(leaf.node);
            let value =
                if is_judged { value(&mover.env, nodes[leaf.node].goal) } else { UNIFORM_VALUE };
            self.open(leaf, value);
        }
    }

    /// Answers the oldest waiting leaves, each with its moves' logits and its value.
    pub fn answer<'a>(&mut self, answers: impl Iterator<Item = (&'a [f32], f32)>) {
        for (leaf, (logits, value)) in std::mem::take(&mut self.leaves).into_iter().zip(answers) {
            let share = self.settings.uniform_share;
            let largest = logits.iter().copied().fold(f32::MIN, f32::max);
            let total: f32 = logits.iter().map(|logit| (logit - largest).exp()).sum();
            let untried = &mut self.graph.nodes[leaf.node].untried;
            let hinted = if leaf.hints.is_empty() { 0.0 } else { self.settings.hint_share };
            for (each, logit) in untried.iter_mut().zip(logits) {
                let prior = share * each.prior() + (1.0 - share) * (logit - largest).exp() / total;
                *each = each.with_prior((1.0 - hinted) * prior);
            }
            for &(place, weight) in &leaf.hints {
                let each = &mut untried[place];
                *each = each.with_prior(each.prior() + hinted * weight);
            }
            self.open(leaf, value);
        }
    }

    fn open(&mut self, Leaf { node, path, .. }: Leaf, value: f32) {
        let node = &mut self.graph.nodes[node];
        (node.status, node.estimate, node.value) = (Status::Open, Some(value), value);
        // The seed, and not the order of moves, breaks ties.
        node.untried.shuffle(&mut self.rng);
        node.untried.sort_by_key(|each| each.prior().to_bits());
        for &(node, edge) in &path {
            self.graph.nodes[node].edges[edge].in_flight -= 1;
        }
        self.back_up(&path);
    }

    /// One walk from the root. Says whether it came to an end and changed anything.
    fn descend(&mut self, until: Instant, ask: Option<Ask>) -> bool {
        self.descents += !self.is_paused() as u64;
        let (mut path, mut id) = self.paused.take().unwrap_or((Vec::new(), ROOT));
        loop {
            // One descent can take any number of forced or hopeless moves.
            if std::mem::take(&mut self.has_moved) && Instant::now() >= until && !self.is_over() {
                self.paused = Some((path, id));
                return false;
            }
            self.graph.nodes[id].descent = self.descents;
            match self.graph.nodes[id].status {
                Status::Fresh if self.is_spent() => return false,
                Status::Fresh => {
                    let offers = self.graph.expand(id);
                    self.has_moved = true;
                    if self.graph.nodes[id].status == Status::Pending {
                        let hints = ask.map_or_else(Hints::new, |ask| {
                            ask(&self.graph, id, &offers);
                            self.hints(id, &offers)
                        });
                        for &(node, edge) in &path {
                            self.graph.nodes[node].edges[edge].in_flight += 1;
                        }
                        self.leaves.push(Leaf { node: id, path, hints });
                        return true;
                    }
                }
                Status::Pending => return false,
                Status::Open if self.graph.is_full() => return false,
                Status::Open => {
                    if let Some((edge, child)) = self.step_down(id) {
                        path.push((id, edge));
                        id = child;
                    }
                }
                Status::Solved | Status::Dead | Status::Stuck => {
                    self.back_up(&path);
                    return true;
                }
            }
        }
    }

    fn hints(&self, id: NodeId, offers: &[Offer]) -> Hints {
        match offers[0].step.effect() {
            _ if self.settings.hint_share == 0.0 => Hints::new(),
            Effect::Reduce => hints::by_weight(offers),
            Effect::Introduce if id == ROOT => hints::evenly(offers),
            _ => hints::simplifying(&self.graph.mover, offers),
        }
    }

    /// The edge and the subgoal to follow. `None` means that the node or an edge has changed, and
    /// the caller should look again.
    fn step_down(&mut self, id: NodeId) -> Option<(usize, NodeId)> {
        let Some(chosen) = self.select(id) else {
            let nodes = &self.graph.nodes;
            let fails =
                |edge: &Edge| edge.children().any(|child| nodes[child].status == Status::Dead);
            let is_dead = nodes[id].edges.iter().all(fails);
            self.graph.nodes[id].status = if is_dead { Status::Dead } else { Status::Stuck };
            return None;
        };
        let nodes = &self.graph.nodes;
        let edge = &nodes[id].edges[chosen];
        if edge.children().any(|child| nodes[child].descent == self.descents) {
            self.graph.nodes[id].edges[chosen].cut = true;
            return None;
        }
        self.q_value(&nodes[id], edge)?;
        // Subgoals take turns, since one that cannot be proved makes the others pointless.
        let unsolved = edge.children().filter(|&child| nodes[child].status != Status::Solved);
        let turn = |&child: &NodeId| (nodes[child].status == Status::Pending, nodes[child].visits);
        Some((chosen, unsolved.min_by_key(turn)?))
    }

    fn select(&mut self, id: NodeId) -> Option<usize> {
        let node = &self.graph.nodes[id];
        let tries: u32 = node.edges.iter().map(|edge| edge.visits + edge.in_flight).sum();
        let exploration = self.settings.exploration * (tries as f32 + 1.0).sqrt();
        let mut best: Option<(usize, f32)> = None;
        for (index, edge) in node.edges.iter().enumerate() {
            let Some(q) = self.q_value(node, edge) else { continue };
            let tries = (edge.visits + edge.in_flight) as f32 + 1.0;
            let score = (q * (edge.visits as f32 + 1.0) + exploration * edge.prior) / tries;
            if best.is_none_or(|(_, highest)| score > highest) {
                best = Some((index, score));
            }
        }
        let hope = node.untried.last().map(|next| self.guess(node) + exploration * next.prior());
        match (best, hope) {
            (Some((index, score)), _) if hope.is_none_or(|hope| score >= hope) => Some(index),
            _ => {
                self.has_moved = true;
                self.graph.try_next(id)
            }
        }
    }

    /// What is not yet evaluated is taken to be as good as the node, one step further on: the
    /// first-play urgency.
    fn guess(&self, node: &Node) -> f32 {
        let is_known = node.estimate.is_some() || node.visits > 0;
        self.settings.discount * if is_known { node.value } else { UNIFORM_VALUE }
    }

    /// The Q of PUCT: the value of taking `edge`, or `None` if that is hopeless.
    fn q_value(&self, node: &Node, edge: &Edge) -> Option<f32> {
        let is_free = edge.step.effect() == Effect::Introduce;
        let mut q = if is_free { 1.0 } else { self.settings.discount };
        let mut is_guess = false;
        for child in edge.children().map(|child| &self.graph.nodes[child]) {
            match child.status {
                Status::Solved => {}
                Status::Dead | Status::Stuck => return None,
                Status::Open if child.estimate.is_some() || child.visits > 0 => q *= child.value,
                _ => is_guess = true,
            }
        }
        (!edge.cut).then(|| if is_guess { q.min(self.guess(node)) } else { q })
    }

    fn back_up(&mut self, path: &[(NodeId, usize)]) {
        for &(id, edge) in path.iter().rev() {
            self.graph.nodes[id].edges[edge].visits += 1;
            let node = &self.graph.nodes[id];
            let (mut total, mut weight) = node.estimate.map_or((0.0, 0.0), |value| (value, 1.0));
            for edge in node.edges.iter().filter(|edge| edge.visits > 0) {
                if let Some(q) = self.q_value(node, edge) {
                    total += q * edge.visits as f32;
                    weight += edge.visits as f32;
                }
            }
            let node = &mut self.graph.nodes[id];
            node.value = total / weight.max(1.0);
            node.visits += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{
        GROUPS, NAT, State, WEATHER, ZERO_ADD, engine, never, searched, settings,
    };

    /// Two moves from `goal`, each to a subgoal that never runs out of moves and is never proved.
    const FORK: &str = "t : type. c : t. f : [t -> t]. g : [t -> t]. p : [t -> prop]. end : prop.
        by_f : [(p (f c)) -> end]. by_g : [(p (g c)) -> end].
        more_f : [(p (f 'x)) -> (p 'x)]. more_g : [(p (g 'x)) -> (p 'x)].";

    /// The visits of `by_f` and `by_g`, given their logits and the value of every state below each.
    fn visits(logits: [f32; 2], values: [f32; 2]) -> [u32; 2] {
        let engine = engine(FORK);
        let rules =
            ["by_f", "by_g"].map(|name| engine.calculus.signature().get(name).unwrap().constant);
        let tree = TreeSettings { expansions: 60, ..settings().tree };
        let mut search = Search::new(State::posed(engine, "end").graph(), tree);
        while !search.is_over() {
            search.gather(1, never(), |_, _, _| {});
            let edges = &search.graph.nodes[ROOT].edges;
            let answer = search.leaves[0].path.first().map_or((&logits[..], 0.5), |&(_, edge)| {
                (&[0.0; 2][..], values[(edges[edge].step.rule == rules[1]) as usize])
            });
            search.answer([answer].into_iter());
        }
        let edges = &search.graph.nodes[ROOT].edges;
        assert!(edges.iter().all(|edge| edge.in_flight == 0));
        rules.map(|rule| {
            edges.iter().find(|edge| edge.step.rule == rule).map_or(0, |edge| edge.visits)
        })
    }

    #[test]
    fn puct_follows_the_priors_when_values_tie() {
        let [first, second] = visits([2.0, 0.0], [0.5; 2]);
        assert!(first + second == 59 && first > 3 * second && second > 0, "{first} {second}");
        assert_eq!(visits([0.0, 2.0], [0.5; 2]), [second, first]);
    }

    #[test]
    fn puct_lets_values_overrule_the_priors() {
        let [first, second] = visits([1.0, 0.0], [0.1, 0.9]);
        assert!(second > 3 * first && first > 0, "{first} {second}");
    }

    #[test]
    fn a_search_ends_solved_dead_stuck_or_at_its_budget() {
        assert_eq!(searched(NAT, ZERO_ADD, 1000).root_status(), Status::Solved);
        assert_eq!(searched(WEATHER, "slips", 1000).root_status(), Status::Dead);
        let ring = format!("{WEATHER} rains : [slips -> rain].");
        assert_eq!(searched(&ring, "slips", 1000).root_status(), Status::Stuck);
        let open = searched(GROUPS, "[('a : G) -> (= 'a id)]", 25);
        assert_eq!((open.root_status(), open.graph.expansions), (Status::Open, 25));
    }

    #[test]
    fn pauses_change_nothing() {
        let statement = crate::fixture::ADD_COMM;
        let whole = searched(NAT, statement, 200);
        let (mut paused, mut pauses) =
            (Search::new(State::posed(engine(NAT), statement).graph(), whole.settings), 0);
        let past = Instant::now();
        while !paused.is_over() {
            paused.advance_uniformly(past);
            pauses += paused.is_paused() as u32;
        }
        let nodes = |search: Search| -> Vec<_> {
            search.graph.nodes.iter().map(|it| (it.goal, it.status, it.visits, it.value)).collect()
        };
        assert!(pauses >= 199);
        assert_eq!(nodes(paused), nodes(whole));
    }

    #[test]
    fn the_clock_stops_a_run_of_forced_moves() {
        let graph =
            State::posed(engine(WEATHER), &format!("[{}sun]", "rain -> ".repeat(50))).graph();
        let mut search = Search::new(graph, settings().tree);
        search.advance_uniformly(Instant::now());
        assert_eq!((search.is_paused(), search.graph.expansions), (true, 1));
    }
}
